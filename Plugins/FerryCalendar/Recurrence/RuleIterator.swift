@_spi(Plugins) import FerryKit

extension Limit {
  /// How many days and times may be tried to follow the rules of one event.
  public static let ruleSteps: Limit = Limit(
    "rule-steps", default: 3_000_000, unit: "steps in following one event's rule")
  /// How many events `expand` may make of one.
  public static let occurrences: Limit = Limit("occurrences", default: 100_000, unit: "occurrences of one event")
}

/// Counts the steps of a search, since a rule may never end, or never give anything.
struct RuleWork {
  let limit: Int
  /// Whether a rule that passes the limit is taken to have ended, since there is nobody to tell.
  var givesUp: Bool = false
  var spent: Int = 0

  mutating func spend(_ steps: Int) throws {
    spent += steps
    if spent > limit { throw Limit.ruleSteps.error(at: limit) }
  }
}

/// Gives the times of a rule in order, as the clock shows them, so that 09:00 stays 09:00 in summer.
///
/// The times of one period are each of its `bases`, which are days or else its own start, with each of the `offsets`.
struct RuleIterator {
  private static let day: Int = CalendarDay.secondsPerDay

  private let rule: RecurrenceRule
  private let filter: DayFilter
  private let start: WallTime
  /// No earlier time is asked for.
  private let first: Int
  private let last: Int
  /// The seconds of a period that is shorter than a day.
  private let unit: Int?
  private let offsets: [Int]
  private let positions: [Int]?
  private var remaining: Int
  /// How many steps the next period is after that of the start.
  private var period: Int = 0
  private var bases: [Int] = []
  /// The indices of the period's times that `BYSETPOS` picks.
  private var picks: [Int] = []
  private var pending: Range<Int> = 0..<0

  /// - Parameters:
  ///   - rule: The rule, whose `UNTIL` the caller has put into `last`.
  ///   - start: The start of the series.
  ///   - first: Earlier times may be left out.
  ///   - last: The latest time to give.
  init(_ rule: RecurrenceRule, start: EventTime, from first: WallTime = .earliest, through last: WallTime) {
    let clock = start.wallTime.secondsOfDay
    self.rule = rule
    self.start = start.wallTime
    self.last = min(last, .latest).secondsSince1970
    // A count goes by all times from the start on.
    self.first = max(rule.count == nil ? first : .earliest, start.wallTime).secondsSince1970
    filter = DayFilter(rule, start: start.wallTime.day)
    positions = rule.lists[.positions]
    remaining = rule.count ?? .max
    let unit: Int? = [.secondly: 1, .minutely: 60, .hourly: 3600][rule.frequency]
    self.unit = unit
    func steps(_ part: RecurrenceRule.Part, of size: Int, else own: Int) -> [Int] {
      guard size < unit ?? Self.day, !start.isDay else { return [0] }
      // A leap second is none of the clock's.
      return (rule.lists[part] ?? [own]).filter { $0 < 60 }.map { $0 * size }
    }
    let (minutes, seconds) = (steps(.minutes, of: 60, else: clock / 60 % 60), steps(.seconds, of: 1, else: clock % 60))
    offsets = steps(.hours, of: 3600, else: clock / 3600).flatMap { hour in
      minutes.flatMap { minute in seconds.map { hour + minute + $0 } }
    }
    period = periodNumber(at: min(self.first, self.last))
  }

  /// What it has cost to make it.
  var size: Int { offsets.count }

  mutating func next(_ work: inout RuleWork) throws -> WallTime? {
    while remaining > 0 {
      guard let place = pending.popFirst() else {
        guard try loadPeriod(&work) else { return nil }
        continue
      }
      try work.spend(1)
      let index = positions == nil ? place : picks[place]
      let time = bases[index / offsets.count] + offsets[index % offsets.count]
      guard time >= first else { continue }
      remaining = time > last ? 0 : remaining - 1
      if time <= last { return WallTime(secondsSince1970: time) }
    }
    return nil
  }

  /// - Returns: `false` if the period starts after the last time.
  private mutating func loadPeriod(_ work: inout RuleWork) throws -> Bool {
    bases.removeAll(keepingCapacity: true)
    guard try unit.map({ try loadShortPeriod(of: $0, &work) }) ?? loadDays(&work) else { return false }
    let count = bases.count * offsets.count
    guard let positions else {
      pending = (bases.count { $0 + Self.day <= first } * offsets.count)..<count
      return true
    }
    try work.spend(positions.count)
    picks = count == 0 ? [] : Set(positions.map { $0 > 0 ? $0 - 1 : count + $0 }).filter((0..<count).contains).sorted()
    pending = picks.indices
    return true
  }

  private mutating func loadDays(_ work: inout RuleWork) throws -> Bool {
    guard let stretches = days(ofStep: period * rule.interval) else { return false }
    period += 1
    for stretch in stretches {
      try work.spend(stretch.count)
      for day in stretch where filter.takes(day) { bases.append(day.daysSince1970 * Self.day) }
    }
    return true
  }

  private mutating func loadShortPeriod(of unit: Int, _ work: inout RuleWork) throws -> Bool {
    try work.spend(1)
    let time = WallTime(secondsSince1970: origin(of: unit) + period * rule.interval * unit)
    guard time.secondsSince1970 <= last else { return false }
    let clock = time.secondsOfDay
    func fails(_ part: RecurrenceRule.Part, of size: Int) -> Bool {
      size >= unit && rule.lists[part]?.contains(clock / size % 60) == false
    }
    // A day, an hour or a minute that the rule does not take is passed over as a whole.
    var passedSize: Int?
    if !filter.takes(time.day) {
      passedSize = Self.day
    } else if !rule.lists.isEmpty {
      passedSize = [(.hours, 3600), (.minutes, 60), (.seconds, 1)].first(where: fails)?.1
    }
    if let passedSize {
      period = periodNumber(at: time.secondsSince1970 - clock % passedSize + passedSize - 1)
    } else {
      bases.append(time.secondsSince1970)
    }
    period += 1
    return true
  }

  /// The days of the period that is so many units after that of the start, unless it begins after the last time.
  private func days(ofStep step: Int) -> [Range<CalendarDay>]? {
    func month(_ month: Int, of year: Int) -> Range<CalendarDay> {
      CalendarDay(firstOf: month, year)..<CalendarDay(firstOf: month + 1, year)
    }

    let stretches: [Range<CalendarDay>]
    switch rule.frequency {
    case .yearly where filter.weeks != nil:
      let year = filter.yearOfWeek(of: start.day) + step
      stretches = [filter.firstWeek(of: year)..<filter.firstWeek(of: year + 1)]
    case .yearly:
      stretches = (filter.months ?? Array(1...12)).map { month($0, of: start.day.components.year + step) }
    case .monthly:
      let number = Self.monthNumber(of: start.day) + step
      stretches = [month(number % 12 + 1, of: number / 12)]
    case .weekly:
      let day = start.day.startOfWeek(from: rule.firstWeekday).advanced(by: step * 7)
      stretches = [day..<day.advanced(by: 7)]
    case .daily, .hourly, .minutely, .secondly:
      stretches = [start.day.advanced(by: step)..<start.day.advanced(by: step + 1)]
    }
    return stretches[0].lowerBound.daysSince1970 * Self.day <= last ? stretches : nil
  }

  /// The number of the latest period that starts up to a time, and 0 before the start.
  private func periodNumber(at seconds: Int) -> Int {
    let day = WallTime(secondsSince1970: seconds).day
    let units: Int =
      switch rule.frequency {
      case .yearly where filter.weeks != nil: filter.yearOfWeek(of: day) - filter.yearOfWeek(of: start.day)
      case .yearly: day.components.year - start.day.components.year
      case .monthly: Self.monthNumber(of: day) - Self.monthNumber(of: start.day)
      case .weekly: start.day.startOfWeek(from: rule.firstWeekday).distance(to: day) / 7
      case .daily: start.day.distance(to: day)
      case .hourly, .minutely, .secondly: unit.map { (seconds - origin(of: $0)) / $0 } ?? 0
      }
    return max(0, units / rule.interval)
  }

  /// Where the hour, the minute or the second of the start begins.
  private func origin(of unit: Int) -> Int { start.secondsSince1970 - start.secondsOfDay % unit }

  private static func monthNumber(of day: CalendarDay) -> Int { day.components.year * 12 + day.components.month - 1 }
}
