@_spi(Plugins) import FerryKit

/// A `STANDARD` or a `DAYLIGHT` of a zone's definition: the times from which on an offset holds.
struct ZonePart {
  /// What the clock shows at the first of those, by the offset before it.
  let start: WallTime
  let offsetBefore: Int
  let offset: Int
  let rule: RecurrenceRule?
  let furtherStarts: [EventTime]

  /// The parts that can be read.
  static func all(in definition: CalendarComponent) -> [ZonePart] {
    definition.components.compactMap { part in
      guard let start = part.first(.start).flatMap({ EventTime($0.value, in: nil) }),
        let offset = part["TZOFFSETTO"]?.value.offsetInSeconds
      else { return nil }
      return ZonePart(
        start: start.wallTime, offsetBefore: part["TZOFFSETFROM"]?.value.offsetInSeconds ?? offset, offset: offset,
        rule: part.first(.rule).flatMap { RecurrenceRule($0.value) },
        furtherStarts: part.all(.extraDates).flatMap(CalendarEvent(components: []).periods).map(\.start))
    }
  }

  /// The offsets that hold in the last year of which a definition tells.
  static func finalOffsets(of parts: [ZonePart]) -> Set<Int> {
    let lastStart = parts.map(\.lastStart).max() ?? .earliest
    let lastYear = lastStart.day.advanced(by: -365)
    let final = parts.filter { $0.lastStart.day > lastYear }
    // Some files have only the half of the year in which their event is.
    return Set(final.map(\.offset) + (parts.count == 1 && final[0].rule != nil ? [final[0].offsetBefore] : []))
  }

  private var lastStart: WallTime {
    guard let rule else { return furtherStarts.map(\.wallTime).reduce(start, max) }
    return rule.until?.wallTime ?? .latest
  }
}

/// The offsets of a zone that only its file defines.
struct ZoneRules: Equatable {
  private struct Change: Equatable {
    let instant: Int
    let offset: Int
  }

  /// The calendar repeats itself after 400 years, so later instants are moved back by such cycles.
  private static let cycle: Int = 146_097 * CalendarDay.secondsPerDay
  private static let horizon: Int = CalendarDay.days(toFirstOf: 1, 2500) * CalendarDay.secondsPerDay
  /// Enough for two yearly rules from the year 1 on.
  private static let mostSteps: Int = 400_000

  private let firstOffset: Int
  private let changes: [Change]

  /// Works out all changes, unless there is none, or a rule gives more than any zone has.
  init?(_ parts: [ZonePart]) {
    guard let first = parts.min(by: { $0.start < $1.start }) else { return nil }
    var changes: [Change] = []
    var work = RuleWork(limit: Self.mostSteps)
    for part in parts {
      let starts = part.furtherStarts.map { $0.date?.wholeSecondsSince1970 ?? $0.order - part.offsetBefore }
      changes += (starts + [part.start.secondsSince1970 - part.offsetBefore]).map {
        Change(instant: $0, offset: part.offset)
      }
      guard let rule = part.rule else { continue }
      let until = rule.until.map { $0.order + ($0.isDay ? CalendarDay.secondsPerDay : max(0, part.offsetBefore)) }
      let last = WallTime(secondsSince1970: min(until ?? .max, Self.horizon))
      var times = RuleIterator(rule, start: .floating(part.start), through: last)
      do {
        while let time = try times.next(&work) {
          changes.append(Change(instant: time.secondsSince1970 - part.offsetBefore, offset: part.offset))
        }
      } catch {
        return nil
      }
    }
    firstOffset = first.offsetBefore
    self.changes = changes.sorted { $0.instant < $1.instant }
  }

  func offset(at instant: Int) -> Int {
    let cycles = instant < Self.horizon ? 0 : (instant - Self.horizon) / Self.cycle + 1
    let instant = instant - cycles * Self.cycle
    var undecided = changes.indices
    while !undecided.isEmpty {
      let middle = undecided.lowerBound + undecided.count / 2
      let hasPassed = changes[middle].instant <= instant
      undecided = hasPassed ? (middle + 1)..<undecided.upperBound : undecided.lowerBound..<middle
    }
    return changes[..<undecided.lowerBound].last?.offset ?? firstOffset
  }
}

extension String {
  /// The seconds in `+0100`, `-05:30`, `+2` or `+005328`.
  var offsetInSeconds: Int? {
    let text = trimmed
    guard let sign = text.utf8.first, sign == .plus || sign == .hyphen else { return nil }
    var digits = text.utf8.dropFirst().filter { $0 != .colon }
    if !digits.count.isMultiple(of: 2) { digits.insert(UInt8(ascii: "0"), at: 0) }
    guard (2...6).contains(digits.count), digits.allSatisfy(\.isASCIIDigit),
      let number = Int((String(decoding: digits, as: UTF8.self) + "0000").prefix(6))
    else { return nil }
    let (hours, minutes, seconds) = (number / 10_000, number / 100 % 100, number % 100)
    guard hours < 24, minutes < 60, seconds < 60 else { return nil }
    return (sign == .plus ? 1 : -1) * (hours * 3600 + minutes * 60 + seconds)
  }
}

extension Int {
  /// So many seconds east of UTC, as in `+0100`.
  var offsetText: String {
    let parts = [abs(self) / 3600, abs(self) / 60 % 60] + (isMultiple(of: 60) ? [] : [abs(self) % 60])
    return (self < 0 ? "-" : "+") + parts.map { $0.zeroPadded(to: 2) }.joined()
  }
}
