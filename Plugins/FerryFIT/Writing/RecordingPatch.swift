import FerryKit

/// A recording as its file had it, in which edits of its legs change only the messages that they touch.
struct RecordingPatch {
  /// A maker's own messages do not say which of their numbers are times. One that falls this near the recording is.
  private static let timeMargin: Double = 2 * 86400

  private let source: FITSource
  private let context: HandlerContext
  /// The messages of each file of the chain.
  private let files: [[Message]]
  private let recording: Recording
  /// The legs that stay, by their positions in the recording.
  private var legs: [Int: LegPatch] = [:]
  private let shift: TimeInterval
  private var recordedSeconds: ClosedRange<Double>?
  /// What was true of the whole of a lap or a session, and is not of the part that stays.
  private var staleTotals: Leftovers
  private var lastSample: (leg: Int, index: Int)?
  private var lapCount: Int = 0

  /// - Returns: `nil` if the messages cannot become the edited places.
  init?(_ source: FITSource, editedTo places: [(index: Int, place: Place)], _ context: HandlerContext) throws {
    self.source = source
    self.context = context
    shift = places.first?.place.timeShift ?? 0
    for (index, place) in places {
      guard place.timeShift == shift, let old = place.source(FITPiece.self)?.place,
        let leg = LegPatch(of: old, editedTo: place)
      else { return nil }
      legs[index] = leg
    }
    files = try source.files.map { try Self.messages(of: $0, context) }
    let messages = Array(files.joined())
    recording = Recording(messages, notesRoles: true)
    staleTotals = Leftovers(DeveloperFields(in: messages))
    let seconds = messages.compactMap { $0.time.map(Profile.seconds) }
    if let first = seconds.min(), let last = seconds.max() {
      guard Profile.date(first + shift) != nil, Profile.date(last + shift) != nil else { return nil }
      recordedSeconds = first - Self.timeMargin...last + Self.timeMargin
    }
  }

  /// The files with the edits. This reports whatever of the places will not read back.
  mutating func patchedFiles() throws -> [FITSource.File] {
    var roles = recording.roles[...]
    var patched: [FITSource.File] = []
    for (file, messages) in zip(source.files, files) {
      var relay = MessageRelay()
      var moment: Date?
      for message in messages {
        if message.kind == .record { moment = message.time ?? moment }
        write(message, in: roles.popFirst() ?? nil, at: (message.time ?? moment).map { $0 + shift }, to: &relay)
      }
      patched.append((file.versions, relay.bytes))
    }
    for field in staleTotals.fields { context.report(.dropped, field, "they were of a stretch that has been cut") }
    let reread = Recording(try patched.flatMap { try Self.messages(of: $0, context) })
    for (leg, result) in zip(orderedLegs, reread.legs) {
      var wanted = leg.new.withoutRest
      var found = result.place
      if wanted.children.count > found.children.count { found.children += reread.locations.map(\.withoutRest) }
      wanted.children = wanted.children.map(\.withoutRest)
      context.reportChanges(from: wanted, to: found) { _ in "the edited FIT file has no room for that" }
    }
    return patched
  }

  private var orderedLegs: [LegPatch] { legs.sorted { $0.key < $1.key }.map(\.value) }

  private mutating func write(
    _ original: Message, in role: (leg: Int, role: Recording.Role)?, at moment: Date?, to relay: inout MessageRelay
  ) {
    var message = shifted(original)
    guard let (number, role) = role else {
      if patch(other: &message, at: moment) { relay.write(message) }
      return
    }
    guard let leg = legs[number] else { return }
    switch role {
    case .sample(let index):
      let isFirst = lastSample.map { $0 != (number, index) } ?? true
      guard leg.patch(record: &message, ofSample: index, isFirst: isFirst) else { return }
      if lastSample?.leg != number, isCutBefore(number) { relay.write(.timer(.start, at: leg.period.start)) }
      lastSample = (number, index)
      relay.write(message)
      if isCutAfter(number), leg.isLast(sample: index), isFirst { relay.write(.timer(stopEvent, at: leg.period.end)) }
      return
    case .lap(let index):
      guard let stale = leg.patch(lap: &message, at: index) else { return }
      staleTotals.add(stale, of: [original])
      if isCut, original[.index] != nil { message.set(.index, Double(lapCount)) }
      lapCount += 1
    case .session:
      staleTotals.add(leg.patch(session: &message), of: [original])
      if isCut { count(&message, ofLeg: number) }
    case .child(let index):
      guard leg.patch(coursePoint: &message, at: index) else { return }
    }
    relay.write(message)
  }

  /// - Returns: `false` if the message is of a stretch that has been cut off.
  private func patch(other message: inout OpenMessage, at moment: Date?) -> Bool {
    switch message.original.kind {
    case .course: legs[0]?.patch(course: &message)
    case .sport where source.legCount == 1:
      legs[0]?.patchSport(in: &message, Field.Sport.sport, Field.Sport.subsport, addsFields: false)
    case .activity where isCut:
      let durations = legs.values.compactMap { $0.new.activity.totals?.duration ?? $0.new.measures?.duration }
      message.set(Field.Activity.timer, durations.reduce(0, +))
      message.set(Field.Activity.sessionCount, Double(legs.count))
    // A strap's messages have a clock of their own, which each takes on from the one before.
    case .heartBeats: break
    default:
      let number = message.original.definition.number
      guard let moment, message.original.kind == .event || Glossary.isMeasurement(message: number) else { break }
      return !isCutOff(moment, isTimer: message.original.isTimerEvent)
    }
    return true
  }

  private var stopEvent: Profile.TimerEvent { recording.isCourse ? .stopAndDisable : .stopAll }

  private var isCut: Bool { legs.count < source.legCount || legs.values.contains { $0.cuts.start || $0.cuts.end } }

  private func isCutBefore(_ leg: Int) -> Bool { legs[leg]?.cuts.start == true || (leg > 0 && legs[leg - 1] == nil) }

  private func isCutAfter(_ leg: Int) -> Bool {
    legs[leg]?.cuts.end == true || (leg + 1 < source.legCount && legs[leg + 1] == nil)
  }

  /// The timer gets events of its own at a cut, so any that it had just there go too.
  private func isCutOff(_ moment: Date, isTimer: Bool) -> Bool {
    !legs.contains { number, leg in
      let start = isCutBefore(number) ? leg.period.start : nil
      let end = isCutAfter(number) ? leg.period.end : nil
      let isAfterStart = start.map { isTimer ? moment > $0 : moment >= $0 } ?? true
      let isBeforeEnd = end.map { isTimer ? moment < $0 : moment <= $0 } ?? true
      // Between two legs that stay, a moment belongs to the one that has begun.
      let isOfEarlier = start == nil && number > 0 && moment < leg.period.start ?? moment
      let isOfLater = end == nil && moment >= legs[number + 1]?.period.start ?? .distantFuture
      return isAfterStart && isBeforeEnd && !isOfEarlier && !isOfLater
    }
  }

  private func count(_ session: inout OpenMessage, ofLeg number: Int) {
    let earlier = legs.filter { $0.key < number }.values
    if session.original[.index] != nil { session.set(.index, Double(earlier.count)) }
    session.set(Field.Session.firstLap, Double(earlier.map(\.new.laps.count).reduce(0, +)))
    session.set(Field.Session.lapCount, Double(legs[number]?.new.laps.count ?? 0))
  }

  private func shifted(_ message: Message) -> OpenMessage {
    var open = OpenMessage(message)
    guard shift != 0 else { return open }
    for slot in message.definition.slots
    where !slot.isDevelopers && slot.type == .unsigned32 && slot.size == BaseType.unsigned32.size {
      guard let seconds = message.number(in: slot), Profile.date(seconds) != nil else { continue }
      let isCreation = message.kind == .fileID && slot.number == Field.FileID.created.number
      let mayBeTime =
        message.kind != .heartBeats && message.kind != .record && recordedSeconds?.contains(seconds) == true
      if isCreation || mayBeTime { open.set(Field(slot.number, .unsigned32), seconds + shift) }
    }
    if let time = message.time { open.set(.timestamp, time: time + shift) }
    return open
  }

  static func messages(of file: FITSource.File, _ context: HandlerContext) throws -> [Message] {
    var bytes: [UInt8] = []
    let sink = ByteSink(push: { bytes += $0 })
    try FileFrame.write(file.messages, versions: file.versions, to: sink)
    try sink.close()
    var reader = try MessageReader(bytes, at: 0, context.muted)
    var messages: [Message] = []
    while let message = try reader.next() { messages.append(message) }
    return messages
  }
}

extension MessageWriter {
  fileprivate static func timer(_ event: Profile.TimerEvent, at time: Date?) -> MessageWriter {
    var messages = MessageWriter()
    messages.writeTimer(event, at: time)
    return messages
  }
}
