import FerryKit
import FerryXMLKit

/// A place that is being read from an activity, a multisport session or a course.
struct Session {
  let isCourse: Bool
  /// What the place has no room for.
  private(set) var rest: [RecordField] = []
  private var place: Place = Place()
  private var segments: [Points] = []
  private var sports: [String] = []

  init(isCourse: Bool) { self.isCourse = isCourse }

  var hasPoints: Bool { !segments.isEmpty }

  static func note(_ element: String, in fields: inout [RecordField]) {
    switch element {
    case "Creator": fields.note("device", .tcxDetails, title: "the device")
    case "Author": fields.note("author", .tcxDetails, title: "the program that wrote the file")
    case "Folders", "Workouts": fields.note(element, .tcxDetails, title: element.asciiLowercased)
    default: fields.note(element, .tcxDetails, title: "<\(element.excerpt)> elements")
    }
  }

  mutating func read(_ xml: inout XMLReader) throws {
    if let sport = xml.startTag.attributes.first(where: { $0.name.local == "Sport" })?.value, sport != "Other" {
      sports.append(TCX.sports.first { $0.key == sport }?.value ?? sport)
    }
    while try next(&xml) {
      switch xml.name.local {
      case "Name" where place.name == nil: place.name = try xml.readText().nonBlank
      case "Notes" where place.summary == nil: place.summary = try xml.readText().nonBlank
      case "Lap", "Transition": try readLap(&xml)
      case "Track": try readTrack(&xml, continuing: isCourse)
      case "CoursePoint": try readCoursePoint(&xml)
      case "Id":
        // It is the time of the start, which the first lap has too.
        if try Date(spelled: xml.readText()) == nil { Self.note("Id", in: &rest) }
      case "Activity", "FirstSport", "NextSport", "Run", "Running", "Biking", "Other", "Folder", "CourseFolder",
        "Course":
        try read(&xml)
      default: try pass(&xml)
      }
    }
  }

  mutating func finish() -> Place {
    let kinds = sports.withoutRepeats
    place[property: "type"] = kinds.count > 1 ? kinds.joined(separator: ", ") : kinds.first
    if hasPoints { place.shapes = [isCourse ? .route(segments[0]) : .track(segments)] }
    return place
  }

  private mutating func readLap(_ xml: inout XMLReader) throws {
    var lap = Place.Lap(
      start: xml.startTag.attributes.first { $0.name.local == "StartTime" }.flatMap { Date(spelled: $0.value) })
    var hasTrack = false
    while try next(&xml) {
      switch xml.name.local {
      case "TotalTimeSeconds": lap.duration = try number(&xml)
      case "DistanceMeters": lap.distance = try number(&xml)
      case "MaximumSpeed": lap.topSpeed = try number(&xml)
      case "Calories": lap.calories = try number(&xml).flatMap { $0 == 0 ? nil : $0 }
      case "AverageHeartRateBpm": lap.meanHeartRate = try number(&xml)
      case "MaximumHeartRateBpm": lap.topHeartRate = try number(&xml)
      case "Intensity": lap.isResting = try xml.readText(trimmed: true) == "Resting"
      case "TriggerMethod":
        if try xml.readText(trimmed: true) != "Manual" {
          rest.note("trigger", .tcxDetails, title: "what ended each lap")
        }
      case "Track":
        // A lap starts a track of its own, and a further one marks a pause.
        try readTrack(&xml, continuing: !hasTrack)
        hasTrack = true
      case "BeginPosition", "EndPosition": try xml.skipElement()
      default:
        rest.note("lap", .tcxDetails, title: "further sums of laps")
        try xml.skipElement()
      }
    }
    place.laps.append(lap)
  }

  private mutating func readTrack(_ xml: inout XMLReader, continuing: Bool) throws {
    var points = continuing ? segments.popLast() ?? Points() : Points()
    while try next(&xml) {
      guard xml.name.local == "Trackpoint" else {
        try pass(&xml)
        continue
      }
      try readValues(&xml, into: &points, at: points.append(nil))
    }
    if points.count > 0 { segments.append(points) }
  }

  private mutating func readValues(_ xml: inout XMLReader, into points: inout Points, at index: Int) throws {
    while try next(&xml) {
      switch xml.name.local {
      case "Time": points.times[index] = try time(&xml)
      case "Position": points.coordinates[index] = try position(&xml)
      case "AltitudeMeters": points[.elevation][index] = try number(&xml)
      case "HeartRateBpm": points[.heartRate][index] = try number(&xml)
      case "DistanceMeters": points[.distance][index] = try number(&xml)
      case "Cadence", "RunCadence": points[.cadence][index] = try number(&xml) ?? points[.cadence][index]
      case "Speed": points[.speed][index] = try number(&xml)
      case "Watts": points[.power][index] = try number(&xml)
      case "Extensions", "TPX": try readValues(&xml, into: &points, at: index)
      default: try pass(&xml)
      }
    }
  }

  private mutating func readCoursePoint(_ xml: inout XMLReader) throws {
    var point = Place()
    var coordinate: Coordinate?
    var elevation: Double?
    while try next(&xml) {
      switch xml.name.local {
      case "Name": point.name = try xml.readText().nonBlank
      case "Notes": point.summary = try xml.readText().nonBlank
      case "Time": point.time = try time(&xml)
      case "Position": coordinate = try position(&xml)
      case "AltitudeMeters": elevation = try number(&xml)
      case "PointType": point.symbol = try xml.readText(trimmed: true).nonBlank.flatMap { $0 == "Generic" ? nil : $0 }
      default: try pass(&xml)
      }
    }
    guard let coordinate else {
      return rest.note("CoursePoint", .tcxDetails, title: "course points without a position")
    }
    point.shapes = [.point(coordinate, elevation: elevation)]
    place.children.append(point)
  }

  private mutating func position(_ xml: inout XMLReader) throws -> Coordinate? {
    var latitude = Double.nan
    var longitude = Double.nan
    while try next(&xml) {
      switch xml.name.local {
      case "LatitudeDegrees": latitude = try number(&xml) ?? .nan
      case "LongitudeDegrees": longitude = try number(&xml) ?? .nan
      default: try pass(&xml)
      }
    }
    return Coordinate(latitude: latitude, longitude: longitude)
  }

  /// The number in an element, or in the `Value` inside that.
  private mutating func number(_ xml: inout XMLReader) throws -> Double? {
    guard let text = try xml.readPlainText(trimmed: true) else {
      var value: Double?
      while try next(&xml) { value = try number(&xml) ?? value }
      return value
    }
    let value = text.decimalValue ?? text.mendedDecimal?.decimalValue
    if value == nil && !text.isEmpty { rest.note("number", .tcxDetails, title: "values that are no numbers") }
    return value
  }

  private mutating func time(_ xml: inout XMLReader) throws -> Date? {
    let text = try xml.readText(trimmed: true)
    let date = Date(spelled: text)
    if date == nil && !text.isEmpty { rest.note("time", .tcxDetails, title: "values that are no times") }
    return date
  }

  private mutating func next(_ xml: inout XMLReader) throws -> Bool {
    try xml.nextElement { _ in rest.note("xml-comment", .tcxDetails, title: "XML comments") }
  }

  private mutating func pass(_ xml: inout XMLReader) throws {
    Self.note(xml.name.local, in: &rest)
    try xml.skipElement()
  }
}
