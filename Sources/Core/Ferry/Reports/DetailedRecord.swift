/// A record that says more of itself than its fields, which makes reports and comparisons finer and faster.
@_spi(Plugins) public protocol DetailedRecord: FacetedRecord {
  /// At least those of its fields that fall under these facets, which are about to be lost. The default is all.
  func fields(under facets: Set<Facet>) -> [RecordField]

  /// What else tells two records apart, which only their own format has, such as a property's parameters.
  ///
  /// It is compared between two files of one format.
  var formatDetails: [RecordField] { get }

  /// Values that are worked out from its fields, and so are neither lost nor compared.
  ///
  /// The tool's `info` and `--where` take `distance` and `climb`, in metres, and `duration`, in seconds, from here.
  var derivedFields: [RecordField] { get }

  /// How many records of each kind this one has taken in, as a cache has its child waypoints.
  var containedRecords: [Noun: Int] { get }

  /// What to call the file of a record that has no name, such as "2024-05-01 cycling".
  var standInName: String? { get }

  /// Whether this is a header after which those before it no longer hold, as in joined files.
  var startsDocument: Bool { get }

  /// Whether two records that are `==` always have the same fields, so that a comparison need not look into them.
  static var equalityCoversFields: Bool { get }

  /// A field's text without what is only spelling, such as a phone number's brackets.
  ///
  /// Texts of the same meaning are no difference.
  static func meaning(of field: RecordField) -> String?
}

@_spi(Plugins) extension DetailedRecord {
  /// All fields.
  public func fields(under facets: Set<Facet>) -> [RecordField] { fields }
  /// No fields.
  public var formatDetails: [RecordField] { [] }
  /// No fields.
  public var derivedFields: [RecordField] { [] }
  /// No records.
  public var containedRecords: [Noun: Int] { [:] }
  /// No name.
  public var standInName: String? { nil }
  /// Not the start of a document.
  public var startsDocument: Bool { false }
  /// Equal records are looked into.
  public static var equalityCoversFields: Bool { false }
  /// No meaning but the text itself.
  public static func meaning(of field: RecordField) -> String? { nil }
}
