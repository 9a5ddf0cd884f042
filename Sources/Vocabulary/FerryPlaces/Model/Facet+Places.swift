extension Facet {
  /// The laps of an activity or a course.
  public static let placeLaps: Facet = Facet("place.laps", title: "laps")
  /// What a device says of an activity besides its totals: the kind of sport, the time zone, and which device it is.
  public static let placeActivity: Facet = Facet("place.activity", title: "details of activities")
  /// The folders that a place stands in.
  public static let placeFolder: Facet = Facet("place.folder", title: "folders")
  /// The properties that fall under no other facet.
  public static let placeProperties: Facet = Facet("place.properties", title: "properties")
  /// That a place is an area, or is made of several shapes.
  public static let placeGeometry: Facet = Facet("place.geometry", title: "areas and combined shapes")
}

// Reports know these facets by the names that GPX gave them, in whatever format a place comes.
extension Facet {
  /// A waypoint's elevation.
  public static let gpxElevation: Facet = Facet("gpx.elevation", title: "elevations").measured(in: "m")
  /// A waypoint's time.
  public static let gpxTime: Facet = .time
  /// A comment, where it says more than the name.
  public static let gpxComment: Facet = Facet("gpx.comment", title: "comments")
  /// Where the data is from.
  public static let gpxSource: Facet = Facet("gpx.source", title: "sources")
  /// A waypoint's symbol.
  public static let gpxSymbol: Facet = Facet("gpx.symbol", title: "symbols")
  /// The `type` of a waypoint, route or track.
  public static let gpxType: Facet = Facet("gpx.type", title: "types")
  /// The number of a route or track.
  public static let gpxNumber: Facet = Facet("gpx.number", title: "numbers")
  /// What the receiver knew: the fix, satellites, precision, course, speed, variation and geoid height.
  public static let gpxMeasurements: Facet = Facet("gpx.measurements", title: "receiver's measurements")
  /// Links after the first, and any link's text and MIME type.
  public static let gpxLinkDetails: Facet = Facet("gpx.link-details", title: "further links and link texts")
  /// The points and segments of a route or track.
  public static let gpxPoints: Facet = Facet("gpx.points", title: "paths")
  /// A single point's sensor readings, and what a GPX file has beyond its schema.
  public static let gpxExtensions: Facet = Facet("gpx.extensions", title: "extensions")
  /// What a file says of itself: its name, author, copyright, time and bounds.
  public static let gpxMetadata: Facet = Facet("gpx.metadata", title: "metadata")
}

// The parts of a route's or a track's points.
extension Facet {
  /// The points' times.
  public static let gpxPointTimes: Facet = gpxPoints.part("time", title: "times")
  /// The points' elevations.
  public static let gpxPointElevations: Facet = gpxPoints.part("elevation", title: "elevations").measured(in: "m")
  /// The points' names.
  public static let gpxPointNames: Facet = gpxPoints.part("name", title: "names of points")
  /// The heart rate at each point.
  public static let gpxPointHeartRates: Facet = gpxPoints.part("heart-rate", title: "heart rates").measured(in: "bpm")
  /// The cadence at each point.
  public static let gpxPointCadences: Facet = gpxPoints.part("cadence", title: "cadences").measured(in: "rpm")
  /// The power at each point.
  public static let gpxPointPowers: Facet = gpxPoints.part("power", title: "power readings").measured(in: "W")
  /// The temperature at each point.
  public static let gpxPointTemperatures: Facet = gpxPoints.part("temperature", title: "temperatures").measured(
    in: "°C")
  /// The speed at each point.
  public static let gpxPointSpeeds: Facet = gpxPoints.part("speed", title: "speeds").measured(in: "m/s")
  /// The distance from the start at each point, as a device counted it.
  public static let gpxPointDistances: Facet = gpxPoints.part("distance", title: "distances").measured(in: "m")
  /// All else that the points hold.
  public static let gpxPointOthers: Facet = gpxPoints.part("other", title: "other details of points")
}

extension RecordField {
  /// Makes the field of a line's points, or of one of their parts. It says its sort, so that nobody need make its series.
  @_spi(Plugins) public init(ofPoints facet: Facet, _ series: Value) {
    let sorts: [Facet: Sort] = [.gpxPoints: .position, .gpxPointTimes: .time, .gpxPointNames: .text]
    self = RecordField(String(facet.name.trimmingPrefix("gpx.")), facet, series).ofSort(sorts[facet] ?? .measure)
  }
}
