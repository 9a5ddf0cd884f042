/// What a converter or a writer did with a record.
enum StepOutcome {
  /// It is done with the record, which has gone on, was written, or was reported as skipped.
  case forwarded
  /// It left the record for the next best step.
  case declined
  /// It took the record and has made nothing of it yet.
  case held
}

/// Works out the losses at one converter or writer, from its ``Fidelity`` and the records that pass through it.
final class StepAccount {
  /// The record that the handler is working on.
  private struct RecordInHand {
    let record: TrackedRecord
    /// What it holds, and what has been made up for it so far.
    var facets: Set<Facet>?
    var outputCount: Int = 0
    var hasMadeContent: Bool = false
  }

  private let step: Route.Step
  private let fidelity: Fidelity
  private let needsAudit: Bool
  private let isSplitting: Bool
  private let handler: HandlerAccount
  private var inHand: RecordInHand?
  /// `nil` for a writer, at which records end.
  private var balance: RecordBalance?
  /// `nil` unless the step combines records.
  private var regrouping: Regrouping?
  /// The number of the latest record that the handler has got.
  private var recordID: Int = 0
  /// For each facet that the step may make up, how many of the records that it still holds lack it.
  private var lacks: [Facet: Int] = [:]

  /// - Parameters:
  ///   - step: The step, as reports call it.
  ///   - fidelity: What it declares.
  ///   - balance: What counts a converter's records in and out.
  ///   - handler: Where its own reports go.
  ///   - isSplitting: Whether records go into files of their own, so that it matters which belong together.
  init(step: Route.Step, fidelity: Fidelity, balance: RecordBalance?, handler: HandlerAccount, isSplitting: Bool) {
    self.step = step
    self.fidelity = fidelity
    self.balance = balance
    self.handler = handler
    self.isSplitting = isSplitting
    needsAudit = !fidelity.needsNoAudit
    regrouping = balance?.combinesRecords == true ? Regrouping() : nil
  }

  /// The location to hand over with the next record.
  ///
  /// A converter that combines records keeps it with the record, and puts it back into its context when it lets go of
  /// that. The `recordID` in it then says which record an output was made of.
  func identified(_ location: Location) -> Location {
    recordID += 1
    var identified = location
    identified.recordID = Uncompared(recordID)
    return identified
  }

  /// Accounts for `work` on a record. It returns `false` to decline the record, whose account then stays as it was.
  func handle(_ record: TrackedRecord, work: () throws -> Bool) rethrows -> StepOutcome {
    open(record)
    defer {
      inHand = nil
      handler.openRecord = nil
    }
    let earlierSkips = handler.reportedSkips
    guard try work() else { return .declined }
    // An account that no output has carried on ends here.
    if let account = handler.openRecord { handler.transfer.settle(account) }
    guard balance != nil else { return .forwarded }
    regrouping?.noteInput(record)
    let outputCount = inHand?.outputCount ?? 0
    let isReportedSkipped = outputCount == 0 && handler.reportedSkips > earlierSkips
    if isReportedSkipped {
      balance?.noteReportedSkip()
    } else if !record.isHeader {
      balance?.noteInput(outputCount: outputCount) { record.account.example("\(step) took it, and made nothing of it") }
    }
    guard outputCount == 0, !isReportedSkipped else { return .forwarded }
    if !record.isHeader, let present = inHand?.facets {
      for facet in fidelity.invented where !present.contains(facet) { lacks[facet, default: 0] += 1 }
    }
    return .held
  }

  /// Starts tracking what a converter made. The first record that it makes of an input carries that input's account.
  func track(_ value: any Sendable, at location: Location) -> TrackedRecord {
    let output = TrackedRecord(value, at: location)
    let isOfEarlier = regrouping != nil && !isOfRecordInHand(location)
    if !isOfEarlier { inHand?.outputCount += 1 }
    balance?.noteOutput(count: output.count, isLate: inHand == nil || isOfEarlier)
    regrouping?.noteOutput(output)
    if output.isHeader {
      let source = inHand?.record.role ?? .content
      output.role = source == .content ? .stepHeader(step) : source
      return output
    }
    guard !isOfEarlier, inHand != nil else {
      noteInventions(inLate: output)
      return output
    }
    if isSplitting, let input = inHand?.record, input.hasCompanions || input.containsRecords {
      output.hasCompanions = true
      output.belongsWithPrevious = input.belongsWithPrevious || inHand?.hasMadeContent == true
    }
    inHand?.hasMadeContent = true
    if let account = handler.openRecord.take() { output.inherit(account) }
    guard !fidelity.invented.isEmpty else { return output }
    if let present = inHand?.facets {
      let made = output.faceted?.facets
      noteInventions(beyond: present, in: made, on: &output.account)
      // What is made up for several parts of one record counts once.
      inHand?.facets = present.union(made ?? fidelity.invented)
    }
    if inHand?.outputCount != 1 { noteInventions(inLate: output) }
    return output
  }

  /// Reports the records that went into a converter and never came out. Call it after the converter has finished.
  func close(file: String?) {
    balance?.report(step, skippedByHandler: handler.reportedSkips, file: file, into: &handler.transfer.tally)
    if let regrouping, regrouping.isComplete { handler.transfer.recount(by: regrouping) }
  }

  private func isOfRecordInHand(_ location: Location) -> Bool {
    location.recordID.value == recordID && location == inHand?.record.account.location
  }

  /// Notes what the step has made up for a record that it held, if the output may be of such a one.
  private func noteInventions(inLate output: TrackedRecord) {
    for (facet, count) in lacks where count > 0 && output.faceted?.facets.contains(facet) != false {
      lacks[facet] = count - 1
      output.account.note(RecordAccount.Entry(kind: .invented, facet: facet))
    }
  }

  private func open(_ record: TrackedRecord) {
    var account = record.account
    inHand = RecordInHand(record: record, facets: needsAudit ? audit(record, on: &account) : nil)
    handler.openRecord = consume account
  }

  /// Notes what the step does to a record by its declaration, and returns the facets that the record holds.
  private func audit(_ record: TrackedRecord, on account: inout RecordAccount) -> Set<Facet> {
    let facets = record.faceted?.facets
    account.pass(facets ?? [], through: fidelity, of: record)
    if facets == nil && !fidelity.isUnverified {
      account.note(RecordAccount.Entry(kind: .dropped, facet: .unknown, detail: "\(step) keeps less than everything"))
    }
    // A record that does not say is taken to hold whatever the step would otherwise have kept.
    let present = facets ?? fidelity.invented.filter { fidelity.fate(of: $0) != .dropped }
    if balance == nil { noteInventions(beyond: present, in: nil, on: &account) }
    return present
  }

  /// Notes what the step may make up and the input lacked, if the output holds it or does not say.
  private func noteInventions(beyond present: Set<Facet>, in made: Set<Facet>?, on account: inout RecordAccount) {
    for facet in fidelity.invented where !present.contains(facet) && made?.contains(facet) != false {
      account.note(RecordAccount.Entry(kind: .invented, facet: facet))
    }
  }
}

extension TrackedRecord {
  /// Notes what a reader makes up for every record, because its format has no place for it.
  func noteInventions(byReaderWith fidelity: Fidelity) {
    for facet in fidelity.invented where fidelity.fate(of: facet) == .dropped {
      guard faceted?.facets.contains(facet) != false else { continue }
      account.note(RecordAccount.Entry(kind: .invented, facet: facet))
    }
  }
}
