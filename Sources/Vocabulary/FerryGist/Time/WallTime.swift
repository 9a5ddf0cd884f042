@_spi(Plugins) import FerryBasics

/// What a clock and a calendar show, to the second. It is an instant only together with a zone.
public struct WallTime: Hashable, Sendable, Comparable, CustomStringConvertible {
  /// The seconds that the clock has shown since the start of 1970.
  @_spi(Plugins) public let secondsSince1970: Int

  /// Makes the time that is so many seconds after that.
  @_spi(Plugins) public init(secondsSince1970: Int) { self.secondsSince1970 = secondsSince1970 }

  /// Makes the time at which a day's clock shows so many hours, minutes and seconds.
  public init(_ day: CalendarDay, hour: Int = 0, minute: Int = 0, second: Int = 0) {
    secondsSince1970 = day.daysSince1970 * CalendarDay.secondsPerDay + hour * 3600 + minute * 60 + second
  }

  /// Makes what the clocks of a zone show at an instant.
  public init(_ date: Date, in zone: TimeZone) {
    secondsSince1970 = date.wholeSecondsSince1970 + zone.secondsFromGMT(for: date)
  }

  /// The day.
  public var day: CalendarDay {
    CalendarDay(daysSince1970: (secondsSince1970 - secondsOfDay) / CalendarDay.secondsPerDay)
  }

  /// The seconds that the clock has shown since midnight.
  @_spi(Plugins) public var secondsOfDay: Int {
    let remainder = secondsSince1970 % CalendarDay.secondsPerDay
    return remainder < 0 ? remainder + CalendarDay.secondsPerDay : remainder
  }

  /// The time of day, as in `09:30:00`.
  @_spi(Plugins) public var clockText: String {
    [secondsOfDay / 3600, secondsOfDay / 60 % 60, secondsOfDay % 60].map { $0.zeroPadded(to: 2) }.joined(separator: ":")
  }

  /// The time as ISO 8601 spells it, without a zone.
  public var description: String { "\(day)T\(clockText)" }

  /// The instant at which a zone's clocks show this time.
  ///
  /// Of a time that comes twice in autumn it is the first. One that spring skips moves on, so that 02:30 becomes 03:30.
  public func date(in zone: TimeZone) -> Date { date(offsetBy: zone.secondsFromGMT(for:)) }

  /// The same for a zone of which only the seconds east of UTC at each instant are known.
  @_spi(Plugins) public func date(offsetBy offset: (Date) -> Int) -> Date {
    func date(_ seconds: Int) -> Date { Date(timeIntervalSince1970: Double(secondsSince1970 - seconds)) }
    // No zone is a whole day off UTC, or changes twice in two days.
    let before = offset(date(CalendarDay.secondsPerDay))
    guard case let found = offset(date(before)), found != before else { return date(before) }
    return offset(date(found)) == found ? date(found) : date(before)
  }

  /// Whether the clock shows one before the other.
  public static func < (left: WallTime, right: WallTime) -> Bool { left.secondsSince1970 < right.secondsSince1970 }
}

extension CalendarDay {
  /// From its midnight in a zone up to the next.
  @_spi(Plugins) public func instants(in zone: TimeZone) -> Range<Date> {
    let start = WallTime(self).date(in: zone)
    return start..<max(start, WallTime(advanced(by: 1)).date(in: zone))
  }
}

extension Date {
  /// The seconds since 1970 without their fraction. An instant outside all calendars counts as the nearest inside.
  @_spi(Plugins) public var wholeSecondsSince1970: Int {
    let years = Timestamp.fourDigitYears
    guard years.contains(self) else {
      return Int((self < years.lowerBound ? years.lowerBound : years.upperBound).timeIntervalSince1970)
    }
    return Int(timeIntervalSince1970.rounded(.down))
  }
}

extension FormatOption<TimeZone?> {
  /// `zone`: the zone of times that name none, and of days. `ZonesPlugin` registers it.
  public static let zone: FormatOption = FormatOption(
    "zone", default: nil, help: "The time zone of times that name none, and of days",
    taking: "the name of a zone, such as Europe/Berlin or UTC"
  ) { TimeZone(spelled: $0).map(Optional.some) }
}

extension TimeZone {
  /// Finds UTC, or a zone by IANA's name in any case. An abbreviation such as CST stands for several, and gives none.
  @_spi(Plugins) public init?(spelled name: String) {
    let isUTC = ["utc", "gmt", "z"].contains(name.asciiLowercased)
    guard isUTC || name.contains("/") else { return nil }
    guard let zone = isUTC ? .gmt : TimeZone(identifier: name) ?? TimeZone(identifier: name.withCapitalInitials) else {
      return nil
    }
    self = zone
  }
}

extension String {
  /// `America/New_York` for `america/new_york`.
  fileprivate var withCapitalInitials: String {
    zip(" " + self, self).map { previous, letter in previous.isLetter ? letter.lowercased() : letter.uppercased() }
      .joined()
  }
}
