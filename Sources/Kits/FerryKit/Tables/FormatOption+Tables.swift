@_spi(Plugins) import FerryBasics

extension FormatOption<UInt8?> {
  /// `csv.separator`: what parts the cells of a table.
  public static let csvSeparator: FormatOption = FormatOption(
    "csv.separator", default: nil, help: "What parts the cells of a table", taking: "one ASCII mark, or tab"
  ) { text in
    if ["tab", "\\t", "\t"].contains(text.asciiLowercased) { return .some(.tab) }
    guard text.utf8.count == 1, let mark = text.utf8.first, mark.isASCII, mark > .space else { return nil }
    guard !mark.isASCIILetter, !mark.isASCIIDigit, mark != .quote else { return nil }
    return .some(mark)
  }
}

extension FormatOption<[String: String]> {
  /// `csv.columns`: the heading that Ferry knows for each that it does not, both in lower case.
  public static let csvColumns: FormatOption = FormatOption(
    "csv.columns", default: [:], help: "What the columns of a table hold",
    taking: "HEADING:MEANING pairs between commas, such as Wer:name,Handy:mobile"
  ) { text in
    let pairs = text.split(separator: ",").map { $0.split(separator: ":").map { $0.trimmed.lowercased() } }
    guard !pairs.isEmpty, pairs.allSatisfy({ $0.count == 2 }) else { return nil }
    return Dictionary(pairs.map { ($0[0], $0[1]) }) { _, later in later }
  }
}

/// What stands between the whole part of a number and its decimals.
public enum DecimalMark: String, CaseIterable, Sendable {
  /// 1,234.5.
  case point
  /// 1.234,5.
  case comma

  var byte: UInt8 { self == .point ? .period : .comma }
}

extension FormatOption<DecimalMark?> {
  /// `csv.decimals`: the decimal mark of a table whose own cells do not show it.
  public static let csvDecimals: FormatOption = FormatOption(
    "csv.decimals", default: nil, help: "The decimal mark of a table's numbers", taking: "point or comma"
  ) { DecimalMark(rawValue: $0.asciiLowercased).map(Optional.some) }
}

extension Registry {
  /// Adds the options that ``TableReader`` and ``TableWriter`` heed.
  @_spi(Plugins) public mutating func addTableOptions() {
    add(common: .commaSeparatedText, for: "any spreadsheet")
    add(FormatOption.csvSeparator)
    add(FormatOption.csvColumns)
    add(FormatOption.csvDates)
    add(FormatOption.csvDecimals)
  }
}
