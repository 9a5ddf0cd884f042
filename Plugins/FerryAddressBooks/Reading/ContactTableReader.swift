@_spi(Plugins) import FerryKit

/// The row that a card was, which it remembers so that its table can be rewritten in its own layout.
struct ContactRow: PlainPiece {
  /// What the rows of one table share.
  final class Table: Sendable {
    let head: TableHead
    let columns: [Column]
    let type: ContentType

    init(head: TableHead, columns: [Column], type: ContentType) {
      self.head = head
      self.columns = columns
      self.type = type
    }
  }

  let table: Table
  let cells: [String]
  let spelling: TableSpelling
}

/// Reads a contact from each row of a table.
enum ContactTableReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    var table = try TableReader(
      source, context, wanting: "a contact's name, phone number or e-mail address", score: Vocabulary.score)
    let origin = ContactRow.Table(head: table.head, columns: Vocabulary.columns(of: table.headings), type: context.type)
    let remembersRows = context.outputType?.conforms(to: .vCard) != true
    var builder = CardBuilder(origin.columns, context)
    let usualOrder: DayOrder? = Vocabulary.hasMonthFirst(table.headings) ? .monthFirst : nil
    try table.settle(TableSpelling.Columns(dates: builder.dateColumns), usualOrder: usualOrder)
    for title in table.head.titleRows {
      let text = title.joined(separator: " ").trimmed
      context.report(
        .dropped, RecordField("title", .contactOther, .text(text), title: "rows above the header"), text.excerpt)
    }
    if let start = Vocabulary.startOfSecondList(in: table.headings) {
      let detail = "a second list starts in column \(start + 1), and was kept as text; put it below the first"
      context.report(.approximated, RecordField("list", .contactOther, .text(""), title: "a second list"), detail)
    }
    while let cells = try table.nextRow() {
      builder.spelling = table.spelling
      var card = builder.card(of: cells)
      if remembersRows { card.remember(ContactRow(table: origin, cells: cells, spelling: table.spelling)) }
      try emit(card)
    }
  }
}
