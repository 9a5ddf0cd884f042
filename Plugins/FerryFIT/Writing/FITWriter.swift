import FerryKit

/// Writes each activity and each course as a file of a chain.
///
/// Waypoints become the points of the first course. Where there is nothing else, they make a file of locations.
final class FITWriter {
  private typealias Located = (place: Place, location: Location)

  private let sink: ByteSink
  private let context: HandlerContext
  private var hasWrittenFile: Bool = false
  private var waypoints: [Located] = []
  private var firstCourse: (course: Located, outing: Outing)?
  private var locationsHead: [UInt8]?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = FITWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  private func write(_ place: Place) throws {
    switch place.original(FITPiece.self, orDropping: [.fitMessages], context) {
    case .files(let files):
      for file in files { try FileFrame.write(file.messages, versions: file.versions, to: sink) }
      hasWrittenFile = true
    case .locationsHead(let messages):
      if locationsHead != nil && !place.fields.isEmpty {
        context.report(.dropped, .fitMessages, "a file has one device")
      }
      locationsHead = locationsHead ?? messages
    case .location: waypoints.append((place, context.location))
    case nil where place.isHeader: break
    case nil: try writeAnew(place)
    }
  }

  private func writeAnew(_ place: Place) throws {
    guard var outing = Outing(place, possibleTimes: Profile.possibleTimes, context) else {
      guard place.coordinate != nil else { return context.skip(place, because: "it has no position") }
      if place[property: "type"] != nil { context.report(.dropped, .gpxType, "a point has none") }
      return waypoints.append((place, context.location))
    }
    outing.fitIntoRecords(context)
    if place.summary != nil { context.report(.dropped, .summary, "FIT has none for an activity or a course") }
    let type = place[property: "type"]
    if let type, Profile.sports[Profile.sport(ofType: type)] != type {
      context.report(
        Profile.sport(ofType: type) == 0 ? .dropped : .approximated, .gpxType, "FIT has no sport '\(type.excerpt)'")
    }
    var messages = MessageWriter()
    if outing.isActivity {
      if place.name != nil { context.report(.dropped, .name, "an activity has none") }
      if !place.children.isEmpty { context.report(.dropped, .gpxPoints, "an activity has no course points") }
      messages.writeActivity(outing, sport: Profile.sport(ofType: type))
    } else if firstCourse == nil {
      firstCourse = ((place, context.location), outing)
      return
    } else {
      messages.writeCourse(outing, of: (place, context.location), waypoints: [], context)
    }
    try FileFrame.write(messages.bytes, to: sink)
    hasWrittenFile = true
  }

  private func finish() throws {
    var messages = MessageWriter()
    if let (course, outing) = firstCourse {
      messages.writeCourse(outing, of: course, waypoints: waypoints, context)
    } else if hasWrittenFile {
      for (place, location) in waypoints { context.skip(place, because: "an activity has no waypoints", at: location) }
      return
    } else {
      writeLocations(into: &messages)
    }
    try FileFrame.write(messages.bytes, to: sink)
  }

  private func writeLocations(into messages: inout MessageWriter) {
    if let locationsHead { messages.append(locationsHead) } else { messages.writeFileID(.locations, created: nil) }
    for (index, (place, location)) in waypoints.enumerated() {
      if case .location(let bytes) = place.original(FITPiece.self, orDropping: [], context) {
        messages.append(bytes)
      } else {
        messages.writeLocation(Waypoint(place, at: location, context), index: index)
      }
    }
  }
}

extension Profile {
  /// The number of a sport, or 0 for any other.
  static func sport(ofType type: String?) -> Double { sports.first { $0.value == type.map(Outing.sport) }?.key ?? 0 }
}

extension Outing {
  /// Rounds the readings as records hold them, and reports that and any other rounding.
  fileprivate mutating func fitIntoRecords(_ context: HandlerContext) {
    for reading in Points.Reading.allCases {
      guard let field = Field.Record.readings.last(where: { $0.reading == reading })?.field else { continue }
      fit(reading, steps: field.scale, in: field.range, context)
    }
    if segments.contains(where: { $0.coordinates.contains { $0?.isExactInFIT == false } }) {
      context.report(.approximated, .gpxPoints, "positions were rounded to a centimetre")
    }
    if segments.contains(where: { run in (0..<run.count).contains { run.times[$0]?.isExactInFIT == false } }) {
      context.report(.approximated, .gpxPointTimes, "FIT has whole seconds")
    }
  }
}

extension Coordinate {
  var isExactInFIT: Bool {
    Profile.degrees(Profile.semicircles(latitude)) == latitude
      && Profile.degrees(Profile.semicircles(longitude)) == longitude
  }
}

extension Date {
  var isExactInFIT: Bool { timeIntervalSince(Profile.epoch) == secondsInFIT }

  var secondsInFIT: Double { timeIntervalSince(Profile.epoch).rounded(.down) }
}
