/// A record whose format has versions that spell the same thing differently, as vCard does.
///
/// Where two such records differ, a ``RecordComparison`` also compares them in one version.
public protocol VersionedRecord: FacetedRecord {
  /// The record as the version of `other` spells it, with whatever that requires. Nobody reads what it reports.
  func respelled(like other: Self, _ context: HandlerContext) throws -> Self
}
