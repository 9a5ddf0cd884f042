@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

/// Reads CSV and its kin a row at a time, as people save them: with any common separator, a `sep=` line, a title above
/// the header, and empty rows. It heeds the options `csv.separator` and `csv.columns`.
///
/// It leaves out a row of units or of sums, and reports that. It also reports a row with too many cells, and a last
/// row that seems cut off.
public struct TableReader {
  private static let mostPeekedRows: Int = 1000

  /// The start of the table.
  @_spi(Plugins) public private(set) var head: TableHead
  /// The headings without their outer blanks, or what `csv.columns` says in their place.
  public private(set) var headings: [String] = []

  /// Whether a row is a record even if it looks like a header, units or sums, as it may in a program's own table.
  var takesEveryRow: Bool = false

  /// How the values are spelled, once ``settle(_:usualOrder:)`` has been called. Ask for it anew after each row.
  @_spi(Plugins) public private(set) var spelling: TableSpelling

  private let context: HandlerContext
  /// The columns that the first rows have not settled, until all rows have been looked at.
  private var openColumns: [Int] = []
  /// Whether a blank follows each separator, as in a table that someone has typed.
  private let isSpaced: Bool
  private var rows: TableRows
  private var check: RowCheck
  private var sums: ColumnSums = ColumnSums()
  private var mender: CellMender = CellMender()
  private var awaitsUnits: Bool
  private var hasRows: Bool = false

  /// Reads up to the header.
  ///
  /// - Parameters:
  ///   - source: The table, in any encoding.
  ///   - context: The source of the options and the limits.
  ///   - wanted: What a header must have, to complete "the table has no header that names …".
  ///   - score: How many of a row's cells are headings that the caller knows, or 0 if the row is no header.
  /// - Throws: `TransferError` that lists the first row's cells, if no row is a header.
  public init(_ source: ByteSource, _ context: HandlerContext, wanting wanted: String, score: ([String]) -> Int) throws
  {
    let meanings = context.value(of: .csvColumns)
    func mapped(_ cells: [String]) -> [String] {
      cells.map { meanings[$0.trimmed.lowercased()] ?? $0.unguarded.trimmed }
    }

    self.context = context
    spelling = TableSpelling(context)
    let text = try source.decodingText(context)
    let start = try text.peek(TableHead.sampleSize)
    let separator = context.value(of: .csvSeparator)
    guard let head = TableHead(start, separator: separator, score: { score(mapped($0)) }) else {
      throw Self.noHeader(in: start, separator: separator, wanted: wanted)
    }
    var whole = head
    rows = TableRows(text: text, separator: head.separator, context)
    // The sample has only the start of a long header.
    if let header = try rows.header(after: head.rowCount - 1) { whole.headings = header }
    self.head = whole
    isSpaced = head.headings.count > 1 && head.headings.dropFirst().allSatisfy { $0.hasPrefix(" ") }
    check = RowCheck(whole)
    awaitsUnits = !head.units.isEmpty
    headings = mapped(whole.headings)
  }

  /// The cells of the next row that is not empty, without the marks that keep a spreadsheet from changing them.
  ///
  /// A row may have fewer or more cells than the header. The context's location is then at its first line.
  public mutating func nextRow() throws -> [String]? {
    while var row = try rows.nextScanned() {
      guard !row.cells.isBlankRow else { continue }
      guard takesEveryRow || (row.cells != head.headings && !row.cells.isFence) else { continue }
      context.location.line = row.line
      if !takesEveryRow, let kind = kindOfOtherRow(row.cells) {
        let text = row.cells.compactMap(\.trimmed.nonBlank).joined(separator: ", ")
        context.report(.skipped, RecordField("row", kind, .text(text)), "'\(text.excerpt)'")
        continue
      }
      // A workbook's cells cannot slip.
      if !context.readsPart, let doubt = check.doubt(about: row) { context.report(.approximated, .tableRows, doubt) }
      if !openColumns.isEmpty { try gatherEvidence(from: row.cells) }
      if context.readsPart { spelling.markTrueNumbers(in: &row.cells) }
      if isSpaced { row.cells = row.cells.map { String($0.trimmingPrefix(" ")) } }
      for index in row.cells.indices where row.cells[index].mayBeGuarded {
        row.cells[index] = row.cells[index].unguarded
      }
      mender.mend(&row.cells, context)
      hasRows = true
      return row.cells
    }
    if !hasRows { context.note("a table has a header, and no rows below it") }
    return nil
  }

  /// Says what the columns hold, so that their ``spelling`` is settled by their cells.
  ///
  /// - Parameters:
  ///   - columns: The columns of numbers and of dates.
  ///   - usualOrder: The order of dates that the table's layout is known to have.
  @_spi(Plugins) public mutating func settle(_ columns: TableSpelling.Columns, usualOrder: DayOrder? = nil) throws {
    let stated = columns.dates.lazy.filter(headings.indices.contains).compactMap { [headings] in
      DayOrder(inHeading: headings[$0])
    }
    spelling = TableSpelling(of: columns, usualOrder: stated.first ?? usualOrder, context)
    let firstRows = try rows.peek(Self.mostPeekedRows)
    for row in firstRows { spelling.observe(Self.evidence(in: row, context)) }
    mender = CellMender(for: columns, firstRows: firstRows)
    openColumns = spelling.openColumns
  }

  /// Reports the rows above the header as dropped, for a reader whose records have no room for them.
  @_spi(Plugins) public func reportTitles(under facet: Facet) {
    guard !head.titleRows.isEmpty else { return }
    let text = head.titleRows.map { $0.joined(separator: " ").trimmed }.joined(separator: " ")
    context.report(.dropped, RecordField("title", facet, .text(text), title: "rows above the header"), text.excerpt)
  }

  /// Where a cell could be read in two ways, the rest of the table is searched for one that cannot.
  private mutating func gatherEvidence(from row: [String]) throws {
    // Most cells are whole numbers or ISO 8601, which neither show nor need anything.
    guard openColumns.contains(where: { $0 < row.count && row[$0].mayShowSpelling }) else { return }
    spelling.observe(Self.evidence(in: row, context))
    openColumns = spelling.openColumns
    guard spelling.awaitsEvidence(for: row) else { return }
    var settled = spelling
    try rows.lookAhead { [context] later in
      settled.observe(Self.evidence(in: later, context))
      return settled.awaitsEvidence(for: row)
    }
    spelling = settled
    // If the question is still open, the table has been seen to its end.
    openColumns = spelling.awaitsEvidence(for: row) ? [] : spelling.openColumns
  }

  /// A workbook's texts are guarded, so a bare `1.234` is a true number. One more zero shows that it has no thousands.
  private static func evidence(in row: [String], _ context: HandlerContext) -> [String] {
    guard context.readsPart else { return row }
    return row.map { $0.isDecimal && $0.utf8.contains(.period) ? $0 + "0" : $0 }
  }

  /// What a row is that is no record.
  private mutating func kindOfOtherRow(_ cells: [String]) -> Facet? {
    guard awaitsUnits else { return sums.isSum(cells) ? .rowOfSums : nil }
    awaitsUnits = false
    return .rowOfUnits
  }

  private static func noHeader(in start: [UInt8], separator: UInt8?, wanted: String) -> TransferError {
    let widest = TableHead(start, separator: separator) { $0.count > 1 ? $0.count : 0 }
    guard let cells = (widest ?? TableHead(start, separator: separator) { $0.isBlankRow ? 0 : 1 })?.headings else {
      let isBinary = start.contains(where: \.isNeverInText)
      return TransferError(.malformed, isBinary ? "this is binary data, not a table" : "the table is empty")
    }
    let mostShown = 12
    let shown = cells.prefix(mostShown).map { "'\($0.trimmed.excerpt)'" } + (cells.count > mostShown ? ["more"] : [])
    return TransferError(
      .malformed, "the table has no header that names \(wanted); its first row has \(shown.listed)",
      advice: "add a header, or say what its columns hold with the option csv.columns=HEADING:MEANING,…")
  }
}

extension Facet {
  fileprivate static let rowOfSums: Facet = Facet("csv.sums", counting: Noun("row of sums", plural: "rows of sums"))
  fileprivate static let rowOfUnits: Facet = Facet("csv.units", counting: Noun("row of units", plural: "rows of units"))
}
