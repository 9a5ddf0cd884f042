@_spi(Plugins) import FerryBasics

extension TransferRun {
  /// Runs a transcoder. Where nobody can see what that loses, the records on both sides of it are counted.
  ///
  /// - Returns: How many records it has left out.
  @discardableResult
  func transcode(_ source: ByteSource, into sink: ByteSink, with handler: Handler, _ context: HandlerContext) throws
    -> Int
  {
    guard case .transcode(let transcode) = handler.action else { return 0 }
    return try context.locatingErrors {
      guard handler.fidelity.isUnverified, !isTrial, let records = recordType(of: context.type),
        let outputType = handler.output.contentType
      else {
        try transcode(source, sink, context)
        return 0
      }
      let input = Spool()
      let output = Spool()
      try source.copy(to: input)
      let outputSink = cancellation.watch(ByteSink(push: output.write))
      try transcode(cancellation.watch(input.source()), outputSink, context)
      try outputSink.close()
      let before = try count(records, in: input, of: context.type)
      let after = try count(records, in: output, of: outputType)
      try output.source().copy(to: sink)
      guard let before, let after, after < before else { return 0 }
      try noteShortfall(of: handler, from: before, to: after, context)
      return before - after
    }
  }

  /// The records that bytes of a type can be read as without loss.
  private func recordType(of type: ContentType) -> Node? {
    let graph = graphs.planner(for: [], to: .bytes(type)).graph
    let handlers = graph.edges(leaving: .bytes(type)).map { graph.edges[$0].handler }
    return handlers.first { $0.readsStructure && $0.fidelity.keepsTheRest }?.output
  }

  /// How many records some bytes hold, or `nil` if Ferry cannot tell.
  private func count(_ records: Node, in bytes: Spool, of type: ContentType) throws -> Int? {
    let item = ItemProvider(bytes, as: type)
    let options = TransferOptions(limits: environment.options.limits)
    let trial = try? TransferOrder([item], to: records, using: graphs, options: options, until: cancellation).trial()
    // Typed notes have no number of records that could be held against a program.
    guard let trial, !trial.handlers.contains(where: \.readsProse) else { return nil }
    let count = try? trial.deliver(.all) { _ in }.recordsRead
    try cancellation.check()
    return count
  }

  private func noteShortfall(of handler: Handler, from before: Int, to after: Int, _ context: HandlerContext) throws {
    let detail = "'\(handler.plugin)' was given \(before.counting("record")), and its output holds \(after)"
    guard after > 0 else { throw TransferError(.noRecords, detail) }
    let example = Loss.Example(location: Location(file: context.location.file), detail: detail)
    account.tally.add(.skipped, .record, count: before - after, examples: [example])
  }
}
