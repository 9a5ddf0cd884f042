/// A converter or a writer at work. All inputs share it, so that it can relate their records.
final class RunningStep {
  /// What does the work: the handler itself, or something that opens it for each output.
  struct Worker {
    /// Takes a record, or returns `false` to decline it.
    let take: (TrackedRecord) throws -> Bool
    let finish: () throws -> Void
  }

  let handler: Handler
  let context: HandlerContext
  /// Where what it makes of the latest record goes on from.
  private(set) var destination: RoutePosition?
  /// The position from which the context knows the later steps.
  private var plannedFrom: RoutePosition?
  private let run: TransferRun
  private let account: StepAccount
  private var worker: Worker?
  private var isUsed: Bool = false
  /// Whether it has held a record back.
  private(set) var isHolding: Bool = false
  /// The records that it declined while it held others, which wait so that the order stays.
  var waiting: [(record: TrackedRecord, position: RoutePosition)] = []

  init(_ handler: Handler, destination: RoutePosition?, in run: TransferRun) {
    self.handler = handler
    self.destination = destination
    self.run = run
    context = run.makeContext(type: handler.output.contentType ?? .item)
    context.fidelity = handler.fidelity
    let balance = RecordBalance(combinesRecords: handler.combinesRecords, exampleLimit: run.account.tally.exampleLimit)
    account = StepAccount(
      step: handler.step, fidelity: handler.fidelity, balance: handler.isWriter ? nil : balance,
      handler: context.account, isSplitting: run.splits)
  }

  func start(_ makeWorker: () throws -> Worker) throws { worker = try context.locatingErrors(makeWorker) }

  /// Hands over a record, and says what became of it.
  func take(_ record: TrackedRecord, toward destination: RoutePosition, suggestedName: String?) throws -> StepOutcome {
    if destination !== plannedFrom { context.laterFidelities = destination.plannedHandlers.map(\.fidelity) }
    plannedFrom = destination
    self.destination = destination
    context.location = account.identified(record.account.location)
    context.suggestedName = suggestedName
    let outcome = try account.handle(record) { try context.locatingErrors { try worker?.take(record) ?? false } }
    if outcome == .held { isHolding = true }
    return outcome
  }

  /// Puts the step into the report, the first time that it has taken a record.
  func noteUse(at order: StepOrder, file: String?) {
    guard !isUsed else { return }
    isUsed = true
    run.noteUse(of: handler, at: order, file: file)
  }

  /// What a converter has emitted, with its account.
  func track(_ value: any Sendable) -> TrackedRecord { account.track(value, at: context.location) }

  /// - Parameter file: The input that errors and reports now belong to, if there is only one.
  func finish(file: String?) throws {
    defer { stop() }
    context.location = Location(file: file)
    try context.locatingErrors { try worker?.finish() }
    account.close(file: file)
  }

  /// Lets go of the handler, whose closures hold on to this step.
  func stop() { worker = nil }
}

extension RunningStep.Worker {
  init(_ open: OpenHandler) { self.init(take: { try open.write($0.value) }, finish: open.finish) }

  /// A writer in the middle of a route, whose bytes go to the sinks that `makeSink` gives, to be read again.
  static func intermediate(
    _ handler: Handler, _ context: HandlerContext, makeSink: @escaping () -> ByteSink
  ) throws -> Self {
    guard handler.writesOneRecord else { return Self(try handler.openWriter(into: makeSink(), context)) }
    return Self { record in
      let writer = try handler.openWriter(into: makeSink(), context)
      guard try writer.write(record.value) else { return false }
      try writer.finish()
      return true
    } finish: {
    }
  }
}

extension Handler {
  /// Starts a writer, whose finish also closes `sink`.
  func openWriter(into sink: ByteSink, _ context: HandlerContext) throws -> OpenHandler {
    guard case .write(_, let open) = action else { return OpenHandler { _ in false } }
    let writer = try open(sink, context)
    return OpenHandler(write: writer.write) {
      try writer.finish()
      try sink.close()
    }
  }
}
