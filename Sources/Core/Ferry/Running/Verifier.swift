import FerryBasics

/// Reads a transfer's output back, and holds it against the records that went into it.
final class Verifier {
  /// What a comparison calls the output, which has no file yet.
  private static let outputLabel: String = "output"

  private let graphs: GraphCache
  private let account: TransferAccount
  private let options: TransferOptions
  private let cancellation: Cancellation
  /// What both sides are compared as.
  private let recordType: RecordType
  private let outputType: ContentType
  private let sources: Gathering
  private let results: Gathering
  /// Why an output could not be read back. The transfer's own failures come first.
  private var failure: TransferError?
  /// Whether the input that is being read has been seen already, before any outside program had it.
  private(set) var hasSeenInput: Bool = false

  /// - Throws: ``TransferError/Code/unverifiable`` if the input or the output cannot be read.
  init(of inputs: [PreparedTransfer.Input], writing type: ContentType, in graph: Graph, _ run: TransferRun) throws {
    graphs = run.graphs
    account = run.account
    options = run.environment.options
    cancellation = run.cancellation
    outputType = type
    sources = Gathering(using: graphs, until: cancellation)
    results = Gathering(using: graphs, until: cancellation, following: sources)
    guard let first = inputs.first.map({ Self.recordType(of: $0, in: graph, run.graphs) }) ?? RecordType(String.self)
    else {
      throw TransferError(.unverifiable, "the input cannot be verified, because no plugin reads its records")
    }
    recordType = first
    account.tally.evidence = LossTally.Evidence()
    // What is written as a general type, such as a zip archive, is read as a more special one.
    let candidates = [type] + graph.nodes.compactMap(\.contentType).filter { $0.conforms(to: type) }
    let isReadable = candidates.contains { candidate in
      let item = ItemProvider(data: Data(), type: candidate)
      return !run.graphs.planner(for: [item], to: .records(first)).plans(for: item).isEmpty
    }
    guard isReadable || inputs.isEmpty else {
      throw TransferError(
        .unverifiable, "\(type.displayName.withArticle) cannot be verified, because no plugin reads it back")
    }
  }

  /// Gets ready for an input. One that an outside program will get first is read now, so that the program is checked too.
  ///
  /// - Returns: What the transfer is to read in the place of the input's payload.
  func start(_ input: PreparedTransfer.Input, in graph: Graph, _ run: TransferRun) throws -> Representation.Payload {
    hasSeenInput = false
    guard case .bytes(let origin) = input.payload, let type = input.plan.source.contentType,
      Self.isReadApart(input, in: graph, graphs)
    else { return input.payload }
    // A stream comes only once.
    let spool = Spool()
    try run.open(origin, file: input.item.label).copy(to: spool)
    let item = ItemProvider(spool, as: type, label: input.item.label)
    var lenient = options
    lenient.verifies = false
    lenient.progress = nil
    try sources.read(item, preferring: recordType, options: lenient)
    hasSeenInput = true
    return .bytes(ByteOrigin(size: nil) { [open = spool.makeSource] _ in open() })
  }

  /// Sees a record on its way to the output.
  func see(_ record: TrackedRecord) {
    guard !hasSeenInput else { return }
    sources.add(TrackedRecord(record.value, at: record.account.location))
  }

  /// A sink that writes to `destination`, and reads all of that back when it is closed.
  func watching(_ destination: ByteSink, inside envelope: Envelope?) -> ByteSink {
    let spool = Spool()
    return ByteSink { chunk in
      try spool.write(chunk)
      try destination.write(chunk)
    } close: {
      try destination.close()
      do {
        try self.readBack(spool, inside: envelope)
      } catch let error as TransferError where error.code != .noRecords {
        self.failure = self.failure ?? error
      } catch is TransferError {
        // The comparison will find each record missing.
      }
    }
  }

  /// Compares, and puts the outcome into the books.
  ///
  /// - Throws: ``TransferError/Code/verificationFailed`` for a difference that the report does not name.
  func conclude() throws {
    if let failure {
      var error = TransferError(.verificationFailed, "the output cannot be read back: \(failure)")
      error.report = account.report
      throw error
    }
    var (verdict, valueCount) = try judge(as: recordType)
    // A step that puts records together, or takes them apart, has reported in the terms of those that it made.
    if let next = regroupedType(explaining: verdict), case let second = try judge(as: next),
      second.verdict.unnamed.isSame
    {
      verdict = second.verdict
    }
    guard verdict.unnamed.isSame else { throw TransferError(finding: verdict.unnamed, besides: account.report) }
    let counts = TransferReport.Verification(
      records: sources.records.count { !$0.isHeader }, values: valueCount)
    account.noteVerified(counts, finding: verdict.findings)
  }

  private func judge(as type: RecordType) throws -> (verdict: Verdict, valueCount: Int) {
    let graph = graphs.planner(for: [], to: .records(type)).graph
    let fullest = graph.fullestForm(of: .records(type)).description
    let combines = account.report.steps.contains { $0.output == fullest }
    let before = try sources.records(as: type, combines: combines)
    let after = try results.records(as: type, combines: combines)
    func judge(_ sources: [ComparedRecord]) -> Verdict {
      let skippedCount = account.skippedCount - (before.count - sources.count)
      // Most outputs have their input's order. Only if that leaves something unnamed are counterparts searched for.
      if let inOrder = RecordComparison(inOrder: sources, results: after) {
        let verdict = Verdict(on: inOrder, against: account, of: sources, skippedCount: skippedCount)
        if verdict.unnamed.isSame, verdict.findings.isEmpty { return verdict }
      }
      let comparison = RecordComparison(sources: sources, results: after, skippedCount: skippedCount)
      return Verdict(on: comparison, against: account, of: sources, skippedCount: skippedCount)
    }
    // The report says where each skipped record stood. But others may stand there too, as the shapes of one place do.
    let skipped = account.tally.evidence?.skippedLocations ?? []
    let written = before.filter { $0.isHeader || !skipped.contains($0.location) }
    var verdict = judge(before.count - written.count <= account.skippedCount ? written : before)
    if !verdict.unnamed.isSame, written.count < before.count, case let second = judge(before), second.unnamed.isSame {
      verdict = second
    }
    return (verdict, before.reduce(0) { $0 + $1.valueCount })
  }

  /// What the first converter of the route made, if it says that it combines records, or there are more than before.
  ///
  /// Or else what a converter has made only to be written, since nothing leads back from that.
  private func regroupedType(explaining verdict: Verdict) -> RecordType? {
    guard !verdict.unnamed.isSame else { return nil }
    let graph = graphs.planner(for: [], to: .records(recordType)).graph
    let steps = account.report.steps
    let converter = graph.edges(leaving: .records(recordType)).map { graph.edges[$0].handler }.first { handler in
      steps.contains { $0.input == handler.input.description && $0.output == handler.output.description }
    }
    let hasSplit = !verdict.unnamed.added.isEmpty && verdict.unnamed.missing.isEmpty
    let rendering = graph.edges.lazy.map(\.handler).first {
      $0.isConverter && $0.writesOnlyOutput && steps.contains($0.step)
    }
    if let rendering { return rendering.output.recordType }
    return converter?.combinesRecords == true || hasSplit ? converter?.output.recordType : nil
  }

  private func readBack(_ spool: Spool, inside envelope: Envelope?) throws {
    let options = options.forReadingBack(keeping: account.optionsOfOutput)
    let context = HandlerContext(alone: options, until: cancellation)
    var stored = ByteOrigin(size: spool.count, open: spool.makeSource)
    stored.envelopes = envelope.map { [$0] } ?? []
    let name = outputType.preferredExtension.map { "\(Self.outputLabel).\($0)" }
    let found = try graphs.catalog.tree.type(of: stored.sample(context), name: name)
    // Tables with tabs are detected by their layout, which is no kind of TSV.
    let isMoreSpecial =
      found.conforms(to: outputType) || graphs.readings(of: ItemProvider(data: Data(), type: outputType)).isEmpty
    // What has gone through as a text comes back as one, whatever it spells.
    let wasText = recordType == RecordType(String.self)
    let item = ItemProvider(stored, as: isMoreSpecial && !wasText ? found : outputType, label: Self.outputLabel)
    if wasWrittenAsOwnType {
      try results.read(item, as: recordType, options: options)
    } else {
      try results.read(item, preferring: recordType, options: options)
    }
  }

  /// Whether a program's own type has written itself in a general syntax, where it may look like contacts or places.
  private var wasWrittenAsOwnType: Bool {
    let node = Node.records(recordType)
    let graph = graphs.planner(for: [], to: node).graph
    guard graph.edges(entering: node).contains(where: { graph.edges[$0].handler.readsSubtypesIfAskedFor }) else {
      return false
    }
    let converters = graph.edges(leaving: node).map { graph.edges[$0].handler }.filter(\.isConverter)
    return !converters.contains { account.report.steps.contains($0.step) }
  }

  /// The type of the records that set out for the output.
  private static func recordType(of input: PreparedTransfer.Input, in graph: Graph, _ graphs: GraphCache) -> RecordType?
  {
    if let made = input.item.stages.compactMap(\.output).last { return made }
    if isReadApart(input, in: graph, graphs) { return graphs.ownRecordType(of: input.offer) }
    let nodes = [input.plan.source] + input.plan.path.edges.map { graph.edges[$0].handler.output }
    return nodes.lazy.compactMap(\.recordType).first
  }

  /// Whether an input's route starts without a reader, although a plugin can read it.
  private static func isReadApart(_ input: PreparedTransfer.Input, in graph: Graph, _ graphs: GraphCache) -> Bool {
    guard input.item.stages.isEmpty, input.plan.source.contentType != nil else { return false }
    let first = input.plan.path.edges.first.map { graph.edges[$0].handler }
    let hasReader = graph.edges(leaving: input.plan.source).contains { graph.edges[$0].handler.readsStructure }
    let isOnlyTranscoded = !input.plan.path.edges.contains { graph.edges[$0].handler.isReader }
    return (first?.isReader != true && hasReader) || (first?.holdsParts == true && isOnlyTranscoded)
  }
}

extension PreparedTransfer.Input {
  /// An item that is only planned for, with the one type that the transfer has chosen.
  fileprivate var offer: ItemProvider {
    var offer = ItemProvider(data: Data(), type: plan.source.contentType ?? .data)
    offer.representations[0].insight = item.representations[plan.index].insight
    return offer
  }
}
