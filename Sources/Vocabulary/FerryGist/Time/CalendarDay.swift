@_spi(Plugins) import FerryBasics

/// A day of the Gregorian calendar, in no zone.
public struct CalendarDay: Hashable, Sendable, Strideable, CustomStringConvertible {
  /// The years that formats can spell.
  @_spi(Plugins) public static let years: ClosedRange<Int> = 0...9999
  /// How many seconds a clock shows in a day.
  @_spi(Plugins) @inlinable public static var secondsPerDay: Int { 24 * 3600 }

  /// How many days it is after 1 January 1970.
  @_spi(Plugins) public let daysSince1970: Int

  /// Makes the day that is so many after 1 January 1970.
  @_spi(Plugins) public init(daysSince1970: Int) { self.daysSince1970 = daysSince1970 }

  /// Makes a day, unless the calendar has none such.
  public init?(year: Int, month: Int, day: Int) {
    guard Self.years.contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
    let daysInEveryMonth = 28
    guard day <= daysInEveryMonth || day <= Self.length(ofMonth: month, in: year) else { return nil }
    daysSince1970 = Self.days(toFirstOf: month, year) + day - 1
  }

  /// Reads a day as ISO 8601 spells it: `2024-05-01`.
  public init?(_ text: String) {
    guard text.utf8.count == "2024-05-01".utf8.count, let stamp = Timestamp(text + "T00:00:00") else { return nil }
    self = WallTime(stamp.date, in: .gmt).day
  }

  /// The year, the month from 1, and the day of that month.
  public var components: (year: Int, month: Int, day: Int) {
    // The mean length of a year is off by a few days at most.
    var year = 1971 + Int((Double(daysSince1970) / 365.2425).rounded(.down))
    while Self.days(toFirstOf: 1, year) > daysSince1970 { year -= 1 }
    var month = min(12, (daysSince1970 - Self.days(toFirstOf: 1, year)) / 29 + 1)
    while Self.days(toFirstOf: month, year) > daysSince1970 { month -= 1 }
    return (year, month, daysSince1970 - Self.days(toFirstOf: month, year) + 1)
  }

  /// The day as ISO 8601 spells it.
  public var description: String {
    let (year, month, day) = components
    return "\(year.zeroPadded(to: 4))-\(month.zeroPadded(to: 2))-\(day.zeroPadded(to: 2))"
  }

  /// The day that is so many later.
  public func advanced(by days: Int) -> CalendarDay { CalendarDay(daysSince1970: daysSince1970 + days) }

  /// How many days later another one is.
  public func distance(to other: CalendarDay) -> Int { other.daysSince1970 - daysSince1970 }

  /// How many days a month has.
  @_spi(Plugins) public static func length(ofMonth month: Int, in year: Int) -> Int {
    days(toFirstOf: month + 1, year) - days(toFirstOf: month, year)
  }

  /// Days from 1970, counted in years that start in March, so that the leap day comes last. Month 13 is the next January.
  @_spi(Plugins) public static func days(toFirstOf month: Int, _ year: Int) -> Int {
    // One more cycle of the calendar keeps January of the year 0 positive.
    let years = year + 400 - (month < 3 ? 1 : 0)
    let months = (month + 9) % 12
    let leapDays = years / 4 - years / 100 + years / 400
    // From March on, each five months have 153 days.
    let daysInYear = (153 * months + 2) / 5
    let daysTo1970 = 865_565
    return years * 365 + leapDays + daysInYear - daysTo1970
  }
}
