@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Reads a row's time from one cell or two, which may be spelled as only loggers do.
final class TimeColumns {
  /// No receiver is older, which settles the century of a year with two digits.
  private static let firstGPSYear: Int = 1980

  private let dateColumn: Int?
  private let timeColumn: Int?
  private let zone: TimeZone?
  /// That of a logger, which puts the year first unless the user says otherwise.
  private let loggersSpelling: TableSpelling?
  /// The latest day that had to be worked out, with its start in ISO 8601. A logger repeats it in thousands of rows.
  private var latestDay: (spelling: String, prefix: String)?

  init(date: Int?, time: Int?, in stated: TimeZone?, isOfLogger: Bool, _ context: HandlerContext) {
    dateColumn = date
    timeColumn = time
    zone = stated ?? context.value(of: .zone)
    loggersSpelling = isOfLogger ? TableSpelling(usualOrder: .yearFirst, context) : nil
  }

  /// Takes the time, and calls `note` with what is uncertain about it.
  func take(from row: inout RowClaims, _ spelling: TableSpelling, note: (Loss.Kind, String) -> Void) -> Date? {
    func noteLackOfZone() {
      if zone == nil { note(.approximated, "it names no zone, and was taken as UTC") }
    }
    if let timestamp = takeOnLatestDay(from: &row) ?? row.take(timeColumn ?? dateColumn, Self.exact) {
      if !timestamp.hasZone { noteLackOfZone() }
      return timestamp.date(assuming: zone)
    }
    if dateColumn == nil, let unix = row.take(timeColumn, Date.init(spelled:)) { return unix }
    guard let typed = takeTyped(from: &row, spelling, note: note) else { return nil }
    if typed.clock?.zoneOffset == nil { noteLackOfZone() }
    return typed.date(assuming: zone)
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

  private func takeTyped(from row: inout RowClaims, _ spelling: TableSpelling, note: (Loss.Kind, String) -> Void)
    -> TypedTime?
  {
    // A day or a time of day may stand alone, and is then a property.
    guard let (day, clock) = dayAndClock(in: row) else { return nil }
    let text = "\(Self.parting(day, by: "/")) \(Self.parting(clock, by: ":"))"
    let isOfLogger = day.split { !$0.isNumber }.allSatisfy { $0.count <= 2 || $0.count == 6 }
    let column = row[dateColumn] == nil ? timeColumn : dateColumn
    do {
      let own = isOfLogger ? loggersSpelling ?? spelling : spelling
      let typed = try own.time(text, in: column, notBefore: Self.firstGPSYear)
      guard typed.clock != nil else { return nil }
      if TypedClock(clock) == typed.clock { latestDay = (day, "\(typed.day)T") }
      takeCells(from: &row)
      return typed
    } catch .dayOrMonth {
      note(.dropped, "'\(day.excerpt)' \(TableSpelling.Doubt.dayOrMonth)")
    } catch .noTime {
      note(.approximated, "'\("\(day) \(clock)".excerpt)' is no time, and was kept as text")
    } catch {
      // It stays a property.
    }
    return nil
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

  /// Loggers write a day or a time of day as six digits, without separators.
  private static func parting(_ digits: String, by separator: String) -> String {
    guard digits.utf8.count == 6, digits.utf8.allSatisfy(\.isASCIIDigit) else { return digits }
    return stride(from: 0, to: 6, by: 2).map { digits.dropFirst($0).prefix(2) }.joined(separator: separator)
  }
}
