import FerryKit

/// A place's lines as sports devices need them: with a time and a distance at each point, and in laps.
public struct Outing: Sendable {
  /// An untimed course starts on 1 January 2000, so that equal input gives equal output.
  private static let inventedStart: Date = Date(timeIntervalSince1970: 946_684_800)
  /// Metres per second, at an easy pace on a bicycle.
  private static let inventedSpeed: Double = 4

  /// Whether it was recorded, as a timed track was. Otherwise it is a course to follow.
  public let isActivity: Bool
  /// The runs, none of them empty. A course has one.
  public private(set) var segments: [Points]
  /// At least one lap, each with its start, duration and distance.
  public private(set) var laps: [Place.Lap] = []

  /// Takes a place's lines, unless it has none, and reports what it has to make up or cannot use.
  ///
  /// - Parameters:
  ///   - place: The place.
  ///   - possibleTimes: The times that the format can hold.
  ///   - context: Where to report.
  public init?(_ place: Place, possibleTimes: ClosedRange<Date>, _ context: HandlerContext) {
    segments = place.shapes.flatMap(\.runs).filter { $0.count > 0 }
    guard !segments.isEmpty else { return nil }
    for run in segments.indices {
      for index in 0..<segments[run].count where segments[run].times[index].map(possibleTimes.contains) == false {
        segments[run].times[index] = nil
        context.report(.dropped, .gpxPointTimes, "one is beyond what the format can hold")
      }
    }
    let isTrack = place.shapes.contains { if case .track = $0 { true } else { false } }
    isActivity = isTrack && segments.contains { !$0.times.isEmpty }
    if !isActivity && segments.count > 1 {
      segments = [segments.dropFirst().reduce(into: segments[0]) { $0.append(contentsOf: $1) }]
      context.report(.approximated, .gpxPoints, "a course has no gaps, so its segments were joined")
    }
    if place.time != nil { context.report(.dropped, .gpxTime, "only its points have times") }
    if place.symbol != nil { context.report(.dropped, .gpxSymbol, "only points have symbols") }
    measure()
    completeTimes(context)
    complete(place.laps, context)
  }

  /// The usual word for the sport that a place's `type` names, such as `cycling` for `Ride`, or the type in lower case.
  public static func sport(ofType type: String) -> String {
    switch type.asciiLowercased {
    case "run", "trail_running", "trailrun": "running"
    case "ride", "bike", "biking", "road_biking", "mountain_biking", "virtualride": "cycling"
    case "walk": "walking"
    case "hike": "hiking"
    case "swim": "swimming"
    case let word: word
    }
  }

  /// When the first point was reached.
  public var start: Date { segments[0].times[0] ?? Self.inventedStart }

  /// When the last was.
  public var end: Date { segments.last.flatMap { $0.times[$0.count - 1] } ?? start }

  /// Metres from the first point to the last.
  public var distance: Double { segments.last.flatMap { $0[.distance][$0.count - 1] } ?? 0 }

  /// Rounds a reading to what a format can hold, takes out what is beyond that, and reports both.
  public mutating func fit(
    _ reading: Points.Reading, steps stepsPerUnit: Double = 1, in range: ClosedRange<Double>, _ context: HandlerContext
  ) {
    var isRounded = false
    var isCut = false
    for run in segments.indices where !segments[run][reading].isEmpty {
      for index in 0..<segments[run].count {
        guard let value = segments[run][reading][index] else { continue }
        let rounded = (value * stepsPerUnit).rounded() / stepsPerUnit
        let fits = range.contains(rounded)
        isRounded = isRounded || (fits && rounded != value)
        isCut = isCut || !fits
        if !fits || rounded != value { segments[run][reading][index] = fits ? rounded : nil }
      }
    }
    if isRounded { context.report(.approximated, reading.facet, "rounded to \((1 / stepsPerUnit).shortDecimalText)") }
    if isCut { context.report(.dropped, reading.facet, "some are beyond what the format can hold") }
  }

  /// The time and the distance of a course where it comes nearest to a position.
  public func passage(near position: Coordinate) -> (time: Date, distance: Double) {
    let run = segments[0]
    let gaps = run.coordinates.map { $0?.distance(to: position) ?? .infinity }
    let nearest = gaps.indices.min { gaps[$0] < gaps[$1] } ?? 0
    return (run.times[nearest] ?? start, run[.distance][nearest] ?? 0)
  }

  /// Gives each point that lacks one a distance, to the centimetre, from its position.
  private mutating func measure() {
    var total = 0.0
    for run in segments.indices {
      var previous: Coordinate?
      for index in 0..<segments[run].count {
        let position = segments[run].coordinates[index]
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

  /// Gives each point that lacks one a time after that of the point before it, and no later than the next known one.
  private mutating func completeTimes(_ context: HandlerContext) {
    let missing = segments.map { $0.count - $0.times.count }.reduce(0, +)
    guard missing > 0 else { return }
    let places = segments.indices.flatMap { run in (0..<segments[run].count).map { (run: run, index: $0) } }
    var upcoming = places.compactMap { segments[$0.run].times[$0.index] }[...]
    let lead = places.prefix { segments[$0.run].times[$0.index] == nil }.count
    var time = (upcoming.first?.addingTimeInterval(-Double(lead)) ?? Self.inventedStart) - 1
    var distance = 0.0
    for (run, index) in places {
      let reached = segments[run][.distance][index] ?? distance
      if segments[run].times[index] != nil, let known = upcoming.popFirst() {
        time = known
      } else {
        let step = isActivity ? 1 : max(1, ((reached - distance) / Self.inventedSpeed).rounded())
        time = min(time + step, upcoming.first ?? .distantFuture)
        segments[run].times[index] = time
      }
      distance = reached
    }
    let series = RecordField.Series(count: missing, of: "point", runs: { [] })
    context.report(
      .invented, RecordField("points.time", .gpxPointTimes, .series(series)), "devices need one at each point")
  }

  private mutating func complete(_ known: [Place.Lap], _ context: HandlerContext) {
    if known.isEmpty { context.report(.invented, .placeLaps, "devices need one, so the whole is a lap") }
    laps = known.isEmpty ? [Place.Lap()] : known
    var next = start
    for index in laps.indices {
      let begin = laps[index].start ?? next
      let finish = laps.dropFirst(index + 1).first?.start ?? end
      laps[index].start = begin
      laps[index].duration = laps[index].duration ?? max(0, finish.timeIntervalSince(begin))
      laps[index].distance = laps[index].distance ?? (laps.count == 1 ? distance : 0)
      next = begin + (laps[index].duration ?? 0)
    }
  }
}

extension Points {
  fileprivate mutating func append(contentsOf other: Points) {
    for old in 0..<other.count {
      let new = append(other.coordinates[old])
      times[new] = other.times[old]
      for reading in Reading.allCases { self[reading][new] = other[reading][old] }
    }
  }
}

/// The kinds of point that a course has, in the order of their numbers in TCX and FIT.
public enum CoursePointKind {
  /// Each as a place's symbol.
  public static let names: [String] = [
    "Generic", "Summit", "Valley", "Water", "Food", "Danger", "Left", "Right", "Straight", "First Aid", "4th Category",
    "3rd Category", "2nd Category", "1st Category", "Hors Category", "Sprint",
  ]

  /// The number for a symbol. One that is no such kind is reported, and gives that of `Generic`.
  public static func number(of symbol: String?, _ report: (String) -> Void) -> Int {
    guard let symbol else { return 0 }
    if let number = names.firstIndex(where: { $0.asciiLowercased == symbol.asciiLowercased }) { return number }
    report("a course has no kind of point '\(symbol.excerpt)'")
    return 0
  }
}
