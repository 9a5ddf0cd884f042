import FerryBasics

// What a tool needs that knows no record type.
extension Resolver {
  /// One way to read an item's bytes.
  package struct Reading: Sendable {
    let type: RecordType
    /// Whether the item's type says that it holds such records. Notes, a picture or any table only may.
    package let isCertain: Bool
  }

  /// The kinds of record that an item's bytes can be read as, but for one string.
  package func readings(of item: ItemProvider) -> [Reading] {
    guard let type = item.types.first else { return [] }
    let graph = graphs.planner(for: [item], to: .bytes(.data)).graph
    func handlers(from node: Node) -> [Handler] { graph.edges(leaving: node).map { graph.edges[$0].handler } }
    let own = handlers(from: .bytes(type))
    let all = own.contains(where: \.readsStructure) ? own : own + own.map(\.output).flatMap(handlers)
    let structured = all.filter(\.readsStructure)
    let readers = structured.isEmpty ? own.filter(\.readsProse) : structured
    return readers.compactMap { reader in
      guard let record = reader.output.recordType,
        !graphs.planner(for: [item], to: reader.output).plans(for: item).isEmpty
      else { return nil }
      let isGuess = reader.readsProse || reader.readsOnlyInputOfItsType || type.conforms(to: .image)
      return Reading(type: record, isCertain: !isGuess)
    }
  }

  /// Shows `body` each record as what it is, such as a cache with its children, and reports what reading had to do.
  package func inspect(
    _ item: ItemProvider, as reading: Reading, options: TransferOptions,
    _ body: @escaping @Sendable (any Sendable) throws -> Void
  ) async throws -> TransferReport {
    let watched = [item].filterRecords {
      try body($0)
      return true
    }
    let transfer = try await PreparedTransfer(watched, to: .records(reading.type), using: graphs, options: options)
    return try await transfer.cancellation.offload { try transfer.deliver(.all) { _ in } }
  }

  /// The report that writing or splitting the items would give.
  package func rehearse(_ items: [ItemProvider], as type: ContentType, splits: Bool = false, options: TransferOptions)
    async throws -> TransferReport
  {
    let transfer = try await PreparedTransfer(items, to: .bytes(type), splits: splits, using: graphs, options: options)
    return try await transfer.cancellation.offload {
      let report = try transfer.write { _ in ByteSink(push: { _ in }) }
      try options.beforeCommit(report)
      return report
    }
  }

  /// The names of the fields that the plugins' record types declare.
  package var fieldNames: Set<String> {
    let types = Set(catalog.handlers.flatMap(\.ends).compactMap(\.recordType))
    return Set(types.flatMap { ($0.type as? any FacetedRecord.Type)?.fieldNames ?? [] })
  }

  /// How many of the records `unique` would merge into others.
  package static func duplicateCount(among records: [any MergeableRecord]) -> Int {
    let twins = Twins(among: records)
    return records.indices.count { !twins.isFirst($0) }
  }
}
