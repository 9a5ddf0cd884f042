@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

/// Gives a sheet's rows as the cells of a table. It calculates nothing.
final class SheetReader {
  /// A cell as the sheet has it.
  private struct Cell {
    var column: Int
    var type: String = "n"
    var style: Int = 0
    var value: String?
    var hasFormula: Bool = false
  }

  /// A header stands no further down.
  private static let headRows: Int = 16
  /// A shorter number has no prefix to lose.
  private static let longestExtension: Int = 5

  private(set) var findings: SheetFindings = SheetFindings()
  /// Whether a cell has had a value.
  private(set) var hasValues: Bool = false
  private let workbook: Workbook
  private let keepsFormulas: Bool
  private var xml: XMLReader
  private var isInsideRows: Bool = false
  /// The number of the latest row, from 1.
  private var row: Int = 0
  private var hiddenCells: HiddenCells = HiddenCells()
  /// The links that no cell has spelled out so far.
  private var hiddenLinks: [String: String] = [:]
  /// The columns under a word for a phone, until one has had a number.
  private var phoneColumns: Set<Int> = []

  /// - Parameters:
  ///   - sheet: The sheet.
  ///   - workbook: Its workbook.
  ///   - keepsFormulas: Whether the output could have formulas, so that their results alone are a loss.
  init(_ sheet: Workbook.Sheet, of workbook: Workbook, keepsFormulas: Bool) throws {
    self.workbook = workbook
    self.keepsFormulas = keepsFormulas
    xml = try workbook.package.reader(of: sheet.path, root: "worksheet")
    while !isInsideRows, try xml.nextChild() {
      switch xml.name.local {
      case "sheetData": isInsideRows = true
      case "cols": try hiddenCells.readColumns(&xml)
      default: try xml.skipElement()
      }
    }
    for part in try workbook.package.relationships(of: sheet.path) { try note(part) }
  }

  /// The next row that the sheet has, with its number. Text that a spreadsheet would change is guarded.
  func nextRow() throws -> (number: Int, cells: [String])? {
    while isInsideRows, try xml.nextChild() {
      guard xml.name.local == "row" else {
        try xml.skipElement()
        continue
      }
      row = max(row + 1, xml.attribute("r").flatMap { Int($0) } ?? 0)
      guard row <= Grid.mostRows else { throw TransferError(.malformed, "the sheet has more rows than a workbook can") }
      let isHidden = xml.hides(unlessSizedBy: "ht")
      let cells = try readCells()
      hiddenCells.note(row: row, isHidden: isHidden, holding: cells)
      return (row, cells)
    }
    isInsideRows = false
    for link in hiddenLinks.values.sorted() { findings.add(.links, "'\(link.excerpt)'") }
    hiddenLinks = [:]
    hiddenCells.add(to: &findings)
    hiddenCells = HiddenCells()
    return nil
  }

  private func note(_ part: OfficePackage.Relationship) throws {
    switch part.kind {
    case "hyperlink":
      hiddenLinks[Self.spelling(ofLink: part.target)] = part.target
    case "comments", "threadedComment":
      findings.add(.comments, "")
    case "drawing" where workbook.package.has(part.target):
      // Google Sheets gives each sheet an empty drawing.
      var drawing = try workbook.package.reader(of: part.target, root: "wsDr")
      if try drawing.nextChild() { findings.add(.pictures, "") }
    default:
      break
    }
  }

  /// A link without what a spreadsheet adds to one that is typed.
  private static func spelling(ofLink link: String) -> String {
    let bare = link.trimmed.asciiLowercased.trimmingPrefix("mailto:").trimmingPrefix("http://")
    return String(bare.hasSuffix("/") ? bare.dropLast() : bare)
  }

  private func readCells() throws -> [String] {
    var cells: [String] = []
    var nextColumn = 0
    while try xml.nextChild() {
      guard xml.name.local == "c" else {
        try xml.skipElement()
        continue
      }
      let cell = try readCell(otherwiseAt: nextColumn)
      nextColumn = cell.column + 1
      guard let text = try text(of: cell), !text.isEmpty else { continue }
      while cells.count <= cell.column { cells.append("") }
      cells[cell.column] = text
      hasValues = true
    }
    return cells
  }

  private func readCell(otherwiseAt column: Int) throws -> Cell {
    var cell = Cell(column: column)
    for index in 0..<xml.attributeCount {
      switch xml.attributeName(at: index).local {
      case "r": cell.column = Grid.column(of: xml.attributeValue(at: index)) ?? column
      case "t": cell.type = xml.attributeValue(at: index)
      case "s": cell.style = Int(xml.attributeValue(at: index)) ?? 0
      default: break
      }
    }
    guard cell.column < Grid.mostColumns else {
      throw TransferError(.malformed, "the sheet has more columns than a workbook can", line: row)
    }
    while try xml.nextChild() {
      switch xml.name.local {
      case "v": cell.value = try xml.readText()
      case "is": cell.value = try xml.readRichText()
      case let other:
        cell.hasFormula = cell.hasFormula || other == "f"
        try xml.skipElement()
      }
    }
    return cell
  }

  private func text(of cell: Cell) throws -> String? {
    // Only a formula for text can have an empty result.
    guard let value = cell.value, !value.isEmpty || cell.type == "str" else {
      if cell.hasFormula { note(.uncalculated, "has no saved result; open and save the workbook", about: cell) }
      return nil
    }
    if cell.hasFormula, keepsFormulas { note(.formulas, "gave '\(value.excerpt)'", about: cell) }
    switch cell.type {
    case "s":
      guard let text = try Int(value.trimmed).flatMap(workbook.text(at:)) else {
        throw TransferError(.malformed, "\(name(of: cell)) points to a text that the workbook lacks", line: row)
      }
      return guarding(text, in: cell)
    case "inlineStr": return guarding(value, in: cell)
    case "str": return guarding(value.unescapingCodes, in: cell)
    case "b": return value.trimmed == "0" || value.trimmed == "false" ? "FALSE" : "TRUE"
    case "d": return value
    case "e":
      note(.errors, "is \(value.excerpt)", about: cell)
      return nil
    default:
      return try text(ofNumber: value, in: cell)
    }
  }

  private func guarding(_ text: String, in cell: Cell) -> String {
    if row <= Self.headRows, text.headsPhones { phoneColumns.insert(cell.column) }
    if !hiddenLinks.isEmpty { hiddenLinks[Self.spelling(ofLink: text)] = nil }
    return text.guarded
  }

  private func text(ofNumber value: String, in cell: Cell) throws -> String {
    guard let number = Double(value.trimmed), number.isFinite else {
      throw TransferError(.malformed, "\(name(of: cell)) has '\(value.excerpt)' in the place of a number", line: row)
    }
    // Google Sheets stores the zeros that were typed before a number.
    if value.utf8.count > 1, value.hasPrefix("0"), value.utf8.allSatisfy(\.isASCIIDigit) { return value.guarded }
    let format = workbook.formats.indices.contains(cell.style) ? workbook.formats[cell.style] : .general
    guard let text = format.text(of: number, since: workbook.epoch) else {
      note(.impossibleDates, "stays the number \(value.excerpt)", about: cell)
      return value.trimmed
    }
    guard case .number = format, text.utf8.allSatisfy(\.isASCIIDigit) else { return text }
    if text.utf8.count > NumberFormat.mostDigits {
      note(.longNumbers, "is \(text.excerpt), whose last digits the spreadsheet may have changed", about: cell)
    } else if !phoneColumns.isEmpty, text.utf8.count > Self.longestExtension, phoneColumns.remove(cell.column) != nil {
      note(.phoneNumbers, "is \(text), which may have lost a leading + or 0, like others below it", about: cell)
    }
    return text.guarded
  }

  private func note(_ kind: SheetFindings.Kind, _ detail: @autoclosure () -> String, about cell: Cell) {
    let row = row
    findings.add(kind, "\(Grid.letters(ofColumn: cell.column))\(row) \(detail())", row: row)
  }

  private func name(of cell: Cell) -> String { "the cell \(Grid.letters(ofColumn: cell.column))\(row)" }
}
