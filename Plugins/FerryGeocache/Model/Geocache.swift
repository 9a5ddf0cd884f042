@_spi(Plugins) import FerryGPX

/// A geocache, from a bare name to a whole listing. Any GPX waypoint can be one, without a listing.
///
/// One that was read from GPX remembers its waypoint, so what is not modelled here is written back, also after an edit.
public struct Geocache: Hashable, Sendable {
  /// A further place that belongs to a cache, such as its parking area or a stage.
  public struct Child: Hashable, Sendable {
    /// Its code, such as `PK2T9RW`.
    public var code: String?
    /// Its title.
    public var name: String?
    /// What it is, such as `Parking Area`.
    public var kind: String?
    /// Where it is. A stage that must be worked out has no position.
    public var coordinate: Coordinate?
    /// What to do there.
    public var note: String?
    private var original: Original<Child> = Original()

    /// The waypoint that it was read from.
    var origin: GPX.Point? {
      get { original.piece(GPX.Point.self) }
      set { original = newValue.map { Original($0) } ?? Original() }
    }

    /// Makes a child waypoint.
    public init(
      code: String? = nil, name: String? = nil, kind: String? = nil, coordinate: Coordinate? = nil, note: String? = nil
    ) {
      self.code = code
      self.name = name
      self.kind = kind
      self.coordinate = coordinate
      self.note = note
    }
  }

  /// The title. It is empty for a waypoint that has none.
  public var name: String
  /// The short description, without HTML.
  public var summary: String?
  /// Where to look: the solved position if there is one, and else the posted one.
  public var coordinate: Coordinate?
  /// A picture, in a format such as PNG.
  public var image: Data?
  /// The cache's web page.
  public var link: URL?
  /// What a listing site says of it.
  public var listing: Listing?
  /// Its further waypoints.
  public var children: [Child]
  /// The waypoint's extensions besides the listing, such as GSAK's and Opencaching's.
  public var extensions: Markup = Markup()
  private var original: Original<Geocache> = Original()
  private var excerptMark: Uncompared<Bool> = Uncompared(false)

  /// The waypoint that it was read from.
  var origin: GPX.Point? {
    get { original.piece(GPX.Point.self) }
    set { original = newValue.map { Original($0) } ?? Original() }
  }

  /// Whether it has only some of its listing, as a row of a table does. It takes no part in equality.
  ///
  /// Merged into an earlier copy, it is an edit: the values that it has win, and all others stay.
  var isExcerpt: Bool {
    get { excerptMark.value }
    set { excerptMark.value = newValue }
  }

  /// Whether it has a listing. Comparing that with `nil` would copy all of it.
  var isListed: Bool { if case .some = listing { true } else { false } }

  /// Whether it was read from a waypoint.
  var hasOrigin: Bool { !original.isEmpty }

  /// Makes a geocache.
  public init(
    name: String, summary: String? = nil, coordinate: Coordinate? = nil, image: Data? = nil, link: URL? = nil,
    listing: Listing? = nil, children: [Child] = []
  ) {
    self.name = name
    self.summary = summary
    self.coordinate = coordinate
    self.image = image
    self.link = link
    self.listing = listing
    self.children = children
  }
}
