/// The books of one transfer, from which its report is made. Every count and every loss ends up here.
final class TransferAccount {
  private(set) var recordsRead: Int = 0
  private(set) var recordsWritten: Int = 0
  var tally: LossTally
  /// Each step that was taken, with its position on the route that first took it.
  private var steps: [(position: Int, step: Route.Step)] = []

  init(exampleLimit: Int) { tally = LossTally(exampleLimit: exampleLimit) }

  var report: TransferReport {
    TransferReport(
      steps: steps.sorted { $0.position < $1.position }.map(\.step), recordsRead: recordsRead,
      recordsWritten: recordsWritten, losses: tally.losses)
  }

  func noteRead(_ record: TrackedRecord) { recordsRead += record.count }
  func noteWritten(_ record: TrackedRecord) { recordsWritten += record.count }

  /// Counts what happened to a record that has come to the end of its way.
  func settle(_ account: RecordAccount) {
    for entry in account.entries { tally.add(entry.kind, entry.facet) { account.example(entry.detail) } }
  }

  /// Counts a record that can go no further: a header's facets are dropped, and any other record is skipped whole.
  func noteStranded(_ record: TrackedRecord, because reason: @autoclosure () -> String) {
    guard record.isHeader else { return tally.add(.skipped, .record) { record.account.example(reason()) } }
    record.account.pass(record.faceted?.facets ?? [], through: [])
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
}

extension Fidelity {
  /// What is kept, in words.
  fileprivate var claim: String {
    if keepsTheRest { return "everything" }
    let kept = fates.filter { $0.value == .kept }.keys.sorted()
    return kept.isEmpty ? "nothing" : "only " + kept.map(\.name).joined(separator: ", ")
  }
}
