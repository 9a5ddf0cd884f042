extension Resolver {
  /// Loads the one value that the item holds. Apple's counterpart is `loadObject`.
  ///
  /// A header is no such value, so what one holds is reported as dropped.
  ///
  /// - Throws: ``TransferError`` if there is no route, the input is malformed, or it holds no record or several.
  public func load<Value: Sendable>(
    _ type: Value.Type, from item: ItemProvider, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<Value> {
    let transfer = try await TransferOrder([item], to: .records(RecordType(type)), using: graphs, options: options)
      .prepared()
    return try await transfer.offload { try transfer.onlyValue(of: item.label) }
  }

  /// Loads every value that the item holds. Records that cannot become one are skipped and reported.
  ///
  /// - Throws: ``TransferError`` if there is no route, or the input is malformed.
  public func loadAll<Value: Sendable>(
    _ type: Value.Type, from item: ItemProvider, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<[Value]> {
    try await loadAll(type, from: [item], options: options)
  }

  /// Loads every value that the items hold, as if they were one input.
  ///
  /// - Throws: ``TransferError`` if an item has no route, or is malformed.
  public func loadAll<Value: Sendable>(
    _ type: Value.Type, from items: [ItemProvider], options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<[Value]> {
    let transfer = try await TransferOrder(items, to: .records(RecordType(type)), using: graphs, options: options)
      .prepared()
    return try await transfer.offload { try transfer.allValues() }
  }

  /// The item's values one at a time, read only a few ahead of those that were taken.
  ///
  /// Nothing happens until the first is asked for, and letting go of the stream ends the reading. Under
  /// ``TransferOptions/failsOnLoss`` it ends with an error before the first value that has lost anything.
  public func stream<Value: Sendable>(
    _ type: Value.Type, from item: ItemProvider, options: TransferOptions = TransferOptions()
  ) -> RecordStream<Value> {
    RecordStream { queue in
      let transfer = try await TransferOrder([item], to: .records(RecordType(type)), using: graphs, options: options)
        .prepared()
      return try await transfer.offload {
        try transfer.approved(transfer.deliver(.streamed) { if let value = $0 as? Value { try queue.send(value) } })
      }
    }
  }
}
