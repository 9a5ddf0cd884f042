/// A caller's stage at work.
final class RunningStage {
  /// A record that waits for `unique` to see the last, with where it stands and goes on to.
  private struct Waiting {
    let record: TrackedRecord
    let node: Node
    let next: RecordRouter
    let isCompared: Bool
  }

  /// Whether records are brought to it even through several steps that lose something.
  let allowsDetours: Bool
  private let stage: Stage
  private let graph: Graph
  private let run: TransferRun
  private let context: HandlerContext
  private var fullestForms: [Node: Node] = [:]
  private var waiting: [Waiting] = []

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
    guard case .transform(let transform) = stage.work else {
      return waiting.append(Waiting(record: record, node: node, next: next, isCompared: true))
    }
    context.location = record.account.location
    guard let value = try context.locatingErrors({ try transform(record.value) }) else {
      return run.account.noteFiltered(record)
    }
    try next.enter(record.replaced(by: value), at: stage.output.map(Node.records) ?? node)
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
