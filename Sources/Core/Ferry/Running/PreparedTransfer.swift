/// A transfer that is planned and whose representations are at hand, ready to run on a thread.
struct PreparedTransfer: Sendable {
  struct Input: Sendable {
    let plan: Plan
    let payload: Representation.Payload
    let item: ItemProvider
  }

  /// How a caller takes values.
  enum Delivery {
    /// It has room for one, so a header cannot go there.
    case one
    /// It gets them all once the transfer has succeeded.
    case all
    /// It gets each at once and cannot give it back, so a loss that fails the transfer must do so before that.
    case streamed
  }

  let order: TransferOrder
  let plan: TransferPlan
  let inputs: [Input]
  /// The better representations that could not be had.
  var unavailable: [Loss.Example] = []
  var runsOnCallersThread: Bool = false
  var isTrial: Bool = false
  /// After so many records, a trial gives up with ``TransferError/Code/limitExceeded``.
  var trialRecordLimit: Int = .max

  var options: TransferOptions { order.options }
  var cancellation: Cancellation { order.cancellation }
  var splits: Bool { order.splits }
  private var planner: Planner { order.planner }

  /// Runs work on the transfer's own thread.
  func offload<Output: Sendable>(_ work: @escaping @Sendable () throws -> Output) async throws -> Output {
    try await cancellation.offload(under: options, work)
  }

  /// The handlers on the inputs' best routes.
  var handlers: [Handler] { inputs.flatMap(\.plan.path.edges).map { planner.graph.edges[$0].handler } }

  /// How many bytes the inputs have, as they are stored.
  var inputSize: Int { inputs.map(\.payload.size).reduce(0, +) }

  /// The extensions of a file that holds the output.
  var extensions: [String] {
    let type = plan.tail.last.map { planner.graph.edges[$0].handler.output } ?? inputs.first?.plan.source
    return [type?.contentType, order.envelope?.type].compactMap { $0?.preferredExtension }
  }

  /// Runs the transfer, calling `body` with each record that arrives.
  func deliver(_ delivery: Delivery, to body: @escaping (any Sendable) throws -> Void) throws -> TransferReport {
    let run = start()
    let takesHeaders = delivery != .one && !options.omitsHeaders
    let failsAtOnce = delivery == .streamed && options.failsOnLoss
    let destination = RecordRouter.Destination.values(planner.target, takesHeaders: takesHeaders) { record in
      if failsAtOnce && !run.account.tally.isEmpty { throw TransferError(refusing: run.account.report) }
      try body(record)
    }
    try process(in: run, to: destination)
    return run.account.report
  }

  /// Runs the transfer for a comparison, which also gets the records that cannot become the target.
  func gather(into gathering: Gathering) throws {
    let run = start()
    if gathering.keepsLeftovers {
      run.account.tally.evidence = LossTally.Evidence()
      run.account.tally.keepsLeftovers = true
    }
    try process(
      in: run, to: .gathering(goal: { [planner] _ in planner.target }, allowsFallbacks: true, take: gathering.add))
    gathering.leftovers += run.account.tally.evidence?.leftovers ?? []
  }

  /// Runs the transfer into the sink that `open` makes. When splitting, it is called with each record's name.
  func write(to open: @escaping (String?) throws -> ByteSink) throws -> TransferReport {
    try write(in: start(), to: open)
  }

  /// Runs the transfer, calling `send` with each chunk as soon as there is one. A loss that fails it does so before that.
  func stream(to send: @escaping ([UInt8]) throws -> Void) throws -> TransferReport {
    var run = start()
    run.environment.isStreaming = true
    return try write(in: run) { [account = run.account] _ in
      ByteSink(push: { chunk in
        if options.failsOnLoss && !account.tally.isEmpty { throw TransferError(refusing: account.report) }
        try send(chunk)
      })
    }
  }

  private func write(in run: TransferRun, to open: @escaping (String?) throws -> ByteSink) throws -> TransferReport {
    let handlers = plan.tail.map { planner.graph.edges[$0].handler }
    var run = run
    if options.verifies, let type = (handlers.last?.output ?? inputs.first?.plan.source)?.contentType {
      run.verifier = try Verifier(of: inputs, writing: type, in: planner.graph, run)
    }
    let output = OutputChain(
      tail: handlers, source: inputs.first?.plan.source, envelope: order.envelope, run: run, openDestination: open)
    if handlers.first?.isWriter == true {
      try process(in: run, to: .bytes(tail: plan.tail, output, splits: splits))
    } else if let input = inputs.first,
      case .bytes(let origin) = try run.verifier?.start(input, in: planner.graph, run) ?? input.payload
    {
      try output.copy(origin, from: input.item.label)
    }
    try run.verifier?.conclude()
    return try approved(run.account.report)
  }

  /// The report of a transfer that has succeeded, unless its losses fail it.
  func approved(_ report: TransferReport) throws -> TransferReport {
    guard report.isLossless || !options.failsOnLoss else { throw TransferError(refusing: report) }
    order.progress.complete()
    return report
  }

  private func process(in run: TransferRun, to destination: RecordRouter.Destination) throws {
    try Pipeline(graph: planner.graph, run: run, stagesByDetour: plan.stagesByDetour, destination: destination)
      .process(inputs)
  }

  private func start() -> TransferRun {
    var environment = HandlerEnvironment(options: options, types: planner.tree, cancellation: cancellation)
    environment.options.outputType = options.outputType ?? planner.target.contentType
    if runsOnCallersThread { environment.deepestNesting = Limit.deepestOnAnyThread }
    environment.isMerging = inputs.count > 1 && !splits
    environment.isSplitting = splits
    environment.mayBeAbridged = splits || inputs.contains { !$0.item.stages.isEmpty }
    environment.writesSingleValue = splits || (inputs.count == 1 && inputs[0].item.isSingleValue)
    let account = TransferAccount(exampleLimit: options.exampleLimit, inputs: inputs.map { $0.item.label ?? "" })
    account.tally.add(.unavailable, .representation, count: unavailable.count, examples: unavailable)
    account.tally.add(.skipped, .unreadFile, count: options.unreadFiles.count, examples: options.unreadFiles)
    account.isAbridged = splits
    account.lacksRecords = splits
    order.progress.expect(bytes: inputSize)
    return TransferRun(
      environment: environment, account: account, progress: order.progress, graphs: order.graphs, isTrial: isTrial,
      trialRecordLimit: trialRecordLimit)
  }
}
