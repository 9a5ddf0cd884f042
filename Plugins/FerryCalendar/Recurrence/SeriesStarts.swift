@_spi(Plugins) import FerryKit

/// Gives the starts of one series in order: its own, those of its rules and its further dates, but not its exceptions.
struct SeriesStarts {
  /// The times of one rule, with the next of them at hand.
  private struct Run {
    var times: RuleIterator
    var next: EventTime?
    var order: Int = .min

    mutating func advance(in frame: EventTime, _ work: inout RuleWork) throws {
      do {
        next = try times.next(&work).map(frame.showing)
      } catch  where work.givesUp {
        next = nil
        work.spent = 0
      }
      order = next?.order ?? .max
    }
  }

  private let frame: EventTime
  private var rules: [Run] = []
  private var exceptionRules: [Run] = []
  /// The latest comes first.
  private var dates: [(start: EventTime, end: EventTime?, order: Int)]
  private var exceptions: Set<Int> = []
  /// The days on which a series with a time of day does not take place at all.
  private var exceptedDays: Set<CalendarDay> = []
  private var lastOrder: Int = .min

  /// Starts on the series whose first occurrence is `first`. Its rules are followed only within `range`.
  init(from first: Occurrence, in event: CalendarEvent, range: ClosedRange<WallTime>, _ work: inout RuleWork) throws {
    let frame = first.start
    func runs(_ role: CalendarProperty.Role) throws -> [Run] {
      try first.component.all(role).compactMap { RecurrenceRule($0.value) }.withoutRepeats.map { rule in
        let last = min(range.upperBound, rule.until.map { Self.lastTime(until: $0, in: frame) } ?? .latest)
        var run = Run(times: RuleIterator(rule, start: frame, from: range.lowerBound, through: last))
        try work.spend(run.times.size)
        try run.advance(in: frame, &work)
        return run
      }
    }

    self.frame = frame
    let further = first.component.all(.extraDates).flatMap(event.periods).map { start, end in
      // A further date may have a time of day although the series has none.
      (start: end != nil && frame.isDay ? start : start.naming(occurrenceLike: frame), end: end)
    }
    dates = (further + [(frame, nil)]).map { ($0.start, $0.end, $0.start.order) }.sorted { $0.order < $1.order }
      .reversed()
    rules = try runs(.rule)
    exceptionRules = try runs(.exceptionRule)
    for (time, _) in first.component.all(.exceptions).flatMap(event.periods) {
      if time.isDay { exceptedDays.insert(time.wallTime.day) }
      exceptions.insert(time.naming(occurrenceLike: frame).order)
    }
  }

  /// Whether a start is among the listed exceptions.
  func excludes(_ start: EventTime, order: Int) -> Bool {
    exceptions.contains(order) || exceptedDays.contains(start.wallTime.day)
  }

  /// The next start, with its end if that is its own.
  mutating func next(_ work: inout RuleWork) throws -> (start: EventTime, end: EventTime?, order: Int)? {
    while let candidate = try nextCandidate(&work) {
      // A time that spring skips moves on to one that the rule may give as well.
      guard candidate.order > lastOrder else { continue }
      lastOrder = candidate.order
      for index in exceptionRules.indices {
        while exceptionRules[index].order < candidate.order { try exceptionRules[index].advance(in: frame, &work) }
      }
      let isExcepted = exceptionRules.contains { $0.order == candidate.order }
      if !isExcepted, !excludes(candidate.start, order: candidate.order) { return candidate }
    }
    return nil
  }

  private mutating func nextCandidate(_ work: inout RuleWork) throws -> (start: EventTime, end: EventTime?, order: Int)?
  {
    try work.spend(rules.count + exceptionRules.count)
    guard let index = rules.indices.min(by: { rules[$0].order < rules[$1].order }), let start = rules[index].next,
      case let order = rules[index].order, order < dates.last?.order ?? .max
    else { return dates.popLast() }
    try rules[index].advance(in: frame, &work)
    return (start, nil, order)
  }

  /// What the clock of a series shows at its `UNTIL`. A day counts to its end.
  private static func lastTime(until: EventTime, in frame: EventTime) -> WallTime {
    guard until.isDay || frame.isDay else { return until.expressed(like: frame).wallTime }
    let day = frame.isDay ? until.naming(occurrenceLike: frame).wallTime.day : until.wallTime.day
    return WallTime(day.advanced(by: 1), second: -1)
  }
}
