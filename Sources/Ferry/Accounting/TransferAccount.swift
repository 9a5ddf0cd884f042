import FerryBasics

/// The books of one transfer, from which its report is made. Every count and every loss ends up here.
final class TransferAccount {
  private(set) var recordsRead: Int = 0
  private(set) var recordsWritten: Int = 0
  var tally: LossTally
  private var kindsFiltered: Census = Census()
  private var recordsMerged: Int = 0
  private var kindsRead: Census = Census()
  /// The records inside those that were read.
  private var kindsContained: Census = Census()
  private var kindsWritten: Census = Census()
  /// Each step that was taken, with its position on the route that first took it.
  private var steps: [(position: Int, step: Route.Step)] = []

  init(exampleLimit: Int) { tally = LossTally(exampleLimit: exampleLimit) }

  var report: TransferReport {
    TransferReport(
      steps: steps.sorted { $0.position < $1.position }.map(\.step), recordsRead: recordsRead,
      recordsWritten: recordsWritten, recordsFiltered: kindsFiltered.total, recordsMerged: recordsMerged,
      losses: tally.losses, overview: overview)
  }

  /// Whether it is the caller's stages, and no step's failing, that have left nothing.
  var hasFilteredAll: Bool {
    recordsWritten == 0 && kindsFiltered.total > 0 && !tally.losses.contains { $0.facet == .record }
  }

  /// Counts a record that a stage has left out. What it lost on its way there no longer matters.
  func noteFiltered(_ record: TrackedRecord) { kindsFiltered.add(record.kind) }

  /// Counts a record that has gone into an earlier one.
  func noteMerged(_ record: TrackedRecord) {
    recordsMerged += 1
    settle(record.account)
  }

  func noteRead(_ record: TrackedRecord) {
    guard !record.isHeader else { return }
    record.isAsRead = true
    record.account.kindAsRead = record.kind
    recordsRead += 1
    kindsRead.add(record.kind)
    kindsContained.add(contentsOf: record)
  }

  /// Counts a record of the input that its reader had to skip.
  func noteUnreadable() {
    recordsRead += 1
    kindsRead.add(.record)
  }

  func noteWritten(_ record: TrackedRecord) {
    recordsWritten += record.count
    kindsWritten.add(record.kind, count: record.count)
  }

  /// Counts back records that the final writer, or a program after it, took and then left out.
  func noteUnwritten(count: Int) { recordsWritten -= count }

  /// Calls the records that were read by what a converter made of them.
  func recount(by regrouping: Regrouping) {
    var others = kindsRead
    others.subtract(regrouping.taken)
    kindsRead = regrouping.made
    kindsRead.add(others)
    kindsContained.add(regrouping.contained)
  }

  /// Counts what happened to a record that has come to the end of its way.
  func settle(_ account: RecordAccount) {
    for entry in account.entries {
      let header = account.isOfHeader ? Location(file: account.location.file) : nil
      tally.add(entry.kind, entry.facet, fields: entry.fields, from: entry.recordKind, headerOf: header) {
        account.example(entry.detail)
      }
    }
  }

  /// Counts a record that can go no further: a header's facets are dropped, and any other record is skipped whole.
  func noteStranded(_ record: TrackedRecord, because reason: @autoclosure () -> String) {
    guard record.isHeader else {
      return tally.add(.skipped, .record, from: record.account.kindAsRead ?? record.kind) {
        record.account.example(reason())
      }
    }
    record.account.pass(record.faceted?.facets ?? [], through: []) { record.faceted?.fields ?? [] }
    settle(record.account)
  }

  /// Notes that a step was used. One whose losses nobody can see is reported now.
  func noteUse(of step: Route.Step, with fidelity: Fidelity, position: Int, file: String?) {
    guard !steps.contains(where: { $0.step == step }) else { return }
    steps.append((position, step))
    guard fidelity.isUnverified else { return }
    let detail = "\(step) (\(step.plugin)) promises to keep \(fidelity.claim)"
    tally.add(.dropped, .unknown) { Loss.Example(location: Location(file: file), detail: detail) }
  }

  private var overview: String {
    var read = kindsRead.entries.map { $0.noun.counting($0.count) }
    if read.isEmpty { read = ["no records"] }
    // What combines records is counted first.
    if kindsContained.total > 0 { read[0] += " with \(kindsContained)" }
    // Records that do not say what they are have not become contacts by being written as such.
    let knowsKindsRead = kindsRead.entries.contains { $0.noun != .record }
    let knowsKindsWritten = knowsKindsRead && recordsWritten > 0 && kindsWritten.total == recordsWritten
    let written = knowsKindsWritten ? kindsWritten.description : recordsWritten.withDigitGroups
    var deeds = ["read \(read.listed)"]
    if kindsFiltered.total > 0 { deeds.append("left out \(kindsFiltered)") }
    if recordsMerged > 0 { deeds.append("merged \(Noun("duplicate").counting(recordsMerged))") }
    let needsComma = read.count > 1 || deeds.count > 1
    return "\(deeds.joined(separator: ", "))\(needsComma ? "," : "") and wrote \(written)"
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
