import FerryBasics

// What a tool needs that knows no record type.
extension Resolver {
  /// The kinds of record that an item's bytes can be read as, but for one string.
  package func readings(of item: ItemProvider) -> [Reading] { graphs.readings(of: item) }

  /// Shows `body` each record as what it is, such as a cache with its children, and reports what reading had to do.
  package func inspect(
    _ item: ItemProvider, as reading: Reading, options: TransferOptions,
    _ body: @escaping @Sendable (any Sendable) throws -> Void
  ) async throws -> TransferReport {
    let watched = [item].filterRecords {
      try body($0)
      return true
    }
    let transfer = try await TransferOrder(watched, to: .records(reading.type), using: graphs, options: options)
      .prepared()
    return try await transfer.offload { try transfer.deliver(.all) { _ in } }
  }

  /// The report that writing the items as one output of `type` would give. All the work is done, and nothing is kept.
  ///
  /// - Throws: ``TransferError`` as writing would.
  public func rehearse(_ items: [ItemProvider], as type: ContentType, options: TransferOptions = TransferOptions())
    async throws -> TransferReport
  {
    try await rehearse(items, as: type, splits: false, options: options)
  }

  /// The types that many people need, each with what it is for. A list of formats can fold the others away.
  public var commonTypes: [ContentType: String] { Dictionary(catalog.commonTypes) { first, _ in first } }

  /// For each option's name, what it is for and what it takes.
  public var optionHelp: [String: String] {
    Dictionary(catalog.options.map { ($0.name, "\($0.help). It takes \($0.values)") }) { first, _ in first }
  }

  /// The edits that take records of these types as they are, and whose facet they have.
  package func edits(suiting types: Set<RecordType>, with facets: Set<Facet>) -> [RecordEdit] {
    let editable = types.union(catalog.lenses.filter { types.contains($0.outer) }.map(\.inner))
    return catalog.edits.filter { edit in
      let hasFacet = edit.neededFacet.map { needed in facets.contains { $0.isWithin(needed) } } ?? true
      return hasFacet && edit.keepsNamedFields == nil && edit.recordType.map(editable.contains) != false
    }
  }

  /// The same as a rehearsal of writing, or of splitting.
  package func rehearse(_ items: [ItemProvider], as type: ContentType, splits: Bool, options: TransferOptions)
    async throws -> TransferReport
  {
    let transfer = try await TransferOrder(items, to: .bytes(type), splits: splits, using: graphs, options: options)
      .prepared()
    return try await transfer.offload {
      let report = try transfer.write { _ in ByteSink(push: { _ in }) }
      try options.beforeCommit(report)
      return report
    }
  }

  /// Fails as writing a file or a folder there would at its start, and leaves nothing behind.
  package static func checkOutput(at url: URL, isFolder: Bool) throws {
    if isFolder { try OutputFolder(url, extensions: []).discard() } else { try OutputFile(url).discard() }
  }

  /// The names of the fields that the plugins' record types declare.
  package var fieldNames: Set<String> {
    let types = Set(catalog.handlers.flatMap { [$0.input, $0.output] }.compactMap(\.recordType))
    return Set(types.flatMap { ($0.type as? any FacetedRecord.Type)?.fieldNames ?? [] })
  }

  /// How many of the records `unique` would merge into others, and the names of those that it would leave apart
  /// although they are probably the same.
  package static func duplicates(among records: [any MergeableRecord]) -> (count: Int, probable: [[String]]) {
    // A lone track is long to hash.
    guard records.count > 1 else { return (0, []) }
    let twins = Twins(among: records)
    var alike = twins
    alike.join { record in record.likenesses.map { RecordKey($0, of: String.self) } }
    let groups = records.indices.filter(alike.isFirst).map { ([$0] + alike.later(than: $0)).filter(twins.isFirst) }
    let names = groups.filter { $0.count > 1 }.map { $0.map { records[$0].recordName ?? "no name" } }
    return (records.indices.count { !twins.isFirst($0) }, names)
  }
}

extension TransferReport {
  /// What was hidden, the losses and the notes in a few lines for a person, as the tool prints them. Each thing is said once.
  public var briefLines: [String] {
    let isOfPicture = steps.last.flatMap { TypeTree.system.type(identifier: $0.output) }?.conforms(to: .image) == true
    return hidden.map(\.description) + briefLines(isOfPicture: isOfPicture) + notes
  }
}
