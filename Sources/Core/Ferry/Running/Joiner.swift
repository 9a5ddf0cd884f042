/// An edit at work that makes one record of several.
struct Joiner {
  private struct Part {
    let record: TrackedRecord
    let node: Node
    let lens: RecordLens?
    /// The record as the edit's type.
    let value: any Sendable
  }

  private let joining: RecordEdit.Joining
  private let edits: EditSequence
  private let context: HandlerContext
  private var parts: [Part] = []
  private var next: RecordRouter?

  init?(_ edits: EditSequence, _ context: HandlerContext) {
    guard let joining = edits.joining else { return nil }
    self.joining = joining
    self.edits = edits
    self.context = context
  }

  /// - Returns: `false` if the record is none of those that are joined.
  mutating func hold(_ record: TrackedRecord, at node: Node, then next: RecordRouter) throws -> Bool {
    guard !record.isHeader else { return false }
    let lens = edits.lenses.first { .records($0.outer) == node }
    let value = try lens?.view(record.value, context.muted) ?? record.value
    guard joining.takes(value) else { return false }
    parts.append(Part(record: record, node: node, lens: lens, value: value))
    self.next = self.next ?? next
    return true
  }

  func finish() throws {
    guard let first = parts.first, let next, let type = edits.recordType else { return }
    guard parts.count > 1 else { return try next.enter(first.record, at: first.node) }
    let books = context.account.transfer
    books.hasEdits = true
    for part in parts { books.noteEdited(part.record) }
    context.location = first.record.account.location
    context.account.openRecord = first.record.account
    let joined = try context.locatingErrors { try joining.join(parts.map(\.value), context) }
    let own = try parts.allSatisfy { $0.node == first.node } ? first.lens?.putBack(joined, context) : nil
    if own == nil {
      // What the edit's type has no room for is lost now.
      for part in parts { _ = try part.lens?.view(part.record.value, context) }
    }
    first.record.account = context.account.openRecord.take() ?? first.record.account
    for part in parts.dropFirst() { books.settle(part.record.account) }
    try next.enter(first.record.edited(to: own ?? joined), at: own == nil ? .records(type) : first.node)
  }
}
