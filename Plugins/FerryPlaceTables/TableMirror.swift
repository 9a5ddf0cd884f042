@_spi(Plugins) import FerryKit

/// A table that is being rewritten in its own layout, for as long as nothing but its own places come.
final class TableMirror {
  private let head: TableHead
  private let spelling: TableSpelling
  private let separator: UInt8?
  private let context: HandlerContext
  /// The rows wait here, since an edit may yet add a column.
  private let spool: Spool = Spool()
  private let sink: ByteSink
  private let table: TableWriter
  private let nameColumn: Int?
  /// The headings as the reader understood them.
  private let understood: [String]
  /// The same, with those that edits have added.
  private var headings: [String]

  init(
    _ head: TableHead, readAs understood: [String], _ spelling: TableSpelling, usualSeparator: UInt8,
    _ context: HandlerContext
  ) throws {
    // Decimal commas need their semicolons.
    let keepsSeparator =
      head.separator == .semicolon && usualSeparator == .comma && context.value(of: .csvSeparator) == nil
    self.head = head
    self.spelling = spelling
    self.context = context
    separator = keepsSeparator ? head.separator : nil
    sink = ByteSink(push: spool.write)
    table = try TableWriter(sink, separator: separator, marksByteOrder: false, context)
    self.understood = understood
    headings = understood
    nameColumn = headings.firstIndex { Heading($0).meaning == .name }
  }

  /// Adds the rows that a place had.
  ///
  /// - Returns: `false` if they are not of this table.
  func add(_ piece: TablePiece) throws -> Bool {
    guard case .rows(let rows, under: understood) = piece else { return false }
    try write(rows)
    return true
  }

  /// Adds the rows that a place had, with its edit.
  ///
  /// - Returns: `false` if they are not of this table, or do not fit its layout any longer.
  func add(_ piece: TablePiece, of old: Place, editedTo place: Place) throws -> Bool {
    guard case .rows(let rows, under: understood) = piece else { return false }
    guard let patch = try RowPatch(rows, under: headings, spelling, of: old, editedTo: place, context) else {
      let reason = "its columns have no room for the edit, so the table was written anew"
      context.report(.approximated, RecordField("layout", .placeTableMargins, .text(""), title: "the layout"), reason)
      return false
    }
    headings = patch.headings
    try write(patch.rows)
    return true
  }

  func write(to output: ByteSink) throws {
    let top = try TableWriter(output, separator: separator, marksByteOrder: false, context)
    let header = head.withUnits(head.headings) + headings.dropFirst(understood.count)
    for row in head.titleRows + [header] { try top.write(Self.guarded(row, nameColumn: nil)) }
    try sink.close()
    try spool.source().copy(to: output)
  }

  private func write(_ rows: [[String]]) throws {
    for row in rows { try table.write(Self.guarded(row, nameColumn: nameColumn)) }
  }

  private static func guarded(_ row: [String], nameColumn: Int?) -> [String] {
    row.enumerated().map { column, cell in
      column == nameColumn ? cell.guarded : cell.guardedUnlessValue
    }
  }
}
