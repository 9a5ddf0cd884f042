@_spi(Plugins) import FerryKit

/// Puts the rows of one table's contacts into its mirror, with their edits.
final class OwnContactRows {
  private let table: OriginalRow.Table
  private let audience: Layout.Audience
  private let context: HandlerContext
  private let mirror: TableMirror
  private var patcher: ContactRowPatcher
  private var spelling: TableSpelling?

  /// - Returns: `nil` if the caller has asked for another layout than the table's.
  init?(of table: OriginalRow.Table, _ context: HandlerContext) throws {
    let output = context.outputType
    guard !context.isMerging, !output.conforms(to: .contactsCSV) || output == table.type else { return nil }
    // An importer's table is none with tabs.
    guard !output.conforms(to: .tabSeparatedText) || Layout(for: table.type).audience != .importer else { return nil }
    self.table = table
    self.context = context
    // Google's and Outlook's own tables go back to their importers, unless they become a workbook.
    audience = output.conforms(to: .text) ? Layout(for: table.type).audience : .spreadsheet
    mirror = try TableMirror(of: table.head, context)
    let mayAddColumns = Layout(for: table.type).audience != .importer
    patcher = ContactRowPatcher(Vocabulary.columns(of: table.headings), mayAddColumns: mayAddColumns, context)
  }

  /// Adds the row that a card had, with any edit.
  ///
  /// - Returns: `false` if it is not of this table, or does not fit its layout any longer.
  func add(_ row: OriginalRow, of card: Contact, editedFrom asRead: Contact?) throws -> Bool {
    guard row.table === table else { return false }
    spelling = row.spelling
    // Cells beyond the header must not come to stand under an added one.
    if row.cells.count > table.headings.count, row.cells[table.headings.count...].contains(where: { !$0.isEmpty }) {
      guard patcher.forgoAddingColumns() else { return false }
    }
    guard let cells = try asRead.map({ try patcher.cells(of: row, readAs: $0, editedTo: card) }) ?? row.cells else {
      mirror.reportMisfit(under: .contactOther)
      return false
    }
    try mirror.add(cells.enumerated().map { guarded($1, in: $0) }, for: row.cells)
    return true
  }

  func write(to output: ByteSink) throws {
    let added = patcher.columns.dropFirst(table.headings.count).map(\.heading)
    try mirror.write(below: [table.head.headings.map(\.unguarded) + added], to: output)
  }

  /// Reads the cards of the rows so far back.
  func replay(_ take: (Contact) throws -> Void) throws {
    var builder = CardBuilder(patcher.columns, context.muted)
    builder.spelling = spelling ?? builder.spelling
    try mirror.replay { try take(builder.card(of: $0)) }
  }

  private func guarded(_ cell: String, in column: Int) -> String {
    let part = column < patcher.columns.count ? patcher.columns[column].part : .unknown
    guard audience == .importer else {
      let isText = [.value(.phone), .possiblePhone, .postalCode, .box, .street, .fullName, .note].contains(part)
      return isText ? cell.guarded : cell.guardedUnlessValue
    }
    // An importer would take the apostrophe for a part of the value, so only what could run as a formula gets one.
    guard cell.isFormulaLike, !cell.split(separator: ":::").allSatisfy({ String($0).isPhoneLike }) else { return cell }
    context.report(.approximated, .contactOther, "'\(cell.excerpt)' got an apostrophe, so that no spreadsheet runs it")
    return cell.guarded
  }
}
