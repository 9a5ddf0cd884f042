import FerryKit
import FerryXMLKit

extension XMLWriter {
  private static let longestPointName: Int = 10
  private static let flushSize: Int = 1 << 16

  mutating func writeActivity(
    _ outing: Outing, of place: Place, id: String, to sink: ByteSink, _ context: HandlerContext
  ) throws {
    let type = place[property: "type"]
    let sport = TCX.sports.first { $0.value == type.map(Outing.sport(ofType:)) }
    if let type, sport?.value != type {
      context.report(sport == nil ? .dropped : .approximated, .gpxType, "TCX has no sport '\(type.excerpt)'")
    }
    if place.name != nil {
      context.report(place.summary == nil ? .approximated : .dropped, .name, "an activity has only notes")
    }
    start("Activity")
    attribute("Sport", sport?.key ?? "Other")
    leaf("Id", id)
    var run = 0
    var index = 0
    for (number, lap) in outing.laps.enumerated() {
      let nextStart = outing.laps.dropFirst(number + 1).first?.start ?? .distantFuture
      startLap(lap)
      while run < outing.segments.count {
        let points = outing.segments[run]
        let end = (index..<points.count).first { points.times[$0] ?? nextStart >= nextStart } ?? points.count
        try writeTrack(points, index..<end, isRun: sport?.key == "Running", to: sink, context)
        index = end
        guard end == points.count else { break }
        run += 1
        index = 0
      }
      end("Lap")
    }
    leaf("Notes", place.summary ?? place.name)
    end("Activity")
  }

  mutating func writeCourse(
    _ outing: Outing, of course: (place: Place, location: Location), waypoints: [(place: Place, location: Location)],
    to sink: ByteSink, _ context: HandlerContext
  ) throws {
    let points = outing.segments[0]
    start("Course")
    leaf("Name", course.place.name)
    for lap in outing.laps {
      start("Lap")
      leaf("TotalTimeSeconds", lap.duration?.shortDecimalText)
      leaf("DistanceMeters", lap.distance?.shortDecimalText)
      if outing.laps.count == 1 {
        write(points.coordinates[0], as: "BeginPosition")
        write(points.coordinates[points.count - 1], as: "EndPosition")
      }
      writeHeartRates(of: lap)
      leaf("Intensity", lap.isResting ? "Resting" : "Active")
      end("Lap")
      if lap.calories != nil || lap.topSpeed != nil {
        context.report(
          .approximated, .placeLaps, "those of a course have no calories or top speed", at: course.location)
      }
    }
    try writeTrack(points, 0..<points.count, isRun: false, to: sink, context)
    leaf("Notes", course.place.summary)
    for (point, location) in course.place.children.map({ ($0, course.location) }) + waypoints {
      writeCoursePoint(point, on: outing, at: location, context)
    }
    end("Course")
  }

  private mutating func startLap(_ lap: Place.Lap) {
    start("Lap")
    attribute("StartTime", lap.start.map(Timestamp.exactText))
    leaf("TotalTimeSeconds", lap.duration?.shortDecimalText)
    leaf("DistanceMeters", lap.distance?.shortDecimalText)
    leaf("MaximumSpeed", lap.topSpeed?.shortDecimalText)
    leaf("Calories", min(max(lap.calories ?? 0, 0), 65535).rounded().shortDecimalText)
    writeHeartRates(of: lap)
    leaf("Intensity", lap.isResting ? "Resting" : "Active")
    leaf("TriggerMethod", "Manual")
  }

  private mutating func writeHeartRates(of lap: Place.Lap) {
    write(
      heartRate: lap.meanHeartRate.flatMap { (1...255).contains($0) ? $0.rounded() : nil }, as: "AverageHeartRateBpm")
    write(
      heartRate: lap.topHeartRate.flatMap { (1...255).contains($0) ? $0.rounded() : nil }, as: "MaximumHeartRateBpm")
  }

  private mutating func writeTrack(
    _ points: Points, _ range: Range<Int>, isRun: Bool, to sink: ByteSink, _ context: HandlerContext
  ) throws {
    guard !range.isEmpty else { return }
    start("Track")
    for index in range {
      let cadence = points[.cadence][index]?.shortDecimalText
      let speed = points[.speed][index]?.shortDecimalText
      let power = points[.power][index]?.shortDecimalText
      start("Trackpoint")
      leaf("Time", points.times[index].map(Timestamp.exactText))
      write(points.coordinates[index], as: "Position")
      leaf("AltitudeMeters", points[.elevation][index]?.shortDecimalText)
      leaf("DistanceMeters", points[.distance][index]?.shortDecimalText)
      write(heartRate: points[.heartRate][index], as: "HeartRateBpm")
      if !isRun { leaf("Cadence", cadence) }
      if speed != nil || power != nil || (isRun && cadence != nil) {
        start("Extensions")
        start("ae:TPX")
        leaf("ae:Speed", speed)
        if isRun { leaf("ae:RunCadence", cadence) }
        leaf("ae:Watts", power)
        end("ae:TPX")
        end("Extensions")
      }
      end("Trackpoint")
      if count > Self.flushSize { try flush(to: sink, context) }
    }
    end("Track")
  }

  private mutating func writeCoursePoint(
    _ point: Place, on outing: Outing, at location: Location, _ context: HandlerContext
  ) {
    guard case .point(let coordinate, let elevation) = point.shapes.first else { return }
    if point.time == nil { context.report(.invented, .gpxTime, "a course point needs one", at: location) }
    if point.shapes.count > 1 { context.report(.dropped, .coordinate, "a course point has one position", at: location) }
    let kind = CoursePointKind.number(of: point.symbol) { context.report(.dropped, .gpxSymbol, $0, at: location) }
    start("CoursePoint")
    leaf("Name", String(tcxName: point.name, or: "Point", length: Self.longestPointName, at: location, context))
    leaf("Time", Timestamp.exactText(of: point.time ?? outing.passage(near: coordinate).time))
    write(coordinate, as: "Position")
    leaf("AltitudeMeters", elevation?.shortDecimalText)
    leaf("PointType", CoursePointKind.names[kind])
    leaf("Notes", point.summary)
    end("CoursePoint")
  }

  private mutating func write(_ position: Coordinate?, as name: StaticString) {
    guard let position else { return }
    start(name)
    leaf("LatitudeDegrees", position.latitude.decimalText)
    // The schema has only one name for that meridian.
    leaf("LongitudeDegrees", (position.longitude == 180 ? -180 : position.longitude).decimalText)
    end(name)
  }

  private mutating func write(heartRate: Double?, as name: StaticString) {
    guard let heartRate else { return }
    start(name)
    leaf("Value", heartRate.shortDecimalText)
    end(name)
  }
}
