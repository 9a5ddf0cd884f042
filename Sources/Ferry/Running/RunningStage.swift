/// A caller's stage at work.
final class RunningStage {
  /// A record that waits for `unique` to see the last, with where it stands and goes on to.
  private struct Waiting {
    let record: TrackedRecord
    let node: Node
    let next: RecordRouter
    let isCompared: Bool
  }

  /// What the caller's closure has said of a record.
  private enum Decision {
    case keep, leaveOut
    case keepEqual(any Sendable)
    case replace(any Sendable)

    /// Whether both keep their records as they are, or both leave them out.
    func isLike(_ other: Decision) -> Bool {
      switch (self, other) {
      case (.replace, _), (_, .replace): false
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
  private var fullestForms: [Node: Node] = [:]
  private var waiting: [Waiting] = []
  private var unsentHeaders: [Audition.Copy] = []

  init(_ stage: Stage, allowsDetours: Bool, in graph: Graph, _ run: TransferRun) {
    self.stage = stage
    self.allowsDetours = allowsDetours
    self.graph = graph
    self.run = run
    context = run.makeContext()
  }

  /// What a record at `node` must become before the stage takes it.
  func goal(from node: Node) -> Node {
    if let type = stage.input { return .records(type) }
    if let known = fullestForms[node] { return known }
    let form = graph.fullestForm(of: node)
    fullestForms[node] = form
    return form
  }

  func take(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    guard !record.isHeader else { return try letBy(record, at: node, then: next) }
    if case .unique = stage.work {
      return waiting.append(Waiting(record: record, node: node, next: next, isCompared: true))
    }
    try send(record, at: node, by: decision(on: record), to: next)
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
    let decisions = try copies.map { copy in
      try copy.hasArrived ? decision(on: copy.record) : stage.others == .keep ? .keep : .leaveOut
    }
    if !audition.isSpoiled, let first = decisions.first, decisions.allSatisfy(first.isLike) {
      undo()
      return try send(original, at: node, by: first, to: next)
    }
    for header in unsentHeaders { try next.enter(header.record, at: header.node) }
    unsentHeaders = []
    for (copy, decision) in zip(copies, decisions) { try send(copy.record, at: copy.node, by: decision, to: next) }
  }

  private func decision(on record: TrackedRecord) throws -> Decision {
    context.location = record.account.location
    return try context.locatingErrors {
      switch stage.work {
      case .filter(let isIncluded): return try isIncluded(record.value) ? .keep : .leaveOut
      case .transform(let transform):
        guard let value = try transform(record.value) else { return .leaveOut }
        let isUnchanged = stage.output == stage.input && (value as? any Equatable)?.isEqual(to: record.value) == true
        return isUnchanged ? .keepEqual(value) : .replace(value)
      case .unique: return .keep
      }
    }
  }

  private func send(_ record: TrackedRecord, at node: Node, by decision: Decision, to next: RecordRouter) throws {
    let output = stage.output.map(Node.records) ?? node
    switch decision {
    case .leaveOut: run.account.noteFiltered(record)
    case .replace(let value): try next.enter(record.replaced(by: value), at: output)
    // Equality need not cover all of a value.
    case .keepEqual(let value) where node == output: try next.enter(record.replaced(by: value), at: output)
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
  func finish() throws {
    let all = waiting
    waiting = []
    let twins = Twins(among: all.map { $0.isCompared ? $0.record.value as? any MergeableRecord : nil })
    for (index, entry) in all.enumerated() where twins.isFirst(index) {
      let later = twins.later(than: index).map { all[$0].record }
      try entry.next.enter(later.isEmpty ? entry.record : merged(entry.record, with: later), at: entry.node)
    }
  }

  private func letBy(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws {
    guard case .unique = stage.work else { return try next.enter(record, at: node) }
    // It waits too, so that the order stays.
    waiting.append(Waiting(record: record, node: node, next: next, isCompared: false))
  }

  private func merged(_ first: TrackedRecord, with later: [TrackedRecord]) -> TrackedRecord {
    func merge<Record: MergeableRecord>(_ value: Record) -> Record {
      value.merged(with: later.compactMap { $0.value as? Record }, context)
    }

    guard let value = first.value as? any MergeableRecord else { return first }
    for record in later { run.account.noteMerged(record) }
    context.account.openRecord = first.account
    let result = merge(value)
    first.account = context.account.openRecord.take() ?? first.account
    return first.replaced(by: result)
  }
}

extension Equatable {
  fileprivate func isEqual(to other: any Sendable) -> Bool { self == other as? Self }
}
