@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Gives each row the values of the merged ranges that reach down into it.
struct MergedCells {
  private struct Position: Hashable {
    let row: Int
    let column: Int
  }

  private static let listName: String = "mergeCells"

  private let package: OfficePackage
  private let path: String
  /// The last row of each range, by its first cell. They stand after the rows, so they are looked for only at the first gap.
  private var lastRows: [Position: Int]?
  /// The latest value of each column.
  private var above: [(row: Int, text: String)?] = []

  init(in path: String, of package: OfficePackage) {
    self.package = package
    self.path = path
  }

  /// Fills the gaps in a row that has values of its own.
  mutating func fill(_ cells: inout [String], ofRow row: Int) {
    guard !cells.isEmpty, lastRows?.isEmpty != true else { return }
    while above.count < cells.count { above.append(nil) }
    for column in above.indices {
      if column < cells.count, !cells[column].isEmpty {
        above[column] = (row, cells[column])
      } else if let value = above[column], row <= lastRow(ofRangeAt: Position(row: value.row, column: column)) {
        while cells.count <= column { cells.append("") }
        cells[column] = value.text
      }
    }
  }

  private mutating func lastRow(ofRangeAt start: Position) -> Int {
    // The reader of the rows will come to any damage too, and report it.
    if lastRows == nil { lastRows = (try? readRanges()) ?? [:] }
    return lastRows?[start] ?? start.row
  }

  private func readRanges() throws -> [Position: Int] {
    // Searching the bytes is much faster than parsing them, and most sheets have no ranges.
    guard try package.part(path, mentions: Self.listName) else { return [:] }
    var lastRows: [Position: Int] = [:]
    try package.forEachItem(of: path, root: "worksheet", in: [Self.listName], upTo: .linePoints) { range in
      let corners = range[local: "ref"]?.split(separator: ":").compactMap(Self.position) ?? []
      if corners.count == 2, corners[1].row > corners[0].row { lastRows[corners[0]] = corners[1].row }
    }
    return lastRows
  }

  private static func position(of reference: Substring) -> Position? {
    guard let column = Grid.column(of: reference.utf8), let row = Int(reference.drop(while: \.isLetter)) else {
      return nil
    }
    return Position(row: row, column: column)
  }
}
