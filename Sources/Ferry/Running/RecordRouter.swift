/// Moves records from a transfer's inputs to its destination, each by the best steps that accept it.
final class RecordRouter {
  enum Destination {
    /// The caller takes the records of this type, with or without headers.
    case values(Node, takesHeaders: Bool, deliver: (any Sendable) throws -> Void)
    /// The first edge of `tail` writes them all, or a file for each.
    case bytes(tail: [Int], OutputChain, splits: Bool)
  }

  /// The place of the final writer among a report's steps: after any that lead to it, and before its transcoders.
  private static let finalWriterPosition: Int = .max / 2

  private let graph: Graph
  private let run: TransferRun
  private let destination: Destination
  /// The number of the final writer's edge.
  private let finalWriter: Int?
  /// The steps at work, by the numbers of their edges.
  private var steps: [Int: RunningStep] = [:]
  private var inputNumber: Int = 0
  private var suggestedName: String?

  init(graph: Graph, run: TransferRun, destination: Destination) {
    self.graph = graph
    self.run = run
    self.destination = destination
    finalWriter = if case .bytes(let tail, _, _) = destination { tail.first } else { nil }
  }

  func route(_ inputs: [PreparedTransfer.Input]) throws {
    defer { for step in steps.values { step.stop() } }
    // It starts before any record comes, so that an output without records is still a whole file.
    let writer = try finalWriter.map { try step($0, toward: nil) }
    for input in inputs {
      inputNumber += 1
      suggestedName = input.suggestedName
      try reader.read(input.payload, from: start(of: input.plan), file: input.label)
    }
    try finishIntermediateSteps()
    writer?.noteUse(position: Self.finalWriterPosition, file: nil)
    try writer?.finish(file: nil)
  }

  private var reader: InputReader { InputReader(run: run, suggestedName: suggestedName, send: send) }

  private func start(of plan: Plan) -> RoutePosition {
    switch destination {
    case .values(let target, _, _):
      RoutePosition(startOf: plan, lastEdges: graph.edges(entering: target), tail: [], in: graph)
    case .bytes(let tail, _, _):
      RoutePosition(startOf: plan, lastEdges: Array(tail.prefix(1)), tail: Array(tail.dropFirst()), in: graph)
    }
  }

  /// Takes a record one step on. What that step makes of it comes back here.
  private func send(_ record: TrackedRecord, from position: RoutePosition) throws {
    try run.cancellation.check()
    if case .values(position.node, let takesHeaders, let deliver) = destination, takesHeaders || !record.isHeader {
      run.account.settle(record.account)
      try deliver(record.value)
      return run.account.noteWritten(record)
    }
    var firstReason: String?
    for rank in 0... {
      guard let move = position.move(rank) else { break }
      if let reason = move.edge.handler.refusal?.reason(record.value) {
        if let step = steps[move.number], step.isHolding { return step.waiting.append((record, position)) }
        firstReason = firstReason ?? reason
      } else if suits(move, record, isFallback: rank > 0), try offer(record, to: move) != .declined {
        return
      }
    }
    run.account.noteStranded(record, because: firstReason ?? "no step takes it on from \(position.node)")
  }

  /// A header must not fill a writer that has room for one record, nor start a detour that its records do not take.
  private func suits(_ move: RoutePosition.Move, _ record: TrackedRecord, isFallback: Bool) -> Bool {
    guard record.isHeader else { return true }
    let handler = move.edge.handler
    let isDetour = handler.isWriter && move.number != finalWriter && isFallback
    return !handler.writesOneRecord && !isDetour
  }

  private func offer(_ record: TrackedRecord, to move: RoutePosition.Move) throws -> StepOutcome {
    let step = try step(move.number, toward: move.destination)
    let outcome = try step.take(record, toward: move.destination, suggestedName: suggestedName)
    guard outcome != .declined else { return outcome }
    if move.number == finalWriter {
      run.account.noteWritten(record)
    } else {
      step.noteUse(position: move.destination.taken.count - 1, file: record.account.location.file)
    }
    return outcome
  }

  /// Finishes the steps nearest the input first, since what they still hold goes on to the others.
  private func finishIntermediateSteps() throws {
    func order(_ number: Int) -> (depth: Int, number: Int) { (steps[number]?.destination?.taken.count ?? 0, number) }
    while let number = steps.keys.filter({ $0 != finalWriter }).min(by: { order($0) < order($1) }),
      let step = steps.removeValue(forKey: number)
    {
      try step.finish(file: run.environment.isMerging ? nil : step.context.location.file)
      for (record, position) in step.waiting { try send(record, from: position) }
    }
  }

  /// The step at work on an edge, which is started when it is first needed.
  private func step(_ number: Int, toward position: RoutePosition?) throws -> RunningStep {
    if let step = steps[number] { return step }
    let step = RunningStep(graph.edges[number].handler, destination: position, in: run)
    steps[number] = step
    if number == finalWriter { step.context.account.position = .finalWriter }
    try step.start { try worker(for: step, isFinal: number == finalWriter) }
    return step
  }

  private func worker(for step: RunningStep, isFinal: Bool) throws -> RunningStep.Worker {
    if isFinal, case .bytes(_, let output, let splits) = destination {
      guard splits else { return try SingleFileWriter(step, into: output, in: run).worker }
      let writer = SplittingWriter(step, into: output, in: run)
      return RunningStep.Worker(take: { try writer.take($0, fromInput: self.inputNumber) }, finish: writer.finish)
    }
    guard case .convert(let open) = step.handler.action else {
      return try .intermediate(step.handler, step.context) {
        self.run.spool { bytes in
          guard let position = step.destination else { return }
          try self.reader.read(bytes, from: position, file: step.context.location.file)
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
