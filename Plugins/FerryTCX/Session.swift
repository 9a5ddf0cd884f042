@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// A place that is being read from an activity, a transition or a course.
struct Session {
  private let isCourse: Bool
  private let context: HandlerContext
  private(set) var place: Place = Place()
  private var segments: [Points] = []

  init(isCourse: Bool, _ context: HandlerContext) {
    self.isCourse = isCourse
    self.context = context
  }

  mutating func read(_ xml: inout XMLClaims) throws {
    if xml.name == "Transition" {
      place[property: "type"] = "transition"
      try readLap(&xml)
    } else {
      try readContent(&xml)
    }
    if let first = segments.first { place.shapes = [isCourse ? .route(first) : .track(segments)] }
    // An activity keeps its day, also where no sample says it.
    if !isCourse, segments.allSatisfy(\.times.isEmpty) { place.time = place.laps.first?.start }
  }

  private mutating func readContent(_ xml: inout XMLClaims) throws {
    if let sport = xml.attribute("Sport", \.self), sport != "Other" {
      place[property: "type"] = TCX.sports.first { $0.key == sport }?.value ?? sport.nonBlank
    }
    var id: String?
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "Name" where place.name == nil: place.name = try xml.text().nonBlank
      case "Notes" where place.summary == nil: place.summary = try xml.text(trimmed: false).nonBlank
      case "Id": try xml.take(into: &id, \.nonBlank)
      case "Lap": try readLap(&xml)
      case "Track": try readTrack(&xml, continuing: isCourse)
      case "CoursePoint": try readCoursePoint(&xml)
      case "Creator" where !isCourse && !place.activity.hasDevice: try readDevice(&xml)
      default: break
      }
    }
    if let id, !take(id: id) { xml.leave(Markup.Element("Id", text: id)) }
  }

  /// An id is the time of the start, and may say in which zone that was.
  private mutating func take(id: String) -> Bool {
    guard let stated = Timestamp(id) ?? Timestamp.mending(id).flatMap(Timestamp.init) else { return false }
    if stated.zoneOffset != 0 { place.activity.zoneOffset = stated.zoneOffset }
    guard let start = place.laps.first?.start ?? segments.first?.times[0] else {
      if place.laps.isEmpty { place.laps = [Place.Lap()] }
      place.laps[0].start = stated.date
      return true
    }
    return abs(start.timeIntervalSince(stated.date)) <= 1
  }

  private mutating func readLap(_ xml: inout XMLClaims) throws {
    var lap = Place.Lap(start: xml.attribute("StartTime", time))
    var hasTrack = false
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "TotalTimeSeconds": try xml.take(into: &lap.duration, \.number)
      case "DistanceMeters": try xml.take(into: &lap.distance, \.number)
      case "MaximumSpeed": try xml.take(into: &lap.topSpeed, \.number)
      case "Calories": try xml.take(into: &lap.calories, \.number)
      case "AverageHeartRateBpm": try xml.takeHeartRate(into: &lap.meanHeartRate)
      case "MaximumHeartRateBpm": try xml.takeHeartRate(into: &lap.topHeartRate)
      case "Cadence": try xml.take(into: &lap.meanCadence, \.number)
      case "Intensity":
        lap.isResting = try xml.take { ["active": false, "resting": true][$0.asciiLowercased] } ?? lap.isResting
      case "TriggerMethod" where lap.trigger == nil:
        lap.trigger = try xml.take { word in word == "Manual" ? "" : TCX.triggers.first { $0.key == word }?.value }?
          .nonBlank
      case "Track":
        // A lap starts a track of its own, and a further one marks a pause.
        try readTrack(&xml, continuing: !hasTrack || isCourse)
        hasTrack = true
      case "Extensions": try readExtensions(&xml, of: &lap)
      case "BeginPosition", "EndPosition": try xml.discard(because: "the points say them")
      default: break
      }
    }
    // The schema wants calories, so 0 stands for none.
    if lap.calories == 0 { lap.calories = nil }
    place.laps.append(lap)
  }

  private func readExtensions(_ xml: inout XMLClaims, of lap: inout Place.Lap) throws {
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "LX": try readExtensions(&xml, of: &lap)
      case "AvgSpeed": try xml.take(into: &lap.meanSpeed, \.number)
      case "AvgRunCadence": try xml.take(into: &lap.meanCadence, \.number)
      case "MaxBikeCadence", "MaxRunCadence": try xml.take(into: &lap.topCadence, \.number)
      case "AvgWatts": try xml.take(into: &lap.meanPower, \.number)
      case "MaxWatts": try xml.take(into: &lap.topPower, \.number)
      default: break
      }
    }
  }

  private mutating func readTrack(_ xml: inout XMLClaims, continuing: Bool) throws {
    var points = continuing ? segments.popLast() ?? Points() : Points()
    xml.enter()
    while try xml.next() {
      if xml.name == "Trackpoint" { try readValues(&xml, into: &points, at: points.append(nil)) }
    }
    if points.count > 0 { segments.append(points) }
  }

  private func readValues(_ xml: inout XMLClaims, into points: inout Points, at index: Int) throws {
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "Time": try xml.take(into: &points.times[index], time)
      case "Position" where points.coordinates[index] == nil: points.coordinates[index] = try xml.takePosition(context)
      case "AltitudeMeters": try xml.take(into: &points[.elevation][index], \.number)
      case "HeartRateBpm": try xml.takeHeartRate(into: &points[.heartRate][index])
      case "DistanceMeters": try xml.take(into: &points[.distance][index], \.number)
      case "Cadence", "RunCadence":
        // Some apps write both, with a 0 in the one that does not apply.
        let earlier = points[.cadence][index]
        let cadence: Double? = try xml.take { text in
          guard let number = text.number else { return nil }
          let contradictsEarlier = number != 0 && earlier ?? 0 != 0 && number != earlier
          return contradictsEarlier ? nil : number
        }
        points[.cadence][index] = [earlier, cadence].compactMap(\.self).max()
      case "Speed": try xml.take(into: &points[.speed][index], \.number)
      case "Watts": try xml.take(into: &points[.power][index], \.number)
      case "Extensions", "TPX": try readValues(&xml, into: &points, at: index)
      default: break
      }
    }
  }

  private mutating func readCoursePoint(_ xml: inout XMLClaims) throws {
    var point = Place()
    var coordinate: Coordinate?
    var elevation: Double?
    xml.enter()
    while try xml.next() {
      switch xml.name {
      case "Name" where point.name == nil: point.name = try xml.text().nonBlank
      case "Notes" where point.summary == nil: point.summary = try xml.text(trimmed: false).nonBlank
      case "Time": try xml.take(into: &point.time, time)
      case "Position" where coordinate == nil: coordinate = try xml.takePosition(context)
      case "AltitudeMeters": try xml.take(into: &elevation, \.number)
      case "PointType": try xml.take(into: &point.symbol, \.nonBlank)
      default: break
      }
    }
    if point.symbol == "Generic" { point.symbol = nil }
    guard let coordinate else {
      let texts = point.namedValues.map(\.text) + [elevation?.decimalText].compactMap(\.self)
      return xml.leave(Markup.Element("CoursePoint", text: texts.joined(separator: ", ")))
    }
    point.shapes = [.point(coordinate, elevation: elevation)]
    place.children.append(point)
  }

  /// The schema wants a name and each number, so 0 stands for none.
  private mutating func readDevice(_ xml: inout XMLClaims) throws {
    var name: String?
    var numbers: [String: Int] = [:]
    func readNumbers(_ xml: inout XMLClaims) throws {
      xml.enter()
      while try xml.next() {
        switch xml.name {
        case "Name": try xml.take(into: &name, \.nonBlank)
        case "Version": try readNumbers(&xml)
        case "UnitId", "ProductID", "VersionMajor": try xml.take(into: &numbers[xml.name]) { UInt32($0).map(Int.init) }
        case "VersionMinor":
          try xml.take(into: &numbers[xml.name]) {
            UInt8($0).flatMap { Double($0) < TCX.minorVersions ? Int($0) : nil }
          }
        case "BuildMajor", "BuildMinor": _ = try xml.take { Int($0) == 0 ? 0 : nil }
        default: break
        }
      }
    }
    try readNumbers(&xml)
    numbers = numbers.filter { $0.value != 0 }
    let hundredths = Double(numbers["VersionMajor"] ?? 0) * TCX.minorVersions + Double(numbers["VersionMinor"] ?? 0)
    place.activity.deviceName = name == TCX.unknownDevice ? nil : name
    place.activity.deviceSerial = numbers["UnitId"]
    place.activity.deviceModel = numbers["ProductID"]
    place.activity.deviceVersion = hundredths > 0 ? hundredths / TCX.minorVersions : nil
  }

  /// A time, which is mended if it has only one meaning.
  private func time(_ text: String) -> Date? {
    if let exact = Timestamp(text) { return exact.date }
    guard let mended = Date(spelled: text) else { return nil }
    context.doubting {
      context.report(.repaired, .gpxPointTimes, "'\(text.excerpt)' is spelled as TCX does not allow")
    }
    return mended
  }
}

extension XMLClaims {
  /// The number in an element, or in the `Value` inside that. One of 0 only says that there was no strap.
  fileprivate mutating func takeHeartRate(into rate: inout Double?) throws {
    guard rate == nil else { return }
    if try !takePlainText(into: &rate, \.number) {
      enter()
      while try next() {
        if name == "Value" { try take(into: &rate, \.number) }
      }
    }
    if rate == 0 { rate = nil }
  }

  fileprivate mutating func takePosition(_ context: HandlerContext) throws -> Coordinate? {
    var latitude: Double?
    var longitude: Double?
    enter()
    while try next() {
      switch name {
      case "LatitudeDegrees": try take(into: &latitude, \.number)
      case "LongitudeDegrees": try take(into: &longitude, \.number)
      default: break
      }
    }
    if let position = Coordinate(latitude: latitude ?? .nan, longitude: longitude ?? .nan) { return position }
    if let position = Coordinate(latitude: latitude ?? .nan, longitudePast180: longitude ?? .nan) {
      context.doubting {
        context.report(.repaired, .gpxPoints, "a longitude past 180° was brought round")
      }
      return position
    }
    let angles = [latitude, longitude].compactMap { $0?.decimalText }
    if !angles.isEmpty { leave(Markup.Element("Position", text: angles.joined(separator: ", "))) }
    return nil
  }
}

extension String {
  fileprivate var number: Double? { decimalValue ?? mendedDecimal?.decimalValue }
}
