@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// Respells the numbers and the dates that a spreadsheet's cell formats have disguised, and reports each.
struct CellMender {
  /// The counts of the days from 1927 to 2099. A smaller number may as well be a year.
  private static let serialDays: Range<Double> = 10_000..<73_051
  /// Beside such numbers, one of five digits is `ddmmyy` that has lost its first zero.
  private static let packedDays: Range<Double> = 100_000..<1_000_000
  /// Counters of seconds have fewer decimals than the time of day in a count of days.
  private static let fewestDecimalsOfTime: Int = 5

  private var numberColumns: [Int] = []
  private var serialColumns: [Int] = []

  init() {}

  init(for columns: TableSpelling.Columns, firstRows: [[String]]) {
    numberColumns = columns.angles + columns.numbers
    serialColumns = columns.dates.filter { column in
      let numbers = firstRows.compactMap { column < $0.count ? Self.number(in: $0[column]) : nil }
      if numbers.contains(where: { $0.decimalValue.map(Self.packedDays.contains) == true }) { return false }
      return !columns.datesMayBeCounters || numbers.contains(where: Self.hasTimeOfDay)
    }
  }

  func mend(_ row: inout [String], _ context: HandlerContext) {
    for column in numberColumns where column < row.count && row[column].utf8.last?.isASCIIDigit == false {
      guard let number = Self.negativeNumber(in: row[column]) else { continue }
      context.report(.repaired, .cellFormats, "'\(row[column].excerpt)' was read as \(number.excerpt)")
      row[column] = number
    }
    for column in serialColumns where column < row.count {
      guard let date = Self.serialDate(in: row[column]) else { continue }
      context.report(.repaired, .cellFormats, "'\(row[column].excerpt)' was read as a count of days, which is \(date)")
      row[column] = date
    }
  }

  /// The number in `(8.25)` or `8.25-`, as accountants' formats show it.
  private static func negativeNumber(in cell: String) -> String? {
    let text = cell.trimmed
    let isInBrackets = text.hasPrefix("(") && text.hasSuffix(")")
    guard isInBrackets || text.hasSuffix("-") else { return nil }
    let digits = text.dropFirst(isInBrackets ? 1 : 0).dropLast().trimmed
    return digits.utf8.first?.isASCIIDigit == true && digits.mendedDecimal != nil ? "-" + digits : nil
  }

  /// The day, with any time of day, in a cell that has lost its date format.
  private static func serialDate(in cell: String) -> String? {
    guard let serial = number(in: cell)?.decimalValue, serialDays.contains(serial),
      let date = SerialDate.date(of: serial, since: .of1900)
    else { return nil }
    // The decimals that a spreadsheet saves are seldom those of a whole second.
    let instant = Timestamp.text(of: Date(timeIntervalSince1970: date.timeIntervalSince1970.rounded()))
    guard serial != serial.rounded() else { return instant.parted(at: "T")?.before }
    return String(instant.dropLast("Z".count))
  }

  /// Whether a cell's digits are a count of days, which no other sort of value in a column of times is.
  static func spellsCountOfDays(_ cell: String) -> Bool { serialDate(in: cell) != nil }

  private static func number(in cell: String) -> String? {
    guard !cell.isEmpty, !cell.containsByte(where: { !$0.isASCIIDigit && !$0.isOne(of: ".,") }) else { return nil }
    let number = cell.replacing(",", with: ".")
    return number.isDecimal ? number : nil
  }

  private static func hasTimeOfDay(_ number: String) -> Bool {
    number.parted(at: ".")?.after.utf8.count ?? 0 >= fewestDecimalsOfTime
  }
}

extension Facet {
  fileprivate static let cellFormats: Facet = Facet("csv.formats", title: "the spelling of numbers and dates")
}
