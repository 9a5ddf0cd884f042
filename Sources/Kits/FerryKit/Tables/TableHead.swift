@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// The start of a table, up to its header.
@_spi(Plugins) public struct TableHead: Hashable, Sendable {
  /// What parts the cells.
  public let separator: UInt8
  /// The rows above the header that are not empty, such as a title.
  public let titleRows: [[String]]
  /// The header's cells as they stand.
  public internal(set) var headings: [String]

  /// The cells of a row of units below it, such as `m` and `km/h`, without any brackets. It is empty if there is none.
  public let units: [String]
  /// The first few rows below those.
  public let firstRows: [[String]]

  /// How many rows come before the first record.
  let rowCount: Int

  /// How well a separator fits a table.
  private struct Rating {
    let hasSeveralHeadings: Bool
    let hasStrayQuote: Bool
    let score: Int
    /// Whether the header has the separator in it, as `Phone;` has. Under any other, that would be a part of each value.
    let partsHeader: Bool

    private var isSound: Bool { hasSeveralHeadings && !hasStrayQuote }

    func beats(_ other: Rating) -> Bool {
      if isSound != other.isSound { return isSound }
      if score != other.score { return score > other.score }
      if partsHeader != other.partsHeader { return partsHeader }
      return !hasStrayQuote && other.hasStrayQuote
    }
  }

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
    // Nor are content lines a table, and scoring them would take longer than converting a small file.
    guard !text.starts(with: "BEGIN:V".utf8) else { return nil }
    let start = Array(text.prefix(Self.sampleSize))
    let declared = Self.declaredSeparator(in: start)
    let known = stated ?? declared
    var best: (head: TableHead, rating: Rating)?
    for separator in known.map({ [$0] }) ?? Self.separators where best == nil || start.contains(separator) {
      let scanned = Self.firstRows(of: start, separator: separator)
      let rows = scanned.map(\.cells).dropFirst(declared == nil ? 0 : 1)
      // A program or a picture may have words between commas by chance.
      let textRows = rows.prefix { row in !row.contains { $0.containsByte(where: \.isNeverInText) } }
      func isHeader(_ index: Int) -> Bool {
        guard !scanned[index].isQuotedLine, case let points = score(rows[index]), points > 0 else { return false }
        return !rows[index].looksLikeData(knowing: points, below: rows[..<index])
      }
      // A lone cell is a title, unless nothing else is a header.
      let wide = textRows.indices.first { rows[$0].filledCount > 1 && isHeader($0) }
      guard let index = wide ?? textRows.indices.first(where: { rows[$0].filledCount == 1 && isHeader($0) }) else {
        continue
      }
      let rating = Rating(
        hasSeveralHeadings: wide != nil, hasStrayQuote: scanned.contains { $0.quoting == .stray },
        score: score(rows[index]), partsHeader: rows[index].count > 1)
      if let best, !rating.beats(best.rating) { continue }
      let titles = rows[..<index].filter { !$0.isBlankRow && !$0.isFence }
      best = (TableHead(separator: separator, titleRows: titles, rows: rows[index...]), rating)
    }
    guard let best else { return nil }
    self = best.head
  }

  /// - Parameter rows: The rows from the header on, under their numbers in the table.
  private init(separator: UInt8, titleRows: [[String]], rows: ArraySlice<[String]>) {
    self.separator = separator
    self.titleRows = titleRows
    headings = rows.first ?? []
    let body = rows.dropFirst().filter { !$0.isBlankRow }
    units = body.first?.asUnits ?? []
    let unitRowCount = units.isEmpty ? 0 : 1
    firstRows = body.dropFirst(unitRowCount).map { $0.map(\.unguarded) }
    rowCount = rows.startIndex + 1
  }

  /// The separator that a first line such as `sep=;` names.
  static func declaredSeparator(in start: [UInt8]) -> UInt8? {
    let mark = "sep=".utf8
    return start.prefix(mark.count).map(\.asciiLowercased).elementsEqual(mark) ? start.dropFirst(mark.count).first : nil
  }

  /// The separator of a table whose headings the caller does not know.
  ///
  /// It is the one under which a plugin has detected the table. Failing that, it makes the most of the first rows as wide as one
  /// another, and then the widest.
  static func likeliestSeparator(in start: [UInt8], else usual: UInt8, _ types: TypeTree) -> UInt8 {
    let rated = ([usual] + separators).withoutRepeats.map { separator in
      let rows = firstRows(of: start, separator: separator).map(\.cells)
      let agreeing = Dictionary(grouping: rows.map(\.count).filter { $0 > 1 }, by: \.self)
      let rating: (count: Int, width: Int) = agreeing.map { ($1.count, $0) }.max(by: <) ?? (0, 0)
      return (separator: separator, rows: rows, rating: rating)
    }
    let candidates = rated.filter { $0.rating.count > 0 }.sorted { $0.rating > $1.rating }
    guard candidates.count > 1 else { return candidates.first?.separator ?? usual }
    let detected = types.type(of: Data(start), fileName: TypeTree.nameOfTable)
    let fitting = types.isReadByPlugin(detected) ? candidates.first { types.type(ofRows: $0.rows) == detected } : nil
    return (fitting ?? candidates[0]).separator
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

extension TypeTree {
  fileprivate static let nameOfTable: String = "table.csv"

  /// The type of a table with just these cells.
  fileprivate func type(ofRows rows: [[String]]) -> ContentType {
    let lines = rows.map { row in row.map { "\"" + $0.replacing("\"", with: "\"\"") + "\"" }.joined(separator: ",") }
    // The first line keeps a detector from trying another separator inside the cells.
    let table = (["sep=,"] + lines).joined(separator: "\n")
    return type(of: Data(table.utf8), fileName: Self.nameOfTable)
  }
}

extension UInt8 {
  /// Whether this is a control character that nobody types. NUL is not among them, as loggers pad their cells with it.
  var isNeverInText: Bool { self > .null && self < .tab }
}
