@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// Makes the cells of a card, and reports how the card that they read back as differs from it.
struct RowFitter {
  /// Makes the card that some cells of a row stand for.
  typealias ReadBack = ([Cell]) throws -> Contact

  private var builder: RowBuilder
  private let context: HandlerContext
  private let readBack: ReadBack

  init(_ layout: Layout, _ context: HandlerContext, readBack: @escaping ReadBack) {
    builder = RowBuilder(layout)
    self.context = context
    self.readBack = readBack
  }

  /// A fitter for a table.
  init(_ layout: Layout, _ context: HandlerContext) {
    self.init(layout, context, readBack: CellReader(layout, context.muted).card)
  }

  /// The cells of a card of vCard 3.0, but for the properties at some indices, which the caller writes whole.
  mutating func cells(of card: Contact, skipping writtenElsewhere: Set<Int> = []) throws -> [Cell] {
    builder.fill(from: card, skipping: writtenElsewhere)
    reportGroups(of: card)
    // Reading a whole row back would take longer than all the rest, and most of it is plain.
    if !builder.doubtedFacets.isEmpty { try compareDoubtedFacets(of: card, skipping: writtenElsewhere) }
    return builder.cells
  }

  private func compareDoubtedFacets(of card: Contact, skipping writtenElsewhere: Set<Int>) throws {
    let doubted = builder.doubtedFacets
    var given = Contact()
    var fitted = Contact()
    for (index, use) in builder.uses.enumerated() where use.role == .label || doubted.contains(use.facet) {
      given.properties.append(card.properties[index])
      if writtenElsewhere.contains(index) { fitted.properties.append(card.properties[index]) }
    }
    let cells = builder.cells.filter { doubted.contains($0.facet) }
    if !cells.isEmpty { fitted.properties += try readBack(cells).properties }
    // A reader calls a card by its company if it finds no name, as it does among these cells alone.
    if !doubted.contains(.name) { fitted.properties.removeAll { $0.key == "FN" } }
    context.reportChanges(from: DetailedCard(given), to: DetailedCard(fitted), because: Self.reason)
  }

  private static func reason(for difference: FieldDifference) -> String? {
    let name = difference.field.name
    var value = difference.field.value.text.map { "'\($0.excerpt)'" } ?? "it"
    // The fields of a property's details are called as in `phone.label` and `TEL.TYPE`.
    if let detail = name.parted(at: ".")?.after, detail == "label" || name == name.asciiUppercased {
      value = "its \(detail) \(value)"
    }
    switch difference.kind {
    case .missing where name.hasSuffix(".preference"): return "the layout marks none as preferred"
    case .missing: return "the layout has no room for \(value)"
    case .added: return "the layout gives it \(value)"
    default: return name.hasSuffix(".label") ? "the layout has another label for it" : nil
    }
  }

  /// A group is no value of the card, so no comparison sees it.
  private func reportGroups(of card: Contact) {
    guard let index = builder.uses.firstIndex(where: { builder.groups[$0]?.isTelling == true }) else { return }
    let property = card.properties[index]
    let field = RecordField("group", .vCardStructure, .text(property.group ?? ""), title: "the grouping of lines")
    context.report(
      .approximated, field, "a table has no room for '\(property.group?.excerpt ?? "")' in front of \(property.name)")
  }
}

/// A card whose parameters are compared too.
private struct DetailedCard: FacetedRecord {
  private static let spellingEndings: [String] = PropertyUse.spellingParameters.map { "." + $0 }

  let fields: [RecordField]
  let recordKind: Noun?

  init(_ card: Contact) {
    let details = card.formatDetails.filter { !Self.spellingEndings.contains(where: $0.name.hasSuffix) }
    fields = card.fields + details
    recordKind = card.recordKind
  }

  static func meaning(of field: RecordField) -> String? { Contact.meaning(of: field) }
}
