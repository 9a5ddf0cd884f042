@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// What an edit has done to one leg of a recording, and what that does to each of its messages.
struct LegPatch {
  /// The fields of a lap or a session that stay true when it has been cut, or that are set anew.
  private static let summaryFields: [Field] = [
    .timestamp, .index, Field.Summary.event, Field.Summary.eventType, Field.Summary.start, Field.Summary.startLatitude,
    Field.Summary.startLongitude, Field.Summary.elapsed,
  ]
  private static let lapFields: [Field] =
    summaryFields + Field.Lap.totals.map(\.field) + [
      Field.Lap.endLatitude, Field.Lap.endLongitude, Field.Lap.intensity, Field.Lap.trigger, Field.Lap.sport,
      Field.Lap.subsport,
    ]
  static let sessionFields: [Field] =
    summaryFields + Field.Session.totals.map(\.field) + Field.Session.bounds + Field.Session.settings + [
      Field.Session.sport, Field.Session.subsport, Field.Session.firstLap, Field.Session.lapCount,
      Field.Session.endLatitude, Field.Session.endLongitude,
    ]

  let new: Place
  /// The place as it was read, with its times moved as those of its messages will be.
  let old: Place
  /// From the first sample to the last.
  let period: (start: Date?, end: Date?)
  /// Whether the start and the end have been cut off, and their laps have followed. Simplifying does neither.
  let cuts: (start: Bool, end: Bool)
  private let points: PointOrigins
  private let lastOrigin: Int?
  /// The times and the positions of the new points that have both.
  private let track: [(time: Date, position: Coordinate)]
  private let lapIndices: [Int: Int]
  private let children: [Int: Place]

  /// - Returns: `nil` if the edit has made a thing that the messages cannot become, such as a course of an activity.
  init?(of old: Place, editedTo new: Place) {
    let old = old.shifted(by: new.timeShift)
    guard let points = PointOrigins(of: old, editedTo: new) else { return nil }
    self.new = new
    self.old = old
    self.points = points
    period = Self.period(of: new)
    let before = Self.period(of: old)
    let hasFollowed = new.laps != old.laps || new.laps.isEmpty
    cuts = (hasFollowed && period.start != before.start, hasFollowed && period.end != before.end)
    lastOrigin = new.shapes.last?.runs.last?.originalIndices?.last
    track = new.runs.flatMap { run in
      (0..<run.count).compactMap { index in
        guard let time = run.times[index], let position = run.coordinates[index] else { return nil }
        return (time, position)
      }
    }
    lapIndices = Dictionary(zip(new.laps.compactMap(\.originalIndex), 0...)) { first, _ in first }
    children = Dictionary(zip(new.children.compactMap(\.originalIndex), new.children)) { first, _ in first }
  }

  func isLast(sample origin: Int) -> Bool { origin == lastOrigin }

  /// - Returns: `false` if the sample has gone.
  func patch(record: inout OpenMessage, ofSample origin: Int, isFirst: Bool) -> Bool {
    guard let change = points[origin] else { return false }
    if change.time.old != change.time.new { record.set(.timestamp, time: change.time.new) }
    // Of two records that share a sample, each has the values that it had.
    if change.position.old != change.position.new,
      record.original[Field.Record.latitude] != nil || (isFirst && change.position.old == nil)
    {
      record.set(Field.Record.latitude, Field.Record.longitude, position: change.position.new)
    }
    var changed = Points.Reading.allCases.filter { change[$0].old != change[$0].new }
    let unpacks =
      record.original.definition.slot(of: Field.Record.packedMotion) != nil
      && changed.contains { $0 == .speed || $0 == .distance }
    if unpacks {
      record.remove(Field.Record.packedMotion)
      changed += [.speed, .distance]
    }
    // A strap's stored beats are averaged since the record before, which may have gone.
    if points.hasLostPoints, isFirst, record.original[Field.Record.heartRate] == nil {
      record.set(Field.Record.heartRate, change[.heartRate].new)
    }
    for reading in changed {
      let fields = Field.Record.readings.filter { $0.reading == reading }.map(\.field)
      guard unpacks || fields.contains(where: { record.original[$0] != nil }) || (isFirst && change[reading].old == nil)
      else { continue }
      record.set(change[reading].new, among: fields)
    }
    return true
  }

  /// - Returns: The slots of the totals that no longer hold, or `nil` if the lap has gone.
  func patch(lap message: inout OpenMessage, at origin: Int) -> [Definition.Slot]? {
    guard let index = lapIndices[origin], origin < old.laps.count else { return nil }
    let (before, lap) = (old.laps[origin], new.laps[index])
    if (lap.isResting, lap.phase) != (before.isResting, before.phase) {
      message.set(Field.Lap.intensity, lap.intensityNumber)
    }
    if lap.trigger != before.trigger { message.set(Field.Lap.trigger, lap.triggerNumber) }
    patchSport(in: &message, Field.Lap.sport, Field.Lap.subsport, addsFields: false)
    for total in Field.Lap.totals.map(\.total) where lap[total] != before[total] {
      message.set(lap[total], among: Field.Lap.totals.filter { $0.total == total }.map(\.field))
    }
    guard let period = period(ofCutLapAt: origin) else { return [] }
    place(&message, from: period.lowerBound, to: period.upperBound, Field.Lap.endLatitude, Field.Lap.endLongitude)
    return message.removeAll(but: Self.lapFields)
  }

  func keeps(lapAt origin: Int) -> Bool { lapIndices[origin] != nil }

  /// From the start to the end of what remains of a lap, unless that is all of it or nothing.
  func period(ofCutLapAt origin: Int) -> ClosedRange<Date>? {
    guard let index = lapIndices[origin], origin < old.laps.count else { return nil }
    let (before, lap) = (old.laps[origin], new.laps[index])
    guard lap.start != before.start || lap.duration != before.duration, let start = lap.start else { return nil }
    let end = new.laps.dropFirst(index + 1).first?.start ?? period.end ?? start
    return start...max(end, start + max(0, lap.duration ?? 0))
  }

  /// - Parameters:
  ///   - message: The session.
  ///   - lapSeconds: How long its laps have lasted together, before and after the edit.
  /// - Returns: The slots of the totals that no longer hold.
  func patch(session message: inout OpenMessage, lapSeconds: (old: Double, new: Double)?) -> [Definition.Slot] {
    patchSport(in: &message, Field.Session.sport, Field.Session.subsport, addsFields: true)
    let (before, totals) = (old.activity.totals, new.activity.totals)
    for total in Field.Session.totals.map(\.total) where totals?[total] != before?[total] {
      message.set(totals?[total], among: Field.Session.totals.filter { $0.total == total }.map(\.field))
    }
    if points.hasLostPoints, message.original[Field.Session.bounds[0]] != nil { setBounds(in: &message) }
    guard cuts.start || cuts.end, let start = new.laps.first?.start ?? period.start else { return [] }
    let endOfLaps = new.laps.last.flatMap { lap in lap.start.map { $0 + (lap.duration ?? 0) } }
    let end = [start + (totals?.duration ?? 0), period.end, endOfLaps].compactMap(\.self).max() ?? start
    place(&message, from: start, to: end, Field.Session.endLatitude, Field.Session.endLongitude)
    // Laps start at whole seconds, so their sum drifts from the clock. A session that was that sum stays it.
    if let lapSeconds, let elapsed = message.original[Field.Summary.elapsed], abs(elapsed - lapSeconds.old) <= 1 {
      let least = max(end.timeIntervalSince(start) - 1, totals?.duration ?? 0)
      message.set(Field.Summary.elapsed, max(lapSeconds.new, least))
    }
    return message.removeAll(but: Self.sessionFields)
  }

  /// - Returns: `false` if the point has gone.
  func patch(coursePoint message: inout OpenMessage, at origin: Int) -> Bool {
    guard let point = children[origin], origin < old.children.count else { return false }
    let before = old.children[origin]
    if point.name != before.name { message.set(Field.CoursePoint.name, text: point.name) }
    if point.time != before.time { message.set(Field.CoursePoint.time, time: point.time) }
    if point.coordinate != before.coordinate {
      message.set(Field.CoursePoint.latitude, Field.CoursePoint.longitude, position: point.coordinate)
    }
    if point.symbol != before.symbol {
      message.set(Field.CoursePoint.kind, Double(point.symbol.flatMap(CoursePointKind.allNames.firstIndex) ?? 0))
    }
    if points.lostDistance != 0, let distance = message.original[Field.CoursePoint.distance] {
      message.set(Field.CoursePoint.distance, max(0, distance - points.lostDistance))
    }
    return true
  }

  func patch(course message: inout OpenMessage) {
    if new.name != old.name { message.set(Field.Course.name, text: new.name) }
    patchSport(in: &message, Field.Course.sport, nil, addsFields: true)
  }

  func patchSport(in message: inout OpenMessage, _ sport: Field, _ subsport: Field?, addsFields: Bool) {
    if new[property: "type"] != old[property: "type"], addsFields || message.original[sport] != nil {
      message.set(sport, Profile.number(ofSport: new[property: "type"].map(DeviceActivity.sport)) ?? 0)
    }
    if new.activity.subsport != old.activity.subsport, let subsport, addsFields || message.original[subsport] != nil {
      message.set(subsport, Profile.number(ofSubsport: new.activity.subsport) ?? 0)
    }
  }

  /// Says when and where a lap or a session starts and ends.
  private func place(
    _ message: inout OpenMessage, from start: Date, to end: Date, _ endLatitude: Field, _ endLongitude: Field
  ) {
    message.set(Field.Summary.start, time: start)
    message.set(.timestamp, time: end)
    message.set(Field.Summary.elapsed, end.timeIntervalSince(start))
    if message.original[Field.Summary.startLatitude] != nil {
      message.set(
        Field.Summary.startLatitude, Field.Summary.startLongitude, position: track.first { $0.time >= start }?.position)
    }
    if message.original[endLatitude] != nil {
      message.set(endLatitude, endLongitude, position: track.last { $0.time <= end }?.position)
    }
  }

  private func setBounds(in message: inout OpenMessage) {
    let latitudes = track.map(\.position.latitude)
    let longitudes = track.map(\.position.longitude)
    let edges = [latitudes.max(), longitudes.max(), latitudes.min(), longitudes.min()]
    for (field, edge) in zip(Field.Session.bounds, edges) { message.set(field, edge.map(Profile.semicircles)) }
  }

  private static func period(of place: Place) -> (start: Date?, end: Date?) {
    let runs = place.runs
    return (runs.compactMap(\.firstTime).first, runs.compactMap(\.lastTime).last)
  }
}

extension ClosedRange<Date> {
  var seconds: Double { upperBound.timeIntervalSince(lowerBound) }
}
