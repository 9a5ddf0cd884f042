/// Splits delimited text into rows of cells, with RFC 4180's quoting. It takes UTF-8 in pieces of any size.
///
/// A quotation mark counts only at the start of a cell. A row ends at LF, CR or CR LF.
package struct RowScanner {
  package struct Row {
    package var cells: [String] = []
    /// The line on which it starts.
    package var line: Int = 1
    package var quoting: Quoting = .sound
    /// Whether a quoted cell has a line break in it.
    package var spansLines: Bool = false
    package var hasLineEnd: Bool = true

    /// Whether it starts with `> `, as a line does that a note quotes. Such a line is no sign of a table.
    package var isQuotedLine: Bool { cells.first?.hasPrefix("> ") ?? false }
  }

  /// What a row's quotation marks come to.
  package enum Quoting {
    case sound
    /// Text follows a closing mark, so the marks were kept as text.
    case mended
    /// The same, after the marks have taken in separators or lines.
    case stray
  }

  private enum State {
    case cellStart, bare, quoted
    /// After a quotation mark inside a quoted cell, which ends that unless another follows.
    case afterQuote
    /// After blanks that follow a closing mark, which are layout unless more text comes.
    case afterClosedCell
  }

  private let separator: UInt8
  private let countsRows: Bool
  private var state: State = .cellStart
  private var cell: [UInt8] = []
  private var row: Row = Row()
  private var line: Int = 1
  private var followsReturn: Bool = false

  /// - Parameters:
  ///   - separator: What parts the cells.
  ///   - countsRows: Whether a row is one line whatever its cells hold, as in a spreadsheet.
  package init(separator: UInt8, countsRows: Bool = false) {
    self.separator = separator
    self.countsRows = countsRows
  }

  /// The size of the cell that is not complete yet.
  package var pendingSize: Int { cell.count }
  /// How many cells the open row has.
  package var pendingCells: Int { row.cells.count }
  /// The line on which the row starts whose quoted cell is still open, if there is one.
  package var lineOfOpenQuote: Int? { state == .quoted ? row.line : nil }

  /// Takes more text, and adds the rows that it completes to `rows`.
  package mutating func scan(_ bytes: [UInt8], into rows: inout [Row]) {
    bytes.withUnsafeBufferPointer { bytes in
      var index = 0
      while index < bytes.count {
        take(bytes[index], into: &rows)
        let text = index + 1..<endOfText(in: bytes, from: index + 1)
        if !text.isEmpty {
          cell += Bytes(rebasing: bytes[text])
          followsReturn = false
        }
        index = text.upperBound
      }
    }
  }

  /// The last row, if no line end follows it.
  package mutating func finish() -> Row? {
    row.hasLineEnd = false
    return state == .cellStart && row.cells.isEmpty ? nil : endRow()
  }

  /// How far the bytes are only more of the cell's text, which then goes into it in one piece.
  private func endOfText(in bytes: Bytes, from start: Int) -> Int {
    guard state == .bare || state == .quoted else { return start }
    let end = state == .quoted ? .quote : separator
    return bytes.firstIndex(from: start) { $0.equal(end) | $0.below(.space) }
  }

  @inline(__always)
  private mutating func take(_ byte: UInt8, into rows: inout [Row]) {
    let completesLineEnd = followsReturn && byte == .lineFeed
    followsReturn = byte == .carriageReturn
    if completesLineEnd { return }
    if byte.isLineEnd, !countsRows || state != .quoted { line += 1 }
    switch state {
    case .quoted where byte == .quote:
      state = .afterQuote
    case .quoted:
      cell.append(byte.isLineEnd ? .lineFeed : byte)
      if byte.isLineEnd { row.spansLines = true }
    case .afterQuote where byte == .quote:
      cell.append(byte)
      state = .quoted
    case .cellStart where byte == .quote:
      // Blanks before the quotation mark are layout.
      cell.removeAll(keepingCapacity: true)
      state = .quoted
    case _ where byte == separator:
      endCell()
    case _ where byte.isLineEnd:
      rows.append(endRow())
    case _ where byte == .null:
      // Loggers pad their cells with NULs.
      break
    case .afterQuote where byte == .space, .afterClosedCell where byte == .space:
      state = .afterClosedCell
    case .afterQuote, .afterClosedCell:
      keepQuotes(before: byte)
    default:
      cell.append(byte)
      if byte != .space || state != .cellStart { state = .bare }
    }
  }

  /// Goes on with a cell whose quotation marks have proved to be a part of its text.
  private mutating func keepQuotes(before byte: UInt8) {
    let hasSwallowed = cell.contains(separator) || cell.contains(.lineFeed)
    if hasSwallowed {
      row.quoting = .stray
    } else if row.quoting != .stray {
      row.quoting = .mended
    }
    cell = [.quote] + cell + [.quote]
    // The blank after the closing quote was passed over as padding.
    if state == .afterClosedCell { cell.append(.space) }
    cell.append(byte)
    state = .bare
  }

  private mutating func endCell() {
    row.cells.append(cell.isEmpty ? "" : String(decoding: cell, as: UTF8.self))
    cell.removeAll(keepingCapacity: true)
    state = .cellStart
  }

  private mutating func endRow() -> Row {
    endCell()
    let complete = row
    row = Row(line: line)
    row.cells.reserveCapacity(complete.cells.count)
    return complete
  }
}
