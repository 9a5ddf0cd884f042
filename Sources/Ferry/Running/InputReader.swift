/// Turns an input, or bytes that were made on the way, into tracked records.
struct InputReader {
  /// How many archives may stand one inside another.
  private static let deepestArchive: Int = 4

  let run: TransferRun
  let suggestedName: String?
  /// Takes each record, with where it then stands.
  let send: (TrackedRecord, RoutePosition) throws -> Void
  /// How many archives the bytes are inside.
  var archiveDepth: Int = 0
  /// What the reader of the archive around the bytes does to their records.
  var edits: EditSequence?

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
    // An input's reader comes before the steps of every leg.
    let isOfInput = !position.handlers.contains(where: \.isWriter)
    let doubt = run.noteUse(of: handler, position: (isOfInput ? .min : 0) + position.taken.count, file: file)
    if let doubt, isOfInput, run.verifier?.hasSeenInput == false { run.account.doubtsAboutInput.append(doubt) }
    if handler.isReader { return try readRecords(bytes, by: move, from: position, context) }
    let sink = run.spool { try read($0, from: move.destination, file: file) }
    try run.transcode(bytes, into: sink, with: handler, context)
    try sink.close()
  }

  private func readRecords(
    _ bytes: ByteSource, by move: RoutePosition.Move, from position: RoutePosition, _ context: HandlerContext
  ) throws {
    let handler = move.edge.handler
    guard case .read(let read) = handler.action else { return }
    // Records that were written on the way have been counted already.
    let isFirstReading = !position.handlers.contains(where: \.isWriter)
    if isFirstReading { context.account.position = .firstReader }
    context.entryReader = { [unowned context] in try readEntry($0, named: $1, changedBy: $2, beside: position, context)
    }
    context.laterFidelities = run.onward ?? move.destination.plannedHandlers.map(\.fidelity)
    var count = 0
    // An error that comes back through `send` is a later step's, and no damage in this input.
    var isSending = false
    try context.locatingErrors {
      do {
        try read(bytes, context) { value in
          let record = TrackedRecord(try edited(value, at: handler.output, context), at: context.location)
          count += record.count
          record.account.location.record = count > 0 ? count : nil
          record.account.location = context.shown(record.account.location)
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

  private func readEntry(
    _ bytes: ByteSource, named name: String, changedBy edit: RecordEdit?, beside archive: RoutePosition,
    _ context: HandlerContext
  ) throws -> Bool {
    guard archiveDepth < Self.deepestArchive else { return false }
    let spool = Spool()
    try bytes.copy(to: spool)
    // What detection has to mend is reported when the entry is read.
    let silent = HandlerContext(alone: run.environment.options)
    let entry = try ByteOrigin(size: 0, open: spool.makeSource).detected(name: name, in: run.graphs.catalog, silent)
    guard !entry.type.conforms(to: .image), let start = archive.restarted(from: entry.type),
      let first = start.move(0)?.edge.handler, first.readsStructure || !first.isReader,
      !first.readsOnlyInputOfItsType
    else { return false }
    let gate = EntryGate(needsContent: edit != nil, send: send)
    var reader = InputReader(
      run: run, suggestedName: entry.name.map { FileName($0).stem }, send: gate.take, archiveDepth: archiveDepth + 1)
    reader.edits = try edit.map { try EditSequence($0, with: "", in: run.graphs.catalog) }
    do {
      try reader.read(entry.origin.open(context), from: start, file: context.location.file)
    } catch let damage as TransferError where damage.code == .malformed && !gate.isSending {
      // One damaged entry stops no other.
      try context.salvage(damage)
      return true
    }
    return gate.isOpen
  }
}

/// Holds an entry's headers back until it shows that it has a record too.
private final class EntryGate {
  private(set) var isOpen: Bool
  /// Whether a later step has the word, whose errors are no damage in the entry.
  private(set) var isSending: Bool = false
  private var waiting: [(record: TrackedRecord, position: RoutePosition)] = []
  private let send: (TrackedRecord, RoutePosition) throws -> Void

  init(needsContent: Bool, send: @escaping (TrackedRecord, RoutePosition) throws -> Void) {
    isOpen = !needsContent
    self.send = send
  }

  func take(_ record: TrackedRecord, from position: RoutePosition) throws {
    waiting.append((record, position))
    isOpen = isOpen || !record.isHeader
    guard isOpen else { return }
    isSending = true
    for (record, position) in waiting { try send(record, position) }
    waiting.removeAll(keepingCapacity: true)
    isSending = false
  }
}
