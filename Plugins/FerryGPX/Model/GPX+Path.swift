@_spi(Plugins) import Ferry
import FerryXML

extension GPX {
  /// A planned way: points that lead to a destination.
  public typealias Route = Path<Point>
  /// A recorded way: segments of points.
  public typealias Track = Path<Segment>

  /// What a ``GPX/Route`` and a ``GPX/Track`` have in common.
  public struct Path<Part: Hashable & Sendable>: Hashable, Sendable {
    var content: Content = Content()
    var parts: [Part] = []
    /// The colour that its file gives all tracks.
    var colourOfFile: Uncompared<String?> = Uncompared(nil)

    /// The name.
    public var name: String? {
      get { content[.name] }
      set { content[.name] = newValue }
    }
    /// A comment for the receiver's screen.
    public var comment: String? {
      get { content[.cmt] }
      set { content[.cmt] = newValue }
    }
    /// A description for people.
    public var description: String? {
      get { content[.desc] }
      set { content[.desc] = newValue }
    }
    /// Where the data came from.
    public var source: String? {
      get { content[.src] }
      set { content[.src] = newValue }
    }
    /// The number in the receiver.
    public var number: Number? {
      get { content[number: .number] }
      set { content[number: .number] = newValue }
    }
    /// A classification, for which GPX 1.0 has no place.
    public var type: String? {
      get { content[.type] }
      set { content[.type] = newValue }
    }
    /// Links to more about it.
    public var links: [Link] {
      get { content.links }
      set { content.links = newValue }
    }
    /// Elements of other schemas.
    public var extensions: Markup {
      get { content.extensions }
      set { content.extensions = newValue }
    }
  }

  /// A stretch of a track without a gap in reception.
  public struct Segment: Hashable, Sendable {
    /// The points in order.
    public var points: [Point] { didSet { hasSoundPoints = false } }
    var content: Content = Content()
    /// Whether the points are just as a file had them, or known to be valid, so that a writer need not look for values that code has made up.
    var hasSoundPoints: Bool = false

    /// Makes a segment.
    public init(points: [Point] = []) { self.points = points }

    /// Whether the two say the same, wherever they came from.
    public static func == (left: Segment, right: Segment) -> Bool {
      left.points == right.points && left.content == right.content
    }

    /// Hashes the points.
    public func hash(into hasher: inout Hasher) { hasher.combine(points) }

    /// Elements of other schemas. GPX 1.0 has no place for these.
    public var extensions: Markup {
      get { content.extensions }
      set { content.extensions = newValue }
    }
  }
}

extension GPX.Route {
  /// Makes a route.
  public init(name: String? = nil, points: [GPX.Point]) {
    self.init(parts: points)
    self.name = name
  }

  /// Makes a route of a track's points, with all that the track and its segments say of themselves.
  public init(_ track: GPX.Track) {
    self.init(content: track.content, parts: track.segments.flatMap(\.points))
    for segment in track.segments where segment.content != Content() {
      content.extras.nodes += segment.content.extras.leading + segment.content.extras.nodes
      content.extras.attributes += segment.content.extras.attributes.filter { added in
        !content.extras.attributes.contains { $0.name == added.name }
      }
      content.extensions.nodes += segment.extensions.nodes
    }
  }

  /// The points in order.
  public var points: [GPX.Point] {
    get { parts }
    _modify { yield &parts }
  }
}

extension GPX.Track {
  /// Makes a track.
  public init(name: String? = nil, segments: [GPX.Segment]) {
    self.init(parts: segments)
    self.name = name
  }

  /// Makes a track of a route's points, with all that the route says of itself.
  public init(_ route: GPX.Route) { self.init(content: route.content, parts: [GPX.Segment(points: route.points)]) }

  /// The segments in order.
  public var segments: [GPX.Segment] {
    get { parts }
    _modify { yield &parts }
  }
}
