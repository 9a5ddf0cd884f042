/// Edits that run one after another, as one stage. They are of one type of record, but for those that take every type.
struct EditSequence: Sendable {
  /// A record with the node at which it goes on.
  typealias Result = (value: any Sendable, node: Node)

  private struct Step {
    let action: RecordEdit.Action
    let seesHeaders: Bool
    let takesEveryType: Bool
  }

  /// `nil` if all of them take every type.
  private(set) var recordType: RecordType?
  /// Set if its only edit takes several records together.
  let joining: RecordEdit.Joining?
  /// Whether its only edit goes by the fields of each record's fullest form, as a cache has them with its children.
  let needsFullestForms: Bool
  private let allLenses: [RecordLens]
  private var steps: [Step] = []

  init(_ first: RecordEdit, with value: String, in catalog: Catalog) throws {
    joining = first.joining
    needsFullestForms = first.keepsNamedFields != nil
    allLenses = needsFullestForms ? [] : catalog.lenses
    try append(first, with: value)
  }

  /// The lenses through which records of other types can be edited as they are.
  var lenses: [RecordLens] { allLenses.filter { recordType == nil || $0.inner == recordType } }

  var hasEditOfEveryType: Bool { !needsFullestForms && steps.contains(where: \.takesEveryType) }

  func canAppend(_ edit: RecordEdit) -> Bool {
    guard joining == nil, edit.joining == nil, !needsFullestForms, edit.keepsNamedFields == nil else { return false }
    return recordType == nil || edit.recordType ?? recordType == recordType
  }

  mutating func append(_ edit: RecordEdit, with value: String) throws {
    recordType = recordType ?? edit.recordType
    let action = try edit.action(for: value)
    steps.append(Step(action: action, seesHeaders: edit.seesHeaders, takesEveryType: edit.recordType == nil))
  }

  /// What goes on in the place of a record. The edits of another type leave it as it is.
  func apply(to record: any Sendable, at node: Node, isHeader: Bool, _ context: HandlerContext) throws -> [Result] {
    let actions = steps.filter { $0.seesHeaders || !isHeader }.map(\.action)
    guard !actions.isEmpty else { return [(record, node)] }
    return try lenses.editing(record, at: node, context) { value in
      try actions.reduce([value]) { values, action in try values.flatMap { try action($0, context) } }
    }
  }
}

extension [RecordLens] {
  /// What `edit` makes of a record, which it sees through the lens for its type if there is one.
  func editing(
    _ record: any Sendable, at node: Node, _ context: HandlerContext, by edit: (any Sendable) throws -> [any Sendable]
  ) throws -> [EditSequence.Result] {
    guard let lens = first(where: { .records($0.outer) == node }) else { return try edit(record).map { ($0, node) } }
    return try edit(lens.view(record, context.muted)).map { value in
      guard let outer = try lens.putBack(value, context) else { return (value, .records(lens.inner)) }
      return (outer, node)
    }
  }
}
