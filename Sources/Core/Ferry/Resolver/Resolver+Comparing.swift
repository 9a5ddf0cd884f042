import FerryBasics

extension Resolver {
  /// Says what of the sources is missing or changed in the result, and what the result adds.
  ///
  /// The items may be of any formats. Several records of the sources may meet in one of the result, as after `unique`.
  /// Items of one format are compared in all that it has. All their records are held in memory.
  ///
  /// - Throws: ``TransferError`` if an item is malformed, or no plugin reads its records.
  public func compare(
    _ sources: [ItemProvider], with result: ItemProvider,
    allowing tolerance: RecordComparison.Tolerance = RecordComparison.Tolerance(),
    options: TransferOptions = TransferOptions()
  ) async throws -> RecordComparison {
    let type = try recordType(toCompare: sources + [result])
    var options = options
    options.comparesOneFormat = Set((sources + [result]).map { $0.types.first?.format }).count == 1
    var before: [PreparedTransfer] = []
    // Items that have a stage in common must go through it together.
    for items in sources.allSatisfy(\.stages.isEmpty) ? sources.map({ [$0] }) : [sources] {
      before.append(try await transfer(of: items, preferring: type, options: options))
    }
    let after = try await transfer(of: [result], preferring: type, options: options)
    let cancellation = Cancellation(alongWith: (before + [after]).map(\.cancellation))
    var comparison = try await cancellation.offload(under: options) { [before] in
      try compare(before, with: after, as: type, tolerance, until: cancellation)
    }
    if let source = sources.first, let format = result.types.first { explain(&comparison, from: source, to: format) }
    return comparison
  }

  private func compare(
    _ before: [PreparedTransfer], with after: PreparedTransfer, as type: RecordType,
    _ tolerance: RecordComparison.Tolerance, until cancellation: Cancellation
  ) throws -> RecordComparison {
    let sides = try [before, [after]].map { transfers in
      let gathering = Gathering(using: graphs, until: cancellation)
      gathering.keepsLeftovers = true
      for transfer in transfers { try transfer.gather(into: gathering) }
      return gathering
    }
    let hasOneFormat = after.options.comparesOneFormat
    let isMerge = before.count > 1 || before.contains { $0.inputs.count > 1 }
    func comparison(combining: Bool) throws -> RecordComparison {
      let records = try sides.map { try $0.records(as: type, combines: combining, hasOwnFormat: hasOneFormat) }
      return RecordComparison(sources: records[0], results: records[1], tolerance: tolerance)
    }
    // Only in their fullest form do the records of a merge know their twins, but that form may not show all that they had.
    var found = try comparison(combining: isMerge || !hasOneFormat)
    let node = Node.records(type)
    if isMerge, hasOneFormat, found.isSame, graphs.planner(for: [], to: node).graph.fullestForm(of: node) != node {
      found.changed = try comparison(combining: false).changed
    }
    found.add(leftovers: sides[0].leftovers, sides[1].leftovers, types, tolerance)
    return found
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
    let family = format.format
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
