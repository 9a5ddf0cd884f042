/// Something that a record is known by. An `AnyHashable` is slow to hash and to compare, so it is hashed once, and
/// compared only when all else agrees.
struct RecordKey: Hashable {
  private let hashOfValue: Int
  private let type: ObjectIdentifier
  private let value: AnyHashable

  init(_ value: some Hashable, of type: Any.Type) {
    hashOfValue = value.hashValue
    self.type = ObjectIdentifier(type)
    self.value = value
  }

  func hash(into hasher: inout Hasher) { hasher.combine(hashOfValue) }
}

extension MergeableRecord {
  var erasedMergeKeys: [RecordKey] { mergeKeys.map { RecordKey($0, of: Self.self) } }

  fileprivate var isOwnMergeKey: Bool { MergeKey.self == Self.self }
}

extension ComparedRecord {
  /// A shorter text, such as a label, is too likely to be shared by chance.
  private static let shortestTellingText: Int = 8

  /// The record itself, if equality settles that it is the same.
  var wholeKey: RecordKey? {
    guard isComparedWhole, let hashable = value as? any Hashable else { return nil }
    return RecordKey(hashable, of: type(of: value))
  }

  /// A number that records of the same fields share, in whatever order.
  var contentKey: RecordKey {
    var sum = 0
    for field in fields {
      var hasher = Hasher()
      hasher.combine(field.name)
      hasher.combine(field.value)
      sum &+= hasher.finalize()
    }
    return RecordKey(sum, of: RecordField.self)
  }

  /// What its type says that it is known by, unless that is all of it.
  var mergeKeys: [RecordKey] {
    guard let record = value as? any MergeableRecord, !record.isOwnMergeKey else { return [] }
    return record.erasedMergeKeys
  }

  /// Its longer texts, each with the name of its field.
  var tellingTexts: Set<String> {
    var texts: Set<String> = []
    for field in fields {
      guard let text = field.value.text, text.utf8.count >= Self.shortestTellingText else { continue }
      texts.insert("\(field.name)\n\(text)")
    }
    return texts
  }
}
