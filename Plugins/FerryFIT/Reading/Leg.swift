import FerryKit
@_spi(Plugins) import FerryPlaces

/// One session of a recording with its records and laps, or all of a recording that has at most one.
struct Leg {
  /// How many seconds a time may be from the one that it says again.
  static let tolerance: Double = 2

  var session: Message?
  var laps: [Message] = []
  var samples: Samples
  var rest: MessageRest
  var place: Place = Place()

  var start: Date? { session?.date(Field.Summary.start) }

  /// Makes the place of the leg, but for what the file says of all its legs.
  ///
  /// - Parameters:
  ///   - isCourse: Whether it is a way to follow.
  ///   - nextStart: When the leg after it starts.
  ///   - timer: The file's timer.
  ///   - beats: What a strap has stored.
  mutating func finish(isCourse: Bool, before nextStart: Date?, _ timer: TimerEvents, _ beats: HeartBeats) {
    samples.finish(leaving: &rest)
    var segments = samples.segments
    beats.fill(&segments)
    if let first = segments.first { place.shapes = [isCourse ? .route(first) : .track(segments)] }
    let firstTime = segments.lazy.compactMap(\.firstTime).first
    let lastTime = segments.reversed().lazy.compactMap { $0.times[$0.count - 1] }.first

    if let session { readSession(session, endingAt: nextStart ?? lastTime, timer) }
    for (index, lap) in laps.enumerated() {
      let following = laps.dropFirst(index + 1).first?.date(Field.Summary.start)
      readLap(lap, endingAt: following ?? nextStart ?? lastTime, timer)
    }
    if let totals = place.activity.totals, place.laps.count <= 1 {
      place.laps = [(place.laps.first ?? Place.Lap()).completed(by: totals)]
    } else if place.laps.isEmpty, timer.hasPauses, !isCourse, let firstTime, let lastTime {
      place.laps = [Place.Lap(start: firstTime)]
      place.laps[0].duration = timer.seconds(from: firstTime, to: lastTime)
    }
    // An activity keeps its day, also where no sample says it.
    if firstTime == nil && !isCourse { place.time = place.laps.first?.start }
  }

  /// Takes a message's sport and its kind, unless the place has others.
  mutating func takeSport(from claims: inout MessageClaims, _ sport: Field, _ subsport: Field?) {
    place[property: "type"] = claims.takeWord(sport, among: Profile.sports, known: place[property: "type"])
    guard let subsport else { return }
    place.activity.subsport = claims.takeWord(subsport, among: Profile.subsports, known: place.activity.subsport)
  }

  private mutating func readSession(_ message: Message, endingAt end: Date?, _ timer: TimerEvents) {
    var claims = MessageClaims(message)
    let lapTimes = laps.compactMap { $0[Field.Summary.elapsed] }
    claims.take(Field.Summary.elapsed, ifItIs: laps.isEmpty ? nil : lapTimes.reduce(0, +), within: Self.tolerance)
    var totals = claims.takeSummary(Field.Session.totals, endingAt: end, timer)
    if let first = laps.first?.date(Field.Summary.start) {
      claims.take(Field.Summary.start, ifItIs: Profile.seconds(of: first), within: Self.tolerance)
    } else {
      totals.start = claims.take(Field.Summary.start, Profile.date)
    }
    takeSport(from: &claims, Field.Session.sport, Field.Session.subsport)
    claims.discard([Field.Session.firstLap, Field.Session.lapCount], because: "they only count the laps")
    claims.discard(
      Field.Session.bounds + [Field.Session.endLatitude, Field.Session.endLongitude], because: "the samples say them")
    place.activity.totals = totals
    rest.add(claims.unclaimed, of: [message])
  }

  private mutating func readLap(_ message: Message, endingAt end: Date?, _ timer: TimerEvents) {
    var claims = MessageClaims(message)
    var lap = claims.takeSummary(Field.Lap.totals, endingAt: end, timer)
    lap.start = claims.take(Field.Summary.start, Profile.date)
    if let intensity = claims.take(Field.Lap.intensity, Profile.intensities.element) {
      lap.isResting = intensity.isResting
      lap.phase = intensity.phase
    }
    lap.trigger = claims.take(Field.Lap.trigger, Profile.triggers.element) ?? nil
    takeSport(from: &claims, Field.Lap.sport, Field.Lap.subsport)
    claims.discard([Field.Lap.endLatitude, Field.Lap.endLongitude], because: "the samples say them")
    place.laps.append(lap)
    rest.add(claims.unclaimed, of: [message])
  }
}

extension MessageClaims {
  /// Takes the totals of a lap or a session, and leaves its start.
  fileprivate mutating func takeSummary(
    _ totals: [(total: Place.Lap.Total, field: Field)], endingAt end: Date?, _ timer: TimerEvents
  ) -> Place.Lap {
    var lap = Place.Lap()
    for (total, field) in totals.reversed() {
      guard let wider = lap[total] else {
        lap[total] = take(field)
        continue
      }
      take(field, ifItIs: wider, within: 1 / field.scale)
    }
    // A heart rate of 0 only says that there was no strap.
    for total in [Place.Lap.Total.meanHeartRate, .topHeartRate] where lap[total] == 0 { lap[total] = nil }
    let start = message.date(Field.Summary.start)
    if lap.duration == nil, let elapsed = take(Field.Summary.elapsed) {
      lap.duration = timer.hasPauses ? start.map { timer.seconds(from: $0, to: $0 + elapsed) } ?? elapsed : elapsed
    }
    let span = start.flatMap { end?.timeIntervalSince($0) } ?? 0
    take(Field.Summary.elapsed, ifItIs: max(span, lap.duration ?? 0), within: Leg.tolerance)
    discard([.timestamp, .index, Field.Summary.event, Field.Summary.eventType], because: "they only place the message")
    discard([Field.Summary.startLatitude, Field.Summary.startLongitude], because: "the samples say them")
    return lap
  }

  /// Takes an enumeration, whose 0 says nothing, unless it contradicts what is known.
  fileprivate mutating func takeWord(_ field: Field, among words: [Double: String], known: String?) -> String? {
    take(field, ifItIs: 0)
    // A word that contradicts the known one is left over, and so reported.
    let word: String? = take(field) { number in
      guard let word = words[number], known == nil || known == word else { return nil }
      return word
    }
    return word ?? known
  }
}

extension Array {
  /// The element that a stored number stands for.
  func element(_ number: Double) -> Element? {
    Int(exactly: number).flatMap { indices.contains($0) ? self[$0] : nil }
  }
}
