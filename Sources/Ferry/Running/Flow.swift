/// Moves records from a job's inputs to its end, each by the best steps that accept it.
final class Flow {
  enum End {
    case records(Node, (any Sendable) throws -> Void)
    case bytes(tail: [Int], Outlet, splits: Bool)
  }

  /// A converter or a writer at work. All inputs share it, so that it can relate their records.
  private final class Stage {
    let context: HandlerContext
    var step: OpenStep = OpenStep { _ in false }
    /// Where the latest record that came in goes on from.
    var cursor: Cursor?
    /// What that record held, while the handler has yet to emit for it.
    var held: Set<Facet>?
    var isUsed: Bool = false
    /// Once a converter holds records back, those that it declines wait behind them, so that the order stays.
    var waiting: [() throws -> Void]?

    init(_ context: HandlerContext) { self.context = context }
  }

  private let graph: Graph
  private let transfer: Transfer
  private let end: End
  private var stages: [Int: Stage] = [:]
  private var finalWriter: Int?

  private var suggestedName: String?

  init(graph: Graph, transfer: Transfer, end: End) {
    self.graph = graph
    self.transfer = transfer
    self.end = end
    if case .bytes(let tail, _, _) = end { finalWriter = tail.first }
  }

  func run(_ inputs: [Job.Input]) throws {
    // Stages and their handlers hold on to each other.
    defer { for stage in stages.values { (stage.step, stage.waiting) = (OpenStep { _ in false }, nil) } }
    let last = try finalWriter.map { try stage(for: $0) }
    for input in inputs { try feed(input) }
    while let (edge, stage) = stages.filter({ $0.key != finalWriter }).min(by: { depth($0) < depth($1) }) {
      stages[edge] = nil
      try finish(stage)
    }
    guard let last, let finalWriter else { return }
    transfer.took(graph.edges[finalWriter].handler, position: Int.max / 2, at: Location())
    last.context.location = Location()
    try finish(last)
  }

  private func depth(_ entry: (key: Int, value: Stage)) -> (Int, Int) {
    (entry.value.cursor?.prefix.count ?? 0, entry.key)
  }

  private func finish(_ stage: Stage) throws {
    defer { stage.step = OpenStep { _ in false } }
    stage.context.location = Location(file: transfer.isMerging ? nil : stage.context.location.file)
    try stage.context.locatingErrors(stage.step.finish)
    for resume in stage.waiting.take() ?? [] { try resume() }
  }

  private func feed(_ input: Job.Input) throws {
    let source = input.plan.source
    var search = Search(
      firstEdges: graph.edges(leaving: source), sourceNode: source.recordType == nil ? nil : graph.numbers[source],
      lastEdges: [], excluded: input.plan.excluded)
    switch end {
    case .records(let target, _): search.lastEdges = graph.edges(entering: target)
    case .bytes(let tail, _, _): (search.lastEdges, search.tail) = (Array(tail.prefix(1)), Array(tail.dropFirst()))
    }
    let cursor = Cursor(planned: input.plan.path.edges[...], search: search)
    suggestedName = input.suggestedName
    switch input.payload {
    case .values(let values):
      for (index, value) in values.enumerated() {
        let location = Location(file: input.label, record: values.count > 1 ? index + 1 : nil)
        if (value as? any FacetedRecord)?.isHeader != true { transfer.recordsRead += 1 }
        try advance(value, at: source, from: cursor, Ledger(location: location))
      }
    case .bytes(let origin):
      let context = HandlerContext(transfer)
      context.location.file = input.label
      let bytes = try context.locatingErrors { try origin.open(context) }
      try advance(bytes, of: source, from: cursor, file: input.label)
    }
  }

  private func advance(_ bytes: ByteSource, of node: Node, from cursor: Cursor, file: String?) throws {
    guard let (edge, next) = cursor.step(0, in: graph) else { return }
    let handler = graph.edges[edge].handler
    let context = HandlerContext(transfer, type: node.contentType ?? .data)
    (context.suggestedName, context.location.file, context.hasRealLines) = (suggestedName, file, cursor.prefix.isEmpty)
    transfer.took(handler, position: cursor.prefix.count, at: context.location)
    switch handler.action {
    case .read(let read):
      let isFirstReader = !cursor.prefix.contains { graph.edges[$0].handler.isWriter }
      let invented = handler.fidelity.invented.filter { handler.fidelity.fate(of: $0) == .dropped }
      var count = 0
      try context.locatingErrors {
        try read(bytes, context) { record in
          let faceted = record as? any FacetedRecord
          if faceted?.isHeader != true {
            count += 1
            transfer.recordsRead += isFirstReader ? 1 : 0
          }
          var ledger = Ledger(
            location: context.real(Location(file: context.location.file, line: context.location.line, record: count)))
          for facet in invented where faceted?.facets.contains(facet) ?? true {
            ledger.note(Ledger.Entry(kind: .invented, facet: facet))
          }
          try advance(record, at: handler.output, from: next, ledger)
        }
      }
    case .transcode(let transcode):
      let sink = spool { try self.advance($0, of: handler.output, from: next, file: file) }
      try context.locatingErrors { try transcode(bytes, sink, context) }
      try sink.close()
    case .convert, .write:
      break
    }
  }

  private func advance(_ record: any Sendable, at node: Node, from cursor: Cursor, _ ledger: Ledger) throws {
    try transfer.monitor.check()
    let faceted = record as? any FacetedRecord
    let isHeader = faceted?.isHeader == true
    var ledger = ledger
    ledger.recordName = faceted?.recordName ?? ledger.recordName
    if case .records(node, let deliver) = end {
      transfer.tally.settle(ledger)
      try deliver(record)
      transfer.recordsWritten += isHeader ? 0 : 1
      return
    }
    var (rank, reason): (Int, String?) = (0, nil)
    while let (edge, next) = cursor.step(rank, in: graph) {
      rank += 1
      let handler = graph.edges[edge].handler
      if let refusal = handler.refusal?.reason(record) {
        reason = reason ?? refusal
        guard let stage = stages[edge], stage.waiting != nil else { continue }
        stage.waiting?.append { [ledger] in try self.advance(record, at: node, from: cursor, ledger) }
        return
      } else if isHeader && handler.isWriter && edge != finalWriter && rank > 1 {
        continue
      } else if try offer(record, to: edge, then: next, ledger) {
        transfer.recordsWritten += edge == finalWriter && !isHeader ? 1 : 0
        return
      }
    }
    if let faceted, isHeader {
      ledger.pass(faceted.facets, through: [])
      transfer.tally.settle(ledger)
    } else {
      transfer.tally.add(.skipped, .record) { ledger.example(reason ?? "no step takes it on from \(node)") }
    }
  }

  /// Hands a record to a converter or a writer, and returns whether that took it.
  private func offer(_ record: any Sendable, to edge: Int, then cursor: Cursor, _ ledger: Ledger) throws -> Bool {
    let handler = graph.edges[edge].handler
    let stage = try stage(for: edge)
    var ledger = ledger
    if !handler.needsNoAudit {
      let held = (record as? any FacetedRecord)?.facets
      ledger.pass(held ?? [], through: handler.fidelity)
      if held == nil && !handler.fidelity.isUnverified {
        ledger.note(Ledger.Entry(kind: .dropped, facet: .unknown, detail: "\(handler.step) keeps less than everything"))
      }
      stage.held = held ?? Set(handler.fidelity.invented.filter { handler.fidelity.fate(of: $0) != .dropped })
      if handler.isWriter { noteInventions(of: handler, stage, output: nil, in: &ledger) }
    }
    (stage.cursor, stage.context.ledger) = (cursor, ledger)
    (stage.context.location, stage.context.suggestedName) = (ledger.location, suggestedName)
    defer { (stage.context.ledger, stage.held) = (nil, nil) }
    guard try stage.context.locatingErrors({ try stage.step.write(record) }) else { return false }
    if let rest = stage.context.ledger {
      transfer.tally.settle(rest)
      if !handler.isWriter { stage.waiting = stage.waiting.take() ?? [] }
    }
    if !stage.isUsed && edge != finalWriter {
      transfer.took(handler, position: cursor.prefix.count - 1, at: ledger.location)
    }
    stage.isUsed = true
    return true
  }

  private func noteInventions(of handler: Handler, _ stage: Stage, output: (any Sendable)?, in ledger: inout Ledger) {
    guard !handler.fidelity.invented.isEmpty, let held = stage.held else { return }
    let made = (output as? any FacetedRecord)?.facets
    for facet in handler.fidelity.invented.subtracting(held) where made?.contains(facet) ?? true {
      ledger.note(Ledger.Entry(kind: .invented, facet: facet))
    }
  }

  private func stage(for edge: Int) throws -> Stage {
    if let open = stages[edge] { return open }
    let handler = graph.edges[edge].handler
    let stage = Stage(HandlerContext(transfer, type: handler.output.contentType ?? .item))
    stages[edge] = stage
    stage.step = try stage.context.locatingErrors {
      if edge == finalWriter, case .bytes(_, let outlet, let splits) = end {
        return splits ? outlet.splittingWriter(stage.context) : try outlet.writer(stage.context)
      }
      switch handler.action {
      case .convert(let open): return try open(stage.context) { try self.emit($0, from: stage, handler) }
      case .write(let holdsMany, let open): return try detour(stage, handler, holdsMany: holdsMany, open)
      case .read, .transcode: return OpenStep { _ in false }
      }
    }
    return stage
  }

  /// Sends on what a converter made. The first record for each input carries that input's account.
  private func emit(_ record: any Sendable, from stage: Stage, _ handler: Handler) throws {
    guard let cursor = stage.cursor else { return }
    var ledger = Ledger(location: stage.context.location)
    if (record as? any FacetedRecord)?.isHeader != true {
      ledger = stage.context.ledger.take() ?? ledger
      noteInventions(of: handler, stage, output: record, in: &ledger)
      stage.held = nil
    }
    try advance(record, at: handler.output, from: cursor, ledger)
  }

  /// A writer in the middle of a route, whose bytes are read again.
  private func detour(
    _ stage: Stage, _ handler: Handler, holdsMany: Bool, _ open: @escaping (ByteSink, HandlerContext) throws -> OpenStep
  ) throws -> OpenStep {
    func start() throws -> OpenStep {
      let sink = spool { bytes in
        guard let cursor = stage.cursor else { return }
        try self.advance(bytes, of: handler.output, from: cursor, file: stage.context.location.file)
      }
      let step = try open(sink, stage.context)
      return OpenStep(write: step.write) {
        try step.finish()
        try sink.close()
      }
    }
    if holdsMany { return try start() }
    return OpenStep { record in
      let step = try start()
      guard try step.write(record) else { return false }
      try step.finish()
      return true
    }
  }

  private func spool(then: @escaping (ByteSource) throws -> Void) -> ByteSink {
    transfer.monitor.watch(Spool.sink { [monitor = transfer.monitor] in try then(monitor.watch($0)) })
  }
}
