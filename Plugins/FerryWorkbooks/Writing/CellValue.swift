@_spi(Plugins) import FerryKit

/// What a table's cell becomes in a workbook. A number or a date is one only if it reads back with the same value.
enum CellValue {
  case text(String)
  /// A number as XML spells it, and how many decimals show its trailing zeros.
  case number(String, decimals: Int)
  case date(Double, CellStyle)

  init(_ cell: String, hasDecimalCommas: Bool) {
    guard let first = cell.utf8.first, first.isASCIIDigit || first == .hyphen else {
      self = .text(cell.unguarded)
      return
    }
    let spelling = hasDecimalCommas && cell.utf8.contains(.comma) ? cell.replacing(",", with: ".") : cell
    self = Self.number(spelling) ?? Self.date(cell) ?? Self.clock(cell) ?? .text(cell)
  }

  var isText: Bool { if case .text = self { true } else { false } }
  var isDate: Bool { if case .date = self { true } else { false } }

  private static func number(_ spelling: String) -> CellValue? {
    let unsigned = spelling.utf8.dropFirst(spelling.utf8.first == .hyphen ? 1 : 0)
    let whole = unsigned.prefix { $0 != .period }
    let fraction = unsigned.dropFirst(whole.count + 1)
    let hasLeadingZero = whole.count > 1 && whole.first == UInt8(ascii: "0")
    guard !whole.isEmpty, !hasLeadingZero, whole.allSatisfy(\.isASCIIDigit), fraction.allSatisfy(\.isASCIIDigit),
      unsigned.last != .period, whole.count <= NumberFormat.mostDigits
    else { return nil }
    // A position may have the 17 digits that a computer gives it, but no more.
    let isShort = whole.count + fraction.count <= NumberFormat.mostDigits
    guard isShort || spelling.decimalValue?.decimalText == spelling else { return nil }
    // Only a format makes a spreadsheet show the zero in 1.50.
    let showsLastZero = isShort && fraction.last == UInt8(ascii: "0")
    return .number(spelling, decimals: showsLastZero ? fraction.count : 0)
  }

  /// A time of day such as `09:30`.
  private static func clock(_ cell: String) -> CellValue? {
    guard cell.utf8.count == "09:30".utf8.count, cell.utf8.dropFirst("09".utf8.count).first == .colon,
      let seconds = TypedClock(cell)?.seconds, cell.utf8.count(where: \.isASCIIDigit) == 4
    else { return nil }
    return .date(seconds / SerialDate.secondsPerDay, .clock)
  }

  private static func date(_ cell: String) -> CellValue? {
    let dayLength = "2024-05-01".utf8.count
    guard cell.utf8.count >= dayLength, cell.utf8.dropFirst("2024".utf8.count).first == .hyphen else { return nil }
    var style: CellStyle = .day
    var instant = cell + "T00:00:00Z"
    if cell.utf8.count > dayLength {
      let hasFraction = cell.utf8.contains(.period)
      style = .time(isUTC: cell.hasSuffix("Z"), hasFraction: hasFraction)
      instant = cell.hasSuffix("Z") ? cell : cell.replacing(" ", with: "T") + "Z"
    }
    guard let date = Timestamp(instant)?.date, case let serial = SerialDate.serial(of: date),
      serial >= SerialDate.firstSoundDay, SerialDate.date(of: serial, since: .of1900).map(Timestamp.text) == instant
    else { return nil }
    return .date(serial, style)
  }
}
