import FerryKit
@_spi(Plugins) import FerryZipKit

/// Turns a workbook's sheets into tables, and names those that nobody reads.
final class WorkbookReader {
  /// As much of a table as shows its header.
  private static let headSize: Int = 1 << 14
  /// A small workbook may be all one text, and so grow by any ratio.
  private static let harmlessSize: Int = 16 << 20

  private let workbook: Workbook
  private let separator: UInt8
  private let context: HandlerContext
  private let file: Location
  /// How many bytes of tables have been made.
  private var madeSize: Int = 0

  init(_ source: ByteSource, usualSeparator: UInt8, _ context: HandlerContext) throws {
    self.context = context
    workbook = try Workbook(source, context)
    separator = context.value(of: .csvSeparator) ?? usualSeparator
    file = context.location
  }

  /// Hands over each sheet whose header a reader knows or, where there is room for only one, writes the first.
  func read(into sink: ByteSink) throws {
    defer { context.location = file }
    let shown = workbook.sheets.filter { $0.isGrid && !$0.isHidden }
    var unread: [(sheet: Workbook.Sheet, reason: String)] = []
    if context.takesParts {
      unread = try handOver(shown)
    } else {
      let chosen = try shown.first(where: hasKnownHeader) ?? shown.first(where: hasValues)
      guard let chosen else { throw Self.nothingShown }
      let (table, reader) = try table(of: chosen)
      try table.copy(to: sink)
      // The first is the header.
      context.noteRows(reader.filledRowCount - 1)
      reader.findings.report(to: context)
      let others = try shown.filter { try $0.path != chosen.path && hasValues($0) }
      unread = others.map { ($0, "the output holds one table, which is '\(chosen.name.excerpt)'") }
    }
    for sheet in workbook.sheets where !sheet.isGrid { unread.append((sheet, "it has no cells")) }
    for sheet in workbook.sheets where try sheet.isGrid && sheet.isHidden && hasValues(sheet) {
      unread.append((sheet, "it is hidden"))
    }
    context.location = file
    for (sheet, reason) in unread { context.report(.skipped, .sheets, "'\(sheet.name.excerpt)': \(reason)") }
    guard context.staysInFormat else { return }
    let looks = RecordField("formatting", Facet("xlsx.formatting"), .text(""), title: "the formatting")
    context.report(.dropped, looks, "the workbook was written anew")
  }

  private static var nothingShown: TransferError {
    TransferError(.malformed, "the workbook shows no sheet with any cell in it")
  }

  /// - Returns: The sheets that were not read.
  private func handOver(_ sheets: [Workbook.Sheet]) throws -> [(sheet: Workbook.Sheet, reason: String)] {
    var refusals: [(sheet: Workbook.Sheet, error: TransferError)] = []
    var hasReadAny = false
    for sheet in sheets where try hasValues(sheet) {
      let (table, reader) = try table(of: sheet)
      if let refusal = try context.readPart(table) {
        refusals.append((sheet, refusal))
      } else {
        hasReadAny = true
        reader.findings.report(to: context)
      }
    }
    guard hasReadAny else { throw refusals.first?.error ?? Self.nothingShown }
    return refusals.map { ($0.sheet, $0.error.message) }
  }

  private func hasKnownHeader(_ sheet: Workbook.Sheet) throws -> Bool {
    let head = try table(of: sheet).table.peek(Self.headSize)
    return context.types.isReadByPlugin(context.types.type(of: Data(head), fileName: "sheet.csv"))
  }

  private func hasValues(_ sheet: Workbook.Sheet) throws -> Bool {
    let reader = try open(sheet)
    while !reader.hasValues, try reader.nextRow() != nil {}
    return reader.hasValues
  }

  private func open(_ sheet: Workbook.Sheet) throws -> SheetReader {
    if workbook.sheets.count > 1 { context.location = Location(file: "\(file.file ?? "")(\(sheet.name.excerpt))") }
    return try SheetReader(sheet, of: workbook)
  }

  /// A sheet as CSV, which is made as it is read. Each row is on the line of its number.
  private func table(of sheet: Workbook.Sheet) throws -> (table: ByteSource, reader: SheetReader) {
    let reader = try open(sheet)
    var made: [UInt8] = []
    let sink = ByteSink(push: { made += $0 })
    let writer = try TableWriter(sink, separator: separator, context)
    var rowCount = 0
    var width = 0
    var isAtEnd = false
    let table = ByteSource { [self] in
      defer { made = [] }
      while made.isEmpty && !isAtEnd {
        guard let (number, cells) = try reader.nextRow() else {
          isAtEnd = true
          try sink.close()
          break
        }
        // Rows that are only formatted often run to the end of the sheet.
        guard !cells.isEmpty else { continue }
        for _ in rowCount + 1..<number { try writer.write([]) }
        width = max(width, cells.count)
        try writer.write(cells.count == width ? cells : cells + repeatElement("", count: width - cells.count))
        rowCount = number
      }
      try spend(made.count)
      return made.isEmpty ? nil : made
    }
    return (table, reader)
  }

  /// One long text may stand in a million cells, which the archive's own sizes do not show.
  private func spend(_ size: Int) throws {
    madeSize += size
    try context.check(madeSize, against: .unpackedSize)
    guard madeSize > Self.harmlessSize else { return }
    try context.check(madeSize / max(workbook.package.packedSize, 1), against: .unpackedRatio)
  }
}
