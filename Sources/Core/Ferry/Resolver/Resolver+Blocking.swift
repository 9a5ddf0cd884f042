extension Resolver {
  /// The resolver's loads for a caller that has no task: `try resolver.blocking.loadAll(Contact.self, from: item)`.
  public var blocking: Blocking { Blocking(graphs: graphs) }

  /// Loads that run on the caller's thread, and cannot be cancelled.
  ///
  /// They take values, bytes and files. If the best representation has an asynchronous loader, they throw
  /// ``TransferError/Code/unavailable``. In all else they are like the resolver's own.
  public struct Blocking: Sendable {
    let graphs: GraphCache

    /// Loads the one value that the item holds.
    public func load<Value: Sendable>(
      _ type: Value.Type, from item: ItemProvider, options: TransferOptions = TransferOptions()
    ) throws -> Loaded<Value> {
      try transfer(item, to: .records(RecordType(type)), options).onlyValue(of: item.label)
    }

    /// Loads every value that the item holds.
    public func loadAll<Value: Sendable>(
      _ type: Value.Type, from item: ItemProvider, options: TransferOptions = TransferOptions()
    ) throws -> Loaded<[Value]> {
      try transfer(item, to: .records(RecordType(type)), options).allValues()
    }

    /// The item as bytes of `type`.
    public func data(from item: ItemProvider, as type: ContentType, options: TransferOptions = TransferOptions()) throws
      -> Loaded<Data>
    {
      try transfer(item, to: .bytes(type), options).data()
    }

    private func transfer(_ item: ItemProvider, to target: Node, _ options: TransferOptions) throws -> PreparedTransfer
    {
      try TransferOrder([item], to: target, using: graphs, options: options).preparedAtOnce()
    }
  }
}
