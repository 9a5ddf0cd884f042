@_spi(Plugins) import FerryGist
import FerryXML

extension GPX {
  /// A waypoint, or a point of a route or a track.
  public struct Point: Hashable, Sendable {
    /// The latitude as the file has it, which may be absent, empty or impossible. See ``coordinate``.
    public var latitude: Number?
    /// The longitude as the file has it.
    public var longitude: Number?
    /// Metres above sea level.
    public var elevation: Number?
    /// When the point was recorded or made.
    public var time: Time?
    var content: Content = Content()

    /// Makes a point.
    public init(_ coordinate: Coordinate? = nil, name: String? = nil, elevation: Number? = nil, time: Time? = nil) {
      self.elevation = elevation
      self.time = time
      if let coordinate { self.coordinate = coordinate }
      if let name { self.name = name }
    }

    /// Makes a point without anything, in fewer steps than the public initializer takes.
    init(blank: Void) {}

    /// The position, or `nil` if the point has none that is possible.
    public var coordinate: Coordinate? {
      get {
        guard let latitude = latitude?.value, let longitude = longitude?.value else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
      }
      set {
        latitude = newValue.map { Number($0.latitude) }
        // GPX 1.1 has only one name for that meridian.
        longitude = newValue.map { Number($0.longitude == 180 ? -180 : $0.longitude) }
      }
    }

    /// The position of a point whose longitude runs on past 180°, and so has no ``coordinate``.
    @_spi(Plugins) public var coordinateBroughtRound: Coordinate? {
      Coordinate(latitude: latitude?.value ?? .nan, longitudePast180: longitude?.value ?? .nan)
    }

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
    /// The name of the symbol to show.
    public var symbol: String? {
      get { content[.sym] }
      set { content[.sym] = newValue }
    }
    /// A classification.
    public var type: String? {
      get { content[.type] }
      set { content[.type] = newValue }
    }
    /// Degrees from true north. GPX 1.1 keeps it in a Garmin extension.
    public var course: Number? {
      get { content[number: .course] }
      set { content[number: .course] = newValue }
    }
    /// Metres per second. GPX 1.1 keeps it in a Garmin extension.
    public var speed: Number? {
      get { content[number: .speed] }
      set { content[number: .speed] = newValue }
    }
    /// Degrees between true and magnetic north.
    public var magneticVariation: Number? {
      get { content[number: .magvar] }
      set { content[number: .magvar] = newValue }
    }
    /// Metres of the geoid above the WGS 84 ellipsoid.
    public var geoidHeight: Number? {
      get { content[number: .geoidheight] }
      set { content[number: .geoidheight] = newValue }
    }
    /// How many satellites gave the fix.
    public var satellites: Number? {
      get { content[number: .sat] }
      set { content[number: .sat] = newValue }
    }
    /// The horizontal dilution of precision.
    public var horizontalDilution: Number? {
      get { content[number: .hdop] }
      set { content[number: .hdop] = newValue }
    }
    /// The vertical dilution of precision.
    public var verticalDilution: Number? {
      get { content[number: .vdop] }
      set { content[number: .vdop] = newValue }
    }
    /// The dilution of precision of the position.
    public var positionDilution: Number? {
      get { content[number: .pdop] }
      set { content[number: .pdop] = newValue }
    }
    /// Seconds since the last differential correction.
    public var differentialAge: Number? {
      get { content[number: .ageofdgpsdata] }
      set { content[number: .ageofdgpsdata] = newValue }
    }
    /// The station that sent that correction.
    public var differentialStation: Number? {
      get { content[number: .dgpsid] }
      set { content[number: .dgpsid] = newValue }
    }
    /// The kind of fix.
    public var fix: Fix? {
      get { content[.fix].map(Fix.init(rawValue:)) }
      set { content[.fix] = newValue?.rawValue }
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

    /// The facets that the point holds as a waypoint.
    @_spi(Plugins) public var facets: Set<Facet> {
      var facets = content.facets
      if latitude?.description.isEmpty == false || longitude?.description.isEmpty == false {
        facets.insert(.coordinate)
      }
      if elevation != nil { facets.insert(.gpxElevation) }
      if time != nil { facets.insert(.gpxTime) }
      return facets
    }
  }
}
