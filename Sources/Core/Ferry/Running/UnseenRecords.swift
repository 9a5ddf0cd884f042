/// The headers, and the records of other types, that pass a `map` whose closure may hide a place.
///
/// The closure never sees them, so the stage hides the place in them. They wait until the closure has run for the first
/// time. If it starts to hide only after one with a position there has gone on, the transfer fails.
struct UnseenRecords {
  struct Entry {
    let record: TrackedRecord
    let node: Node
    let next: RecordRouter
  }

  /// So many wait at most, and so many are remembered.
  private static let mostRecords: Int = 100_000

  let requests: HidingRequests
  private let lenses: [RecordLens]
  private var waiting: [Entry] = []
  private var hasClosureRun: Bool = false
  private var passed: [Entry] = []
  private var hasForgotten: Bool = false
  /// How many of the requests those that have passed were held against.
  private var checkedCount: Int = 0

  init(_ context: HandlerContext, lenses: [RecordLens]) {
    requests = HidingRequests(context)
    self.lenses = lenses
  }

  /// Takes one, and gives those that can go on now.
  mutating func add(_ entry: Entry) -> [Entry] {
    waiting.append(entry)
    return release()
  }

  /// Gives those that can go on: all at the end, and otherwise none before the closure has run.
  mutating func release(isAtEnd: Bool = false) -> [Entry] {
    guard hasClosureRun || isAtEnd || waiting.count >= Self.mostRecords else { return [] }
    defer { waiting = [] }
    if passed.count < Self.mostRecords { passed += waiting } else { hasForgotten = hasForgotten || !waiting.isEmpty }
    return waiting
  }

  /// Notes that the closure has run, and throws if that has asked to hide a place which is in one that has gone on.
  mutating func noteRunOfClosure() throws {
    hasClosureRun = true
    let actions = requests.actions.dropFirst(checkedCount)
    guard !actions.isEmpty else { return }
    checkedCount = requests.actions.count
    let context = requests.context.muted
    let hasLeaked = try passed.contains { entry in
      // What such a header holds is screened only by its writer, so equality would not show it.
      let hasLens = lenses.contains { .records($0.outer) == entry.node }
      if entry.record.isHeader, !hasLens, entry.record.faceted?.fields.isEmpty == false { return true }
      let results = try hiding(in: entry.record, at: entry.node, by: actions, context)
      return results.count != 1 || !entry.record.isEqual(to: results[0].value)
    }
    guard hasLeaked || hasForgotten else { return }
    throw TransferError(
      .handlerFailed, "the map began to hide a place after a header or a record that may tell it had gone on",
      advice: "call `hiding` for every place, or use the edit `hide`")
  }

  /// What remains of one after the requests so far.
  func hiding(in record: TrackedRecord, at node: Node) throws -> [EditSequence.Result] {
    try hiding(in: record, at: node, by: requests.actions[...], requests.context)
  }

  private func hiding(
    in record: TrackedRecord, at node: Node, by actions: ArraySlice<HidingRequests.Action>, _ context: HandlerContext
  ) throws -> [EditSequence.Result] {
    try lenses.editing(record.value, at: node, context) { value in
      actions.reduce([value]) { values, action in values.flatMap { action($0, context) } }
    }
  }
}
