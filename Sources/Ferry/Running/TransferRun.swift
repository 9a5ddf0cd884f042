/// What the parts of one running transfer share. A handler sees none of it but through its ``HandlerContext``.
struct TransferRun {
  let environment: HandlerEnvironment
  let account: TransferAccount
  let progress: ProgressMeter
  let graphs: GraphCache
  /// Whether the transfer only finds something out, and nobody gets its output.
  let isTrial: Bool

  var cancellation: Cancellation { environment.cancellation }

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

  func noteUse(of handler: Handler, position: Int, file: String?) {
    account.noteUse(of: handler.step, with: handler.fidelity, position: position, file: file)
  }
}
