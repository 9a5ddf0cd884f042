@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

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
  private var staleTotals: MessageRest
  private var lastSample: (leg: Int, index: Int)?
  private var lapCount: Int = 0
  /// The lengths of a pool that come before those which stay.
  private var lengthsCutOff: Double = 0
  /// For each leg, the seconds that its laps have lasted together, before and after the edit.
  private var lapSeconds: [Int: (old: Double, new: Double)] = [:]

  /// - Returns: `nil` if the messages cannot become the edited places.
  init?(_ source: FITSource, editedTo places: [(index: Int, place: Place)], _ context: HandlerContext) throws {
    self.source = source
    self.context = context
    shift = places.first?.place.timeShift ?? 0
    for (index, place) in places {
      guard place.timeShift == shift, let old = place.original.asRead,
        let leg = LegPatch(of: old, editedTo: place)
      else { return nil }
      legs[index] = leg
    }
    files = try source.files.map { try Self.messages(of: $0, context) }
    let messages = Array(files.joined())
    recording = Recording(messages, notesRoles: true)
    staleTotals = MessageRest(DeveloperFields(in: messages))
    let seconds = messages.compactMap { $0.time.map(Profile.seconds) }
    if let first = seconds.min(), let last = seconds.max() {
      guard Profile.date(first + shift) != nil, Profile.date(last + shift) != nil else { return nil }
      recordedSeconds = first - Self.timeMargin...last + Self.timeMargin
    }
  }

  /// The files with the edits. This reports whatever of the places will not read back.
  mutating func patchedFiles() throws -> [FITSource.File] {
    if isCut { measureCut() }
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
    for field in staleTotals.fields {
      context.report(.dropped, field, "they may tell of the stretch that has been cut")
    }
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

  /// Works out what a summary needs to know of other messages, which may come after it.
  private mutating func measureCut() {
    lengthsCutOff = Double(
      files.joined().filter { $0.definition.number == Field.Length.message }.prefix { !staysWhole(span: $0) }.count)
    for case (let original, (let number, .lap(let index))?) in zip(files.joined(), recording.roles) {
      lapSeconds[number, default: (0, 0)].old += original[Field.Summary.elapsed] ?? 0
      guard let leg = legs[number], leg.keeps(lapAt: index) else { continue }
      lapSeconds[number]?.new += leg.period(ofCutLapAt: index)?.seconds ?? original[Field.Summary.elapsed] ?? 0
    }
  }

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
      if isCutBefore(number) { removeRunningTotals(from: &message) }
      if lastSample?.leg != number, isCutBefore(number) { relay.write(.timer(.start, at: leg.period.start)) }
      lastSample = (number, index)
      relay.write(message)
      if isCutAfter(number), leg.isLast(sample: index), isFirst { relay.write(.timer(stopEvent, at: leg.period.end)) }
      return
    case .lap(let index):
      guard let stale = leg.patch(lap: &message, at: index) else { return }
      staleTotals.add(stale, of: [original])
      if isCut, original[.index] != nil { message.set(.index, Double(lapCount)) }
      if lengthsCutOff > 0, legs[number]?.period(ofCutLapAt: index) == nil,
        let first = original[Field.Length.firstOfLap]
      {
        message.set(Field.Length.firstOfLap, max(0, first - lengthsCutOff))
      }
      lapCount += 1
    case .session:
      staleTotals.add(leg.patch(session: &message, lapSeconds: lapSeconds[number]), of: [original])
      if isCut { count(&message, ofLeg: number) }
    case .child(let index):
      guard leg.patch(coursePoint: &message, at: index) else { return }
    }
    relay.write(message)
  }

  /// Takes out of a record what has been counted since the start that is gone.
  private mutating func removeRunningTotals(from record: inout OpenMessage) {
    let slots = Field.Record.runningTotals.compactMap(record.original.definition.slot)
    guard !slots.isEmpty else { return }
    for field in Field.Record.runningTotals { record.remove(field) }
    staleTotals.add(slots, of: [record.original])
  }

  /// - Returns: `false` if the message goes.
  private mutating func patch(other message: inout OpenMessage, at moment: Date?) -> Bool {
    switch message.original.kind {
    case .course: legs[0]?.patch(course: &message)
    case .sport where source.legCount == 1:
      legs[0]?.patchSport(in: &message, Field.Sport.sport, Field.Sport.subsport, addsFields: false)
    case .activity where isCut: patch(activity: &message)
    default: return !isCut || patch(afterCut: &message, at: moment)
    }
    return true
  }

  private func patch(activity message: inout OpenMessage) {
    let durations = legs.values.compactMap { $0.new.activity.totals?.duration ?? $0.new.measures?.duration }
    message.set(Field.Activity.timer, durations.reduce(0, +))
    message.set(Field.Activity.sessionCount, Double(legs.count))
    guard let last = legs.keys.max(), isCutAfter(last), let end = legs[last]?.period.end,
      let old = message.original.time
    else { return }
    message.set(.timestamp, time: end)
    // Its distance from the timestamp is the time zone.
    guard let local = message.original[Field.Activity.localTime], Profile.date(local) != nil else { return }
    message.set(Field.Activity.localTime, local + end.timeIntervalSince(old))
  }

  /// - Returns: `false` unless the message is known to be true of what stays.
  private mutating func patch(afterCut message: inout OpenMessage, at moment: Date?) -> Bool {
    let original = message.original
    switch MessageScope(of: original) {
    case .setting:
      return true
    case .moment:
      // One that has no time stands before the first record.
      return !isCutOff(moment ?? .distantPast, isTimer: original.isTimerEvent)
    case .span:
      if original.definition.number == Field.Length.message, let index = original[.index] {
        message.set(.index, max(0, index - lengthsCutOff))
      }
      return staysWhole(span: original)
    case .unknown:
      staleTotals.add([original])
      return false
    }
  }

  private func staysWhole(span message: Message) -> Bool {
    guard case .span(let span) = MessageScope(of: message) else { return false }
    // A start is in whole seconds, so an end that is worked out from it may be a little late.
    let end = max(span.lowerBound, span.upperBound - Leg.tolerance)
    return !isCutOff(span.lowerBound + shift, isTimer: false) && !isCutOff(end + shift, isTimer: false)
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
  static func timer(_ event: Profile.TimerEvent, at time: Date?) -> MessageWriter {
    var messages = MessageWriter()
    messages.writeTimer(event, at: time)
    return messages
  }
}
