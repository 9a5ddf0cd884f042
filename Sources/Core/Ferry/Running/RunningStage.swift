/// A caller's stage at work.
final class RunningStage {
  /// What the caller's closure has said of a record.
  private enum Decision {
    case keep, leaveOut
    case keepEqual(EditSequence.Result)
    case replace(any Sendable)
    case edit([EditSequence.Result])

    /// Whether both keep their records as they are, or both leave them out.
    func isLike(_ other: Decision) -> Bool {
      switch (self, other) {
      case (.replace, _), (_, .replace), (.edit, _), (_, .edit): false
      case (.leaveOut, .leaveOut): true
      case (.leaveOut, _), (_, .leaveOut): false
      default: true
      }
    }
  }

  /// Whether records are brought to it even through several steps that lose something.
  let allowsDetours: Bool
  private let stage: Stage
  private let graph: Graph
  private let run: TransferRun
  private let context: HandlerContext
  private let forms: [Node]
  private var fullestForms: [Node: [Node]] = [:]
  private var merger: Merger
  /// What a filter has said of each head, which holds for its dependents too.
  private var verdicts: [String: Bool] = [:]
  private var unsentHeaders: [Audition.Copy] = []

  init(_ stage: Stage, allowsDetours: Bool, in graph: Graph, _ run: TransferRun) {
    self.stage = stage
    self.allowsDetours = allowsDetours
    self.graph = graph
    self.run = run
    context = run.makeContext()
    forms = stage.forms.map(Node.records)
    merger = Merger(graph: graph, run: run, context: context)
  }

  /// The nodes at one of which a record that stands at `node` must be before the stage takes it.
  func goals(from node: Node) -> [Node] {
    guard forms.isEmpty else { return forms }
    if let known = fullestForms[node] { return known }
    let fullest = [graph.fullestForm(of: node)]
    fullestForms[node] = fullest
    return fullest
  }

  func take(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    switch stage.work {
    case .unique:
      merger.add(record, at: node, isCompared: !record.isHeader, then: next)
    case .filter where record.isHeader, .transform where record.isHeader:
      try next.enter(record, at: node)
    case .filter, .transform, .edit:
      try send(record, at: node, by: decision(on: record, at: node), to: next)
    }
  }

  /// Whether a record is brought to it as a copy, so that one which it does not change can go on as it was.
  var looksAtCopies: Bool { stage.looksAtCopies }

  /// Decides on the copies of a record.
  ///
  /// - Parameters:
  ///   - audition: What has come of the record.
  ///   - original: The record.
  ///   - node: Where that stands.
  ///   - next: The leg after the stage.
  ///   - undo: Takes out of the books what making the copies has cost, if they are not needed.
  func take(_ audition: Audition, of original: TrackedRecord, at node: Node, then next: RecordRouter, undo: () -> Void)
    throws
  {
    // A converter makes its header only once, so that waits for the first copy which does go on.
    unsentHeaders += audition.copies.filter(\.record.isHeader)
    let copies = audition.copies.filter { !$0.record.isHeader }
    let ofOthers: Decision = stage.others == .keep ? .keep : .leaveOut
    let decisions = try copies.map { try $0.hasArrived ? decision(on: $0.record, at: $0.node) : ofOthers }
    if !audition.isSpoiled, let first = decisions.first, decisions.allSatisfy(first.isLike) {
      undo()
      return try send(original, at: node, by: first, to: next)
    }
    for header in unsentHeaders { try next.enter(header.record, at: header.node) }
    unsentHeaders = []
    for (copy, decision) in zip(copies, decisions) { try send(copy.record, at: copy.node, by: decision, to: next) }
  }

  private func decision(on record: TrackedRecord, at node: Node) throws -> Decision {
    context.location = record.account.location
    return try context.locatingErrors {
      switch stage.work {
      case .filter(let isIncluded): return try verdict(on: record, by: isIncluded) ? .keep : .leaveOut
      case .transform(let transform):
        guard let value = try transform(record.value) else { return .leaveOut }
        let isUnchanged = stage.output == stage.input && record.isEqual(to: value)
        return isUnchanged ? .keepEqual((value, node)) : .replace(value)
      case .edit(let edits): return try decision(on: record, at: node, by: edits)
      case .unique: return .keep
      }
    }
  }

  private func verdict(on record: TrackedRecord, by isIncluded: (any Sendable) throws -> Bool) rethrows -> Bool {
    let own = try isIncluded(record.value)
    // A filter of one type is about each record of it. Only one that takes each as what it is sees a whole.
    guard stage.input == nil, let kinship = record.faceted?.kinship else { return own }
    if kinship.isHead { verdicts[kinship.key] = own }
    return verdicts[kinship.key] ?? own
  }

  private func decision(on record: TrackedRecord, at node: Node, by edits: EditSequence) throws -> Decision {
    run.account.hasEdits = true
    let earlierSkips = context.account.reportedSkips
    context.account.openRecord = record.account
    let results = try edits.apply(to: record.value, at: node, isHeader: record.isHeader, context)
    record.account = context.account.openRecord.take() ?? record.account
    // A record that an edit has skipped is in the books already.
    if results.isEmpty, context.account.reportedSkips == earlierSkips, !record.isHeader { return .leaveOut }
    if results.count == 1, record.isEqual(to: results[0].value) { return .keepEqual(results[0]) }
    return .edit(results)
  }

  private func send(_ record: TrackedRecord, at node: Node, by decision: Decision, to next: RecordRouter) throws {
    switch decision {
    case .leaveOut: run.account.noteFiltered(record)
    case .replace(let value):
      run.account.isAbridged = true
      try next.enter(record.replaced(by: value), at: stage.output.map(Node.records) ?? node)
    case .edit(let results):
      guard let first = results.first else {
        run.account.isAbridged = true
        return
      }
      run.account.noteEdited(record)
      try next.enter(record.replaced(by: first.value), at: first.node)
      for part in results.dropFirst() {
        try next.enter(TrackedRecord(part.value, at: record.account.location), at: part.node)
      }
    // Equality need not cover all of a value.
    case .keepEqual(let result) where result.node == node: try next.enter(record.replaced(by: result.value), at: node)
    case .keep, .keepEqual: try next.enter(record, at: node)
    }
  }

  /// Takes a record that could not become what the stage wants.
  func takeOther(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    if stage.input == nil { return try take(record, at: node, then: next) }
    if stage.others == .leaveOut && !record.isHeader { return run.account.noteFiltered(record) }
    try letBy(record, at: node, then: next)
  }

  /// Sends on what has waited, with one record for each thing.
  func finish() throws { try merger.finish() }

  private func letBy(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    guard case .unique = stage.work else { return try next.enter(record, at: node) }
    // It waits too, so that the order stays.
    merger.add(record, at: node, isCompared: false, then: next)
  }
}

extension TrackedRecord {
  fileprivate func isEqual(to other: any Sendable) -> Bool { (value as? any Equatable)?.isEqual(to: other) == true }
}

extension Equatable {
  fileprivate func isEqual(to other: any Sendable) -> Bool { self == other as? Self }
}
