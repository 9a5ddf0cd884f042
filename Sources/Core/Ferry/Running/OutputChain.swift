/// What bytes go through after the final writer: any transcoders, the envelope, and the file or the memory.
struct OutputChain {
  /// The final writer, if there is one, and the transcoders after it.
  let tail: [Handler]
  /// What is fed in, if the tail starts without a writer.
  let source: Node?
  let envelope: Envelope?
  let run: TransferRun
  /// Makes the sink at the very end, for a record of this name when splitting.
  let openDestination: (String?) throws -> ByteSink

  /// The type that comes out, before any envelope.
  var type: ContentType? { tail.last?.output.contentType }

  /// Sends bytes that need no writer.
  func copy(_ origin: ByteOrigin, from file: String?) throws {
    try run.makeContext(file: file).locatingErrors {
      let sink = try open(named: nil, file: file)
      try run.open(origin, file: file).copy(to: sink)
      try sink.close()
    }
  }

  /// The start of the chain for one output, which is complete when that is closed.
  func open(named name: String?, file: String? = nil) throws -> ByteSink {
    let destination = try run.cancellation.watch(openDestination(name))
    var sink = try wrapped(run.verifier?.watching(destination, inside: envelope) ?? destination)
    for (index, handler) in tail.enumerated().reversed() where !handler.isWriter {
      let input = index > 0 ? tail[index - 1].output : source
      let context = run.makeContext(type: input?.contentType ?? .data, file: file)
      context.readsOriginalInput = index == 0
      let next = sink
      sink = run.spool { bytes in
        run.noteUse(of: handler, at: .afterWriter(index: index), file: file)
        let shortfall = try run.transcode(bytes, into: next, with: handler, context)
        run.account.noteUnwritten(count: min(shortfall, run.account.recordsWritten))
        try next.close()
      }
    }
    return sink
  }

  private func wrapped(_ destination: ByteSink) throws -> ByteSink {
    guard let envelope else { return destination }
    let inner = try envelope.wrap(destination, run.makeContext(type: envelope.type))
    return ByteSink(push: inner.write) {
      try inner.close()
      try destination.close()
    }
  }
}
