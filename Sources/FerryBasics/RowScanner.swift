/// Splits delimited text into rows of cells, with RFC 4180's quoting. It takes UTF-8 in pieces of any size.
///
/// A quotation mark counts only at the start of a cell. A row ends at LF, CR or CR LF.
package struct RowScanner {
  package struct Row {
    package var cells: [String] = []
    /// The line on which it starts.
    package var line: Int = 1

    /// Whether it starts with `> `, as a line does that a note quotes. Such a line is no sign of a table.
    package var isQuotedLine: Bool { cells.first?.hasPrefix("> ") ?? false }
  }

  private enum State {
    case cellStart, bare, quoted
    /// After a quotation mark inside a quoted cell, which ends that unless another follows.
    case afterQuote
  }

  private let separator: UInt8
  private var state: State = .cellStart
  private var cell: [UInt8] = []
  private var row: Row = Row()
  private var line: Int = 1
  private var followsReturn: Bool = false

  package init(separator: UInt8) { self.separator = separator }

  /// The size of the cell that is not complete yet.
  package var pendingSize: Int { cell.count }
  /// How many cells the open row has.
  package var pendingCells: Int { row.cells.count }
  /// The line on which the row starts whose quoted cell is still open, if there is one.
  package var lineOfOpenQuote: Int? { state == .quoted ? row.line : nil }

  /// Takes more text, and adds the rows that it completes to `rows`.
  package mutating func scan(_ bytes: [UInt8], into rows: inout [Row]) {
    for byte in bytes {
      let completesLineEnd = followsReturn && byte == .lineFeed
      followsReturn = byte == .carriageReturn
      if completesLineEnd { continue }
      if byte.isLineEnd { line += 1 }
      switch state {
      case .quoted where byte == .quote:
        state = .afterQuote
      case .quoted:
        cell.append(byte.isLineEnd ? .lineFeed : byte)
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
      default:
        cell.append(byte)
        if byte != .space || state != .cellStart { state = .bare }
      }
    }
  }

  /// The last row, if no line end follows it.
  package mutating func finish() -> Row? { state == .cellStart && row.cells.isEmpty ? nil : endRow() }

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
