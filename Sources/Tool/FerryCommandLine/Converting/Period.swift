@_spi(Plugins) import FerryKit

/// A year, a month, a day or a minute in a zone, or an instant, as a test gives it.
struct Period: Sendable {
  enum Side: Comparable {
    case before, within, after
  }

  private static let firstInstant: String = "0000-01-01T00:00:00"

  /// Without one, it is in UTC.
  let zone: TimeZone?
  /// Whether it has named an offset itself.
  let hasOwnZone: Bool
  let start: Date
  /// The first instant after it, unless it is one instant.
  let end: Date?

  init?(_ spelling: String, in zone: TimeZone?) {
    let text = spelling.asciiUppercased.replacing(" ", with: "T")
    let unit = ["2024", "2024-05", "2024-05-01", "2024-05-01T14:30"].firstIndex { $0.count == text.count }
    guard let time = Timestamp(unit == nil ? text : text + Self.firstInstant.dropFirst(text.count)) else { return nil }
    self.zone = zone
    hasOwnZone = time.hasZone
    start = time.date(assuming: zone)
    let first = WallTime(time.date, in: .gmt)
    let (year, month, _) = first.day.components
    let ends = [
      WallTime(CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: 1, year + 1))),
      WallTime(CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: month + 1, year))),
      WallTime(first.day.advanced(by: 1)), WallTime(first.day, minute: 1, second: first.secondsOfDay),
    ]
    end = unit.map { ends[$0].date(in: zone ?? .gmt) }
  }

  func side(of time: Date) -> Side {
    guard time > start else { return time == start ? .within : .before }
    return time < end ?? start ? .within : .after
  }
}
