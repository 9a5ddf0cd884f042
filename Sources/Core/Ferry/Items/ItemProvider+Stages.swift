extension ItemProvider {
  /// What a stage does with the records that cannot become its type.
  public enum OtherRecords: Hashable, Sendable {
    /// They go on unchanged.
    case keep
    /// They are left out, and counted as filtered.
    case leaveOut
  }

  /// The item without the records of `type` that fail a test. It does nothing until the item is loaded or written.
  ///
  /// The test sees each record as a `type`, and one that passes goes on as it was. What is left out is counted in
  /// ``TransferReport/recordsFiltered``, and is no loss. No stage sees a file's header.
  public func filter<Record: Sendable>(
    _ type: Record.Type, others: OtherRecords = .keep, _ isIncluded: @escaping @Sendable (Record) throws -> Bool
  ) -> ItemProvider {
    [self].filter(type, others: others, isIncluded)[0]
  }

  /// The item with something else in the place of each record of `type`. See ``filter(_:others:_:)``.
  ///
  /// A record for which `transform` returns an equal value goes on as it was.
  public func map<Record: Sendable, Output: Sendable>(
    _ type: Record.Type, others: OtherRecords = .keep, _ transform: @escaping @Sendable (Record) throws -> Output
  ) -> ItemProvider {
    [self].map(type, others: others, transform)[0]
  }

  /// The item with something else, or nothing, in the place of each record of `type`. See ``filter(_:others:_:)``.
  public func compactMap<Record: Sendable, Output: Sendable>(
    _ type: Record.Type, others: OtherRecords = .keep, _ transform: @escaping @Sendable (Record) throws -> Output?
  ) -> ItemProvider {
    [self].compactMap(type, others: others, transform)[0]
  }

  /// The item with one record for those that are the same thing. See ``MergeableRecord``.
  public func unique() -> ItemProvider { [self].unique()[0] }
}

// Items that get a stage together are one input to it: a cache finds its children in any of them.
extension [ItemProvider] {
  /// The items without the records of `type` that fail a test, as if they were one.
  public func filter<Record: Sendable>(
    _ type: Record.Type, others: ItemProvider.OtherRecords = .keep,
    _ isIncluded: @escaping @Sendable (Record) throws -> Bool
  ) -> [ItemProvider] {
    adding(Stage(taking: RecordType(type), others: others, .filter { try ($0 as? Record).map(isIncluded) ?? false }))
  }

  /// The items with something else in the place of each record of `type`, as if they were one.
  public func map<Record: Sendable, Output: Sendable>(
    _ type: Record.Type, others: ItemProvider.OtherRecords = .keep,
    _ transform: @escaping @Sendable (Record) throws -> Output
  ) -> [ItemProvider] {
    compactMap(type, others: others) { .some(try transform($0)) }
  }

  /// The items with something else, or nothing, in the place of each record of `type`, as if they were one.
  public func compactMap<Record: Sendable, Output: Sendable>(
    _ type: Record.Type, others: ItemProvider.OtherRecords = .keep,
    _ transform: @escaping @Sendable (Record) throws -> Output?
  ) -> [ItemProvider] {
    adding(Stage(others: others, transform: transform))
  }

  /// The items with one record for those that are the same thing in any of them, of whatever type that says how.
  ///
  /// The records wait in memory until the last item has been read. Each stands where its first occurrence did.
  public func unique() -> [ItemProvider] { adding(Stage(taking: nil, others: .keep, .unique)) }

  /// The items without the records that fail a test, which sees each as what it is, such as a cache with its children.
  package func filterRecords(_ isIncluded: @escaping @Sendable (any Sendable) throws -> Bool) -> [ItemProvider] {
    adding(Stage(taking: nil, others: .keep, .filter(isIncluded)))
  }

  func adding(_ stage: Stage) -> [ItemProvider] {
    map { item in
      var copy = item
      copy.stages.append(stage)
      return copy
    }
  }
}
