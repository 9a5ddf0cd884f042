import FerryBasics

/// A record on its way, with its account. This is the one place that asks a value whether it is a header.
final class TrackedRecord {
  /// What a record is to the transfer.
  ///
  /// A header describes the records around it. It is not counted, carries no other record's account, takes no place
  /// where there is room for one record, and where it cannot go, its facets are dropped.
  enum Role: Equatable {
    case content
    /// A header of the input that it came from.
    case inputHeader
    /// A header that a converter made up, which describes that converter's records from every input.
    case stepHeader(Route.Step)
  }

  private(set) var value: any Sendable
  private(set) var faceted: (any FacetedRecord)?
  private let detailedType: (any DetailedRecord.Type)?
  var role: Role
  var account: RecordAccount
  /// Whether it is one of those that the transfer has counted as read.
  var isAsRead: Bool = false
  /// Whether it is one of several that were made of one record and its contents, as a cache's waypoint and its children's.
  var hasCompanions: Bool = false
  /// Whether it is such a record, and not the first of them.
  var belongsWithPrevious: Bool = false
  /// The record whose value it shares.
  private var twin: TrackedRecord?

  init(_ value: any Sendable, at location: Location) {
    self.value = value
    detailedType = type(of: value) as? any DetailedRecord.Type
    guard let faceted = (detailedType ?? type(of: value) as? any FacetedRecord.Type)?.erasing(value) else {
      self.faceted = nil
      role = .content
      account = RecordAccount(location: location)
      return
    }
    let isHeader = faceted.isHeader
    role = isHeader ? .inputHeader : .content
    account = RecordAccount(
      location: location, name: faceted.recordName, kind: faceted.recordKind, isOfHeader: isHeader)
    self.faceted = faceted
  }

  /// Whether a value is more than a header.
  static func isContent(_ value: any Sendable) -> Bool { (value as? any FacetedRecord)?.isHeader != true }

  var isHeader: Bool { role != .content }

  /// How many records this counts as.
  var count: Int { isHeader ? 0 : 1 }

  /// What reports count it as.
  var kind: Noun { account.recordKind ?? .record }

  var detailed: (any DetailedRecord)? { value as? any DetailedRecord }

  /// Whether it has taken in other records.
  var containsRecords: Bool { detailedType?.containsRecords(value) == true }

  /// At least those of its fields that fall under these facets.
  func fields(under facets: Set<Facet>) -> [RecordField] {
    detailedType?.fields(of: value, under: facets) ?? faceted?.fields ?? []
  }

  /// A value that goes on in this record's place, with its account.
  func replaced(by value: any Sendable) -> TrackedRecord {
    let record = TrackedRecord(value, at: account.location)
    record.inherit(account)
    record.isAsRead = isAsRead
    return record
  }

  /// The same for a value that a stage has changed. A name that this has taken out must not name a file.
  func edited(to value: any Sendable) -> TrackedRecord {
    let record = replaced(by: value)
    record.account.recordName = record.faceted?.recordName
    return record
  }

  /// Whether being equal to another record of its type makes it the same, without a look at the fields.
  var isComparedWhole: Bool { account.entries.isEmpty && detailedType?.equalityCoversFields == true }

  /// Whether both can be compared whole, and are equal.
  func isSame(as other: TrackedRecord) -> Bool {
    func equals<Value: Equatable>(_ own: Value) -> Bool { own == other.value as? Value }
    guard isComparedWhole, other.isComparedWhole else { return false }
    if twin === other { return true }
    return (value as? any Equatable).map { equals($0) } ?? false
  }

  /// Lets go of its value for that of an equal record.
  func shareValue(of twin: TrackedRecord) {
    self.twin = twin
    value = twin.value
    faceted = twin.faceted
  }

  /// Takes over the account of the record that this was made of, and its name and kind if this has none.
  func inherit(_ earlier: consuming RecordAccount) {
    earlier.recordName = account.recordName ?? earlier.recordName
    earlier.recordKind = account.recordKind ?? earlier.recordKind
    account = consume earlier
  }
}

// To ask a type for its conformance takes far fewer steps than to cast a value. A generic helper for these three would
// look up the type of its answer on each call.
extension FacetedRecord {
  /// A value of this type.
  fileprivate static func erasing(_ value: any Sendable) -> (any FacetedRecord)? {
    var erased: (any FacetedRecord)?
    _ = lending(value, as: Self.self) { record in
      erased = record
      return true
    }
    return erased
  }
}

extension DetailedRecord {
  fileprivate static func containsRecords(_ value: any Sendable) -> Bool {
    lending(value, as: Self.self) { !$0.containedRecords.isEmpty }
  }

  fileprivate static func fields(of value: any Sendable, under facets: Set<Facet>) -> [RecordField] {
    var fields: [RecordField] = []
    _ = lending(value, as: Self.self) { record in
      fields = record.fields(under: facets)
      return true
    }
    return fields
  }
}
