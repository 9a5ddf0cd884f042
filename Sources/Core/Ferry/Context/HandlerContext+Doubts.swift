// A reader never asks where its records are going. It says what it has changed, and a writer of originals takes that back.
extension HandlerContext {
  /// Runs a reader's work on a record whose original it remembers. What this reports goes with the next record.
  ///
  /// It is in the report unless the record's own writer writes that original, which has the values as they were.
  @_spi(Plugins) public func doubting<Output>(_ body: () throws -> Output) rethrows -> Output {
    let wasDoubting = account.isDoubting
    account.isDoubting = true
    defer { account.isDoubting = wasDoubting }
    return try body()
  }

  /// Takes the doubts off the record that a writer has in hand, since it writes that record's original.
  @_spi(Plugins) public func dismissDoubts() {
    if account.openRecord?.doubts.isEmpty == false { account.openRecord?.doubts = Doubts() }
  }

  /// Sets them aside, until the writer knows whether it writes the original.
  @_spi(Plugins) public func holdDoubts() {
    guard account.openRecord?.doubts.isEmpty == false, let doubts = account.openRecord?.doubts else { return }
    account.heldDoubts.add(doubts)
    dismissDoubts()
  }

  /// Reports the doubts that were set aside, unless their records' originals are written.
  package func releaseDoubts(areVoid: Bool) {
    if !areVoid { account.heldDoubts.report(into: &account.transfer.tally) }
    account.heldDoubts = Doubts()
  }

  /// Takes back the texts that the reader of the record in hand had no room for, to write them after all.
  ///
  /// There are none once anything has been edited or hidden, since no edit has seen them.
  package func takeDoubtedTexts(under facet: Facet) -> [(name: String, text: String)] {
    guard !account.transfer.hasEdits, account.transfer.hidingEdits.all.isEmpty else { return [] }
    return account.openRecord?.doubts.takeDroppedTexts(under: facet) ?? []
  }
}
