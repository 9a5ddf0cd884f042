import FerryBasics

/// The books of one transfer, from which its report is made. Every count and every loss ends up here.
final class TransferAccount {
  /// Each loss of each record changes it, and nothing that changes it calls back, so its accesses need no check.
  @exclusivity(unchecked) var tally: LossTally
  /// All sums but the tally, which handlers add to in place.
  private var totals: Totals
  /// Each step that was taken, with its place on the route that first took it.
  private var steps: [(order: StepOrder, step: Route.Step)] = []

  /// What those steps declare.
  private(set) var fidelities: [Fidelity] = []
  private var unreadableCount: Int = 0
  /// The files that records were read from, in order.
  private(set) var files: [String?] = []
  /// Whether an output has fewer or other records than the input, so far.
  var isAbridged: Bool = false
  /// Whether records of the input have been left out of an output, by a stage or since each gets a file of its own.
  var lacksRecords: Bool = false
  var hidingEdits: HidingEdits = HidingEdits()
  /// Whether any record or header has been through an edit.
  var hasEdits: Bool = false
  /// Whether one of those edits takes fields out.
  var hasRemovedFields: Bool = false
  /// Where something may have been dropped before the input's records could be seen, which verifying cannot settle.
  var unverifiableInputLosses: [Loss.Example] = []
  /// How much of each limit the input at hand has used.
  var spent: [Limit: Int] = [:]
  /// The names of the options that the final writer has asked for.
  var optionsOfOutput: Set<String> = []

  init(exampleLimit: Int, inputs: [String] = []) {
    tally = LossTally(exampleLimit: exampleLimit)
    totals = Totals(inputs: inputs, tally: tally)
  }

  var recordsRead: Int { totals.recordsRead }

  var recordsWritten: Int { totals.recordsWritten }

  /// How many records that were read whole have been reported as skipped.
  var skippedCount: Int {
    max(0, (tally.sorted.first { $0.kind == .skipped && $0.facet == .record }?.count ?? 0) - unreadableCount)
  }

  var report: TransferReport {
    var totals = totals
    totals.tally = tally
    totals.hidden = hidingEdits.all.map(\.hidden)
    return totals.report(steps: steps.sorted { $0.order < $1.order }.map(\.step))
  }

  /// Whether it is the caller's stages, and no step's failing, that have left nothing.
  var hasFilteredAll: Bool {
    totals.recordsWritten == 0 && totals.kindsFiltered.total > 0 && !tally.losses.contains { $0.facet == .record }
  }

  /// Counts a record that a stage has left out. What it lost on its way there no longer matters.
  func noteFiltered(_ record: TrackedRecord) {
    totals.kindsFiltered.add(record.kind)
    lacksRecords = true
    isAbridged = true
  }

  /// Counts a record that an edit has changed.
  func noteEdited(_ record: TrackedRecord) {
    if !record.account.isEdited { totals.recordsEdited += record.count }
    record.account.isEdited = true
    isAbridged = true
  }

  /// Counts the records that have gone into an earlier one.
  func noteMerge(of later: [TrackedRecord], into first: TrackedRecord) {
    totals.recordsMerged += later.count
    let all = [first] + later
    let name = all.lazy.compactMap(\.account.recordName).first
    totals.merges.append(TransferReport.Merge(name: name, locations: all.map(\.account.location)))
    for record in later {
      record.account.doubts.subtract(first.account.doubts)
      settle(record.account)
    }
  }

  /// Adds what the caller should know although it is no loss.
  func note(_ remark: String) {
    if !totals.notes.contains(remark) { totals.notes.append(remark) }
  }

  func noteRead(_ record: TrackedRecord) {
    guard !record.isHeader else { return }
    record.isAsRead = true
    if files.isEmpty || files[files.count - 1] != record.account.location.file {
      files.append(record.account.location.file)
    }
    record.account.kindAsRead = record.kind
    totals.recordsRead += 1
    totals.kindsRead.add(record.kind)
    totals.kindsContained.add(contentsOf: record)
  }

  func noteReader() { totals.hasReader = true }

  /// The same rows may pass several transcoders, of which the last knows what is written.
  func noteRows(_ count: Int) { totals.rowCount = max(0, count) }

  /// Counts a record of the input that its reader had to skip.
  func noteUnreadable(_ kind: Noun) {
    unreadableCount += 1
    totals.recordsRead += 1
    totals.kindsRead.add(kind)
  }

  func noteWritten(_ record: TrackedRecord) {
    totals.recordsWritten += record.count
    totals.kindsWritten.add(record.kind, count: record.count)
  }

  /// Counts back records that the final writer, or a program after it, took and then left out.
  func noteUnwritten(count: Int, of kind: Noun? = nil) {
    totals.recordsWritten -= count
    if let kind { totals.kindsWritten.add(kind, count: -count) }
  }

  /// Calls the records that were read by what a converter made of them.
  func recount(by regrouping: Regrouping) {
    var others = totals.kindsRead
    others.subtract(regrouping.taken)
    totals.kindsRead = regrouping.made
    totals.kindsRead.add(others)
    totals.kindsContained.add(regrouping.contained)
  }

  /// Counts what happened to a record that has come to the end of its way.
  func settle(_ account: RecordAccount) {
    guard account.doubts.isEmpty else { return settle(doubted: account) }
    guard !account.entries.isEmpty else { return }
    let header = account.isOfHeader ? Location(file: account.location.file) : nil
    let ownFile = [account.location.file]
    let kind = account.recordKind ?? .record
    for entry in account.entries {
      // A closure would copy the whole account for each entry, and only the first few need an example.
      let isWanted = tally.wantsExample(of: entry.kind, entry.facet, in: entry.fields)
      let example = isWanted ? account.example(entry.detail) : .none
      tally.add(
        entry.kind, entry.facet, in: entry.sources ?? ownFile, fields: entry.fields, from: entry.recordKind,
        headerOf: header, into: entry.carrier.map { ($0, kind) }
      ) { example }
    }
  }

  /// The same for one whose original has not been written, so that its reader's doubts hold.
  private func settle(doubted account: consuming RecordAccount) {
    for entry in account.doubts.takeEntries() { account.note(entry) }
    account.doubts.report(into: &tally)
    account.doubts = Doubts()
    settle(account)
  }

  /// Counts a record that can go no further: a header's facets are dropped, and any other record is skipped whole.
  func noteStranded(_ record: TrackedRecord, because reason: @autoclosure () -> String) {
    guard record.isHeader else {
      record.account.doubts.report(into: &tally)
      let kind = record.account.kindAsRead ?? record.kind
      return tally.add(.skipped, .record, in: [record.account.location.file], from: kind) {
        record.account.example(Refusal.clarifying(reason(), of: record.faceted))
      }
    }
    record.account.pass(record.faceted?.facets ?? [], through: [], of: record)
    settle(record.account)
  }

  /// Notes that the output was read back, and puts what that has found in the place of what may have been dropped.
  func noteVerified(_ verification: TransferReport.Verification, finding findings: [RecordAccount]) {
    totals.verified = verification
    tally.remove(.dropped, .unknown)
    tally.add(.dropped, .unknown, count: unverifiableInputLosses.count, examples: unverifiableInputLosses)
    for account in findings {
      settle(account)
      if account.entries.contains(where: { $0.kind == .skipped }) { noteUnwritten(count: 1, of: account.recordKind) }
    }
  }

  /// Notes that a step was used. One whose losses nobody can see is reported now.
  ///
  /// - Returns: What it has reported.
  @discardableResult
  func noteUse(of step: Route.Step, with fidelity: Fidelity, at order: StepOrder, file: String?) -> Loss.Example? {
    guard !steps.contains(where: { $0.step == step }) else { return nil }
    steps.append((order, step))
    fidelities.append(fidelity)
    guard fidelity.isUnverified else { return nil }
    let detail = "\(step) (\(step.plugin)) promises to keep \(fidelity.claim)"
    let doubt = Loss.Example(location: Location(file: file), detail: detail)
    tally.add(.dropped, .unknown) { doubt }
    return doubt
  }
}

extension Fidelity {
  /// What is kept, in words.
  fileprivate var claim: String {
    if keepsTheRest { return "everything" }
    let kept = fates.filter { $0.value == .kept }.keys.sorted()
    return kept.isEmpty ? "nothing" : "only " + kept.map(\.name).joined(separator: ", ")
  }
}
