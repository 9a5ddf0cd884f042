/// Where one running handler's own reports go: onto the record that it has in hand, or else straight into the books.
final class HandlerAccount {
  let transfer: TransferAccount
  /// The account of the record in hand, for as long as nothing that was made of that record carries it on.
  var openRecord: RecordAccount?
  /// How many records the handler itself has reported as skipped.
  private(set) var reportedSkips: Int = 0

  init(in transfer: TransferAccount) { self.transfer = transfer }

  /// Notes a loss on the record in hand, where each kind and facet counts once, or else at `location`.
  func note(_ kind: Loss.Kind, _ facet: Facet, _ detail: () -> String, otherwiseAt location: Location) {
    guard openRecord != nil else { return note(kind, facet, detail, at: location) }
    if kind == .skipped { reportedSkips += 1 }
    openRecord?.note(RecordAccount.Entry(kind: kind, facet: facet, detail: detail()))
  }

  func note(_ kind: Loss.Kind, _ facet: Facet, _ detail: () -> String, at location: Location) {
    if kind == .skipped { reportedSkips += 1 }
    transfer.tally.add(kind, facet) { Loss.Example(location: location, detail: detail()) }
  }
}
