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

  /// At least those of its ``fields`` that fall under these facets, which are about to be lost. The default is all.
  ///
  /// A type whose fields are many can spare the work for the others.
  func fields(under facets: Set<Facet>) -> [RecordField]

  /// What else tells two records apart, which only their own format has, such as a property's parameters. The default is none.
  ///
  /// It is compared between two files of one format.
  var formatDetails: [RecordField] { get }

  /// Values that are worked out from its ``fields``, and so are neither lost nor compared. The default is none.
  ///
  /// The tool's `info` and `--where` take `distance` and `climb`, in metres, and `duration`, in seconds, from here.
  var derivedFields: [RecordField] { get }

  /// What kind of thing the record is, such as "contact". With the default, `nil`, it is what it was made of.
  var recordKind: Noun? { get }

  /// How many records of each kind this one has taken in, as a cache has its child waypoints. The default is none.
  var containedRecords: [Noun: Int] { get }

  /// Which records it belongs with. The default is `nil`.
  var kinship: Kinship? { get }

  /// What to call the record in reports and file names. The default is `nil`.
  var recordName: String? { get }

  /// What to call the file of a record that has no name, such as "2024-05-01 cycling". The default is `nil`.
  var standInName: String? { get }

  /// Whether this only describes the records around it, as a file's header does. The default is `false`.
  ///
  /// A header is not counted, gets no file of its own, and where it cannot go, its facets are reported as dropped.
  var isHeader: Bool { get }

  /// Whether this is a header after which those before it no longer hold, as in joined files. The default is `false`.
  var startsDocument: Bool { get }

  /// Whether two records that are `==` always have the same ``fields``. The default is `false`.
  ///
  /// A ``RecordComparison`` then need not look into equal records, which is much faster.
  static var equalityCoversFields: Bool { get }

  /// A field's text without what is only spelling, such as a phone number's brackets. The default is `nil`.
  ///
  /// Texts of the same meaning are no difference.
  static func meaning(of field: RecordField) -> String?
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

  /// All fields.
  public func fields(under facets: Set<Facet>) -> [RecordField] { fields }
  /// No fields.
  public var derivedFields: [RecordField] { [] }
  /// No fields.
  public var formatDetails: [RecordField] { [] }

  /// No kind of its own.
  public var recordKind: Noun? { nil }
  /// No records.
  public var containedRecords: [Noun: Int] { [:] }
  /// No kin.
  public var kinship: Kinship? { nil }
  /// No name.
  public var recordName: String? { nil }
  /// No name.
  public var standInName: String? { nil }
  /// Not a header.
  public var isHeader: Bool { false }

  /// Not the start of a document.
  public var startsDocument: Bool { false }

  /// Equal records are looked into.
  public static var equalityCoversFields: Bool { false }

  /// No meaning but the text itself.
  public static func meaning(of field: RecordField) -> String? { nil }
}

extension Set<Facet> {
  /// The facets whose condition holds: `Set(holding: [.name: true, .image: image != nil])`.
  public init(holding conditions: KeyValuePairs<Facet, Bool>) {
    self.init(minimumCapacity: conditions.count)
    for (facet, isHeld) in conditions where isHeld { insert(facet) }
  }
}
