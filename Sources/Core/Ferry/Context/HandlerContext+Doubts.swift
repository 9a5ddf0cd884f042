// A reader never asks where its records are going. It says what it has changed, and a writer of originals takes that back.
extension HandlerContext {
  /// Runs a reader's work on a record whose original it remembers. What this reports goes with the next record.
  ///
  /// It is in the report unless the record's own writer writes that original, which has the values as they were.
  public func doubting<Output>(_ body: () throws -> Output) rethrows -> Output {
    let wasDoubting = account.isDoubting
    account.isDoubting = true
    defer { account.isDoubting = wasDoubting }
    return try body()
  }

  /// Takes the doubts off the record that a writer has in hand, since it writes that record's original.
  public func takeDoubts() -> Doubts {
    guard account.openRecord?.doubts.isEmpty == false, let doubts = account.openRecord?.doubts else { return Doubts() }
    account.openRecord?.doubts = Doubts()
    return doubts
  }

  /// Takes back the texts that the reader of the record in hand had no room for, to write them after all.
  ///
  /// There are none once anything has been edited or hidden, since no edit has seen them.
  package func takeDoubtedTexts(under facet: Facet) -> [(name: String, text: String)] {
    guard !account.transfer.hasEdits, account.transfer.hidingEdits.all.isEmpty else { return [] }
    return account.openRecord?.doubts.takeDroppedTexts(under: facet) ?? []
  }

  /// Reports doubts after all, since their records' originals have been given up.
  public func report(_ doubts: Doubts) { doubts.report(into: &account.transfer.tally) }
}
