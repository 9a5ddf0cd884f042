// The entries of an archive and the parts of a workbook, each of which takes a route of its own.
extension InputReader {
  func readEntry(
    _ bytes: ByteSource, named name: String, changedBy edit: RecordEdit?, beside archive: RoutePosition,
    _ context: HandlerContext
  ) throws -> Bool {
    guard let (entry, start) = try route(of: bytes, named: name, beside: archive),
      let first = start.move(0)?.edge.handler,
      // An archive's notes to its reader are not among its records.
      !first.readsUnstructured
    else { return false }
    // As in a folder, a table whose header no plugin knows may be about anything.
    let isGuess = first.readsOnlyInputOfItsType
    let gate = EntryGate(needsContent: edit != nil || isGuess, send: send)
    let books = run.account.tally
    var reader = InputReader(
      run: run, suggestedName: entry.name.map { FileName($0).stem }, send: gate.take, archiveDepth: archiveDepth + 1)
    reader.edits = try edit.map { try EditSequence($0, with: "", in: run.graphs.catalog) }
    do {
      try reader.read(entry.origin.open(context), from: start, file: context.location.file)
    } catch let refusal as TransferError where refusal.code == .malformed && isGuess && !gate.isOpen {
      run.account.tally = books
    } catch let damage as TransferError where damage.code == .malformed && !gate.isSending {
      // One damaged entry stops no other.
      try context.salvage(damage)
      return true
    }
    return gate.isOpen
  }

  /// - Returns: Why the part was not read, if it failed before its first record.
  func readPart(_ bytes: ByteSource, of type: ContentType, beside whole: RoutePosition, _ context: HandlerContext)
    throws
    -> TransferError?
  {
    guard let (part, start) = try route(of: bytes, named: type.nameOfPart, partType: type, beside: whole) else {
      return TransferError(.noRoute, "it holds nothing that can be written there")
    }
    let gate = EntryGate(needsContent: true, send: send)
    var reader = InputReader(run: run, suggestedName: suggestedName, send: gate.take, archiveDepth: archiveDepth + 1)
    reader.readsPart = true
    let books = run.account.tally
    do {
      try reader.read(part.origin.open(context), from: start, file: context.location.file)
    } catch let refusal as TransferError where refusal.code == .malformed && !gate.isOpen {
      run.account.tally = books
      return refusal
    }
    try gate.open()
    return nil
  }

  /// What some bytes are, and the start of their route, unless they are a picture or typed notes.
  ///
  /// `partType` is what a transcoder has made them as. An archive's entry has none.
  private func route(
    of bytes: ByteSource, named name: String, partType: ContentType? = nil, beside outer: RoutePosition
  ) throws -> (entry: ByteOrigin.Detected, start: RoutePosition)? {
    guard archiveDepth < Limit.deepestArchive else { return nil }
    let spool = Spool()
    try bytes.copy(to: spool)
    // What detection has to mend is reported when the entry is read.
    let silent = HandlerContext(alone: run.environment.options)
    let catalog = run.graphs.catalog
    let entry = try ByteOrigin(size: 0, open: spool.makeSource).detected(name: name, in: catalog, silent)
    // A sheet with many control characters does not look like text, and is a table all the same.
    let ownType = entry.type == .data ? partType ?? .data : entry.type
    let needsRecords = partType == nil
    var start = outer.restarted(from: ownType, needsRecords: needsRecords) ?? outer.restarted(atArchive: ownType)
    for type in catalog.tree.secondChoices(for: entry.sample, besides: entry.type) {
      guard let rival = outer.restarted(from: type, needsRecords: needsRecords) else { continue }
      if rival.rank?.deliversFarMore(than: start?.rank) == true { start = rival }
    }
    guard !entry.type.conforms(to: .image), let start, start.move(0)?.edge.handler.readsProse == false else {
      return nil
    }
    return (entry, start)
  }
}

/// Holds an entry's headers back until it shows that it has a record too.
private final class EntryGate {
  private(set) var isOpen: Bool
  /// Whether a record is with a later step. An error is then that step's, and no damage in the entry.
  private(set) var isSending: Bool = false
  private var waiting: [(record: TrackedRecord, position: RoutePosition)] = []
  private let send: (TrackedRecord, RoutePosition) throws -> Void

  init(needsContent: Bool, send: @escaping (TrackedRecord, RoutePosition) throws -> Void) {
    isOpen = !needsContent
    self.send = send
  }

  func take(_ record: TrackedRecord, from position: RoutePosition) throws {
    waiting.append((record, position))
    if isOpen || !record.isHeader { try open() }
  }

  /// Sends on what has waited.
  func open() throws {
    isOpen = true
    isSending = true
    for (record, position) in waiting { try send(record, position) }
    waiting.removeAll(keepingCapacity: true)
    isSending = false
  }
}
