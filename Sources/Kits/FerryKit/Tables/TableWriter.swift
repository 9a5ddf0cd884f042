@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// Writes CSV or TSV in UTF-8, with the byte-order mark and the line ends that spreadsheets expect.
///
/// It writes cells as they are but for NULs, so give text its `guarded` spelling. A table whose columns are known only
/// after its last row gets them from ``column(_:)``, and its rows wait on disk until ``finish(orderingColumnsBy:)``.
public final class TableWriter {
  /// UTF-8 never has this byte, so it can end a cell in the spool.
  private static let cellEnd: UInt8 = 0xFF
  private static let rowEnd: UInt8 = 0xFE

  /// What parts the cells.
  let separator: UInt8
  private let sink: ByteSink
  private let context: HandlerContext
  private let spool: Spool = Spool()
  private var headings: [String] = []
  private var columns: [String: Int] = [:]
  /// The second and later columns of each heading that has several.
  private var repeatedColumns: [String: [Int]] = [:]
  /// Checking each access would take longer than adding a cell does. Nothing that changes it calls back.
  @exclusivity(unchecked) private var line: [UInt8] = []

  /// Starts a table. Unless `separator` is given, the option `csv.separator` or else the context's type decides.
  public init(_ sink: ByteSink, separator: UInt8? = nil, marksByteOrder: Bool = true, _ context: HandlerContext) throws
  {
    self.sink = sink
    self.context = context
    let usual = context.type.conforms(to: .tabSeparatedText) ? UInt8.tab : .comma
    self.separator = separator ?? context.value(of: .csvSeparator) ?? usual
    if marksByteOrder { try sink.write([UInt8].utf8ByteOrderMark) }
  }

  /// Writes a row at once.
  public func write(_ cells: [String]) throws {
    line.removeAll(keepingCapacity: true)
    for index in cells.indices {
      if index > 0 { line.append(separator) }
      append(cells[index])
    }
    line += "\r\n".utf8
    try sink.write(line)
  }

  /// The number of the column with this heading, which is added if it is new.
  public func column(_ heading: String) -> Int {
    if let known = columns[heading] { return known }
    columns[heading] = headings.count
    headings.append(heading)
    return headings.count - 1
  }

  /// The number of one of several columns with this heading, for a record that has several values of one name.
  ///
  /// The first has the `occurrence` 0, and is ``column(_:)``.
  @_spi(Plugins) public func column(_ heading: String, occurrence: Int) -> Int {
    let first = column(heading)
    guard occurrence > 0 else { return first }
    while repeatedColumns[heading, default: []].count < occurrence {
      repeatedColumns[heading, default: []].append(headings.count)
      headings.append(heading)
    }
    return repeatedColumns[heading, default: []][occurrence - 1]
  }

  /// Adds a row that waits, with each cell at the number of its ``column(_:)``. It may end before the last.
  public func add(_ cells: [String]) throws {
    line.removeAll(keepingCapacity: true)
    for index in cells.indices {
      append(cells[index])
      line.append(Self.cellEnd)
    }
    line.append(Self.rowEnd)
    try spool.write(line)
  }

  /// Writes the header and the rows that wait. Columns of equal rank stay in the order in which they came.
  public func finish<Rank: Comparable>(orderingColumnsBy rank: (_ heading: String) -> Rank) throws {
    context.noteWriting(headings.count, against: .recordValues)
    let ranks = headings.map(rank)
    let order = headings.indices.sorted { ranks[$0] < ranks[$1] }
    try write(order.map { spelling(ofHeading: headings[$0]) })
    let source = spool.source()
    var pending: [UInt8] = []
    var cells: [Range<Int>] = []
    while let chunk = try source.read() {
      pending += chunk
      line.removeAll(keepingCapacity: true)
      var rowStart = 0
      var cellStart = 0
      cells.removeAll(keepingCapacity: true)
      while let end = pending.firstIndex(ofAny: Self.cellEnd, Self.rowEnd, from: cellStart) {
        if pending[end] == Self.cellEnd {
          cells.append(cellStart..<end)
        } else {
          appendRow(of: cells, in: pending, order: order)
          cells.removeAll(keepingCapacity: true)
          rowStart = end + 1
        }
        cellStart = end + 1
      }
      pending.removeFirst(rowStart)
      try sink.write(line)
    }
  }

  /// A header with control characters would make the table read back as binary data.
  private func spelling(ofHeading heading: String) -> String {
    guard heading.utf8.contains(where: \.isNeverInText) else { return heading.guarded }
    context.report(.approximated, .encoding, "control characters in the heading '\(heading.excerpt)' became spaces")
    return heading.printable.guarded
  }

  private func appendRow(of cells: [Range<Int>], in bytes: [UInt8], order: [Int]) {
    for (offset, column) in order.enumerated() {
      if offset > 0 { line.append(separator) }
      if column < cells.count, !cells[column].isEmpty { line += bytes[cells[column]] }
    }
    line.append(.carriageReturn)
    line.append(.lineFeed)
  }

  /// NULs would make the table read back as UTF-16.
  private func withoutNULs(_ cell: String) -> String {
    context.report(.approximated, .encoding, "replaced the NUL characters in '\(cell.excerpt)'")
    return String(String.UnicodeScalarView(cell.unicodeScalars.map { $0 == "\0" ? "\u{FFFD}" : $0 }))
  }

  private func append(_ cell: String) {
    guard !cell.isEmpty else { return }
    let separator = separator
    cell.withBytes { bytes in
      // A spreadsheet in another locale would part an unquoted cell at a semicolon, and run what follows that.
      let firstMark = bytes.firstIndex(from: 0) {
        $0.equal(separator) | $0.equal(.quote) | $0.equal(.semicolon) | $0.equal(.tab) | $0.equal(.lineFeed)
          | $0.equal(.carriageReturn) | $0.equal(.null)
      }
      guard bytes.firstIndex(of: .null, from: firstMark) == nil else { return append(withoutNULs(cell)) }
      guard firstMark < bytes.count || bytes.first == .space || bytes.last == .space else {
        line += bytes
        return
      }
      line.append(.quote)
      var start = 0
      while let quote = bytes.firstIndex(of: .quote, from: start) {
        line += bytes[start...quote]
        line.append(.quote)
        start = quote + 1
      }
      line += bytes[start...]
      line.append(.quote)
    }
  }
}
