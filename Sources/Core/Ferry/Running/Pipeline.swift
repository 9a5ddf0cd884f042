/// The legs of one transfer, from its inputs through their stages to its destination.
final class Pipeline {
  private let graph: Graph
  private let run: TransferRun
  private let stagesByDetour: Set<Stage>
  private let lastLeg: RecordRouter
  /// The legs before the last, in the order of first use, each with the stages that lie ahead of it.
  private var legs: [(stages: ArraySlice<Stage>, router: RecordRouter)] = []
  private var runningStages: [Stage: RunningStage] = [:]

  init(graph: Graph, run: TransferRun, stagesByDetour: Set<Stage>, destination: RecordRouter.Destination) {
    self.graph = graph
    self.run = run
    self.stagesByDetour = stagesByDetour
    lastLeg = RecordRouter(graph: graph, run: run, destination: destination)
  }

  func process(_ inputs: [PreparedTransfer.Input]) throws {
    defer { for router in legs.map(\.router) + [lastLeg] { router.stop() } }
    try lastLeg.start()
    for input in inputs { try read(input) }
    var unfinished = legs.map(\.router).sorted { $0.stagesAhead > $1.stagesAhead }[...]
    while let router = unfinished.popFirst() {
      try router.finish()
      // Items that go on differently reach one stage by several legs.
      if let stage = router.stage, !unfinished.contains(where: { $0.stage === stage }) { try stage.finish() }
    }
    try run.account.hidingEdits.check(trusting: run.environment.options.trustedCircles)
    try lastLeg.finish()
  }

  private func read(_ input: PreparedTransfer.Input) throws {
    run.input.number += 1
    run.account.spent = [:]
    run.input.suggestedName = input.item.suggestedName
    let first = leg(before: input.item.stages[...])
    var reading = run.reading(in: input.item.charset)
    reading.onward = input.plan.onward
    let reader = InputReader(run: reading, suggestedName: input.item.suggestedName) {
      guard self.run.account.recordsRead <= self.run.trialRecordLimit else {
        throw TransferError(.limitExceeded, "the trial is too long")
      }
      guard first === self.lastLeg else { return try first.enter($0, at: $1.node) }
      self.run.verifier?.see($0)
      try first.send($0, from: $1)
    }
    let start =
      input.plan.stageType.map {
        RoutePosition(startOf: input.plan, lastEdges: graph.edges(entering: .records($0)), tail: [], in: graph)
      } ?? lastLeg.start(of: input.plan)
    let payload = try run.verifier?.start(input, in: graph, run) ?? input.payload
    try reader.read(payload, from: start, file: input.item.label)
  }

  private func leg(before stages: ArraySlice<Stage>) -> RecordRouter {
    guard let stage = stages.first else { return lastLeg }
    if let known = legs.first(where: { $0.stages == stages }) { return known.router }
    let allowsDetours = stagesByDetour.contains(stage)
    let running =
      runningStages[stage] ?? RunningStage(stage, allowsDetours: allowsDetours, before: lastLeg, in: graph, run)
    runningStages[stage] = running
    let router = RecordRouter(
      graph: graph, run: run, destination: .stage(running, next: leg(before: stages.dropFirst())))
    legs.append((stages, router))
    return router
  }
}

extension RecordRouter {
  fileprivate var stage: RunningStage? { if case .stage(let stage, _) = destination { stage } else { nil } }
}
