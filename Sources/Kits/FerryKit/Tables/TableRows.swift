@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

/// The rows of CSV and its kin as they stand, empty ones too, for code that cares nothing for their meaning.
///
/// It heeds the option `csv.separator`, and refuses a stray quotation mark that would swallow cells or rows.
@_spi(Plugins) public struct TableRows {
  /// What parts the cells.
  public let separator: UInt8
  private var text: ByteSource
  private let context: HandlerContext
  private var scanner: RowScanner
  private var rows: ArraySlice<RowScanner.Row> = []
  private var isAtEnd: Bool = false

  /// Starts on a table in any encoding. Unless it is given, the separator is the one that best fits the first rows.
  public init(_ source: ByteSource, separator known: UInt8? = nil, _ context: HandlerContext) throws {
    let text = try source.decodingText(context)
    let start = try text.peek(TableHead.sampleSize)
    let declared = TableHead.declaredSeparator(in: start)
    let stated = known ?? context.value(of: .csvSeparator)
    let usual: UInt8 = context.type.conforms(to: .tabSeparatedText) ? .tab : .comma
    let separator = stated ?? declared ?? TableHead.likeliestSeparator(in: start, else: usual, context.types)
    self.init(text: text, separator: separator, context)
    if declared != nil { _ = try nextScanned() }
  }

  init(text: ByteSource, separator: UInt8, _ context: HandlerContext) {
    self.text = text
    self.separator = separator
    self.context = context
    scanner = RowScanner(separator: separator, countsRows: context.readsPart)
  }

  /// The cells of the next row, with any marks that guard them. The context's location is then at its first line.
  public mutating func next() throws -> [String]? {
    guard let row = try nextScanned() else { return nil }
    context.location.line = row.line
    return row.cells
  }

  /// The next row that is whole, or could be mended.
  mutating func nextScanned() throws -> RowScanner.Row? {
    while let row = try nextAsItStands() {
      if try isUsable(row) { return row }
    }
    return nil
  }

  /// Passes over some rows, and reads the header after them.
  ///
  /// - Throws: `TransferError` for a damaged header even where damage is salvaged, since no row has a meaning without it.
  mutating func header(after count: Int) throws -> [String]? {
    for _ in 0..<count { _ = try nextAsItStands().map(isUsable) }
    guard let row = try nextAsItStands() else { return nil }
    guard row.quoting != .stray, try isUsable(row) else { throw Self.strayQuote(in: "the header", line: row.line) }
    return row.cells
  }

  /// The cells of some of the rows that come next, which stay to be read.
  mutating func peek(_ count: Int) throws -> [[String]] {
    // Few long rows take as much room as many short ones.
    let mostChunks = 2
    for _ in 0..<mostChunks where rows.count < count && !isAtEnd { try scanMore() }
    return rows.prefix(count).map(\.cells)
  }

  /// Shows `see` the rows that come next until it returns `false`. They wait on disk, and stay to be read.
  mutating func lookAhead(_ see: ([String]) -> Bool) throws {
    guard rows.allSatisfy({ see($0.cells) }), !isAtEnd else { return }
    var scout = scanner
    let spool = Spool()
    // Damage is met in its turn, after the rows before it.
    var damage: TransferError?
    do {
      var goesOn = true
      while goesOn, scout.pendingSize <= context.value(of: .valueSize) {
        var more: [RowScanner.Row] = []
        if let chunk = try text.read() {
          try spool.write(chunk)
          scout.scan(chunk, into: &more)
        } else {
          more = [scout.finish()].compactMap(\.self)
          goesOn = false
        }
        goesOn = more.allSatisfy { see($0.cells) } && goesOn && scout.pendingCells <= context.value(of: .recordValues)
      }
    } catch let error as TransferError {
      damage = error
    }
    let (ahead, rest) = (spool.source(), text)
    text = ByteSource {
      if let chunk = try ahead.read() { return chunk }
      if let damage { throw damage }
      return try rest.read()
    }
  }

  private mutating func nextAsItStands() throws -> RowScanner.Row? {
    while rows.isEmpty && !isAtEnd { try scanMore() }
    return rows.popFirst()
  }

  /// Reports what is wrong with a row's quotation marks.
  private func isUsable(_ row: RowScanner.Row) throws -> Bool {
    switch row.quoting {
    case .sound:
      return true
    case .mended:
      context.report(.repaired, .tableRows, "quotation marks inside a cell were kept as text", line: row.line)
      return true
    case .stray:
      try context.salvage(Self.strayQuote(in: "this row", line: row.line))
      return false
    }
  }

  private static func strayQuote(in row: String, line: Int) -> TransferError {
    let message = "a stray quotation mark in \(row) swallows the cells after it"
    return TransferError(.malformed, message, advice: "remove it, or close it", line: line)
  }

  private mutating func scanMore() throws {
    var more: [RowScanner.Row] = []
    if let chunk = try text.read() {
      scanner.scan(chunk, into: &more)
      try context.check(scanner.pendingSize, against: .valueSize)
    } else if let line = scanner.lineOfOpenQuote {
      isAtEnd = true
      try context.salvage(TransferError(.malformed, "a quotation mark in this row is never closed", line: line))
    } else {
      isAtEnd = true
      more = [scanner.finish()].compactMap(\.self)
    }
    try context.check(more.reduce(scanner.pendingCells) { max($0, $1.cells.count) }, against: .recordValues)
    rows = rows.isEmpty ? more[...] : rows + more
  }
}

extension Facet {
  /// How a table's cells fall into rows and columns, in a report of what was mended or is in doubt.
  static let tableRows: Facet = Facet("csv.rows", title: "the table's rows")
}
