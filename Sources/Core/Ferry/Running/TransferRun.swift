/// What the parts of one running transfer share. A handler sees none of it but through its ``HandlerContext``.
struct TransferRun {
  /// The input that is being read.
  final class CurrentInput {
    var number: Int = 0
    var suggestedName: String?
  }

  var environment: HandlerEnvironment
  let account: TransferAccount
  let progress: ProgressMeter
  let graphs: GraphCache
  /// Whether the transfer only finds something out, and nobody gets its output.
  let isTrial: Bool
  /// How many records a trial reads before it gives up.
  var trialRecordLimit: Int = .max

  let input: CurrentInput = CurrentInput()
  /// The steps after the reader of the input at hand, if its route does not show them because it ends at a stage.
  var onward: [Fidelity]?
  /// Set if the output is to be read back.
  var verifier: Verifier?

  var cancellation: Cancellation { environment.cancellation }
  /// Whether each record gets a file of its own.
  var splits: Bool { environment.isSplitting }

  /// The same run for an input that came with a charset. The caller's own choice stands.
  func reading(in charset: Charset?) -> TransferRun {
    guard let charset, environment.options.value(of: .encoding) == nil else { return self }
    var copy = self
    copy.environment.options.set(.encoding, to: charset)
    return copy
  }

  func makeContext(type: ContentType = .item, file: String? = nil) -> HandlerContext {
    let context = HandlerContext(environment, reportingTo: account, type: type)
    context.location.file = file
    return context
  }

  /// An input's bytes, whose reading drives the progress.
  func open(_ origin: ByteOrigin, file: String?) throws -> ByteSource {
    let context = makeContext(file: file)
    return try context.locatingErrors { try origin.open(context, progress: progress) }
  }

  /// A sink whose bytes wait, and are handed to `next` when it is closed.
  func spool(then next: @escaping (ByteSource) throws -> Void) -> ByteSink {
    cancellation.watch(Spool.sink { [cancellation] in try next(cancellation.watch($0)) })
  }

  @discardableResult
  func noteUse(of handler: Handler, at order: StepOrder, file: String?) -> Loss.Example? {
    account.noteUse(of: handler.step, with: handler.fidelity, at: order, file: file)
  }
}
