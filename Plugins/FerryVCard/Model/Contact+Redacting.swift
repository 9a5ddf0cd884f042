@_spi(Plugins) import FerryKit

extension Contact {
  /// Takes out the properties of the fields, and the parameters that repeat them.
  @_spi(Plugins) public mutating func removeFields(_ selection: FieldSelection, _ context: HandlerContext) -> Bool {
    let before = properties
    var ranges: [Int: Range<Int>] = [:]
    let all = fields(under: Self.possibleFacets) { ranges[$0] = $1 }
    let goingNames = Set(all.filter(selection.removes).map(\.name))
    var going: Set<Int> = []
    for index in properties.indices {
      let own = Array(all[ranges[index] ?? 0..<0])
      if !properties[index].redact(own, selection) { going.insert(index) }
    }
    // A name that was never divided stands in N too, without a field of its own.
    if goingNames.contains("name") {
      going.formUnion(properties.indices.filter { ["FN", "N"].contains(properties[$0].key) && ranges[$0] == nil })
    }
    if !going.isEmpty { remove(at: going) }
    removeOrphans(in: Set(before.compactMap(\.groupKey)))
    // The name as it is shown has all of its parts.
    if !goingNames.contains("name"), !goingNames.isDisjoint(with: Self.namePartNames) {
      formattedName = nil
      formattedName = displayName
    }
    // An entry of a directory is named by its address or the like, so its writer is left to make another.
    if properties != before, !(original.piece((any Sendable).self) is any PlainPiece) { original = Original() }
    return true
  }
}

extension Contact.Property {
  /// Takes out those of its parts that go.
  ///
  /// - Returns: `false` if all of it goes.
  fileprivate mutating func redact(_ fields: [RecordField], _ selection: FieldSelection) -> Bool {
    let going = Set(fields.filter(selection.removes).map(\.name))
    if key == "N" {
      guard going.count < fields.count || fields.isEmpty else { return false }
      let parts = zip(Contact.namePartNames, components).map { going.contains($0) ? [""] : $1 }
      if !going.isDisjoint(with: Contact.namePartNames) { components = parts }
    } else if let value = fields.first, fields.contains(where: { $0.name == value.name && selection.removes($0) }) {
      return false
    }
    // The card of an agent may have any field.
    guard !nested.contains(where: { $0.fields.contains(where: selection.removes) }) else { return false }
    if going.contains(where: { $0.hasSuffix(".label") }) {
      group = nil
      removeTypes { $0 != "pref" }
    }
    if going.contains(where: { $0.hasSuffix(".preference") }) {
      removeTypes { $0 == "pref" }
      self["PREF"] = []
    }
    if going.contains("address.text") { self["LABEL"] = [] }
    guard let owner = fields.first?.name, !parameters.isEmpty else { return true }
    let kept = parameters.filter { parameter in
      guard parameter.name != "GEO" else { return !selection.removesPosition }
      let text = parameter.values.joined(separator: ",")
      let field = RecordField("\(owner).\(parameter.name)", .contactOther, .text(text))
      return Contact.parametersOfNoDetail.contains(parameter.name) || !selection.removes(field)
    }
    if kept.count < parameters.count { parameters = kept }
    return true
  }
}
