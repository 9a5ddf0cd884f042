/// What a converter that combines records made of those that were read, so that a report can count them as people do.
///
/// A file of 40 waypoints is 18 caches with 22 children to whoever made it.
struct Regrouping {
  private(set) var taken: Census = Census()
  private(set) var made: Census = Census()
  private(set) var contained: Contents = Contents()

  /// Whether what came out accounts for each record that went in.
  var isComplete: Bool { taken.total == made.total + contained.kinds.total }

  mutating func noteInput(_ record: TrackedRecord) {
    if record.isAsRead { taken.add(record.kind, count: record.count) }
  }

  /// Call it before the record inherits an account, while its kind is what it says itself.
  mutating func noteOutput(_ record: TrackedRecord) {
    guard let kind = record.account.recordKind else { return }
    made.add(kind, count: record.count)
    contained.add(contentsOf: record)
  }
}

extension Contents {
  /// Adds the records that one has taken in.
  mutating func add(contentsOf record: TrackedRecord) {
    guard record.containsRecords, let contents = record.detailed?.containedRecords else { return }
    holder = holder ?? record.kind
    for (kind, count) in contents.sorted(by: { $0.key.singular < $1.key.singular }) { kinds.add(kind, count: count) }
  }
}
