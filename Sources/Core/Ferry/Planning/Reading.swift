/// One way to read an item's bytes.
package struct Reading: Sendable {
  let type: RecordType
  /// Whether the item's type says that it holds such records. Notes, a picture or any table only may.
  package let isCertain: Bool
}

extension GraphCache {
  /// The kinds of record that an item's bytes can be read as, but for one string.
  func readings(of item: ItemProvider) -> [Reading] {
    guard let type = item.representations.first?.insight.partType ?? item.types.first else { return [] }
    let graph = planner(for: [item], to: .bytes(.data)).graph
    func handlers(from node: Node) -> [Handler] { graph.edges(leaving: node).map { graph.edges[$0].handler } }
    let own = handlers(from: .bytes(type))
    var all = own
    // A type without a reader, such as a workbook, may be one step away from one that has.
    if !own.contains(where: \.readsStructure) { all += own.map(\.output).flatMap(handlers) }
    let structured = all.filter(\.readsStructure)
    let readers = structured.isEmpty ? own.filter(\.readsProse) : structured
    return readers.compactMap { reader in
      guard let record = reader.output.recordType, !planner(for: [item], to: reader.output).plans(for: item).isEmpty
      else { return nil }
      let isGuess = reader.readsProse || reader.readsOnlyInputOfItsType || type.conforms(to: .image)
      return Reading(type: record, isCertain: !isGuess)
    }
  }

  /// The type of record that an item holds by itself: that of its values, or what its format is made for.
  func ownRecordType(of item: ItemProvider) -> RecordType? {
    item.representations.first?.node.recordType ?? readings(of: item).first(where: \.isCertain)?.type
  }
}
