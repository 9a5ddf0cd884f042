@_spi(Plugins) import FerryKit

/// Reads a contact from each row of a table.
enum ContactTableReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    var table = try TableReader(
      source, context, wanting: "a contact's name, phone number or e-mail address", score: Vocabulary.score)
    let origin = OriginalRow.Table(table, type: context.type)
    var builder = CardBuilder(Vocabulary.columns(of: table.headings), context)
    let usualOrder: DayOrder? = Vocabulary.hasMonthFirst(table.headings) ? .monthFirst : nil
    try table.settle(TableSpelling.Columns(dates: builder.dateColumns), usualOrder: usualOrder)
    table.reportTitles(under: .contactOther)
    if let start = Vocabulary.startOfSecondList(in: table.headings) {
      let detail = "a second list starts in column \(start + 1), and was kept as text; put it below the first"
      context.report(.approximated, RecordField("list", .contactOther, .text(""), title: "a second list"), detail)
    }
    while let cells = try table.nextRow() {
      builder.spelling = table.spelling
      var card = context.doubting { builder.card(of: cells) }
      card.remember(OriginalRow(cells, of: origin, spelling: table.spelling))
      try emit(card)
    }
  }
}
