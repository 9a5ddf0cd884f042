import FerryBasics
@_spi(Plugins) import FerryKit

// Nothing here reports. Whoever fits a place compares it with the activity afterwards.
@_spi(Plugins) extension DeviceActivity {
  /// The seconds by which a lap's timer may run into the next lap, as it does when their starts are rounded.
  private static let lapOverlap: Double = 1.5

  /// - Parameters:
  ///   - place: A place that has points, or a recorded start.
  ///   - format: What to fit it to.
  ///   - nextStart: When the leg after it starts.
  init(_ place: Place, fittedTo format: DeviceFormat, nextStart: Date? = nil) {
    var runs = place.runs.filter { $0.count > 0 }
    for run in runs.indices { runs[run].fit(to: format) }
    let statedStart = place.recordedStart.flatMap(format.fit)
    let isTrack = place.shapes.contains { if case .track = $0 { true } else { false } } || runs.isEmpty
    self.init(isActivity: isTrack && (statedStart != nil || runs.contains { !$0.times.isEmpty }), segments: runs)
    self.nextStart = nextStart.flatMap(format.fit)
    let room = isActivity ? format.activity : format.course

    if !isActivity { joinSegments { _, _ in true } }
    // Distances are worked out along the way that the times give.
    let isTimed = segments.allSatisfy { $0.times.count == $0.count }
    if format.hasOneClock, isTimed { sortByTime() }
    measure()
    for run in segments.indices { segments[run][.distance].fit(to: format.readings[.distance]) }
    completeTimes(from: statedStart, lasting: place.statedDuration, format)
    if format.hasOneClock, !isTimed { sortByTime() }
    completeLaps(of: place, room, format)
    if isActivity && !format.hasOneClock { joinSegmentsBetweenLaps() }
    takeDetails(of: place, room, format)
  }

  private mutating func takeDetails(of place: Place, _ room: DeviceFormat.Room, _ format: DeviceFormat) {
    details = place.texts(fittedTo: room)
    // Where there is no room for a name, the notes are the next best place.
    if details.name == nil, details.summary == nil { details.summary = place.name.flatMap(room.summary) }
    details[property: "type"] = place[property: "type"].map(Self.sport).flatMap(room.sport)
    guard isActivity else { return }
    details.activity = format.details(place.activity)
    guard var totals = details.activity.totals?.fitted(to: room) else { return }
    // A session lasts as long as its laps do.
    totals.start = nil
    totals.duration = nil
    details.activity.totals = totals
  }

  private mutating func joinSegments(where isJoined: (_ earlier: Points, _ later: Points) -> Bool) {
    var joined: [Points] = []
    for run in segments {
      if !joined.isEmpty, isJoined(joined[joined.count - 1], run) {
        joined[joined.count - 1].append(contentsOf: run)
      } else {
        joined.append(run)
      }
    }
    segments = joined
  }

  /// A gap just between two laps would read back as none. Where a stretch is hidden, the lap starts a point later instead.
  private mutating func startLapsAfterHiddenStretches() {
    for (earlier, later) in zip(segments, segments.dropFirst()) where later.followsHiddenStretch.value {
      guard let stop = earlier.lastTime, let restart = later.firstTime else { continue }
      for index in laps.indices.dropFirst() where laps[index].start.map({ stop < $0 && $0 <= restart }) == true {
        laps[index].start = later.times[1] ?? restart + 1
      }
    }
  }

  private mutating func joinSegmentsBetweenLaps() {
    startLapsAfterHiddenStretches()
    var starts = laps.dropFirst().compactMap(\.start)[...]
    joinSegments { earlier, later in
      guard let stop = earlier.times[earlier.count - 1], let restart = later.times[0] else { return false }
      starts = starts.drop { $0 <= stop }
      return starts.first.map { $0 <= restart } ?? false
    }
  }

  /// Gives each point that lacks one a distance, to the centimetre, from its position.
  private mutating func measure() {
    // Without positions or distances there is nothing to go by, and 0 at every point would be a lie.
    guard !isActivity || segments.contains(where: { !$0[.distance].isEmpty || $0.coordinates.contains { $0 != nil } })
    else { return }
    var total = 0.0
    for run in segments.indices {
      var previous: Coordinate?
      for index in 0..<segments[run].count {
        let position = segments[run].coordinates[index].flatMap { $0.isFailedFix ? nil : $0 }
        if let counted = segments[run][.distance][index] {
          total = counted
        } else {
          if let previous, let position { total += previous.distance(to: position) }
          segments[run][.distance][index] = (total * 100).rounded() / 100
        }
        previous = position ?? previous
      }
    }
  }

  /// Gives each point that lacks one a time by its distance: between those that are known, and beyond them at their pace.
  private mutating func completeTimes(from statedStart: Date?, lasting duration: Double?, _ format: DeviceFormat) {
    guard segments.contains(where: { $0.times.count < $0.count }) else { return }
    let places = segments.indices.flatMap { run in (0..<segments[run].count).map { (run: run, index: $0) } }
    let filler = TimeFiller(
      times: places.map { segments[$0.run].times[$0.index] },
      distances: places.map { segments[$0.run][.distance][$0.index] })
    let times = filler.filled(from: statedStart ?? Self.inventedStart, lasting: isActivity ? duration : nil)
    for ((run, index), time) in zip(places, times) where segments[run].times[index] == nil {
      segments[run].times[index] = format.fit(min(max(time, format.times.lowerBound), format.times.upperBound))
    }
  }

  private mutating func sortByTime() {
    func rises(_ times: some Sequence<Date?>) -> Bool {
      var latest = Date.distantPast
      for case let time? in times {
        guard time >= latest else { return false }
        latest = time
      }
      return true
    }
    guard !rises(segments.lazy.flatMap(\.times.values)) else { return }
    segments.sort { $0.times[0] ?? .distantPast < $1.times[0] ?? .distantPast }
    guard !rises(segments.lazy.flatMap(\.times.values)) else { return }
    let lengths = segments.map(\.count)
    joinSegments { _, _ in true }
    let all = segments[0]
    var order = (0..<all.count).sorted { all.times[$0] ?? .distantPast < all.times[$1] ?? .distantPast }[...]
    segments = lengths.map { length in
      defer { order = order.dropFirst(length) }
      return all.selecting(order.prefix(length))
    }
  }

  private mutating func completeLaps(of place: Place, _ room: DeviceFormat.Room, _ format: DeviceFormat) {
    var known = place.laps
    if known.count <= 1 { known = [(known.first ?? Place.Lap()).completed(by: place.activity.totals ?? Place.Lap())] }
    laps = known.map { $0.fitted(to: room) }
    for index in laps.indices { laps[index].start = laps[index].start.flatMap(format.fit) }
    var next = start
    for index in laps.indices {
      laps[index].start = laps[index].start ?? format.fit(next) ?? start
      next = (laps[index].start ?? next) + (laps[index].duration ?? 0)
    }
    if format.hasOneClock {
      laps.sort { $0.start ?? .distantPast < $1.start ?? .distantPast }
      let first = start
      laps[0].start = laps[0].start.map { min($0, first) }
    }
    var clock = SampleClock(segments)
    for index in laps.indices {
      let begin = laps[index].start ?? start
      let following = laps.dropFirst(index + 1).first?.start
      let measured = clock.advance(from: begin, to: following ?? .distantFuture)
      var duration = laps[index].duration ?? measured.seconds
      if format.hasOneClock, isActivity, let limit = (following ?? nextStart)?.timeIntervalSince(begin),
        duration > limit + (nextStart == nil ? Self.lapOverlap : 0)
      {
        duration = max(0, limit)
      }
      laps[index].duration = room.lapTotals[.duration]?.fit(duration) ?? 0
      laps[index].distance = laps[index].distance ?? room.lapTotals[.distance]?.fit(measured.metres) ?? 0
    }
  }
}

extension Place {
  /// Whether it has a line with a point.
  var hasPoints: Bool { shapes.contains { $0.runs.contains { $0.count > 0 } } }

  /// When the device says that the recording began.
  var recordedStart: Date? { laps.first?.start ?? activity.totals?.start }

  fileprivate var statedDuration: Double? { activity.totals?.duration ?? Lap(summing: laps).duration }

  /// A place with nothing but as much of the name and the summary as there is room for.
  func texts(fittedTo room: DeviceFormat.Room) -> Place {
    var fitted = Place(name: name?.nonBlank.flatMap(room.name) ?? room.standInName)
    fitted.summary = summary.flatMap(room.summary)
    return fitted
  }
}

extension Place.Lap {
  fileprivate func fitted(to room: DeviceFormat.Room) -> Place.Lap {
    var lap = Place.Lap(start: start)
    for (total, scale) in room.lapTotals { lap[total] = self[total].flatMap(scale.fit) }
    lap.isResting = isResting
    if let trigger, room.lapTriggers.contains(trigger) { lap.trigger = trigger }
    // A lap has one intensity, and the only phase that is a rest is a recovery.
    if let phase, room.lapPhases.contains(phase), isResting == (phase == "recovery") { lap.phase = phase }
    lap.origin = origin
    return lap
  }
}

extension Points {
  mutating func fit(to format: DeviceFormat) {
    let position = format.position
    for index in coordinates.indices { coordinates[index] = coordinates[index].map(position) }
    times.change(format.fit)
    for reading in Reading.allCases { self[reading].fit(to: format.readings[reading]) }
    names = Column()
    properties = [:]
  }
}

extension Points.Column {
  /// Replaces each value, or takes it out. A column that stays as it is is not copied.
  mutating func change(_ transform: (Value) -> Value?) {
    for index in values.indices {
      guard let value = values[index], case let new = transform(value), new != value else { continue }
      values[index] = new
    }
    while case .some(nil) = values.last { values.removeLast() }
  }
}

extension Points.Column<Double> {
  mutating func fit(to scale: DeviceFormat.Scale?) {
    if let scale { change(scale.fit) } else { self = Self() }
  }
}
