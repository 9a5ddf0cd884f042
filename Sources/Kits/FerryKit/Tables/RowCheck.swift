@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// Finds the rows whose cells may not stand under their headings.
struct RowCheck {
  private let width: Int
  /// How many cells a row may have, since some programs end each with a separator.
  private let fullWidth: Int
  private let separator: UInt8
  private var hasMetFullRow: Bool = false
  private var hasMetShortRow: Bool = false

  init(_ head: TableHead) {
    width = head.headings.count
    fullWidth = max(width, head.firstRows.map(\.count).min() ?? 0)
    separator = head.separator
  }

  /// What is in doubt about the next row, if anything is.
  mutating func doubt(about row: RowScanner.Row) -> String? {
    let count = row.cells.count
    defer {
      hasMetFullRow = hasMetFullRow || count >= width
      hasMetShortRow = hasMetShortRow || count < width
    }
    if count > width, count > fullWidth || !Array(row.cells[width...]).isBlankRow {
      return "the row has \(count) cells under \(width.counting("heading")), so its values may be in the wrong columns"
    }
    if count < width, !row.hasLineEnd, hasMetFullRow, !hasMetShortRow {
      return "the last row ends after \(count) of \(width) cells, so the file may have been cut off"
    }
    guard row.spansLines, row.cells.contains(where: holdsRows) else { return nil }
    return "a quoted cell holds lines that look like rows, so a stray quotation mark may have swallowed them"
  }

  /// Whether each further line of a cell has as many cells as a row, parted as no sentence is.
  private func holdsRows(_ cell: String) -> Bool {
    let separatorCount = cell.withBytes { $0.count { $0 == separator } }
    guard separatorCount >= width - 1 else { return false }
    let lines = cell.utf8.split(separator: .lineFeed).dropFirst()
    return width > 1 && !lines.isEmpty
      && lines.allSatisfy { line in
        let cells = line.split(separator: separator, omittingEmptySubsequences: false)
        return cells.count == width && !cells.dropFirst().contains { $0.first == .space }
      }
  }
}
