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

  let options: TransferOptions
  let splits: Bool
  let cancellation: Cancellation
  /// After so many records, a trial gives up with ``TransferError/Code/limitExceeded``.
  var patience: Int = .max
  private let graphs: GraphCache
  private var isTrial: Bool = false
  private let progress: ProgressMeter
  private let planner: Planner
  private let envelope: Envelope?
  private let sharesWriter: Bool
  private var inputs: [Input] = []
  private var plan: TransferPlan = TransferPlan()
  private var unavailable: [Loss.Example] = []

  private init(
    unplanned items: [ItemProvider], to target: Node, splits: Bool, using graphs: GraphCache, options: TransferOptions,
    until cancellation: Cancellation
  ) throws {
    try graphs.catalog.options.validate(options)
    self.options = options
    self.splits = splits
    self.cancellation = cancellation
    self.graphs = graphs
    progress = ProgressMeter(calling: options.progress, until: cancellation)
    envelope = try options.envelope.map(graphs.catalog.envelope)
    sharesWriter = target.contentType != nil && (splits || items.count != 1 || !items[0].stages.isEmpty)
    planner = graphs.planner(for: items, to: target, passesThrough: !options.rewrites && !sharesWriter)
  }

  /// Plans a trial, whose output nobody gets, unless it would have to load a representation or run a caller's stage.
  init?(
    trying items: [ItemProvider], to target: Node, using graphs: GraphCache, options: TransferOptions,
    until cancellation: Cancellation = Cancellation()
  ) throws {
    guard items.allSatisfy(\.stages.isEmpty) else { return nil }
    try self.init(unplanned: items, to: target, splits: false, using: graphs, options: options, until: cancellation)
    isTrial = true
    plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
    for (item, plan) in zip(items, plan.plans) {
      guard case .ready(let payload) = item.representations[plan.index].content else { return nil }
      inputs.append(Input(plan: plan, payload: payload, item: item))
    }
  }

  /// Plans for a caller that has no task, and so cannot wait for a loader.
  init(blocking items: [ItemProvider], to target: Node, using graphs: GraphCache, options: TransferOptions) throws {
    try self.init(unplanned: items, to: target, splits: false, using: graphs, options: options, until: Cancellation())
    plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
    for (item, plan) in zip(items, plan.plans) {
      let representation = item.representations[plan.index]
      if case .ready(let payload) = representation.content {
        inputs.append(Input(plan: plan, payload: payload, item: item))
      } else if let file = representation.file {
        inputs.append(Input(plan: plan, payload: .bytes(try ByteOrigin(file: file)), item: item))
      } else {
        let error = TransferError(.unavailable, "\(plan.source) is loaded asynchronously", advice: "await the load")
        throw TransferError.locating(error, at: Location(file: item.label))
      }
    }
  }

  /// Plans, and loads the chosen representations. Where one is unavailable, it plans again without that.
  init(
    _ items: [ItemProvider], to target: Node, splits: Bool = false, using graphs: GraphCache, options: TransferOptions
  )
    async throws
  {
    try self.init(unplanned: items, to: target, splits: splits, using: graphs, options: options, until: Cancellation())
    var items = items
    var lastFailure: (any Error)?
    repeat {
      do {
        plan = try planner.transferPlan(for: items, sharingWriter: sharesWriter)
      } catch {
        // That a representation was unavailable says more than that no other has a route.
        throw lastFailure ?? error
      }
      lastFailure = try await load(plan.plans, from: &items)
    } while inputs.count < items.count
  }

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
    return [type?.contentType, envelope?.type].compactMap { $0?.preferredExtension }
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
    try process(
      in: start(), to: .gathering(goal: { [planner] _ in planner.target }, allowsFallbacks: true, take: gathering.add))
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
      tail: handlers, source: inputs.first?.plan.source, envelope: envelope, run: run, openDestination: open)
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
    progress.complete()
    return report
  }

  private func process(in run: TransferRun, to destination: RecordRouter.Destination) throws {
    try Pipeline(graph: planner.graph, run: run, stagesByDetour: plan.stagesByDetour, destination: destination)
      .process(inputs)
  }

  private func start() -> TransferRun {
    var environment = HandlerEnvironment(options: options, types: planner.tree, cancellation: cancellation)
    environment.options.outputType = options.outputType ?? planner.target.contentType
    environment.isMerging = inputs.count > 1 && !splits
    environment.isSplitting = splits
    environment.mayBeAbridged = splits || inputs.contains { !$0.item.stages.isEmpty }
    environment.writesSingleValue = splits || (inputs.count == 1 && inputs[0].item.isSingleValue)
    let account = TransferAccount(exampleLimit: options.exampleLimit)
    account.tally.add(.unavailable, .representation, count: unavailable.count, examples: unavailable)
    for file in options.unreadFiles { account.tally.add(.skipped, .unreadFile) { file } }
    account.isAbridged = splits
    progress.expect(bytes: inputSize)
    return TransferRun(
      environment: environment, account: account, progress: progress, graphs: graphs, isTrial: isTrial, splits: splits,
      patience: patience)
  }

  /// Makes an input of each plan. A representation that is unavailable leaves its item, and its error is returned.
  private mutating func load(_ plans: [Plan], from items: inout [ItemProvider]) async throws -> (any Error)? {
    var failure: (any Error)?
    inputs = []
    for (index, plan) in plans.enumerated() {
      let item = items[index]
      let location = Location(file: item.label)
      do {
        let payload = try await item.representations[plan.index].load { [progress] fraction in
          progress.noteLoaded((Double(index) + min(fraction, 1)) / Double(plans.count))
        }
        // If another item makes us plan again, this one is not loaded twice.
        items[index].representations[plan.index].content = .ready(payload)
        inputs.append(Input(plan: plan, payload: payload, item: item))
      } catch let error as TransferError where error.code == .unavailable {
        items[index].representations.remove(at: plan.index)
        unavailable.append(Loss.Example(location: location, detail: "\(plan.source): \(error.message)"))
        failure = TransferError.locating(error, at: location)
      } catch {
        throw TransferError.locating(error, at: location)
      }
    }
    return failure
  }
}

extension Catalog {
  fileprivate func envelope(_ type: ContentType) throws -> Envelope {
    guard let envelope = envelopes[tree.canonical(type)] else {
      throw TransferError(.noRoute, "no plugin wraps data in \(type)")
    }
    return envelope
  }
}
