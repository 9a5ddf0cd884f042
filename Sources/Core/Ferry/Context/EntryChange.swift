/// What the reader of an archive wants done to the records of one entry.
struct EntryChange: Sendable {
  let recordType: any Sendable.Type
  /// Takes a record of that type, and gives one.
  let apply: @Sendable (any Sendable) -> any Sendable

  init<Record: Sendable>(_ change: @escaping @Sendable (Record) -> Record) {
    recordType = Record.self
    apply = { ($0 as? Record).map(change) ?? $0 }
  }
}
