@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// Puts edits into the rows of someone's own table. It changes only their cells, and adds the columns that they need.
struct ContactRowPatcher {
  private typealias Cells = [Cell.Destination: String]

  /// The table's, and then those that were added.
  private(set) var columns: [Column]
  private let own: Layout
  /// An importer would not know an added column.
  private var mayAddColumns: Bool
  private let context: HandlerContext
  private var plainFitter: RowFitter

  init(_ columns: [Column], mayAddColumns: Bool, _ context: HandlerContext) {
    self.columns = columns
    self.mayAddColumns = mayAddColumns
    self.context = context
    own = Layout(own: columns)
    plainFitter = RowFitter(.plain, context)
  }

  /// The row of an edited card, if one can be made that says what Ferry's own layout would.
  mutating func cells(of row: OriginalRow, readAs old: Contact, editedTo edited: Contact) throws -> [String]? {
    guard edited.version == .vCard3 else { return nil }
    let card = fittingNames(of: edited)
    let inPlace = patching(row.cells, from: old, to: card)
    if reads(inPlace, under: columns, like: row, as: card) { return try accepting(inPlace, of: card) }
    guard mayAddColumns else { return nil }

    // What is new goes into further columns, unless the table has one for just that.
    let known = Set(old.properties)
    var news = card.properties.filter { !known.contains($0) }
    let kept = Contact(properties: card.properties.filter { known.contains($0) })
    // Without a column of its own, the whole name would follow the parts.
    if !has(.fullName), news.contains(where: { $0.name == "N" }) { news += kept.properties.filter { $0.name == "FN" } }
    var cells = patching(row.cells, from: old, to: kept)
    var wider = columns
    for cell in Self.cells(of: Contact(properties: news), in: .plain) {
      let column = column(for: cell.destination)
      let index = wider.firstIndex { $0.holdsTheSame(as: column) } ?? wider.count
      if index == wider.count { wider.append(column) }
      cells += repeatElement("", count: max(0, wider.count - cells.count))
      cells[index] = cell.text
    }
    guard reads(cells, under: wider, like: row, as: card) else { return nil }
    columns = wider
    return try accepting(cells, of: card)
  }

  /// - Returns: `false` if it is too late for that.
  mutating func forgoAddingColumns() -> Bool {
    mayAddColumns = false
    return columns.count == own.columns.count
  }

  private func has(_ part: Column.Part) -> Bool { own.columns.contains { $0.part == part } }

  private func fittingNames(of edited: Contact) -> Contact {
    guard mayAddColumns || has(.fullName) else { return edited.withPartsOfNewName(context) }
    var card = edited
    // A name that stands in one cell was never in parts.
    if card.isRenamed, !has(.given), !has(.family) { card.name = Contact.Name(given: card.formattedName ?? "") }
    return card
  }

  private func patching(_ row: [String], from old: Contact, to new: Contact) -> [String] {
    let before = texts(of: old, in: own)
    let after = texts(of: new, in: own)
    var cells = row + repeatElement("", count: max(0, own.columns.count - row.count))
    for destination in Set(before.keys).union(after.keys) where before[destination] != after[destination] {
      guard let index = index(of: destination) else { continue }
      // A value may take the place of a text in the same cell.
      if after[destination] != nil || cells[index] == row.dropFirst(index).first {
        cells[index] = after[destination] ?? ""
      }
    }
    return cells
  }

  /// The table's own column for a value, or for a cell that was kept as text.
  private func index(of destination: Cell.Destination) -> Int? {
    switch destination {
    case .column(let index, _): index
    case .extra(let heading, _): own.columns.firstIndex { heading.hasPrefix($0.heading + Vocabulary.markOfText) }
    }
  }

  /// A column of Ferry's own layout, with a number after those that the table has of its kind.
  private func column(for destination: Cell.Destination) -> Column {
    switch destination {
    case .extra(let heading, _):
      return Vocabulary.column(heading)
    case .column(let index, let number):
      let plain = Layout.plain.columns[index]
      let taken = own.columns.filter { $0.kind == plain.kind && $0.label == nil }.map(\.number).max() ?? 0
      return Vocabulary.column(plain.heading.replacing("#", with: String(taken + number)))
    }
  }

  private func reads(_ cells: [String], under columns: [Column], like row: OriginalRow, as card: Contact) -> Bool {
    var reader = CardBuilder(columns, context.muted)
    reader.spelling = row.spelling
    return texts(of: reader.card(of: cells), in: .plain) == texts(of: card, in: .plain)
  }

  /// Reports what of the edit no table has room for.
  private mutating func accepting(_ cells: [String], of card: Contact) throws -> [String] {
    _ = try plainFitter.cells(of: card)
    return cells
  }

  private func texts(of card: Contact, in layout: Layout) -> Cells {
    Dictionary(Self.cells(of: card, in: layout).map { ($0.destination, $0.text) }) { first, _ in first }
  }

  private static func cells(of card: Contact, in layout: Layout) -> [Cell] {
    var builder = RowBuilder(layout)
    builder.fill(from: card)
    return builder.cells
  }
}

extension Column {
  fileprivate func holdsTheSame(as other: Column) -> Bool {
    (part, label, number) == (other.part, other.label, other.number) && (part != .unknown || heading == other.heading)
  }
}
