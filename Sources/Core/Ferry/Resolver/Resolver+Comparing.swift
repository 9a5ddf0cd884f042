import FerryBasics

extension Resolver {
  /// Says what of the sources is missing or changed in the result, and what the result adds.
  ///
  /// The items may be of any formats. Several records of the sources may meet in one of the result, as after `unique`.
  /// All their records are held in memory.
  ///
  /// - Throws: ``TransferError`` if an item is malformed, or no plugin reads its records.
  public func compare(
    _ sources: [ItemProvider], with result: ItemProvider, options: TransferOptions = TransferOptions()
  ) async throws -> RecordComparison {
    let type = try recordType(toCompare: sources + [result])
    var before: [PreparedTransfer] = []
    // Items that have a stage in common must go through it together.
    for items in sources.allSatisfy(\.stages.isEmpty) ? sources.map({ [$0] }) : [sources] {
      before.append(try await transfer(of: items, preferring: type, options: options))
    }
    let after = try await transfer(of: [result], preferring: type, options: options)
    let transfers = before + [after]
    let cancellation = Cancellation(alongWith: transfers.map(\.cancellation))
    var comparison = try await cancellation.offload(under: options) { [before] in
      func records(of transfers: [PreparedTransfer]) throws -> [ComparedRecord] {
        let gathering = Gathering(using: graphs, until: cancellation)
        for transfer in transfers { try transfer.gather(into: gathering) }
        return try gathering.records(as: type, combines: true)
      }
      return RecordComparison(sources: try records(of: before), results: try records(of: [after]))
    }
    if let source = sources.first, let format = result.types.first { explain(&comparison, from: source, to: format) }
    return comparison
  }

  /// That of the first item whose format settles what it holds. Typed notes are read as what the others are.
  private func recordType(toCompare items: [ItemProvider]) throws -> RecordType {
    let own = items.lazy.compactMap { graphs.ownRecordType(of: afterStages($0)) }.first
    guard let type = own ?? items.lazy.flatMap(readings).first?.type else {
      var error = TransferError(.noRoute, "no plugin reads records from it, so there is nothing to compare")
      error.location.file = items.first?.label
      throw error
    }
    return type
  }

  private func transfer(of items: [ItemProvider], preferring wanted: RecordType, options: TransferOptions) async throws
    -> PreparedTransfer
  {
    let own = items.count == 1 ? graphs.ownRecordType(of: afterStages(items[0])) : nil
    return try await TransferOrder(items, to: .records(own ?? wanted), using: graphs, options: options).prepared()
  }

  /// Says of each value that is missing whether the result's format could have held it.
  private func explain(_ comparison: inout RecordComparison, from source: ItemProvider, to format: ContentType) {
    // A version of a format is written by the same plugin as the format.
    let family = format.lineage.first { !$0.extensions.isEmpty } ?? format
    guard !comparison.changed.isEmpty, let dropped = route(from: source, to: family)?.mayDrop else { return }
    let suffix = " file"
    let name = family.displayName
    let subject = name.hasSuffix(suffix) ? String(name.dropLast(suffix.count)) : name.withArticle
    for entry in comparison.changed.indices {
      for (index, difference) in comparison.changed[entry].differences.enumerated()
      where difference.kind == .missing && dropped.contains(where: difference.field.facet.isWithin) {
        comparison.changed[entry].differences[index].cause = "\(subject) has no place for them"
      }
    }
  }
}
