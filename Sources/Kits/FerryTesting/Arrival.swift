@_spi(Plugins) import Ferry

/// What became of a record's values, facet by facet.
struct Arrival {
  private let before: [RecordField]
  private let after: [RecordField]
  private let differences: [FieldDifference]
  /// Whether both are of one type, so that each field must come back under its own name.
  private let isSameType: Bool

  init(_ before: any FacetedRecord, _ after: any FacetedRecord) {
    self.before = before.fields
    self.after = after.fields
    isSameType = type(of: before) == type(of: after)
    differences = FieldComparison(for: type(of: before)).differences(from: self.before, to: self.after)
  }

  /// The facets and the parts that the first record's fields fall under.
  var heldFacets: Set<Facet> { Set(before.map(\.facet)) }

  /// What became of the first field of `facet` that did not arrive as it was, in words.
  func fault(in facet: Facet) -> String? {
    // Another type may hold a facet without listing it, or hold it under other names.
    guard isSameType || after.contains(where: { $0.facet == facet.whole ?? facet }) else { return nil }
    let arrived = after.filter { $0.facet == facet }
    for difference in differences where difference.field.facet == facet {
      let field = difference.field
      guard isSameType || !arrived.contains(where: { $0.value == field.value }) else { continue }
      let namesakes = arrived.filter { $0.name == field.name }
      if case .series(let old)? = before.first(where: { $0.name == field.name })?.value,
        case .series(let new)? = namesakes.first?.value, old.count != new.count
      {
        return "has \(new.unit.counting(new.count)) where it had \(old.count)"
      }
      if difference.kind == .changed { return "changes" }
      guard difference.kind == .missing else { continue }
      guard namesakes.isEmpty else {
        return "only \(namesakes.count) of its \(before.count { $0.name == field.name }) '\(field.name)' arrive"
      }
      if isSameType || arrived.isEmpty { return "does not arrive" }
    }
    return nil
  }
}
