@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryZipKit

/// Writes a table as a workbook of one sheet, with numbers and dates as such and all else as text.
struct WorkbookWriter {
  /// Excel shows a whole number with more digits by an exponent, unless it has a format.
  private static let mostPlainDigits: Int = 11

  /// Most cells have it.
  private static let textStyle: String = String(CellStyle.text.number)

  private let layout: SheetLayout
  private let hasDecimalCommas: Bool
  private let sheet: ByteSink
  private let context: HandlerContext
  private var rowCount: Int = 0
  private var hasValues: Bool = false
  /// How many rows below the header are not empty.
  private var recordCount: Int = 0
  private var columnNames: [String] = []
  private var xml: [UInt8] = []

  @Sendable static func write(_ source: ByteSource, _ sink: ByteSink, _ context: HandlerContext) throws {
    var rows = try TableRows(source, context)
    var firstRows: [[String]] = []
    var cellCount = 0
    while firstRows.count < SheetLayout.sampleCount, cellCount < SheetLayout.mostSampleCells, let row = try rows.next()
    {
      firstRows.append(row)
      cellCount += row.count
    }
    let hasDecimalCommas = rows.separator == .semicolon
    let layout = SheetLayout(firstRows, hasDecimalCommas: hasDecimalCommas)

    let zip = ZipWriter(sink)
    for (path, xml) in WorkbookParts.all {
      let part = try zip.entry(named: path)
      try part.write(WorkbookParts.declaration + xml)
      try part.close()
    }
    let sheet = try zip.entry(named: WorkbookParts.sheetPath, isPackedFast: true)
    try sheet.write(WorkbookParts.declaration + #"<worksheet xmlns="\#(WorkbookParts.mainNamespace)">"#)
    try sheet.write(layout.xml + "<sheetData>")
    var writer = WorkbookWriter(layout: layout, hasDecimalCommas: hasDecimalCommas, sheet: sheet, context: context)
    for row in firstRows { try writer.write(row) }
    while let row = try rows.next() { try writer.write(row) }
    guard writer.hasValues else { throw TransferError(.malformed, "the table is empty") }
    try sheet.write("</sheetData></worksheet>")
    try sheet.close()
    try zip.finish()
    context.noteRows(writer.recordCount)
  }

  private mutating func write(_ cells: [String]) throws {
    rowCount += 1
    guard rowCount <= Grid.mostRows, cells.count <= Grid.mostColumns else {
      let room = "\(Grid.mostRows) rows and \(Grid.mostColumns) columns"
      throw TransferError(.malformed, "the table is larger than the \(room) of a sheet", advice: "write it as CSV")
    }
    while columnNames.count < cells.count { columnNames.append(Grid.letters(ofColumn: columnNames.count)) }
    if rowCount > layout.headerRow + 1, cells.contains(where: { !$0.isEmpty }) { recordCount += 1 }
    let number = String(rowCount)
    xml.removeAll(keepingCapacity: true)
    append("<row r=\"", number, "\">")
    for (column, cell) in cells.enumerated() where !cell.isEmpty {
      hasValues = hasValues || cell.nonBlank != nil
      append("<c r=\"", columnNames[column])
      xml += number.utf8
      append(cell, in: column)
    }
    append("</row>")
    try sheet.write(xml)
  }

  /// Adds the rest of a cell, from the end of its reference on.
  private mutating func append(_ cell: String, in column: Int) {
    let row = rowCount - 1
    let isText = row <= layout.headerRow || layout.textColumns.contains(column)
    switch isText ? .text(cell.unguarded) : CellValue(cell, hasDecimalCommas: hasDecimalCommas) {
    case .text(let text):
      append(style: row == layout.headerRow ? .heading : .text)
      // Excel takes the blanks off the ends of a text that does not ask for them.
      let hasBlanks =
        text.utf8.first?.isBlank == true || text.utf8.last?.isBlank == true || text.containsByte { $0 < .space }
      append(hasBlanks ? #" t="inlineStr"><is><t xml:space="preserve">"# : #" t="inlineStr"><is><t>"#)
      append(escaping: fitted(text).escapingCodes)
      append("</t></is></c>")
    case .number(let spelling, let decimals):
      let isLong = spelling.utf8.count > Self.mostPlainDigits && !spelling.utf8.contains(.period)
      append(style: decimals > 0 || isLong ? .fixed(decimals: decimals) : .general)
      append("><v>", spelling, "</v></c>")
    case .date(let serial, let style):
      append(style: style)
      append("><v>", serial.shortDecimalText, "</v></c>")
    }
  }

  private func fitted(_ text: String) -> String {
    guard text.utf8.count > Grid.longestText, text.utf16.count > Grid.longestText else { return text }
    var length = 0
    let start = text.unicodeScalars.prefix { scalar in
      length += scalar.utf16.count
      return length <= Grid.longestText
    }
    let field = RecordField("text", .cells, .text(text), title: "long texts")
    context.report(.approximated, field, "'\(text.excerpt)' was cut to the \(Grid.longestText) characters of a cell")
    return String(start)
  }

  private mutating func append(style: CellStyle) {
    switch style {
    case .general: append("\"")
    case .text: append("\" s=\"", Self.textStyle, "\"")
    default: append("\" s=\"", String(style.number), "\"")
    }
  }

  private mutating func append(escaping text: String) {
    guard text.containsByte(where: { $0 == .ampersand || $0 == .lessThan || $0 == .greaterThan }) else {
      return append("", text)
    }
    for byte in text.utf8 {
      switch byte {
      case .ampersand: append("&amp;")
      case .lessThan: append("&lt;")
      case .greaterThan: append("&gt;")
      default: xml.append(byte)
      }
    }
  }

  private mutating func append(_ start: StaticString, _ value: String = "", _ end: StaticString = "") {
    start.withUTF8Buffer { xml += $0 }
    var value = value
    if !value.isEmpty { value.withUTF8 { xml += $0 } }
    if end.utf8CodeUnitCount > 0 { end.withUTF8Buffer { xml += $0 } }
  }
}
