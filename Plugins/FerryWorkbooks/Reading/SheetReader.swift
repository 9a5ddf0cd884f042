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
    var formula: String?

    var hasFormula: Bool { formula != nil }
  }

  /// A header stands no further down.
  private static let headRows: Int = 16
  /// A shorter number has no prefix to lose.
  private static let longestExtension: Int = 5

  private(set) var findings: SheetFindings = SheetFindings()
  /// How many rows have had a value.
  private(set) var filledRowCount: Int = 0
  private let workbook: Workbook
  /// It is asked a dozen times for each cell, and never calls back, so its accesses need no check.
  @exclusivity(unchecked) private var xml: XMLReader
  private var isInsideRows: Bool = false
  /// Whether what follows the rows has yet to be read.
  private var isAfterRows: Bool = false
  /// The number of the latest row, from 1.
  @exclusivity(unchecked) private var row: Int = 0
  private var latestWidth: Int = 0
  private var hiddenCells: HiddenCells = HiddenCells()
  /// The links that no cell has spelled out so far.
  @exclusivity(unchecked) private var hiddenLinks: [String: String] = [:]
  /// The columns under a word for a phone, until one has had a number.
  private var phoneColumns: Set<Int> = []
  private var linkColumns: Set<Int> = []
  private var birthdayColumns: Set<Int> = []
  private var mergedCells: MergedCells
  /// The row that has been read to see whether it continues the one before.
  private var rowAhead: (number: Int, cells: [String])?
  /// Whether the reader stands at a row that it has not read yet.
  private var isAtRow: Bool = false

  init(_ sheet: Workbook.Sheet, of workbook: Workbook) throws {
    self.workbook = workbook
    mergedCells = MergedCells(in: sheet.path, of: workbook.package)
    xml = try workbook.package.reader(of: sheet.path, root: "worksheet")
    while !isInsideRows, try xml.nextChild() {
      switch xml.localName {
      case "sheetData": isInsideRows = true
      case "cols": try hiddenCells.readColumns(&xml)
      default: try leaveElement()
      }
    }
    for part in try workbook.package.relationships(of: sheet.path) { try note(part) }
  }

  var hasValues: Bool { filledRowCount > 0 }

  /// The next row that the sheet has, with its number. Text that a spreadsheet would change is guarded.
  func nextRow() throws -> (number: Int, cells: [String])? {
    if case (let number, var cells)? = try rowAhead.take() ?? readRow() {
      try addRepeats(ofRow: number, to: &cells)
      mergedCells.fill(&cells, ofRow: number)
      if !cells.isEmpty { filledRowCount += 1 }
      return (number, cells)
    }
    if isAfterRows {
      isAfterRows = false
      while try xml.nextChild() { try leaveElement() }
    }
    for link in hiddenLinks.values.sorted() { findings.add(.links, "'\(link.excerpt)'") }
    hiddenLinks = [:]
    hiddenCells.add(to: &findings)
    hiddenCells = HiddenCells()
    return nil
  }

  /// Passes over an element that nobody has claimed, and reports it unless it is known to hold nothing of the user's.
  private func leaveElement() throws {
    let name = xml.localName
    guard !SheetElements.accountedFor.contains(name) else { return try xml.skipElement() }
    let hasAttributes = xml.attributeCount > 0 && !SheetElements.tellingOnlyByText.contains(name)
    let text = try xml.readText(trimmed: true)
    if hasAttributes || !text.isEmpty { findings.add(.otherContent, "<\(name.excerpt)> \(text.excerpt)".trimmed) }
  }

  private func moveToRow() throws -> Bool {
    while isInsideRows, !isAtRow {
      isInsideRows = try xml.nextChild()
      isAfterRows = !isInsideRows
      isAtRow = isInsideRows && xml.localName == "row"
      if isInsideRows, !isAtRow { try leaveElement() }
    }
    return isAtRow
  }

  private func readRow(numbered repeated: Int? = nil) throws -> (number: Int, cells: [String])? {
    guard try moveToRow() else { return nil }
    isAtRow = false
    row = repeated ?? max(row + 1, xml.attribute("r").flatMap { Int($0) } ?? 0)
    guard row <= Grid.mostRows else { throw TransferError(.malformed, "the sheet has more rows than a workbook can") }
    let isHidden = xml.hides(unlessSizedBy: "ht")
    let cells = try readCells()
    hiddenCells.note(row: row, isHidden: isHidden, holding: cells)
    return (row, cells)
  }

  /// Some programs write an element for each cell of a row. One that would overwrite a cell is another row.
  private func addRepeats(ofRow number: Int, to cells: inout [String]) throws {
    while try moveToRow(), xml.attribute("r").flatMap({ Int($0) }) == number,
      let more = try readRow(numbered: number)?.cells
    {
      guard zip(cells, more).allSatisfy({ $0.isEmpty || $1.isEmpty }) else {
        row += 1
        rowAhead = (row, more)
        return
      }
      while cells.count < more.count { cells.append("") }
      for (column, text) in more.enumerated() where !text.isEmpty { cells[column] = text }
    }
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
    cells.reserveCapacity(latestWidth)
    defer { latestWidth = cells.count }
    var nextColumn = 0
    while try xml.nextChild() {
      guard xml.localName == "c" else {
        try leaveElement()
        continue
      }
      let cell = try readCell(otherwiseAt: nextColumn)
      nextColumn = cell.column + 1
      guard let text = try text(of: cell), !text.isEmpty else { continue }
      while cells.count < cell.column { cells.append("") }
      if cells.count == cell.column { cells.append(text) } else { cells[cell.column] = text }
    }
    return cells
  }

  private func readCell(otherwiseAt column: Int) throws -> Cell {
    var cell = Cell(column: column)
    for index in 0..<xml.attributeCount {
      switch xml.attributeLocalName(at: index) {
      case "r": cell.column = xml.attributeNumber(at: index, readBy: Grid.column) ?? column
      case "t": cell.type = xml.attributeValue(at: index)
      case "s": cell.style = xml.attributeNumber(at: index, readBy: Self.style) ?? 0
      case "vm": findings.add(.pictures, "", row: row)
      default: break
      }
    }
    guard cell.column < Grid.mostColumns else {
      throw TransferError(.malformed, "the sheet has more columns than a workbook can", line: row)
    }
    while try xml.nextChild() {
      switch xml.localName {
      case "v": cell.value = try xml.readText()
      case "is": cell.value = try xml.readRichText()
      case "f": cell.formula = try xml.readText()
      default: try leaveElement()
      }
    }
    return cell
  }

  private static func style(_ digits: UnsafeBufferPointer<UInt8>) -> Int? {
    let mostDigits = 9
    guard digits.count <= mostDigits, digits.allSatisfy(\.isASCIIDigit) else { return nil }
    return digits.reduce(0) { $0 * 10 + Int($1 - UInt8(ascii: "0")) }
  }

  private func text(of cell: Cell) throws -> String? {
    guard cell.hasFormula, let link = cell.formula.flatMap(LinkFormula.init) else { return try savedText(of: cell) }
    // A program that calculates nothing saves a 0, or no result.
    let shown = try link.label?.guarded ?? savedText(of: cell)
    guard let address = link.address else {
      note(.links, "has a link that Ferry cannot work out", about: cell)
      return shown
    }
    guard Self.spelling(ofLink: address) != shown.map(Self.spelling) else { return shown }
    guard linkColumns.contains(cell.column) else {
      note(.links, "leads to '\(address.excerpt)'", about: cell)
      return shown
    }
    if let shown { note(.linkLabels, "shows '\(shown.excerpt)'", about: cell) }
    return address.guarded
  }

  private func savedText(of cell: Cell) throws -> String? {
    // Only a formula for text can have an empty result.
    guard let value = cell.value, !value.isEmpty || cell.type == "str" else {
      if cell.hasFormula { note(.uncalculated, "has no saved result; open and save the workbook", about: cell) }
      return nil
    }
    if cell.hasFormula { note(.formulas, "keeps its result, '\(value.excerpt)'", about: cell) }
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
    if row <= Self.headRows {
      if text.headsPhones { phoneColumns.insert(cell.column) }
      if text.headsLinks { linkColumns.insert(cell.column) }
      if text.headsBirthdays { birthdayColumns.insert(cell.column) }
    }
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
    // A formula that points to an empty cell gives 0.
    if case .date = format, cell.hasFormula, number == 0 { return "" }
    guard let text = format.text(of: number, since: workbook.epoch) else {
      note(.impossibleDates, "stays the number \(value.excerpt)", about: cell)
      return value.trimmed
    }
    if case .date(showsYear: false, _, _) = format, birthdayColumns.contains(cell.column) {
      // A spreadsheet gives a day that is typed without a year the current one.
      note(.hiddenYears, "is stored as \(text)", about: cell)
      return ("--" + text.dropFirst("2024-".count).prefix("03-14".count)).guarded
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
