import FerryBasics

/// The start of a table, up to its header.
public struct TableHead: Hashable, Sendable {
  /// What parts the cells.
  public let separator: UInt8
  /// The rows above the header that are not empty, such as a title.
  public let titleRows: [[String]]
  /// The header's cells as they stand.
  public internal(set) var headings: [String]

  /// The first few rows below it.
  public let firstRows: [[String]]

  /// How many rows come before the first record.
  let rowCount: Int

  private static let separators: [UInt8] = [.comma, .semicolon, .tab, UInt8(ascii: "|")]
  private static let mostTitleRows: Int = 12
  static let sampleSize: Int = 1 << 14

  /// Finds the header in the start of some UTF-8, as a detector has it, under any common separator.
  ///
  /// - Parameters:
  ///   - text: The start of the table.
  ///   - stated: The separator, if that is known.
  ///   - score: How many of a row's cells are headings that the caller knows, or 0 if the row is no header.
  public init?(_ text: [UInt8], separator stated: UInt8? = nil, score: ([String]) -> Int) {
    guard let first = text.first(where: { !$0.isBlank }), first != .lessThan, first != .leftBrace, first != .leftBracket
    else { return nil }
    let start = Array(text.prefix(Self.sampleSize))
    let isDeclared = start.prefix("sep=".utf8.count).map(\.asciiLowercased).elementsEqual("sep=".utf8)
    let known = stated ?? (isDeclared ? start.dropFirst("sep=".utf8.count).first : nil)
    var best: (head: TableHead, score: Int)?
    for separator in known.map({ [$0] }) ?? Self.separators where best == nil || start.contains(separator) {
      let scanned = Self.firstRows(of: start, separator: separator)
      let rows = scanned.map(\.cells).dropFirst(isDeclared ? 1 : 0)
      // A program or a picture may have words between commas by chance.
      let textRows = rows.prefix { row in !row.contains { $0.containsByte(where: \.isNeverInText) } }
      guard let index = textRows.indices.first(where: { !scanned[$0].isQuotedLine && score(rows[$0]) > 0 }) else {
        continue
      }
      let points = score(rows[index])
      guard points > best?.score ?? 0 else { continue }
      let titles = rows[..<index].filter { !$0.isBlankRow }
      best = (TableHead(separator: separator, titleRows: titles, rows: rows[index...]), points)
    }
    guard let best else { return nil }
    self = best.head
  }

  /// - Parameter rows: The rows from the header on, under their numbers in the table.
  private init(separator: UInt8, titleRows: [[String]], rows: ArraySlice<[String]>) {
    self.separator = separator
    self.titleRows = titleRows
    headings = rows.first ?? []
    firstRows = rows.dropFirst().filter { !$0.isBlankRow }
    rowCount = rows.startIndex + 1
  }

  private static func firstRows(of text: [UInt8], separator: UInt8) -> [RowScanner.Row] {
    let pieceSize = 256
    var scanner = RowScanner(separator: separator)
    var rows: [RowScanner.Row] = []
    for offset in stride(from: 0, to: text.count, by: pieceSize) {
      scanner.scan(Array(text[offset...].prefix(pieceSize)), into: &rows)
      if rows.count(where: { !$0.cells.isBlankRow }) > mostTitleRows { return rows }
    }
    if let last = scanner.finish() {
      // The sample may end inside a row. One that is wider than all before it can only be a long header.
      let isWidest = rows.allSatisfy { $0.cells.count < last.cells.count }
      if text.count < sampleSize || isWidest { rows.append(last) }
    }
    return rows
  }
}

extension [String] {
  var isBlankRow: Bool { allSatisfy { $0.isEmpty || $0.nonBlank == nil } }
}

extension UInt8 {
  /// Whether this is a control character that nobody types. NUL is not among them, as loggers pad their cells with it.
  var isNeverInText: Bool { self > .null && self < .tab }
}
