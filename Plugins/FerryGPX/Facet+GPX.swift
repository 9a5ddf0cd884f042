import Ferry

extension Facet {
  /// A waypoint's elevation.
  public static let gpxElevation: Facet = Facet("gpx.elevation")
  /// A waypoint's time.
  public static let gpxTime: Facet = Facet("gpx.time")
  /// The `cmt` element.
  public static let gpxComment: Facet = Facet("gpx.comment")
  /// The `src` element.
  public static let gpxSource: Facet = Facet("gpx.source")
  /// A waypoint's symbol.
  public static let gpxSymbol: Facet = Facet("gpx.symbol")
  /// The `type` of a waypoint, route or track.
  public static let gpxType: Facet = Facet("gpx.type")
  /// The number of a route or track.
  public static let gpxNumber: Facet = Facet("gpx.number")
  /// What the receiver knew: the fix, satellites, precision, course, speed, variation and geoid height.
  public static let gpxMeasurements: Facet = Facet("gpx.measurements")
  /// Links after the first, and any link's text and MIME type.
  public static let gpxLinkDetails: Facet = Facet("gpx.link-details")
  /// The points and segments of a route or track.
  public static let gpxPoints: Facet = Facet("gpx.points")
  /// Extensions, and other elements and attributes that GPX does not define.
  public static let gpxExtensions: Facet = Facet("gpx.extensions")
  /// XML comments and processing instructions.
  public static let gpxXMLComments: Facet = Facet("gpx.xml-comments")
  /// What a file says of itself: its name, author, copyright, time and bounds.
  public static let gpxMetadata: Facet = Facet("gpx.metadata")
  /// Numbers and times in a spelling that GPX does not allow, in a report of what was repaired.
  public static let gpxValues: Facet = Facet("gpx.values")
}
