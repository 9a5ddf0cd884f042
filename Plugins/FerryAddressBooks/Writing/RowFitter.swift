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
    reportStructure(of: card)
    // Reading a whole row back would take longer than all the rest, and most of it is plain.
    if !builder.facetsToCheck.isEmpty { try compareFacetsToCheck(of: card, skipping: writtenElsewhere) }
    return builder.cells
  }

  private func compareFacetsToCheck(of card: Contact, skipping writtenElsewhere: Set<Int>) throws {
    let checked = builder.facetsToCheck
    var given = Contact()
    var fitted = Contact()
    for (index, use) in builder.uses.enumerated() where use.role == .label || checked.contains(use.facet) {
      given.properties.append(card.properties[index])
      if writtenElsewhere.contains(index) { fitted.properties.append(card.properties[index]) }
    }
    let cells = builder.cells.filter { checked.contains($0.facet) }
    if !cells.isEmpty { fitted.properties += try readBack(cells).properties }
    // A reader calls a card by its company if it finds no name, as it does among these cells alone.
    if !checked.contains(.name) { fitted.properties.removeAll { $0.key == "FN" } }
    context.reportChanges(from: DetailedCard(given), to: DetailedCard(fitted), because: Self.reason)
  }

  private static func reason(for difference: FieldDifference) -> String? {
    let name = difference.field.name
    let quoted = difference.field.value.text.map { "'\($0.excerpt)'" } ?? "it"
    var value = quoted
    // The fields of a property's details are called as in `phone.label` and `TEL.TYPE`.
    if let detail = name.parted(at: ".")?.after, detail == "label" || name == name.asciiUppercased {
      value = "its \(detail) \(value)"
    }
    switch difference.kind {
    case .missing where name.hasSuffix(".preference"): return "the layout marks none as preferred"
    case .missing where name.hasSuffix(".parameters"): return "the layout has no room for its parameter \(quoted)"
    case .missing: return "the layout has no room for \(value)"
    case .added:
      return name.hasSuffix(".label") ? "its column has the label \(quoted)" : "it will read back with \(value)"
    default: return name.hasSuffix(".label") ? "the layout has another label for it" : nil
    }
  }

  /// How a card groups its lines and spells its labels is no value of it, so no comparison sees that.
  private func reportStructure(of card: Contact) {
    for (index, use) in builder.uses.enumerated() {
      let group = builder.groups[use]
      if group?.isTelling == true {
        let property = card.properties[index]
        let tag = property.group?.excerpt ?? ""
        return reportStructure("the tag '\(tag)' before \(property.name) is left out, and its value is not changed")
      }
      if use.hasOwnType, case .block = use.role, group?.label == nil {
        return reportStructure("its own type '\(use.label?.excerpt ?? "")' becomes a label")
      }
    }
  }

  private func reportStructure(_ detail: String) {
    let field = RecordField("structure", .vCardStructure, .text(""), title: "how a card tags its lines")
    context.report(.approximated, field, detail)
  }
}

/// A card whose parameters are compared too.
private struct DetailedCard: DetailedRecord {
  private static let spellingEndings: [String] = PropertyUse.spellingParameters.map { "." + $0 }

  let fields: [RecordField]
  let recordKind: Noun?

  init(_ card: Contact) {
    let details = card.formatDetails.filter { !Self.spellingEndings.contains(where: $0.name.hasSuffix) }
    let own = card.fields
    // A report names only the first few, and people miss a messenger's address more than a program's code.
    let codes = own.filter(\.isCode)
    fields = (codes.isEmpty ? own : own.filter { !$0.isCode } + codes) + details
    recordKind = card.recordKind
  }

  static func meaning(of field: RecordField) -> String? { Contact.meaning(of: field) }
}

extension RecordField {
  /// Whether it is a property that only programs read, or that Ferry has no words for.
  fileprivate var isCode: Bool { name == "UID" || name == "REV" || (facet == .contactOther && title.hasPrefix(name)) }
}
