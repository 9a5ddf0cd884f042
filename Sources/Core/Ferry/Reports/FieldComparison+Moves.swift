import FerryBasics

// A value may be on both sides, and yet belong to something else.
extension FieldComparison {
  private struct Tie: Hashable {
    let value: RecordField.Value
    let anchor: RecordField.Anchor?
  }

  /// The values that have moved to another owner, or to another place in their list.
  ///
  /// - Parameters:
  ///   - groups: The fields of each name.
  ///   - found: What else differs. A label goes with a number that has changed, and a gap in a list moves all after it.
  func moves(in groups: [(before: [RecordField], after: [RecordField])], besides found: [FieldDifference])
    -> [FieldDifference]
  {
    let anchored = groups.filter { before, after in
      guard let own = before.first?.anchor, let other = after.first?.anchor else { return false }
      return before.count + after.count > 2 || own != other
    }
    guard !anchored.isEmpty else { return [] }
    let resized = Set(found.filter { $0.kind != .changed }.map(\.field.family))
    let changed = Set(found.map(\.field.name))
    let otherOwners = Set(found.flatMap { [$0.field.value.text, $0.replacement?.text] })
    return anchored.flatMap(moves).filter { move in
      switch (move.field.anchor, move.newAnchor) {
      case (.owner(let old), .owner(let new)): !otherOwners.contains(old) && !otherOwners.contains(new)
      default: !ignoresRepeats && !resized.contains(move.field.family) && !changed.contains(move.field.name)
      }
    }
  }

  private func moves(from before: [RecordField], to after: [RecordField]) -> [FieldDifference] {
    let (oldTies, newTies) = (Set(before.map(tie)), Set(after.map(tie)))
    var arrivals = Dictionary(grouping: after.reversed().filter { !oldTies.contains(tie(of: $0)) }, by: plainValue)
    return before.filter { !newTies.contains(tie(of: $0)) }.compactMap { field in
      guard let anchor = arrivals[plainValue(of: field)]?.popLast()?.anchor else { return nil }
      return FieldDifference(kind: .changed, field: field, newAnchor: anchor)
    }
  }

  private func tie(of field: RecordField) -> Tie {
    guard case .owner(let text) = field.anchor else { return Tie(value: plainValue(of: field), anchor: field.anchor) }
    let owner = plainValue(of: RecordField(field.family, field.facet, .text(text)))
    return Tie(value: plainValue(of: field), anchor: .owner(owner.text ?? text))
  }
}

extension RecordField {
  /// The start of its name, which a label shares with its owner, and the members of a list's elements with one another.
  fileprivate var family: String { String(name.prefix { $0 != "." }) }
}
