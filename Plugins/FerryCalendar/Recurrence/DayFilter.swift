@_spi(Plugins) import FerryKit

/// Which days a rule takes. Every part that RFC 5545 lets add days to a period is a test here, which all of its days meet.
struct DayFilter {
  private(set) var months: [Int]?
  let weeks: [Int]?
  private var daysOfMonth: [Int]?
  private let daysOfYear: [Int]?
  private var days: [RecurrenceRule.Day]
  private let firstWeekday: Weekday
  /// Whether the second Monday is that of its month, and not of its year.
  private let countsInMonth: Bool

  /// What the rule leaves open is as on the day of the start.
  init(_ rule: RecurrenceRule, start: CalendarDay) {
    months = rule.lists[.months]
    weeks = rule.lists[.weeks]
    daysOfMonth = rule.lists[.daysOfMonth]
    daysOfYear = rule.lists[.daysOfYear]
    firstWeekday = rule.firstWeekday
    countsInMonth = rule.frequency == .monthly || months != nil
    let counts = rule.frequency == .monthly || rule.frequency == .yearly
    days = counts ? rule.days : rule.days.map { RecurrenceRule.Day(weekday: $0.weekday, ordinal: 0) }
    guard days.isEmpty, daysOfMonth == nil, daysOfYear == nil else { return }
    if rule.frequency == .weekly || (counts && weeks != nil) {
      days = [RecurrenceRule.Day(weekday: start.weekday, ordinal: 0)]
    } else if counts {
      daysOfMonth = [start.components.day]
      if rule.frequency == .yearly, months == nil { months = [start.components.month] }
    }
  }

  /// The first day of the first week that has four days in a year.
  func firstWeek(of year: Int) -> CalendarDay {
    CalendarDay(firstOf: 1, year).advanced(by: 3).startOfWeek(from: firstWeekday)
  }

  /// The year to which the week of a day is counted.
  func yearOfWeek(of day: CalendarDay) -> Int { day.startOfWeek(from: firstWeekday).advanced(by: 3).components.year }

  func takes(_ day: CalendarDay) -> Bool {
    let weekday = day.weekday
    guard days.isEmpty || days.contains(where: { $0.weekday == weekday }) else { return false }
    let (year, month, dayOfMonth) = day.components
    guard months?.contains(month) != false else { return false }
    let inMonth = (index: dayOfMonth - 1, count: CalendarDay.length(ofMonth: month, in: year))
    guard Self.names(daysOfMonth, inMonth) else { return false }
    let newYear = CalendarDay(firstOf: 1, year)
    let inYear = (index: newYear.distance(to: day), count: newYear.distance(to: CalendarDay(firstOf: 1, year + 1)))
    guard Self.names(daysOfYear, inYear), weeks == nil || Self.names(weeks, week(of: day)) else { return false }
    let (index, count) = countsInMonth ? inMonth : inYear
    let (fromStart, fromEnd) = (index / 7 + 1, -((count - 1 - index) / 7 + 1))
    return days.isEmpty
      || days.contains {
        $0.weekday == weekday && ($0.ordinal == 0 || $0.ordinal == fromStart || $0.ordinal == fromEnd)
      }
  }

  private func week(of day: CalendarDay) -> (index: Int, count: Int) {
    let year = yearOfWeek(of: day)
    let first = firstWeek(of: year)
    return (first.distance(to: day) / 7, first.distance(to: firstWeek(of: year + 1)) / 7)
  }

  /// Whether a list has a place among several, counted from either end. No list has all.
  private static func names(_ list: [Int]?, _ place: (index: Int, count: Int)) -> Bool {
    list?.contains { $0 == place.index + 1 || $0 == place.index - place.count } ?? true
  }
}
