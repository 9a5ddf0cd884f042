@_spi(Plugins) import FerryKit

/// Writes a row for each contact, under the headings of a layout. One table's own rows go back as they were.
final class ContactTableWriter: OriginalWriter {
  /// What columns are sorted by: the index of the block in the layout, the block's number, and the column's own index.
  private struct Rank: Comparable {
    var block: Int = .max
    var number: Int = 0
    var column: Int = 0

    static func < (left: Rank, right: Rank) -> Bool {
      (left.block, left.number, left.column) < (right.block, right.number, right.column)
    }
  }

  private let layout: Layout
  let context: HandlerContext
  private let table: TableWriter
  private let hasFullName: Bool
  private var fitter: RowFitter
  /// The table's column for each of the layout's, by the number of its block.
  private var columns: [[Int?]]
  private var row: [String] = []
  private var ranks: [String: Rank] = [:]
  private var mirror: OwnContactRows?
  private var isEmpty: Bool = true

  private init(_ layout: Layout, _ sink: ByteSink, _ context: HandlerContext) throws {
    self.layout = layout
    self.context = context
    table = try TableWriter(sink, marksByteOrder: context.type != .googleCSV, context)
    fitter = RowFitter(layout, context)
    columns = Array(repeating: [], count: layout.columns.count)
    hasFullName = layout.columns.contains { $0.part == .fullName }
    // An importer wants all its headings. A spreadsheet needs only those by which it reads back as contacts.
    for (index, column) in layout.columns.enumerated() where !column.heading.contains("#") {
      if layout.audience == .importer || [.fullName, .given, .family].contains(column.part) {
        _ = self.column(at: .column(index, number: 0))
      }
    }
  }

  static func write(_ layout: Layout, _ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Contact> {
    let writer = try ContactTableWriter(layout, sink, context)
    return RecordSink(write: writer.write) {
      writer.releaseHeld(areWritten: writer.mirror != nil)
      if let mirror = writer.mirror { return try mirror.write(to: sink) }
      try writer.table.finish { writer.ranks[$0] ?? Rank() }
    }
  }

  func screen(_ row: OriginalRow, asRead: Contact, for areas: [HiddenArea]) -> Contact? {
    guard !areas.areMentioned(in: row.table.head.headings) else { return nil }
    var screened = row
    for index in areas.giveaways(among: row.cells) { screened.cells[index] = "" }
    var card = asRead
    card.remember(screened)
    return card
  }

  func write(_ row: OriginalRow, of card: Contact, editedFrom asRead: Contact?) throws -> OriginalOutcome {
    if isEmpty { mirror = try OwnContactRows(of: row.table, context) }
    isEmpty = false
    return try mirror?.add(row, of: card, editedFrom: asRead) == true ? .held : .givenUp
  }

  func writeAnew(_ edited: Contact) throws {
    isEmpty = false
    try mirror.take()?.replay(addRow)
    let contact = hasFullName ? edited : edited.withPartsOfNewName(context)
    for card in try contact.version == .vCard3 ? [contact] : contact.converted(to: .vCard3, context) {
      try addRow(of: card)
    }
  }

  private func addRow(of card: Contact) throws {
    var cells = try fitter.cells(of: card)
    if cells.isEmpty {
      context.report(.invented, .name, "an empty row would be no contact")
      cells = try fitter.cells(of: Contact(formattedName: "Unnamed"))
    }
    // Each access to a class's own property is checked.
    var row: [String] = []
    swap(&row, &self.row)
    for cell in cells {
      let column = column(at: cell.destination)
      while row.count <= column { row.append("") }
      row[column] = spelling(of: cell)
    }
    try table.add(row)
    row.removeAll(keepingCapacity: true)
    self.row = row
  }

  private func spelling(of cell: Cell) -> String {
    let text = cell.text
    let isDate = cell.facet == .contactDates && (layout.audience == .importer || !text.hasPrefix("-"))
    if cell.facet != .summary, text.utf8.first?.isBlank == true || text.utf8.last?.isBlank == true {
      context.report(.approximated, cell.facet, "the blanks at its ends will not read back")
    }
    if isDate, text.utf8.allSatisfy({ $0.isASCIIDigit || $0 == .hyphen }) { return text }
    guard layout.audience == .importer else { return text.guarded }
    // An importer would take the apostrophe for a part of the value, so only what could run as a formula gets one.
    guard text.isFormulaLike || text.hasPrefix("'"), !(cell.facet == .contactPhones && text.isPhoneLike),
      text.guarded != text
    else { return text }
    context.report(.approximated, cell.facet, "'\(text.excerpt)' got an apostrophe, so that no spreadsheet runs it")
    return text.guarded
  }

  private func column(at destination: Cell.Destination) -> Int {
    switch destination {
    case .extra(let heading, let occurrence):
      return table.column(heading, occurrence: occurrence)
    case .column(let index, let number):
      if number < columns[index].count, let known = columns[index][number] { return known }
      addColumns(for: index, number: number)
      return column(at: destination)
    }
  }

  private func addColumns(for index: Int, number: Int) {
    let kind = number > 0 ? layout.columns[index].kind : nil
    let block = kind == nil ? [index] : layout.columns.indices.filter { layout.columns[$0].kind == kind }
    // An importer wants all the columns of a block.
    for member in layout.audience == .importer ? block : [index] {
      let heading = layout.columns[member].heading.replacing("#", with: String(number))
      ranks[heading] = Rank(block: block[0], number: number, column: member)
      while columns[member].count <= number { columns[member].append(nil) }
      columns[member][number] = table.column(heading)
    }
  }
}
