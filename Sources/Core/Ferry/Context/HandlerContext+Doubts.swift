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

  /// Reports doubts after all, since their records' originals have been given up.
  public func report(_ doubts: Doubts) { doubts.report(into: &account.transfer.tally) }
}
