@_spi(Plugins) import FerryBasics

/// Tells a table from typed notes that happen to have commas in them.
///
/// People put a blank after a comma and programs do not, so a header with such blanks must have familiar words.
struct TableSniffer {
  private static let separators: [UInt8] = [.comma, .semicolon, .tab]
  private static let sampleSize: Int = 1 << 14
  /// How many rows of titles may stand above the header.
  private static let mostTitleRows: Int = 8
  private static let longestHeading: Int = 64
  private static let familiarWords: Set<String> = [
    "name", "title", "id", "first", "last", "description", "date", "time", "x", "y", "lat", "latitude", "lon", "lng",
    "long", "longitude", "position", "coordinates", "email", "mail", "phone", "mobile", "address", "breite", "länge",
    "breitengrad", "längengrad", "vorname", "nachname", "telefon", "nom", "prénom", "nombre", "latitud", "longitud",
  ]

  private let separator: UInt8
  /// The rows that are neither empty nor quoted.
  private let rows: [[String]]
  /// Whether empty lines part the rows, as they do notes.
  private let hasGaps: Bool

  /// The type of the table that `text` starts with, if it does.
  static func type(of text: [UInt8]) -> ContentType? {
    let isStated = text.prefix(4).map(\.asciiLowercased).elementsEqual("sep=".utf8)
    if isStated { return text.dropFirst(4).first == .tab ? .tabSeparatedText : .commaSeparatedText }
    let start = Array(text.prefix(sampleSize))
    let separator = separators.first { start.contains($0) && TableSniffer(start, separator: $0).isTable }
    return separator.map { $0 == .tab ? .tabSeparatedText : .commaSeparatedText }
  }

  /// Whether a line of `text` would be taken for a header, if the lines after it happened to fit.
  static func hasPossibleHeader(in text: [UInt8]) -> Bool {
    let start = Array(text.prefix(sampleSize))
    return separators.contains { start.contains($0) && TableSniffer(start, separator: $0).hasPossibleHeader }
  }

  private init(_ text: [UInt8], separator: UInt8) {
    var scanner = RowScanner(separator: separator)
    var rows: [RowScanner.Row] = []
    scanner.scan(text, into: &rows)
    if text.count < Self.sampleSize, let last = scanner.finish() { rows.append(last) }
    self.separator = separator
    self.rows = rows.filter { !$0.isQuotedLine }.map(\.cells).filter { $0.contains { $0.nonBlank != nil } }
    hasGaps = rows.count { $0.cells == [""] } * 2 >= self.rows.count
  }

  private var isTable: Bool {
    rows.indices.prefix(Self.mostTitleRows + 1).contains(where: isHeader) || isTableWithoutHeader
  }

  private var hasPossibleHeader: Bool {
    rows.prefix(Self.mostTitleRows + 1).contains { row in
      guard let headings = Self.headings(in: row) else { return false }
      return isTight(row) || headings.count(where: Self.isFamiliar) > 1
    }
  }

  private func isHeader(_ index: Int) -> Bool {
    guard let headings = Self.headings(in: rows[index]) else { return false }
    let body = rows[(index + 1)...]
    let familiar = headings.count(where: Self.isFamiliar)
    // Programs leave out the empty cells at the end of a row.
    let fitting = body.count { $0.count > 1 && $0.count <= rows[index].count + 1 }
    if familiar > 1 && (index == 0 || fitting > 0) && fitting * 2 >= body.count { return true }
    let equal = body.count { $0.count == rows[index].count }
    let isWideOrLong = headings.count > 2 || body.count > 1
    return !hasGaps && isTight(rows[index]) && isWideOrLong && equal > 0 && equal * 5 >= body.count * 4
  }

  /// Pasted rows of a name and a position are notes, but programs that put the position first disagree on its order.
  private var isTableWithoutHeader: Bool {
    guard separator != .tab, !hasGaps, rows.count > 1, let width = rows.first?.count, width > 2 else { return false }
    return rows.allSatisfy { row in
      let position = row.indices.dropLast().first { Self.isAngle(row[$0]) && Self.isAngle(row[$0 + 1]) }
      let hasDecimalCommas = separator == .comma && row.count { $0.trimmed.isDecimal } > 3 && position == nil
      return row.count == width && isTight(row) && position ?? 0 == 0 && !hasDecimalCommas
    }
  }

  private func isTight(_ row: [String]) -> Bool { !row.dropFirst().contains { $0.hasPrefix(" ") } }

  private static func isAngle(_ cell: String) -> Bool {
    cell.contains { $0 == "." || $0 == "," } && cell.mendedDecimal != nil
  }

  /// The cells of a row that are not blank, if there are several and each could be a heading.
  private static func headings(in row: [String]) -> [String]? {
    let cells = row.compactMap(\.trimmed.nonBlank)
    return cells.count > 1 && cells.allSatisfy(isHeading) ? cells : nil
  }

  /// A heading is a few words, perhaps with a small number, and no address, position or phone number.
  private static func isHeading(_ cell: String) -> Bool {
    !cell.isLonger(than: longestHeading) && cell.contains(where: \.isLetter) && cell.count(where: \.isNumber) < 3
      && !cell.utf8.contains { $0 == UInt8(ascii: "@") || $0 == .colon }
  }

  private static func isFamiliar(_ heading: String) -> Bool {
    let words = heading.lowercased().split { !$0.isLetter }
    return words.count < 4 && words.contains { familiarWords.contains(String($0)) }
  }
}
