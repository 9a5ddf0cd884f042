/// Where one running handler's own reports go: onto the record that it has in hand, or else straight into the books.
final class HandlerAccount {
  /// What a record that the handler skips does to the transfer's counts.
  enum Position {
    /// The record was in the input, so it counts as read although it was never emitted.
    case firstReader
    case between
    /// The record was counted as written when the writer took it, so it is counted back.
    case finalWriter
  }

  let transfer: TransferAccount
  var position: Position = .between
  /// The account of the record in hand, for as long as nothing that was made of that record carries it on.
  var openRecord: RecordAccount?
  /// Set while a reader's reports are doubts about the record that it is reading.
  var isDoubting: Bool = false
  /// Those of the record that a reader will emit next.
  var doubts: Doubts = Doubts()
  /// Those of the records whose originals a writer holds.
  var heldDoubts: Doubts = Doubts()
  /// How many records the handler itself has reported as skipped.
  private(set) var reportedSkips: Int = 0

  init(in transfer: TransferAccount) { self.transfer = transfer }

  /// Notes a loss on the record in hand, where each kind and facet counts once, or else at `location`.
  func note(
    _ kind: Loss.Kind, _ facet: Facet, fields: [RecordField] = [], _ detail: () -> String,
    otherwiseAt location: Location
  ) {
    guard openRecord != nil else { return note(kind, facet, fields: fields, detail, at: location) }
    countIfSkipped(kind, facet)
    openRecord?.note(RecordAccount.Entry(kind: kind, facet: facet, fields: fields, detail: detail()))
  }

  func note(
    _ kind: Loss.Kind, _ facet: Facet, fields: [RecordField] = [], _ detail: () -> String, at location: Location
  ) {
    guard !isDoubting else {
      return doubts.add(kind, facet, fields: fields, Loss.Example(location: location, detail: detail()))
    }
    countIfSkipped(kind, facet)
    if facet == .unknown, position == .firstReader {
      transfer.unverifiableInputLosses.append(Loss.Example(location: location, detail: detail()))
    }
    transfer.tally.add(kind, facet, in: [location.file], fields: fields) {
      Loss.Example(location: location, detail: detail())
    }
  }

  func noteSkipped(_ recordKind: Noun, _ detail: String, at location: Location) {
    countIfSkipped(.skipped, .record, of: recordKind)
    transfer.tally.add(.skipped, .record, in: [location.file], from: recordKind) {
      Loss.Example(location: location, detail: detail)
    }
  }

  private func countIfSkipped(_ kind: Loss.Kind, _ facet: Facet, of recordKind: Noun? = nil) {
    guard kind == .skipped else { return }
    reportedSkips += 1
    guard facet == .record else { return }
    switch position {
    case .firstReader: transfer.noteUnreadable(recordKind ?? .record)
    case .between: break
    case .finalWriter: transfer.noteUnwritten(count: 1, of: recordKind)
    }
  }
}
