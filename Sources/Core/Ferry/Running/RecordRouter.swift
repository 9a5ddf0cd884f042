/// Moves records over one leg of a transfer, each by the best steps that accept it.
///
/// A leg ends at a stage or at the transfer's destination. Without stages there is only one.
final class RecordRouter {
  enum Destination {
    /// The caller takes the records of this type, with or without headers.
    case values(Node, takesHeaders: Bool, deliver: (any Sendable) throws -> Void)
    /// The first edge of `tail` writes them all, or a file for each.
    case bytes(tail: [Int], OutputChain, splits: Bool)
    /// A stage takes them, and hands them on to the next leg.
    case stage(RunningStage, next: RecordRouter)
    /// A comparison takes each as its goal or, if it cannot get there, as what it is.
    case gathering(goal: (Node) -> Node, allowsFallbacks: Bool, take: (TrackedRecord) -> Void)
  }

  /// What has come of trying one move with a record.
  private enum Attempt {
    /// The step has it, or it waits behind the records that the step holds.
    case taken
    case refused(reason: String)
    /// The step has declined it without a reason, or is not for such a record.
    case passedOver
  }

  let destination: Destination
  /// How many stages lie ahead.
  let stagesAhead: Int
  private let graph: Graph
  private let run: TransferRun
  /// The number of the final writer's edge.
  private let finalWriter: Int?
  /// The steps at work, by the numbers of their edges.
  private var steps: [Int: RunningStep] = [:]
  /// For each type of record that has entered, where it is bound and how it starts.
  private var entrances: [Node: RoutePosition?] = [:]

  /// Set while the copies of a record are on their way to a stage.
  private var trial: TrialCopies?

  init(graph: Graph, run: TransferRun, destination: Destination) {
    self.graph = graph
    self.run = run
    self.destination = destination
    finalWriter = if case .bytes(let tail, _, _) = destination { tail.first } else { nil }
    stagesAhead = if case .stage(_, let next) = destination { next.stagesAhead + 1 } else { 0 }
  }

  /// Starts the final writer before any record comes, so that an output without records is still a whole file.
  func start() throws {
    if let finalWriter { _ = try step(finalWriter, toward: nil) }
  }

  /// Finishes the steps nearest the input first, since what they still hold goes on to the others.
  func finish() throws {
    func order(_ number: Int) -> (depth: Int, number: Int) { (steps[number]?.destination?.taken.count ?? 0, number) }

    while let number = steps.keys.filter({ $0 != finalWriter }).min(by: { order($0) < order($1) }),
      let step = steps.removeValue(forKey: number)
    {
      try step.finish(file: run.environment.isMerging ? nil : step.context.location.file)
      for (record, position) in step.waiting { try send(record, from: position) }
    }
    guard let writer = finalWriter.flatMap({ steps[$0] }) else { return }
    writer.noteUse(at: .finalWriter, file: nil)
    try writer.finish(file: nil)
  }

  /// Lets go of the handlers, after success or failure.
  func stop() {
    for step in steps.values { step.stop() }
  }

  /// Where the records of an input start on this leg, which is the last.
  func start(of plan: Plan) -> RoutePosition {
    let (lastEdges, tail) = ending(from: plan.source)
    return RoutePosition(startOf: plan, lastEdges: lastEdges, tail: tail, in: graph)
  }

  /// Takes a record that has no route yet, such as one that has come out of a stage.
  func enter(_ record: TrackedRecord, at node: Node) throws {
    if finalWriter != nil { run.verifier?.see(record) }
    guard case .stage(let stage, _) = destination else { return try route(record, from: node) }
    try stage.admit(record, at: node, by: route)
  }

  /// The steps that records of a type would take over this leg, or `nil` if none lead to its end.
  func plannedHandlers(from node: Node) -> [Handler]? {
    if case .values(node, _, _) = destination { return [] }
    return knownEntrance(at: node)?.plannedHandlers
  }

  private func route(_ record: TrackedRecord, from node: Node) throws {
    if try arrives(record, at: node) { return }
    guard let position = knownEntrance(at: node) else { return try strand(record, at: node, because: nil) }
    try send(record, from: position)
  }

  private func knownEntrance(at node: Node) -> RoutePosition? {
    if entrances[node] == nil { entrances[node] = .some(entrance(at: node)) }
    return entrances[node] ?? nil
  }

  /// Takes a record one step on. What that step makes of it comes back here.
  func send(_ record: TrackedRecord, from position: RoutePosition) throws {
    if try arrives(record, at: position.node) { return }
    var firstReason: String?
    for (move, isFallback) in position.moves(allowingFallbacks: allowsFallbacks) {
      if isFallback, !isAcceptable(fallback: move) { continue }
      switch try attempt(move, with: record, from: position, isFallback: isFallback) {
      case .taken: return
      // A narrowing step's refusal is not the reason why a record is skipped.
      case .refused(let reason) where !move.edge.handler.narrows || move.number == position.plannedEdge:
        firstReason = firstReason ?? reason
      case .refused, .passedOver: continue
      }
    }
    try strand(record, at: position.node, because: firstReason)
  }

  private func attempt(
    _ move: RoutePosition.Move, with record: TrackedRecord, from position: RoutePosition, isFallback: Bool
  ) throws -> Attempt {
    if let reason = move.edge.handler.refusal?.reason(record.value) {
      return waits(record, at: position, behind: move) ? .taken : .refused(reason: reason)
    }
    guard suits(move, record, isFallback: isFallback) else { return .passedOver }
    return try offer(record, at: position.node, to: move) == .declined ? .passedOver : .taken
  }

  /// Has a refused record wait while the step holds earlier ones, so that the order stays.
  private func waits(_ record: TrackedRecord, at position: RoutePosition, behind move: RoutePosition.Move) -> Bool {
    // When each record gets a file, a header must be there before any that it describes.
    guard !(run.splits && record.isHeader), let step = steps[move.number], step.isHolding else { return false }
    trial?.mayNotMatchRecord = true
    step.waiting.append((record, position))
    return true
  }

  /// Whether a record that the best step declines may take the next best.
  private var allowsFallbacks: Bool {
    switch destination {
    case .values, .bytes: true
    // For `unique`, what the best way declines is not of its kind, and passes by rather than be forced.
    case .stage(let stage, _): stage.looksAtCopies
    case .gathering(_, let allowsFallbacks, _): allowsFallbacks
    }
  }

  /// A track is no cache, although several lossy steps could make one of it.
  private func isAcceptable(fallback move: RoutePosition.Move) -> Bool {
    guard case .stage(let stage, _) = destination, !stage.allowsDetours else { return true }
    return Graph.isDirect(move.destination.handlers + move.destination.plannedHandlers)
  }

  /// Hands the record over if it has come to the end of the leg.
  private func arrives(_ record: TrackedRecord, at node: Node) throws -> Bool {
    try run.cancellation.check()
    switch destination {
    case .values(node, let takesHeaders, let deliver) where takesHeaders || !record.isHeader:
      run.account.settle(record.account)
      try deliver(record.value)
      run.account.noteWritten(record)
      return true
    case .stage(let stage, let next) where stage.goals(from: node).contains(node):
      trial?.copies.append(TrialCopies.Copy(record: record, node: node, hasArrived: true))
      if trial == nil { try stage.take(record, at: node, then: next) }
      return true
    case .gathering(let goal, _, let take) where goal(node) == node:
      take(record)
      return true
    default:
      return false
    }
  }

  private func strand(_ record: TrackedRecord, at node: Node, because reason: String?) throws {
    switch destination {
    case .stage where trial != nil:
      trial?.copies.append(TrialCopies.Copy(record: record, node: node, hasArrived: false))
    case .stage(let stage, let next): try stage.takeOther(record, at: node, then: next)
    case .gathering(_, _, let take): take(record)
    case .values, .bytes: run.account.noteStranded(record, because: reason ?? "no step takes it on from \(node)")
    }
  }

  private func entrance(at node: Node) -> RoutePosition? {
    let (lastEdges, tail) = ending(from: node)
    return RoutePosition(from: node, lastEdges: lastEdges, tail: tail, in: graph) { path in
      guard case .stage(let stage, _) = destination else { return true }
      return stage.allowsDetours || graph.isDirect(path)
    }
  }

  /// The edges with one of which a route over this leg ends, and those that must follow.
  private func ending(from node: Node) -> (lastEdges: [Int], tail: [Int]) {
    switch destination {
    case .values(let target, _, _): (graph.edges(entering: target), [])
    case .bytes(let tail, _, _): (Array(tail.prefix(1)), Array(tail.dropFirst()))
    case .stage(let stage, _): (stage.goals(from: node).flatMap { graph.edges(entering: $0) }, [])
    case .gathering(let goal, _, _): (graph.edges(entering: goal(node)), [])
    }
  }

  /// A header must not fill a writer that has room for one record, nor start a detour that its records do not take.
  private func suits(_ move: RoutePosition.Move, _ record: TrackedRecord, isFallback: Bool) -> Bool {
    guard record.isHeader else { return true }
    let handler = move.edge.handler
    let isDetour = handler.isWriter && move.number != finalWriter && isFallback
    return !handler.writesOneRecord && !isDetour
  }

  /// Offers a record to a step. On the way to a filter or a map, the step only makes copies for that to look at.
  private func offer(_ record: TrackedRecord, at node: Node, to move: RoutePosition.Move) throws -> StepOutcome {
    let handler = move.edge.handler
    // What a step has made of several records stands for them from then on.
    guard case .stage(let stage, let next) = destination, stage.looksAtCopies, trial == nil, !handler.combinesRecords
    else { return try hand(record, to: move) }
    guard !record.isHeader else {
      try stage.takeOther(record, at: node, then: next)
      return .forwarded
    }
    let books = run.account.tally
    trial = TrialCopies()
    let outcome = try hand(record, to: move)
    if let trial = trial.take(), !trial.copies.isEmpty {
      try stage.take(trial, of: record, at: node, then: next) { run.account.tally = books }
    }
    return outcome
  }

  private func hand(_ record: TrackedRecord, to move: RoutePosition.Move) throws -> StepOutcome {
    let step = try step(move.number, toward: move.destination)
    let outcome = try step.take(record, toward: move.destination, suggestedName: run.input.suggestedName)
    if outcome == .held || (outcome == .forwarded && step.isHolding) { trial?.mayNotMatchRecord = true }
    guard outcome != .declined else { return outcome }
    if move.number == finalWriter {
      run.account.noteWritten(record)
    } else {
      let order = StepOrder.onLeg(number: -stagesAhead, index: move.destination.taken.count - 1)
      step.noteUse(at: order, file: record.account.location.file)
    }
    return outcome
  }

  /// The step at work on an edge, which is started when it is first needed.
  private func step(_ number: Int, toward position: RoutePosition?) throws -> RunningStep {
    if let step = steps[number] { return step }
    let step = RunningStep(graph.edges[number].handler, destination: position, in: run)
    steps[number] = step
    if number == finalWriter { step.context.account.position = .finalWriter }
    if case .bytes(_, _, splits: false) = destination { step.context.feedsOneFile = true }
    try step.start { try worker(for: step, isFinal: number == finalWriter) }
    return step
  }

  private func worker(for step: RunningStep, isFinal: Bool) throws -> RunningStep.Worker {
    if isFinal, case .bytes(_, let output, let splits) = destination {
      guard splits else { return try SingleFileWriter(step, into: output, in: run).worker }
      let writer = SplittingWriter(step, into: output, in: run)
      return RunningStep.Worker(take: writer.take, finish: writer.finish)
    }
    guard case .convert(let open) = step.handler.action else {
      return try .intermediate(step.handler, step.context) {
        self.run.spool { bytes in
          guard let position = step.destination else { return }
          let reader = InputReader(run: self.run, suggestedName: self.run.input.suggestedName, send: self.send)
          try reader.read(bytes, from: position, file: step.context.location.file)
        }
      }
    }
    let converter = try open(step.context) { value in
      guard let position = step.destination else { return }
      try self.send(step.track(value), from: position)
    }
    return RunningStep.Worker(converter)
  }
}
