/// The books of one running transfer, which all of its handlers' contexts share.
final class Transfer {
  let options: TransferOptions
  let monitor: Monitor
  let isMerging: Bool
  var types: TypeTree = .system
  var tally: LossTally
  var recordsRead: Int = 0
  var recordsWritten: Int = 0
  /// Each step that was taken, with its position on the route that first took it.
  private var steps: [(position: Int, step: Route.Step)] = []

  init(_ options: TransferOptions, monitor: Monitor = Monitor(), isMerging: Bool = false) {
    self.options = options
    self.monitor = monitor
    self.isMerging = isMerging
    tally = LossTally(exampleLimit: options.exampleLimit)
  }

  /// Notes that a handler was used. One whose losses nobody can see is reported now.
  func took(_ handler: Handler, position: Int, at location: Location) {
    let step = handler.step
    guard !steps.contains(where: { $0.step == step }) else { return }
    steps.append((position, step))
    guard handler.fidelity.isUnverified else { return }
    let kept = handler.fidelity.fates.filter { $0.value == .kept }.keys.sorted().map(\.name).joined(separator: ", ")
    let claim = handler.fidelity.keepsTheRest ? "everything" : kept.isEmpty ? "nothing" : "only \(kept)"
    tally.add(.dropped, .unknown) {
      Loss.Example(
        location: Location(file: location.file), detail: "\(step) (\(step.plugin)) promises to keep \(claim)")
    }
  }

  var report: TransferReport {
    TransferReport(
      steps: steps.sorted { $0.position < $1.position }.map(\.step), recordsRead: recordsRead,
      recordsWritten: recordsWritten, losses: tally.losses)
  }
}
