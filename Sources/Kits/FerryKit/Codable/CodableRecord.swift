/// A `Codable` type that is a record with no further code.
///
/// ```swift
/// struct Recipe: Codable, CodableRecord { var title: String; var minutes: Int; var tags: [String] }
/// ```
///
/// Each coding key becomes a facet, and each value a field. The type is read from and written as JSON, JSON lines, CSV
/// and TSV, and a key or a column that it has no place for is reported. Declare any member of `FacetedRecord`,
/// `readers` or `writers` to put your own in the place of the derived one.
public protocol CodableRecord: Codable, RedactableRecord, ItemReading, ItemWriting {
  /// The facet of the value under one of the type's coding keys.
  ///
  /// By default the key `minutes` of `Recipe` has the facet `recipe.minutes`. The keys `name`, `summary`, `coordinate`,
  /// `link` and `image` have the common facets of those names.
  static func facet(forKey key: String) -> Facet
}

extension CodableRecord {
  /// A common facet of the key's name, or else one with the type's name as its prefix.
  public static func facet(forKey key: String) -> Facet {
    let common: [Facet] = [.name, .summary, .coordinate, .link, .image]
    return common.first { $0.name == key } ?? Facet("\(schema.prefix).\(key)", title: "'\(key)'")
  }

  /// A facet for each coding key.
  public static var possibleFacets: Set<Facet> { Set(schema.keys.map(facet(forKey:))) }

  /// The coding keys, with those of nested values after a dot: `address.city`.
  public static var fieldNames: Set<String> { Set(schema.paths) }

  /// The facets of the keys that have a value.
  public var facets: Set<Facet> { Set(fields.map(\.facet)) }

  /// A field for each value. The elements of an array share its name.
  public var fields: [RecordField] {
    // A record that cannot be encoded fails in its writer, which can say why.
    guard let members = try? CodedValue(encoding: self).members else { return [] }
    return members.flatMap { $0.value.fields(named: $0.key, under: Self.facet(forKey: $0.key)) }
  }

  /// The type's name in words: "calendar event" for `CalendarEvent`.
  public var recordKind: Noun? { Self.schema.kind }

  /// The text under the key `name` or `title`.
  public var recordName: String? {
    guard let key = Self.schema.nameKey else { return nil }
    return (try? CodedValue(encoding: self))?.members?.first { $0.key == key }?.value.scalarText
  }

  /// The ``codableReaders``.
  public static var readers: [Reader<Self>] { codableReaders }

  /// The ``codableWriters``.
  public static var writers: [Writer<Self>] { codableWriters }

  /// Readers of JSON (an object, an array or one object after another), CSV and TSV, to add your own to.
  public static var codableReaders: [Reader<Self>] {
    let json = [ContentType.json, .jsonLines].map { Reader($0, keeps: .everything, stream: CodableJSON<Self>.read) }
    let tables = tableTypes.map { Reader($0, keeps: .everything, stream: CodableTable<Self>.read) }
    return (json + tables).map(\.withoutSubtypesUnlessAskedFor)
  }

  /// Writers of JSON, JSON lines, CSV and TSV, to add your own to.
  ///
  /// JSON is an array, unless the item was made of a single value or each record gets a file of its own.
  public static var codableWriters: [Writer<Self>] {
    let json = Writer(.json, keeps: .everything, stream: CodableJSON<Self>.write)
    let lines = Writer(.jsonLines, keeps: .everything, stream: CodableJSON<Self>.writeLines)
    let tables = tableTypes.map { Writer($0, keeps: .everything, stream: CodableTable<Self>.write) }
    return ([json, lines] + tables).map(\.forOutputOnly)
  }

  static var schema: CodingSchema { CodingSchema.of(Self.self) }

  private static var tableTypes: [ContentType] { [.commaSeparatedText, .tabSeparatedText] }
}

extension ContentType {
  fileprivate static let jsonLines: ContentType = TypeTree.system.type(extension: "ndjson")
}

extension Registry {
  /// Adds a record type with its readers and writers, and a detector that knows its JSON and its tables by their keys.
  public mutating func add<Record: CodableRecord>(_ type: Record.Type) {
    let schema = Record.schema
    let json = ContentType(
      "dev.ferry.codable.\(schema.prefix)-json", conformingTo: [.json], displayName: "list of \(schema.kind.plural)")
    let table = ContentType(
      "dev.ferry.codable.\(schema.prefix)-csv", conformingTo: [.commaSeparatedText],
      displayName: "table of \(schema.kind.plural)")
    addHandlers(of: type)
    addTableOptions()
    add(Reader(json, keeps: .everything, stream: CodableJSON<Record>.read))
    add(Reader(table, keeps: .everything, stream: CodableTable<Record>.read))
    add(Detector([json]) { schema.isKnown(by: JSONReader.firstKeys(in: $0.text)) ? json : nil })
    add(
      Detector([table]) { sample in TableHead(sample.text) { schema.isKnown(by: $0) ? $0.count : 0 }.map { _ in table }
      })
  }
}
