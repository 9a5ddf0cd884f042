@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Reads a row's time from one cell or two, in the ways in which people and loggers write it.
final class TimeColumns {
  /// No receiver is older, which settles the century of a year with two digits.
  private static let firstGPSYear: Int = 1980

  private let dateColumn: Int?
  private let timeColumn: Int?
  private let dayOrder: DayOrder?
  /// Whether a date whose numbers all have two digits starts with its year.
  private let hasShortYearsFirst: Bool
  /// The latest day that had to be worked out, with its start in ISO 8601. A logger repeats it in thousands of rows.
  private var latestDay: (spelling: String, prefix: String)?

  init(date: Int?, time: Int?, dayOrder: DayOrder?, hasShortYearsFirst: Bool) {
    self.hasShortYearsFirst = hasShortYearsFirst
    dateColumn = date
    timeColumn = time
    self.dayOrder = dayOrder
  }

  /// Takes the time, and calls `note` with what is uncertain about it.
  func take(from row: inout RowClaims, note: (Loss.Kind, String) -> Void) -> Date? {
    var timestamp = takeOnLatestDay(from: &row) ?? row.take(timeColumn ?? dateColumn, Self.exact)
    if timestamp == nil, dateColumn == nil, let unix = row.take(timeColumn, Date.init(spelled:)) { return unix }
    timestamp = timestamp ?? takeSpelled(from: &row, note: note)
    if timestamp?.hasZone == false { note(.approximated, "it names no zone, and was taken as UTC") }
    return timestamp?.date
  }

  private static func exact(_ text: String) -> Timestamp? {
    Timestamp(text) ?? Timestamp.mending(text.trimmed).flatMap(Timestamp.init)
  }

  private func takeOnLatestDay(from row: inout RowClaims) -> Timestamp? {
    guard let latestDay, let (day, clock) = dayAndClock(in: row), day == latestDay.spelling,
      let timestamp = Timestamp(latestDay.prefix + clock)
    else { return nil }
    takeCells(from: &row)
    return timestamp
  }

  private func takeSpelled(from row: inout RowClaims, note: (Loss.Kind, String) -> Void) -> Timestamp? {
    let parts = [dateColumn, timeColumn].compactMap { row[$0] }
    guard !parts.isEmpty, let text = isoText(of: parts.joined(separator: " "), note: note) else { return nil }
    guard let timestamp = Self.exact(text) else {
      note(.approximated, "'\(parts.joined(separator: " ").excerpt)' is no time, and was kept as text")
      return nil
    }
    if let (day, clock) = dayAndClock(in: row), text.hasSuffix("T" + clock) {
      latestDay = (day, String(text.dropLast(clock.count)))
    }
    takeCells(from: &row)
    return timestamp
  }

  private func takeCells(from row: inout RowClaims) {
    _ = row.take(dateColumn)
    _ = row.take(timeColumn)
  }

  /// The two cells, or the one cell parted at its last blank.
  private func dayAndClock(in row: RowClaims) -> (day: String, clock: String)? {
    if let day = row[dateColumn], let clock = row[timeColumn] { return (day, clock) }
    guard let text = row[timeColumn] ?? row[dateColumn], let blank = text.utf8.lastIndex(of: .space) else { return nil }
    return (String(text[..<blank]), String(text[text.utf8.index(after: blank)...]))
  }

  private func isoText(of text: String, note: (Loss.Kind, String) -> Void) -> String? {
    var words = text.split(separator: " ").map(String.init)
    let half = ["am", "pm"].contains(words.last?.asciiLowercased) ? words.removeLast().asciiLowercased : nil
    guard words.count > 1, var clock = words.popLast()?.split(separator: ":").map(String.init) else { return nil }
    if clock.count == 1, let pairs = Self.threePairs(in: clock[0]) { clock = pairs }
    if words.count == 1, let pairs = Self.threePairs(in: words[0]) { words = [pairs.joined(separator: "/")] }
    let spelling = words.joined(separator: " ")
    guard (2...3).contains(clock.count), var hour = Int(clock[0]), let typed = TypedDate(spelling) else { return nil }
    if let half {
      guard hour <= 12 else {
        note(.approximated, "'\(text.excerpt)' is no time, and was kept as text")
        return nil
      }
      hour = hour % 12 + (half == "pm" ? 12 : 0)
    }
    let hasShortYear = spelling.split { !$0.isNumber }.allSatisfy { $0.count <= 2 }
    guard let date = order(of: typed, hasShortYear: hasShortYear).flatMap(typed.day) else {
      note(.dropped, "'\(spelling.excerpt)' may have the day or the month first; say which with the option csv.dates")
      return nil
    }
    let year = Self.fullYear(date.year)
    let day = "\(year.zeroPadded(to: 4))-\(date.month.zeroPadded(to: 2))-\(date.day.zeroPadded(to: 2))"
    let seconds = clock.dropFirst(2).first ?? "00"
    return "\(day)T\(hour.zeroPadded(to: 2)):\(clock[1]):\(seconds)"
  }

  /// The order that a date has by itself, or else the table's.
  private func order(of date: TypedDate, hasShortYear: Bool) -> DayOrder? {
    if date.statesItsOrder { return date.possibleOrders.first }
    if hasShortYear, hasShortYearsFirst { return .yearFirst }
    return dayOrder ?? (date.isAmbiguous ? nil : date.possibleOrders.first)
  }

  private static func fullYear(_ year: Int) -> Int {
    guard year < 100 else { return year }
    let earlier = 1900 + year
    return earlier >= firstGPSYear ? earlier : earlier + 100
  }

  /// Loggers write a day or a time of day as six digits, without separators.
  private static func threePairs(in digits: String) -> [String]? {
    guard digits.count == 6 else { return nil }
    return stride(from: 0, to: 6, by: 2).map { String(digits.dropFirst($0).prefix(2)) }
  }
}
