/// Turns an input, or bytes that were made on the way, into tracked records.
struct InputReader {
  let run: TransferRun
  let suggestedName: String?
  /// Takes each record, with where it then stands.
  let send: (TrackedRecord, RoutePosition) throws -> Void
  /// How many archives the bytes are inside.
  var archiveDepth: Int = 0
  /// What the reader of the archive around the bytes does to their records.
  var edits: EditSequence?
  /// Whether the bytes are a part that a transcoder has made, such as a workbook's sheet.
  var readsPart: Bool = false

  func read(_ payload: Representation.Payload, from start: RoutePosition, file: String?) throws {
    switch payload {
    case .bytes(let origin):
      try read(run.open(origin, file: file), from: start, file: file)
    case .values(let values):
      for (number, value) in zip(1..., values) {
        let record = TrackedRecord(value, at: Location(file: file, record: values.count > 1 ? number : nil))
        run.account.noteRead(record)
        try send(record, start)
      }
    }
  }

  /// Takes bytes through any transcoders to the route's next reader.
  func read(_ bytes: ByteSource, from position: RoutePosition, file: String?) throws {
    guard let move = position.move(0) else { return }
    let handler = move.edge.handler
    let context = run.makeContext(type: position.node.contentType ?? .data, file: file)
    context.suggestedName = suggestedName
    context.readsOriginalInput = position.taken.isEmpty
    context.readsPart = readsPart
    let isOfInput = !position.handlers.contains(where: \.isWriter)
    var order = StepOrder.onLeg(number: 0, index: position.taken.count)
    if isOfInput { order = .reading(index: position.taken.count) }
    let doubt = run.noteUse(of: handler, at: order, file: file)
    if let doubt, isOfInput, run.verifier?.hasSeenInput == false { run.account.unverifiableInputLosses.append(doubt) }
    if handler.isReader { return try readRecords(bytes, by: move, from: position, context) }
    var hasReadParts = false
    if handler.holdsParts, let type = handler.output.contentType {
      context.partReader = { [unowned context] part in
        let refusal = try readPart(part, of: type, beside: position, context)
        hasReadParts = hasReadParts || refusal == nil
        return refusal
      }
    }
    let sink = run.spool { try read($0, from: move.destination, file: file) }
    try run.transcode(bytes, into: sink, with: handler, context)
    if !hasReadParts { try sink.close() }
  }

  private func readRecords(
    _ bytes: ByteSource, by move: RoutePosition.Move, from position: RoutePosition, _ context: HandlerContext
  ) throws {
    let handler = move.edge.handler
    guard case .read(let read) = handler.action else { return }
    // Records that were written on the way have been counted already.
    let isFirstReading = !position.handlers.contains(where: \.isWriter)
    if isFirstReading { context.account.position = .firstReader }
    run.account.noteReader()
    context.entryReader = { [unowned context] in
      try readEntry($0, named: $1, changedBy: $2.map(RecordEdit.init), beside: position, context)
    }
    context.laterFidelities = run.onward ?? move.destination.plannedHandlers.map(\.fidelity)
    var count = 0
    // An error that comes back through `send` is a later step's, and no damage in this input.
    var isSending = false
    // Doubts that are left after the last record have no original that could cancel them.
    defer { context.account.doubts.report(into: &run.account.tally) }
    try context.locatingErrors {
      do {
        try read(bytes, context) { value in
          let record = TrackedRecord(try edited(value, at: handler.output, context), at: context.location)
          count += record.count
          record.account.location.record = count > 0 ? count : nil
          record.account.location = context.shown(record.account.location)
          if !context.account.doubts.isEmpty { swap(&record.account.doubts, &context.account.doubts) }
          record.noteInventions(byReaderWith: handler.fidelity)
          if isFirstReading { run.account.noteRead(record) }
          isSending = true
          try send(record, move.destination)
          isSending = false
        }
      } catch var damage as TransferError where damage.code == .malformed && count > 0 && !isSending {
        if context.isSalvaging { damage.message += ", so nothing after that was read" }
        try context.salvage(damage)
      }
    }
  }

  private func edited(_ value: any Sendable, at node: Node, _ context: HandlerContext) throws -> any Sendable {
    guard let edits else { return value }
    let results = try edits.apply(to: value, at: node, isHeader: !TrackedRecord.isContent(value), context)
    return results.first { $0.node == node }?.value ?? value
  }

}
