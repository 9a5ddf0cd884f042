@_spi(Plugins) import FerryKit

/// How a table is set out in a sheet, as its first rows suggest.
struct SheetLayout {
  /// How many rows are looked at.
  static let sampleCount: Int = 1000
  /// Of a very wide table it is fewer, which have about so many cells.
  static let mostSampleCells: Int = 250_000

  private static let mostTitleRows: Int = 12
  /// In characters.
  private static let widths: ClosedRange<Int> = 8...60
  private static let margin: Int = 2

  /// The position of the header among the rows.
  let headerRow: Int
  /// The columns in which digits are text too.
  let textColumns: Set<Int>
  private let columnWidths: [Int]

  init(_ rows: [[String]], hasDecimalCommas: Bool) {
    let filledCounts = rows.prefix(Self.mostTitleRows + 1).map { $0.count { !$0.isEmpty } }
    // A title is narrower than its table.
    headerRow = filledCounts.firstIndex { $0 * 2 > filledCounts.max() ?? 0 } ?? 0
    let header = rows.dropFirst(headerRow).first ?? []
    var lengths: [Int] = []
    /// For each column, how many more of its cells are numbers or dates than are text.
    var majorities: [Int] = []
    for (index, row) in rows.enumerated().dropFirst(headerRow) {
      lengths += repeatElement(0, count: max(0, row.count - lengths.count))
      majorities += repeatElement(0, count: lengths.count - majorities.count)
      for (column, cell) in row.enumerated() where !cell.isEmpty {
        let value = CellValue(cell, hasDecimalCommas: hasDecimalCommas)
        var length = cell.prefix(Self.widths.upperBound).prefix { !$0.isNewline }.count
        if case .date(_, .time(isUTC: true, _)) = value { length += " UTC".count }
        lengths[column] = max(lengths[column], length)
        if index > headerRow, !value.isDate { majorities[column] += value.isText ? -1 : 1 }
      }
    }
    columnWidths = lengths.map { min(max($0 + Self.margin, Self.widths.lowerBound), Self.widths.upperBound) }
    textColumns = Set(lengths.indices.filter { majorities[$0] < 0 || ($0 < header.count && header[$0].headsText) })
  }

  /// What stands before the rows: the frozen header, and the widths.
  var xml: String {
    let columns = zip(1..., columnWidths).map { #"<col min="\#($0)" max="\#($0)" width="\#($1)" customWidth="1"/>"# }
    return """
      <sheetViews><sheetView workbookViewId="0">\
      <pane ySplit="\(headerRow + 1)" topLeftCell="A\(headerRow + 2)" activePane="bottomLeft" state="frozen"/>\
      </sheetView></sheetViews>
      """ + (columns.isEmpty ? "" : "<cols>\(columns.joined())</cols>")
  }
}
