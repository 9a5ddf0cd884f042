/// A record whose format has versions that spell the same thing differently, as vCard does.
///
/// Where two such records differ, a ``RecordComparison`` also compares them in one version.
@_spi(Plugins) public protocol VersionedRecord: DetailedRecord {
  /// The record as the version of `other` spells it, with whatever that requires. Nobody reads what it reports.
  func respelled(like other: Self, _ context: HandlerContext) throws -> Self
}
