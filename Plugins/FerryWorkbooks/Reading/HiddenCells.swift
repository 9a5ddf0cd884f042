@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// The rows and columns that a sheet does not show. They are read like all others, so the report must name them.
struct HiddenCells {
  private var columns: [ClosedRange<Int>] = []
  /// The first text of each column that has had one, which is mostly its heading.
  private var firstTexts: [String?] = []
  private var rows: [Int] = []

  /// Reads the element `cols`.
  mutating func readColumns(_ xml: inout XMLReader) throws {
    while try xml.nextChild() {
      if xml.hides(unlessSizedBy: "width"), let first = xml.attribute("min").flatMap({ Int($0) }), first > 0 {
        let last = xml.attribute("max").flatMap { Int($0) } ?? first
        columns.append(first - 1...max(first, last) - 1)
      }
      try xml.skipElement()
    }
  }

  mutating func note(row: Int, isHidden: Bool, holding cells: [String]) {
    if isHidden, !cells.isEmpty { rows.append(row) }
    guard !columns.isEmpty else { return }
    while firstTexts.count < cells.count { firstTexts.append(nil) }
    for (column, cell) in cells.enumerated() where firstTexts[column] == nil { firstTexts[column] = cell.nonBlank }
  }

  func add(to findings: inout SheetFindings) {
    let names = firstTexts.enumerated().compactMap { column, text in
      guard let text, columns.contains(where: { $0.contains(column) }) else { return String?.none }
      return "\(Grid.letters(ofColumn: column)) ('\(text.unguarded.excerpt)')"
    }
    if !names.isEmpty { findings.add(.hiddenColumns, Self.remark(on: "column", names)) }
    if !rows.isEmpty { findings.add(.hiddenRows, Self.remark(on: "row", rowSpans)) }
  }

  /// Such as "4" and "7 to 9".
  private var rowSpans: [String] {
    var spans: [ClosedRange<Int>] = []
    for row in rows {
      if let last = spans.last, last.upperBound == row - 1 {
        spans[spans.count - 1] = last.lowerBound...row
      } else {
        spans.append(row...row)
      }
    }
    return spans.map { $0.count == 1 ? "\($0.lowerBound)" : "\($0.lowerBound) to \($0.upperBound)" }
  }

  private static func remark(on noun: Noun, _ names: [String]) -> String {
    let mostNames = 20
    let shown = names.prefix(mostNames) + (names.count > mostNames ? ["others"] : [])
    let isOne = names.count == 1 && !names[0].contains(" to ")
    return "read the hidden \(isOne ? noun.singular : noun.plural) \(Array(shown).listed) like all others"
  }
}

extension XMLReader {
  /// Whether the row or the column at hand is hidden, or has a size of 0.
  func hides(unlessSizedBy size: String) -> Bool {
    ["1", "true"].contains(attribute("hidden")) || attribute(size).flatMap { Double($0) } == 0
  }

  /// The value of an attribute of the element at hand.
  func attribute(_ name: String) -> String? {
    (0..<attributeCount).first { attributeName(at: $0).local == name }.map { attributeValue(at: $0) }
  }
}
