import Ferry

/// Compares the values of a record with those of what became of it.
struct FieldComparison {
  private let before: [RecordField]
  private let after: [RecordField]
  /// Whether both are of one type, so that each field must come back under its own name.
  private let isSameType: Bool

  init(_ before: any FacetedRecord, _ after: any FacetedRecord) {
    self.before = before.fields
    self.after = after.fields
    isSameType = type(of: before) == type(of: after)
  }

  /// The facets and the parts that the first record's fields fall under.
  var heldFacets: Set<Facet> { Set(before.map(\.facet)) }

  /// What became of the first field of `facet` that did not arrive as it was, in words.
  func fault(in facet: Facet) -> String? {
    let arrived = after.filter { $0.facet == facet }
    // Another type may hold a facet without listing it, or hold it under other names.
    guard isSameType || after.contains(where: { $0.facet == facet.whole ?? facet }) else { return nil }
    let sent = before.filter { $0.facet == facet }
    for field in sent where !arrived.contains(where: { $0.value.isClose(to: field.value) }) {
      let namesakes = arrived.filter { $0.name == field.name }
      let sentCount = sent.count { $0.name == field.name }
      guard let other = namesakes.first else {
        if isSameType || arrived.isEmpty { return "does not arrive" }
        continue
      }
      if namesakes.count < sentCount { return "only \(namesakes.count) of its \(sentCount) '\(field.name)' arrive" }
      if case .series(let old) = field.value, case .series(let new) = other.value, old.count != new.count {
        return "has \(new.unit.counting(new.count)) where it had \(old.count)"
      }
      return "changes"
    }
    return nil
  }
}

extension RecordField.Value {
  /// Arithmetic that only changes the unit and back may move the last digit.
  fileprivate func isClose(to other: Self) -> Bool {
    func areClose(_ left: Double, _ right: Double) -> Bool { abs(left - right) <= 1e-12 * max(abs(left), 1) }
    switch (self, other) {
    case (.number(let left), .number(let right)): return areClose(left, right)
    case (.position(let north, let east), .position(let otherNorth, let otherEast)):
      return areClose(north, otherNorth) && areClose(east, otherEast)
    default: return self == other
    }
  }
}
