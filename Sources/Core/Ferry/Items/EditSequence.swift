/// Edits of one record type that run one after another, as one stage.
struct EditSequence: Sendable {
  /// A record with the node at which it goes on.
  typealias Result = (value: any Sendable, node: Node)

  let recordType: RecordType
  /// The lenses through which records of other types can be edited as they are.
  let lenses: [RecordLens]
  private var steps: [(action: RecordEdit.Action, seesHeaders: Bool)] = []

  init(_ first: RecordEdit, with value: String, in catalog: Catalog) throws {
    recordType = first.recordType
    lenses = catalog.lenses.filter { $0.inner == first.recordType }
    try append(first, with: value)
  }

  mutating func append(_ edit: RecordEdit, with value: String) throws {
    steps.append((try edit.action(for: value), edit.seesHeaders))
  }

  /// What goes on in the place of a record, which is of the edits' type or of that of a lens.
  func apply(to record: any Sendable, at node: Node, isHeader: Bool, _ context: HandlerContext) throws -> [Result] {
    let actions = steps.filter { $0.seesHeaders || !isHeader }.map(\.action)
    guard !actions.isEmpty else { return [(record, node)] }
    let lens = lenses.first { .records($0.outer) == node }
    var values = [try lens?.view(record, context.muted) ?? record]
    for action in actions { values = try values.flatMap { try action($0, context) } }
    return try values.map { value in
      guard let outer = try lens?.putBack(value, context) else { return (value, .records(recordType)) }
      return (outer, node)
    }
  }
}
