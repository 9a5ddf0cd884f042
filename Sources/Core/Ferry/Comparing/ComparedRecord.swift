import FerryBasics

/// A record on one side of a comparison.
final class ComparedRecord {
  private let record: TrackedRecord
  private var knownFields: [RecordField]?
  private var knownValueCount: Int?

  /// Whether the other side is of the same format, so that what only that has is compared too.
  private let hasOwnFormat: Bool

  init(_ record: TrackedRecord, hasOwnFormat: Bool = false) {
    self.record = record
    self.hasOwnFormat = hasOwnFormat
  }

  var value: any Sendable { record.value }
  var faceted: (any FacetedRecord)? { record.faceted }
  var detailed: (any DetailedRecord)? { record.detailed }
  var location: Location { record.account.location }
  var isHeader: Bool { record.isHeader }
  var name: String? { record.account.recordName }
  var kind: Noun { record.kind }
  var isComparedWhole: Bool { record.isComparedWhole && unheldFields.isEmpty }
  private var entries: [RecordAccount.Entry] { record.account.entries }

  /// What its reader had no room for.
  private var unheldFields: [RecordField] { hasOwnFormat ? record.account.doubts.fields : [] }

  /// Whether a source is equal to a result, so that their fields need no look.
  func isEqual(to result: ComparedRecord) -> Bool {
    result.record.isSame(as: record) && (!hasOwnFormat || unheldFields == result.unheldFields)
  }

  /// What the record held in its file. Bringing it to another type may have cost it fields, and made others up.
  var fields: [RecordField] {
    if let knownFields { return knownFields }
    let made = restored(ownFields(), of: detailed)
    knownFields = made
    return made
  }

  /// Lets go of its fields, which take more room than the record itself. They are made again if they are asked for.
  func forgetFields() { knownFields = nil }

  /// Its fields in the spelling of another record, unless that is their own.
  func fields(spelledLike other: ComparedRecord) -> [RecordField]? {
    func fields<Record: VersionedRecord>(of record: Record) -> [RecordField]? {
      guard let model = other.value as? Record, let respelled = try? record.respelled(like: model, HandlerContext())
      else { return nil }
      let isAsBefore = TrackedRecord(respelled, at: location).isSame(as: self.record)
      return isAsBefore ? nil : restored(respelled.fields, of: respelled)
    }
    return (value as? any VersionedRecord).flatMap { fields(of: $0) }
  }

  private func restored(_ own: consuming [RecordField], of value: (any DetailedRecord)?) -> [RecordField] {
    var fields = own
    if hasOwnFormat { fields += (value?.formatDetails ?? []) + unheldFields }
    for entry in entries where entry.kind == .invented {
      let names = entry.fields.map(\.name)
      fields.removeAll { $0.facet == entry.facet && (names.isEmpty || names.contains($0.name)) }
    }
    let held = Set(entries.isEmpty ? [] : fields.map(\.name))
    for entry in entries where entry.kind == .dropped {
      fields += entry.fields.filter { !$0.isSeries || !held.contains($0.name) }
    }
    // An empty text says nothing.
    fields.removeAll { if case .text(let text) = $0.value { text.isEmpty } else { false } }
    return fields
  }

  /// The fields that were folded into others, or otherwise blurred, by bringing it to another type.
  var blurredFields: [RecordField] { entries.filter { $0.kind == .approximated }.flatMap(\.fields) }

  /// The series that bringing it to another type has cut values from, each with how many.
  var cutSeries: [RecordField] { entries.filter { $0.kind == .dropped }.flatMap(\.fields).filter(\.isSeries) }

  /// The facets that bringing it to another type has folded others into.
  var carriers: [Facet] { entries.compactMap(\.carrier) }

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
