@_spi(Plugins) import FerryKit

/// The row that a card was, which it remembers so that its table can be rewritten in its own layout.
struct ContactRow: Sendable {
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
  let dayOrder: DayOrder?
}

/// Reads a contact from each row of a table.
enum ContactTableReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    var table = try TableReader(
      source, context, wanting: "a contact's name, phone number or e-mail address", score: Vocabulary.score)
    let origin = ContactRow.Table(head: table.head, columns: Vocabulary.columns(of: table.headings), type: context.type)
    let remembersRows = context.outputType?.conforms(to: .vCard) != true
    var builder = CardBuilder(origin.columns, context)
    let stated = context.value(of: .csvDates) ?? (Vocabulary.hasMonthFirst(table.headings) ? .monthFirst : nil)
    let dateColumns = stated == nil ? builder.dateColumns : []
    builder.dayOrder = stated
    for title in table.head.titleRows {
      let text = title.joined(separator: " ").trimmed
      context.report(
        .dropped, RecordField("title", .contactOther, .text(text), title: "rows above the header"), text.excerpt)
    }
    // From the first date that could be read in two ways, rows wait for one that cannot.
    var waiting: [(cells: [String], line: Int?)] = []
    var hasAppliedOrder = false
    func sendWaiting() throws {
      for (cells, line) in waiting {
        context.location.line = line
        var card = builder.card(of: cells)
        if remembersRows {
          card.remember(
            ContactRow(table: origin, cells: cells, dayOrder: builder.dayOrder))
        }
        try emit(card)
      }
      waiting.removeAll(keepingCapacity: true)
    }

    while let cells = try table.nextRow() {
      let dates = dateColumns.compactMap {
        $0 < cells.count && cells[$0].mayHaveEitherOrder ? TypedDate(cells[$0]) : nil
      }
      for case let orders in dates.map(\.possibleOrders) where orders == [.dayFirst] || orders == [.monthFirst] {
        if hasAppliedOrder, builder.dayOrder != orders.first {
          context.report(
            .approximated, .contactDates, "the dates have the day first in some rows and the month in others")
        }
        builder.dayOrder = builder.dayOrder ?? orders.first
      }
      let isAmbiguous = dates.contains(where: \.isAmbiguous)
      hasAppliedOrder = hasAppliedOrder || isAmbiguous
      waiting.append((cells, context.location.line))
      if builder.dayOrder != nil || (waiting.count == 1 && !isAmbiguous) { try sendWaiting() }
    }
    try sendWaiting()
  }
}

extension String {
  /// Whether this starts with one or two digits and a slash or a hyphen, as no date in ISO 8601 or with dots does.
  fileprivate var mayHaveEitherOrder: Bool {
    utf8.first?.isASCIIDigit == true && utf8.prefix(3).contains { $0 == .slash || $0 == .hyphen }
  }
}
