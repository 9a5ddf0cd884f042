import FerryBasics

/// A place's lines as sports devices need them: with a time and a distance at each point, and in laps.
@_spi(Plugins) public struct DeviceActivity: Sendable {
  /// A point of a course, which has a position and a time.
  public struct CoursePoint: Sendable {
    /// The point.
    public let place: Place
    /// Metres from the start of the course.
    public let distance: Double
  }

  /// An untimed course starts on 1 January 2000, so that equal input gives equal output.
  static let inventedStart: Date = Date(timeIntervalSince1970: 946_684_800)

  /// Whether it was recorded, as a timed track was. Otherwise it is a course to follow.
  public let isActivity: Bool
  /// The runs, none of them empty. A course has one, and an activity that was entered by hand has none.
  public internal(set) var segments: [Points]
  /// At least one lap, each with its start, duration and distance.
  public internal(set) var laps: [Place.Lap] = []
  /// Its name, summary, sport and activity, as far as the format has room for them.
  public internal(set) var details: Place = Place()
  /// The points of a course, in the order of the way.
  public internal(set) var coursePoints: [CoursePoint] = []
  /// When the leg after it starts, if there is one.
  var nextStart: Date?

  init(isActivity: Bool, segments: [Points]) {
    self.isActivity = isActivity
    self.segments = segments
  }

  /// The usual word for the sport that a place's `type` names, such as `cycling` for `Ride`, or the type in lower case.
  public static func sport(ofType type: String) -> String {
    switch type.asciiLowercased.replacing(" ", with: "_") {
    case "run", "trail_running", "trailrun", "trail_run", "treadmill_running", "virtualrun", "virtual_run": "running"
    case "ride", "bike", "biking", "road_biking", "mountain_biking", "virtualride", "virtual_ride", "gravel_cycling",
      "indoor_cycling", "mountainbikeride", "gravelride":
      "cycling"
    case "ebikeride", "e-bike_ride": "e_biking"
    case "walk": "walking"
    case "hike": "hiking"
    case "swim", "lap_swimming", "open_water_swimming": "swimming"
    default: type.asciiLowercased
    }
  }

  /// When the first point was reached or, without points, when the first lap began.
  public var start: Date { segments.first?.times[0] ?? laps.first?.start ?? Self.inventedStart }
  /// When the last point was reached.
  public var end: Date { segments.last.flatMap { $0.times[$0.count - 1] } ?? start }
  /// Metres from the first point to the last.
  public var distance: Double { segments.last.flatMap { $0[.distance][$0.count - 1] } ?? 0 }

  /// The totals of the whole: the device's own, and otherwise what the laps come to.
  public var totals: Place.Lap {
    let sum = Place.Lap(summing: laps)
    return details.activity.totals?.completed(by: sum) ?? sum
  }

  /// The seconds from the start of a lap to that of the next, or to the end, with any pauses.
  public func elapsedTime(ofLap index: Int) -> Double {
    let begin = laps[index].start ?? start
    let finish = laps.dropFirst(index + 1).first?.start ?? nextStart ?? end
    return max(finish.timeIntervalSince(begin), laps[index].duration ?? 0)
  }

  /// The activity as it will read back, but for its course points.
  var place: Place {
    var place = details
    if let first = segments.first { place.shapes = [isActivity ? .track(segments) : .route(first)] }
    place.time = segments.isEmpty ? start : nil
    place.laps = laps
    return place
  }
}
