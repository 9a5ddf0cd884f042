/// A record that says what it holds, so that the resolver can report exactly what a conversion lost.
///
/// Any `Sendable` value can travel. Without this protocol, a step that keeps less than everything reports only that
/// it may have dropped something.
public protocol FacetedRecord: Sendable {
  /// Every facet that a record of this type can hold. With it, routes predict their losses exactly before a file is read.
  ///
  /// The default is ``Facet/unknown``.
  static var possibleFacets: Set<Facet> { get }

  /// The names of the ``fields`` that records of this type commonly have. The default is none.
  ///
  /// The tool's `--where` takes these even for an input in which no record has one.
  static var fieldNames: Set<String> { get }

  /// The facets that this record holds. They follow from its ``fields``, unless a type has a faster way to tell.
  var facets: Set<Facet> { get }

  /// The values that this record holds, which are asked for only when they are needed. The default is none.
  ///
  /// With them, a report names what was lost, and a ``RecordComparison`` sees a value that has changed.
  var fields: [RecordField] { get }

  /// What kind of thing the record is, such as "contact". With the default, `nil`, it is what it was made of.
  var recordKind: Noun? { get }

  /// Which records it belongs with. The default is `nil`.
  var kinship: Kinship? { get }

  /// What to call the record in reports and file names. The default is `nil`.
  var recordName: String? { get }

  /// Whether this only describes the records around it, as a file's header does. The default is `false`.
  ///
  /// A header is not counted, gets no file of its own, and where it cannot go, its facets are reported as dropped.
  var isHeader: Bool { get }
}

extension FacetedRecord {
  /// Whatever its fields turn out to be of.
  public static var possibleFacets: Set<Facet> { [.unknown] }

  /// The facets of the fields. A part of a facet stands for the whole.
  public var facets: Set<Facet> { Set(fields.map(\.facet.outermost)) }

  /// No names.
  public static var fieldNames: Set<String> { [] }

  /// No fields.
  public var fields: [RecordField] { [] }

  /// No kind of its own.
  public var recordKind: Noun? { nil }
  /// No kin.
  public var kinship: Kinship? { nil }
  /// No name.
  public var recordName: String? { nil }
  /// Not a header.
  public var isHeader: Bool { false }
}

extension Set<Facet> {
  /// The facets whose condition holds: `Set(holding: [.name: true, .image: image != nil])`.
  public init(holding conditions: KeyValuePairs<Facet, Bool>) {
    self.init(minimumCapacity: conditions.count)
    for (facet, isHeld) in conditions where isHeld { insert(facet) }
  }
}
