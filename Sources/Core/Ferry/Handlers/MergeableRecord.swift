/// A record that can say when another is the same thing, and what the two come to. `unique` asks for this.
public protocol MergeableRecord: FacetedRecord {
  /// What records are known by.
  associatedtype MergeKey: Hashable

  /// Records that share any of their keys are the same thing. One without keys is never merged.
  var mergeKeys: [MergeKey] { get }

  /// What tells records apart although they share a key, such as `["generation": "junior"]`. The default is nothing.
  ///
  /// Two records that have different values under one name are never merged, not even by way of a third.
  var distinctions: [String: String] { get }

  /// Records that share one of these are probably the same, which is too little to merge them. The default is none.
  var likenesses: [String] { get }

  /// What it is known by to records of another type, where it has no ``FacetedRecord/kinship``. The default is `nil`.
  ///
  /// A record with the same key, which a converter that combines records leads to this type, is merged into this one.
  /// That is how a table's row comes back to the waypoint that it was made of.
  var keyAcrossTypes: String? { get }

  /// Makes one record of this and later ones, in time that grows no faster than their number.
  ///
  /// It reports to `context` each value that it has to give up.
  func merged(with later: [Self], _ context: HandlerContext) -> Self
}

extension MergeableRecord {
  /// Nothing.
  public var distinctions: [String: String] { [:] }

  /// No key.
  public var keyAcrossTypes: String? { nil }

  /// None.
  public var likenesses: [String] { [] }
}

extension MergeableRecord where Self: Hashable, MergeKey == Self {
  /// The record itself, so that only equal records are the same thing.
  public var mergeKeys: [Self] { [self] }

  /// The record itself, since the others are equal to it.
  public func merged(with later: [Self], _ context: HandlerContext) -> Self { self }
}
