@_spi(Plugins) import FerryGist

/// A point, a route, a track or an area, with what is said of it. Map and activity formats meet at this record.
///
/// One that was read from a file remembers the rest of what that had, so a rewrite loses nothing, and an edit
/// changes only what was edited.
public struct Place: Hashable, Sendable {
  /// A piece of a place's geometry.
  public enum Shape: Hashable, Sendable {
    /// One position, perhaps with its metres above sea level.
    case point(Coordinate, elevation: Double? = nil)
    /// A planned way.
    case route(Points)
    /// A recorded way or a drawn line, in segments.
    case track([Points])
    /// An area: its outer ring, and then any holes.
    case polygon([Points])

    /// The runs of points of a route, a track or a polygon.
    public var runs: [Points] {
      switch self {
      case .point: []
      case .route(let points): [points]
      case .track(let runs), .polygon(let runs): runs
      }
    }

    /// Changes the runs. A route that gets several becomes a track, since it has no gaps.
    mutating func changeRuns(_ change: (inout [Points]) -> Void) {
      var changed = runs
      change(&changed)
      switch self {
      case .point: break
      case .route: self = changed.count > 1 ? .track(changed) : .route(changed.first ?? Points())
      case .track: self = .track(changed)
      case .polygon: self = .polygon(changed)
      }
    }
  }

  /// A value that has no member of its own.
  public struct Property: Hashable, Sendable {
    /// What it is called.
    public var name: String
    /// The value.
    public var text: String
    /// Whether the text is JSON for a number, a truth value, a list or an object, and not a string.
    public var isLiteral: Bool

    /// Makes a property.
    public init(_ name: String, _ text: String, isLiteral: Bool = false) {
      self.name = name
      self.text = text
      self.isLiteral = isLiteral
    }
  }

  /// What it is called.
  public var name: String?
  /// Plain text about it.
  public var summary: String?
  /// A URL that belongs to it, as its file spells that.
  public var link: String?
  /// When it was made or visited. The points of a track have times of their own.
  public var time: Date?
  /// The name of its symbol.
  public var symbol: String?
  /// The folders that it stands in, the outermost first.
  public var folder: [String] = []
  /// All else that is said of it, in order.
  public var properties: [Property] = []
  /// Its geometry, which is mostly one shape.
  public var shapes: [Shape]
  /// The laps of its track or route.
  public var laps: [Lap] = []
  /// What the device says of a recording as a whole.
  public var activity: Activity {
    get { activities.first ?? Activity() }
    set { activities = newValue == Activity() ? [] : [newValue] }
  }
  /// The points that belong to it, such as a course's turns.
  public var children: [Place] = []

  /// None or one. An activity is large, and held in place it would slow down each copy of a mere waypoint.
  private var activities: [Activity] = []
  var hasActivity: Bool { !activities.isEmpty }
  /// What it was in its file.
  public var original: Original<Place> = Original()
  /// Which child it was when its parent was read.
  var origin: Uncompared<Int?> = Uncompared(nil)

  /// Makes a place.
  public init(name: String? = nil, shapes: [Shape] = []) {
    self.name = name
    self.shapes = shapes
  }

  /// Its first position.
  public var coordinate: Coordinate? {
    for shape in shapes {
      if case .point(let coordinate, _) = shape { return coordinate }
      for run in shape.runs {
        for case let coordinate? in run.coordinates { return coordinate }
      }
    }
    return nil
  }

  /// The place and then its children, in its folder, for a format that has no nesting.
  @_spi(Plugins) public var withChildren: [Place] {
    guard !children.isEmpty else { return [self] }
    let moved = children.map { child in
      var child = child
      child.folder = folder
      return child
    }
    return [self] + moved
  }

  /// Whether it has points, and none of them has a position, as an indoor ride does.
  @_spi(Plugins) public var hasOnlyUnplacedPoints: Bool { coordinate == nil && hasPoints }

  /// The place without the samples that have no position, which are reported, for a format that needs one.
  @_spi(Plugins) public func withPlacedPoints(_ context: HandlerContext) -> Place {
    var place = self
    for index in shapes.indices where shapes[index].runs.contains(where: { $0.coordinates.contains(nil) }) {
      place.shapes[index].changeRuns { $0 = $0.placed(reportingTo: context) }
    }
    return place
  }

  /// The value of the first property of this name, in any letter case. Setting it replaces that, or adds one.
  public subscript(property name: String) -> String? {
    get { index(ofProperty: name).map { properties[$0].text } }
    set {
      let place = index(ofProperty: name).map { $0..<$0 + 1 } ?? properties.endIndex..<properties.endIndex
      properties.replaceSubrange(place, with: newValue.map { [Property(name, $0)] } ?? [])
    }
  }
}
