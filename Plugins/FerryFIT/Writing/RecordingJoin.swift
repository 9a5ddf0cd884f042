@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

extension FITPiece: JoinablePiece {
  static func joining(_ parts: [Place], as joined: Place, _ context: HandlerContext) throws -> Place? {
    guard var join = try RecordingJoin(parts, as: joined, context) else { return nil }
    let file = join.file()
    let places = FITReader.places(of: try RecordingPatch.messages(of: file, context), from: [file], context.muted)
    guard places.count == 1 else { return nil }
    for field in join.staleTotals.fields { context.report(.dropped, field, "they are not true of the joined activity") }
    return places[0]
  }
}

/// Makes one activity of several, with all their messages. Only the sums of the whole are made anew.
private struct RecordingJoin {
  private struct Part {
    let place: Place
    let messages: [Message]
    let roles: [(leg: Int, role: Recording.Role)?]
    let start: Date
    let end: Date
  }

  /// The times in zones, and the sums of splits.
  private static let sumsOfWhole: Set<UInt16> = [216, 313]
  /// What says which apps have added fields, and what those are.
  private static let developerMessages: Set<UInt16> = [206, 207]

  private(set) var staleTotals: MessageRest
  private let joined: Place
  private let versions: [UInt8]
  private var parts: [Part] = []
  private var relay: MessageRelay = MessageRelay()
  private var writtenSettings: Set<[UInt8]> = []
  private var lapCount: Int = 0
  private var lengthCount: Double = 0
  private var sampleCount: Int = 0
  /// When the latest lap ends.
  private var end: Date = .distantPast
  private var lapSeconds: Double = 0

  /// - Returns: `nil` unless each part is a whole activity of one session, and they follow one another.
  init?(_ places: [Place], as joined: Place, _ context: HandlerContext) throws {
    var versions: [UInt8]?
    for place in places {
      guard let files = try Self.files(of: place, context), let start = place.laps.first?.start,
        let end = place.lines.last?.lastTime, start >= parts.last?.end ?? .distantPast
      else { return nil }
      let messages = try files.flatMap { try RecordingPatch.messages(of: $0, context) }
      let recording = Recording(messages, notesRoles: true)
      guard !recording.isCourse, recording.legs.first?.session != nil, recording.legs.first?.laps.isEmpty == false
      else { return nil }
      versions = versions ?? files.first?.versions
      parts.append(Part(place: place, messages: messages, roles: recording.roles, start: start, end: end))
    }
    // Two files may give one number to the fields of different apps.
    let descriptions = parts.map { part in
      Set(part.messages.filter { Self.developerMessages.contains($0.definition.number) }.map(\.content))
    }
    guard let versions, parts.contains(where: { $0.messages.contains { $0.kind == .activity } }),
      Set(descriptions).subtracting([[]]).count <= 1
    else { return nil }
    self.versions = versions
    self.joined = joined
    staleTotals = MessageRest(DeveloperFields(in: parts.flatMap(\.messages)))
  }

  /// The files of a place, with any earlier edits.
  private static func files(of place: Place, _ context: HandlerContext) throws -> [FITSource.File]? {
    switch place.provenance(FITPiece.self) {
    case .unchanged(.leg(_, let source)) where source.legCount == 1:
      return source.files
    case .edited(.leg(_, let source), _) where source.legCount == 1:
      var patch = try RecordingPatch(source, editedTo: [(0, place)], context)
      return try patch?.patchedFiles()
    default:
      return nil
    }
  }

  mutating func file() -> FITSource.File {
    let distances = joined.lines.flatMap { run in (0..<run.count).map { run[.distance][$0] } }
    for index in parts.indices { write(partAt: index, distances: distances) }
    writeSession()
    writeActivity()
    return (versions, relay.bytes)
  }

  private mutating func write(partAt number: Int, distances: [Double?]) {
    let part = parts[number]
    let next = parts.dropFirst(number + 1).first
    let firstLength = lengthCount
    let timer = part.messages.filter(\.isTimerEvent).map { $0[Field.Event.type] == Profile.TimerEvent.start.rawValue }
    var isTimerDue = timer.first != true
    for (original, role) in zip(part.messages, part.roles) {
      var message = OpenMessage(original)
      switch role?.role {
      case .sample(let index):
        if exchange(&isTimerDue, with: false) { relay.write(.timer(.start, at: part.start)) }
        patch(record: &message, distance: distances.dropFirst(sampleCount + index).first ?? nil, isLater: number > 0)
      case .lap(let index):
        patch(lap: &message, lastingUntil: index == part.place.laps.count - 1 ? next?.start : nil)
        if let first = original[Field.Length.firstOfLap] { message.set(Field.Length.firstOfLap, first + firstLength) }
      case .session: continue
      case .child: break
      case nil: guard patch(other: &message, isLater: number > 0) else { continue }
      }
      relay.write(message)
    }
    // A device whose battery has run out has not stopped its timer.
    if timer.last != false { relay.write(.timer(.stopAll, at: part.end)) }
    sampleCount += part.place.lines.map(\.count).reduce(0, +)
  }

  private mutating func patch(record: inout OpenMessage, distance: Double?, isLater: Bool) {
    guard isLater else { return }
    let fields = Field.Record.readings.filter { $0.reading == .distance }.map(\.field)
    let isPacked = record.original.definition.slot(of: Field.Record.packedMotion) != nil
    if isPacked || fields.contains(where: { record.original[$0] != nil }) { record.set(distance, among: fields) }
    // What has been counted since the start would begin again.
    staleTotals.add(Field.Record.runningTotals.compactMap(record.original.definition.slot), of: [record.original])
    for field in Field.Record.runningTotals { record.remove(field) }
  }

  /// The last lap before a break lasts until the next one starts, while its timer stands still.
  private mutating func patch(lap: inout OpenMessage, lastingUntil restart: Date?) {
    lap.set(.index, Double(lapCount))
    lapCount += 1
    guard let start = lap.original.date(Field.Summary.start) else { return }
    let own = lap.original[Field.Summary.elapsed] ?? 0
    end = max(start + own, restart ?? start)
    lapSeconds += end.timeIntervalSince(start)
    guard restart != nil else { return }
    lap.set(Field.Summary.elapsed, end.timeIntervalSince(start))
    lap.set(.timestamp, time: end)
  }

  /// - Returns: `false` if the message goes.
  private mutating func patch(other message: inout OpenMessage, isLater: Bool) -> Bool {
    let original = message.original
    guard original.kind != .activity, original.kind != .session, !(isLater && original.kind == .fileID) else {
      return false
    }
    if Self.sumsOfWhole.contains(original.definition.number) {
      staleTotals.add([original])
      return false
    }
    if original.definition.number == Field.Length.message {
      message.set(.index, lengthCount)
      lengthCount += 1
    }
    guard case .setting = MessageScope(of: original) else { return true }
    return writtenSettings.insert(original.content).inserted || !isLater
  }

  private mutating func writeSession() {
    let sessions = parts.compactMap { $0.messages.first { $0.kind == .session } }
    guard let first = sessions.first else { return }
    var session = OpenMessage(first)
    let totals = joined.activity.totals
    for total in Field.Session.totals.map(\.total) {
      session.set(totals?[total], among: Field.Session.totals.filter { $0.total == total }.map(\.field))
    }
    end = max(end, parts.last?.end ?? end)
    session.set(.index, 0)
    session.set(.timestamp, time: end)
    // Laps start at whole seconds, so their sum drifts from the clock.
    let span = end.timeIntervalSince(first.date(Field.Summary.start) ?? parts[0].start)
    session.set(Field.Summary.elapsed, max(lapSeconds, span - 1))
    session.set(Field.Session.firstLap, 0)
    session.set(Field.Session.lapCount, Double(lapCount))
    // The samples say where it went.
    for field in Field.Session.bounds + [Field.Session.endLatitude, Field.Session.endLongitude] {
      session.remove(field)
    }
    staleTotals.add(session.removeAll(but: LegPatch.sessionFields), of: [first])
    relay.write(session)
  }

  private mutating func writeActivity() {
    guard let original = parts.reversed().lazy.compactMap({ $0.messages.first { $0.kind == .activity } }).first else {
      return
    }
    var activity = OpenMessage(original)
    activity.set(Field.Activity.timer, joined.activity.totals?.duration ?? joined.measures?.duration)
    activity.set(Field.Activity.sessionCount, 1)
    relay.write(activity)
  }
}

extension Message {
  /// Its kind and its values, by which a repeat is known.
  fileprivate var content: [UInt8] {
    let (definition, data) = OpenMessage(self).encoded
    return definition + data
  }
}
