@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryZipKit

/// Reads one entry of a Timeline: a fix, a visit, or a stretch of movement.
struct SegmentReader {
  private typealias Span = (start: Date?, end: Date?)

  private static let secondsPerMinute: Double = 60
  private static let longestPath: Double = 365 * 24 * 60

  let days: DayBook
  let context: HandlerContext
  /// The device that the whole entry is of, if it says so.
  var device: String?

  /// A record of the old history, a phone's raw signal, or a point of a monthly file's raw path.
  func readFix(_ fix: inout JSONClaims) throws {
    guard fix.hasPosition || fix["point"]?["latE7"] != nil, let time = fix.takeTime("timestamp"),
      let position = fix.takePosition() ?? fix.takePosition(of: "point")
    else { return }
    var entry = DayBook.Entry(position: position, moment: time)
    entry.device = fix["deviceTag"]?.description ?? device
    entry.elevation = fix.take("altitude", \.numberValue) ?? fix.take("altitudeMeters", \.numberValue)
    entry.speed = fix.take("velocity", \.numberValue) ?? fix.take("speedMetersPerSecond", \.numberValue)
    try add(entry)
  }

  func readMonthlyVisit(_ visit: inout JSONClaims, _ emit: (Place) throws -> Void) throws {
    var place = Place()
    visit.enter("location") { location in
      place.shapes = location.takePosition().map { [.point($0)] } ?? []
      place.name = location.take("name", \.string)
      place[property: "address"] = location.take("address", \.string)
      place[property: "place_id"] = location.take("placeId", \.string)
      place[property: "kind_of_place"] = location.takeWord("semanticType")
    }
    if place.shapes.isEmpty { place.shapes = visit.takeCentre().map { [.point($0)] } ?? [] }
    try send(place, during: takeDuration(from: &visit), emit)
    try visit.enterElements(of: "childVisits") { try readMonthlyVisit(&$0, emit) }
  }

  func readMonthlyMovement(_ movement: inout JSONClaims) throws {
    let span = takeDuration(from: &movement)
    guard let start = span.start ?? span.end else { return }
    // The positions that the phone has measured come before Google's guess at the roads.
    let isMeasured = movement["simplifiedRawPath"]?["points"]?.elements?.isEmpty == false
    var guesses: [Coordinate] = []
    if !isMeasured {
      movement.enter("waypointPath") { path in
        path.enterElements(of: "waypoints") { guesses += [$0.takePosition()].compactMap(\.self) }
      }
    }
    let length = span.end?.timeIntervalSince(start) ?? 0
    var entries = guesses.enumerated().map { index, position in
      DayBook.Entry(
        position: position, moment: start + length * Double(index + 1) / Double(guesses.count + 1), isTimed: false)
    }
    if let position = movement.takePosition(of: "startLocation") {
      entries.insert(entry(position, at: span.start, near: start), at: 0)
    }
    if let position = movement.takePosition(of: "endLocation") {
      entries.append(entry(position, at: span.end, near: start))
    }
    if !entries.isEmpty { entries[0].activity = movement.takeWord("activityType") }
    try entries.forEach(add)
    try movement.enter("simplifiedRawPath") { try $0.enterElements(of: "points", readFix) }
  }

  func readPhoneSegment(_ segment: inout JSONClaims, _ emit: (Place) throws -> Void) throws {
    guard ["visit", "activity", "timelinePath"].contains(where: { segment[$0] != nil }) else { return }
    // The times of a path only say which two hours its points are of.
    let span = (start: segment.takeTime("startTime"), end: segment.takeTime("endTime"))
    try segment.enter("visit") { visit in
      var place = Place()
      visit.enter("topCandidate") { candidate in
        place.shapes = candidate.takePosition(of: "placeLocation").map { [.point($0)] } ?? []
        place[property: "place_id"] = candidate.take("placeId", \.string) ?? candidate.take("placeID", \.string)
        place[property: "kind_of_place"] = candidate.takeWord("semanticType")
      }
      try send(place, during: span, emit)
    }
    guard let start = span.start ?? span.end else { return }
    try segment.enter("activity") { movement in
      var entries = [("start", span.start), ("end", span.end)].compactMap { key, time in
        movement.takePosition(of: key).map { entry($0, at: time, near: start) }
      }
      if !entries.isEmpty { movement.enter("topCandidate") { entries[0].activity = $0.takeWord("type") } }
      try entries.forEach(add)
    }
    try segment.enterElements(of: "timelinePath") { point in
      guard let position = point.takePosition() else { return }
      let minutes = point.take("durationMinutesOffsetFromStartTime") {
        $0.numberValue.flatMap { abs($0) < Self.longestPath ? $0 : nil }
      }
      let time =
        point.takeTime("time") ?? minutes.flatMap { minutes in span.start.map { $0 + minutes * Self.secondsPerMinute } }
      try add(entry(position, at: time, near: start))
    }
  }

  private func takeDuration(from segment: inout JSONClaims) -> Span {
    var span: Span = (nil, nil)
    segment.enter("duration") { span = ($0.takeTime("startTimestamp"), $0.takeTime("endTimestamp")) }
    return span
  }

  private func entry(_ position: Coordinate, at time: Date?, near moment: Date) -> DayBook.Entry {
    DayBook.Entry(position: position, moment: time ?? moment, isTimed: time != nil)
  }

  private func add(_ entry: DayBook.Entry) throws { try days.add(entry, fromLine: context.location.line) }

  private func send(_ visit: Place, during span: Span, _ emit: (Place) throws -> Void) throws {
    var place = visit
    place.name = place.name ?? place[property: "kind_of_place"]?.withCapital
    place.time = span.start
    place[property: "begin"] = span.end == nil ? nil : span.start.map(Timestamp.exactText)
    place[property: "end"] = span.end.map(Timestamp.exactText)
    try emit(place)
  }
}
