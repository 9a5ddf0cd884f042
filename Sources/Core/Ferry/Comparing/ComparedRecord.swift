import FerryBasics

/// A record on one side of a comparison.
final class ComparedRecord {
  let value: any Sendable
  let faceted: (any FacetedRecord)?
  let location: Location
  let isHeader: Bool
  private let account: RecordAccount
  private var knownFields: [RecordField]?
  private var knownValueCount: Int?

  init(_ record: TrackedRecord) {
    value = record.value
    faceted = record.faceted
    location = record.account.location
    isHeader = record.isHeader
    account = record.account
  }

  var name: String? { account.recordName }
  var kind: Noun { account.recordKind ?? .record }

  /// Whether being equal to another record of its type makes it the same, without a look at the fields.
  var isComparedWhole: Bool {
    account.entries.isEmpty && faceted.map { type(of: $0).equalityCoversFields } == true
  }

  /// What the record held in its file. Bringing it to another type may have cost it fields, and made others up.
  var fields: [RecordField] {
    if let knownFields { return knownFields }
    let made = restored(ownFields())
    knownFields = made
    return made
  }

  /// Lets go of its fields, which take more room than the record itself. They are made again if they are asked for.
  func forgetFields() { knownFields = nil }

  /// Its fields in the spelling of another record, if its type has several.
  func fields(spelledLike other: ComparedRecord) -> [RecordField]? {
    func fields<Record: VersionedRecord>(of record: Record) -> [RecordField]? {
      try? (other.value as? Record).map { try record.respelled(like: $0, HandlerContext()).fields }
    }
    guard let record = value as? any VersionedRecord else { return nil }
    return fields(of: record).map { restored($0) }
  }

  private func restored(_ own: consuming [RecordField]) -> [RecordField] {
    var fields = own
    for entry in account.entries where entry.kind == .invented {
      let names = entry.fields.map(\.name)
      fields.removeAll { $0.facet == entry.facet && (names.isEmpty || names.contains($0.name)) }
    }
    let held = Set(account.entries.isEmpty ? [] : fields.map(\.name))
    for entry in account.entries where entry.kind == .dropped {
      fields += entry.fields.filter { !$0.isSeries || !held.contains($0.name) }
    }
    // An empty text says nothing.
    fields.removeAll { if case .text(let text) = $0.value { text.isEmpty } else { false } }
    return fields
  }

  /// The fields that were folded into others, or otherwise blurred, by bringing it to another type.
  var blurredFields: [RecordField] { account.entries.filter { $0.kind == .approximated }.flatMap(\.fields) }

  /// The series that bringing it to another type has cut values from, each with how many.
  var cutSeries: [RecordField] { account.entries.filter { $0.kind == .dropped }.flatMap(\.fields).filter(\.isSeries) }

  /// The facets that bringing it to another type has folded others into.
  var carriers: [Facet] { account.entries.compactMap(\.carrier) }

  /// How many values it has, counted without keeping its fields.
  var valueCount: Int {
    if knownValueCount == nil { _ = ownFields() }
    return knownValueCount ?? 0
  }

  private func ownFields() -> [RecordField] {
    let fields = FieldComparison.fields(of: value, faceted)
    knownValueCount = fields.reduce(0) { $0 + $1.valueCount }
    return fields
  }
}
