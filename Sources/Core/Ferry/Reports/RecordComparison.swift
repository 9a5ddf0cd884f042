import FerryBasics

/// What of some records is missing or changed in others, and what those add.
///
/// Records pair up by equal content, by their merge keys, and then by name, time and nearness. Their
/// ``FacetedRecord/fields`` are then compared. The order of records is no difference, and nor is spelling. It takes linear time.
///
/// ```swift
/// let comparison = try await resolver.compare([google, phone], with: merged)
/// for person in comparison.missing { print(person) }
/// ```
public struct RecordComparison: Hashable, Sendable, CustomStringConvertible {
  /// What a comparison passes over.
  public struct Tolerance: Hashable, Sendable {
    /// By how many metres positions, elevations and other lengths may differ.
    public var distance: Double
    /// The names of the fields that are not compared. `phone` stands for `phone.label` too.
    public var ignoredFields: Set<String>

    /// Makes one. By default, only spelling and the noise of floating point are passed over.
    public init(distance: Double = 0, ignoredFields: Set<String> = []) {
      self.distance = distance
      self.ignoredFields = ignoredFields
    }

    func heeded(_ fields: [RecordField]) -> [RecordField] {
      guard !ignoredFields.isEmpty else { return fields }
      let names = Set(ignoredFields.map(\.looseFieldName))
      return fields.filter { !$0.isCalled(oneOf: names) }
    }
  }

  /// A record that only one side has, or that differs between the two.
  public struct Entry: Hashable, Sendable {
    /// What the record is called.
    public let name: String?
    /// What kind of thing it is. What files say of themselves is an entry of the kind "file".
    public let kind: Noun
    /// Where it stands: first in the sources, and then in the result.
    public let locations: [Location]
    /// How it differs. A record that only one side has lists none.
    public internal(set) var differences: [FieldDifference] = []
    /// Why it could not be compared, if it is a part of a file that was not read.
    public internal(set) var obstacle: String?
    /// How many records of the sources it stands for.
    var sourceCount: Int = 0
    /// Whether the result has taken in more records than the source had.
    var hasGainedParts: Bool = false
    /// The values of a record that only the result has.
    var addedValues: [RecordField.Value] = []
  }

  /// How many records of the sources the result has as they were.
  public internal(set) var sameCount: Int = 0
  /// The records that only the sources have, and what of the files could hold records and was not read.
  public internal(set) var missing: [Entry] = []
  /// The records that only the result has.
  public internal(set) var added: [Entry] = []
  /// The records that both have, but not alike.
  public internal(set) var changed: [Entry] = []

  init() {}

  /// Whether nothing is missing, added or changed.
  public var isSame: Bool { missing.isEmpty && added.isEmpty && changed.isEmpty }

  /// Adds a source that could hold records, and was not read.
  package mutating func addUnread(at location: Location, because obstacle: String) {
    missing.append(Entry(name: nil, kind: Entry.file, locations: [location], obstacle: obstacle))
  }

  /// Forgets what was not read, which is right for two files of the same bytes.
  package mutating func passOverUnread() { missing.removeAll { $0.obstacle != nil } }
}

// The format of `ferry diff --json`.
extension RecordComparison: Encodable {
  private enum CodingKeys: CodingKey {
    case same, missing, added, changed
  }

  /// Encodes the comparison as the tool's `diff --json` has it.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encode(sameCount, forKey: .same)
    try values.encode(missing, forKey: .missing)
    try values.encode(added, forKey: .added)
    try values.encode(changed, forKey: .changed)
  }
}

extension RecordComparison.Entry: Encodable {
  private enum CodingKeys: CodingKey {
    case name, kind, locations, fields, differences, details, obstacle
  }

  private struct Detail: Encodable {
    let field: String
    let kind: String
    var count: Int
    var largest: Double?
    var unit: String?
  }

  /// One for each field and kind.
  private var details: [Detail] {
    var details: [Detail] = []
    var indices: [[String]: Int] = [:]
    for difference in differences {
      let key = [difference.field.name, difference.kind.description]
      let index = indices[key] ?? details.count
      indices[key] = index
      if index == details.count { details.append(Detail(field: key[0], kind: key[1], count: 0)) }
      details[index].count += difference.count
      guard let (amount, unit) = difference.largest, amount.isFinite, amount > details[index].largest ?? 0 else {
        continue
      }
      details[index].largest = amount
      details[index].unit = unit
    }
    return details
  }

  /// Encodes the entry with the names of the fields that differ, and a line for each difference.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encode(name, forKey: .name)
    try values.encode(kind.singular, forKey: .kind)
    try values.encode(locations, forKey: .locations)
    try values.encodeIfPresent(obstacle, forKey: .obstacle)
    guard !differences.isEmpty else { return }
    try values.encode(details, forKey: .details)
    try values.encode(differences.map(\.field.name).withoutRepeats, forKey: .fields)
    try values.encode(differences.map(\.description), forKey: .differences)
  }
}
