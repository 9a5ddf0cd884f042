@_spi(Plugins) import FerryKit

/// Changes of a zone's offset that come on the same weekday of the same month, year after year.
///
/// Outlook follows only such rules, and is an hour off with a list of dates.
private struct YearlyChange {
  private static let last: Int = -1

  let first: WallTime
  let offsetBefore: Int
  let offset: Int
  private(set) var latest: WallTime
  /// Which of a month's such weekdays all of them were. The fourth may be the last too.
  private var ordinals: Set<Int>

  init(at time: WallTime, from offsetBefore: Int, to offset: Int) {
    let (year, month, day) = time.day.components
    first = time
    latest = time
    self.offsetBefore = offsetBefore
    self.offset = offset
    let isLast = day + 7 > CalendarDay.length(ofMonth: month, in: year)
    ordinals = isLast ? [(day + 6) / 7, Self.last] : [(day + 6) / 7]
  }

  /// Takes in the change of the next year, if that follows the same rule.
  mutating func extend(by next: YearlyChange) -> Bool {
    let (own, other) = (latest.day.components, next.first.day.components)
    guard (offsetBefore, offset) == (next.offsetBefore, next.offset), own.year + 1 == other.year,
      own.month == other.month,
      latest.day.weekday == next.first.day.weekday, latest.secondsOfDay == next.first.secondsOfDay,
      !ordinals.isDisjoint(with: next.ordinals)
    else { return false }
    ordinals.formIntersection(next.ordinals)
    latest = next.first
    return true
  }

  func component(goingOnAfter lastYear: Int) -> CalendarComponent {
    var properties = [
      CalendarProperty(.start, value: EventTime.floating(first).spelling),
      CalendarProperty("TZOFFSETFROM", value: offsetBefore.offsetText),
      CalendarProperty("TZOFFSETTO", value: offset.offsetText),
    ]
    if latest > first, let ordinal = ordinals.min() {
      var rule = "FREQ=YEARLY;BYMONTH=\(first.day.components.month);BYDAY=\(ordinal)\(first.day.weekday.code)"
      if latest.day.components.year < lastYear {
        rule += ";UNTIL=" + EventTime.utc(latest.date { _ in offsetBefore }).spelling
      }
      properties.append(CalendarProperty(.rule, value: rule))
    }
    let isSummer = offset > offsetBefore
    return CalendarComponent(isSummer ? "DAYLIGHT" : "STANDARD", properties: properties)
  }
}

extension TimeZone {
  /// The system's rules say nothing new before and after these years.
  private static let yearsOfChanges: ClosedRange<Int> = 1850...2100
  /// A rule that still holds in this year is written without an end.
  private static let lastForeseenYear: Int = 2037

  /// A `VTIMEZONE` that is right from the start of a year on.
  func definition(named name: String, from firstYear: Int, through usedYear: Int) -> CalendarComponent {
    func start(of year: Int) -> WallTime { WallTime(CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: 1, year))) }

    let lastYear = min(max(usedYear + 1, Self.lastForeseenYear), Self.yearsOfChanges.upperBound)
    // The year before has the change that gives the first winter its offset.
    var date = start(of: min(max(firstYear - 1, Self.yearsOfChanges.lowerBound), lastYear - 2)).date(in: .gmt)
    let firstOffset = secondsFromGMT(for: date)
    var changes: [YearlyChange] = []
    while let next = nextDaylightSavingTimeTransition(after: date), next > date,
      next < start(of: lastYear + 1).date(in: .gmt)
    {
      date = next
      let (before, after) = (secondsFromGMT(for: next - 1), secondsFromGMT(for: next))
      guard before != after else { continue }
      let change = YearlyChange(
        at: WallTime(secondsSince1970: next.wholeSecondsSince1970 + before), from: before, to: after)
      if !changes.indices.suffix(4).contains(where: { changes[$0].extend(by: change) }) { changes.append(change) }
    }
    if changes.first.map({ $0.first >= start(of: firstYear) }) ?? true {
      changes.insert(YearlyChange(at: start(of: max(firstYear - 1, 1)), from: firstOffset, to: firstOffset), at: 0)
    }
    return CalendarComponent(
      CalendarComponent.zone, properties: [CalendarProperty("TZID", text: name), CalendarComponent.markOfFerry],
      components: changes.map { $0.component(goingOnAfter: lastYear) })
  }
}

extension CalendarComponent {
  fileprivate static let markOfFerry: CalendarProperty = CalendarProperty("X-FERRY-RULES", value: "IANA")

  /// Whether it is a zone's definition that only says what its name does.
  var isMadeByFerry: Bool { properties.contains(Self.markOfFerry) }
}
