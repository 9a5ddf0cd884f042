import FerryBasics

/// What of some records is missing or changed in others, and what those add.
///
/// Records pair up by equal content, by their merge keys, and then by name, time and nearness. Their
/// ``FacetedRecord/fields`` are then compared. Order is no difference, and nor is spelling. It takes linear time.
///
/// ```swift
/// let comparison = try await resolver.compare([google, phone], with: merged)
/// for person in comparison.missing { print(person) }
/// ```
public struct RecordComparison: Hashable, Sendable, CustomStringConvertible {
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
    /// How many records of the sources it stands for.
    var sourceCount: Int = 0
    /// Whether the result has taken in more records than the source had.
    var hasGainedParts: Bool = false
    /// The values of a record that only the result has.
    var addedValues: [RecordField.Value] = []
  }

  /// How many records of the sources the result has as they were.
  public internal(set) var sameCount: Int = 0
  /// The records that only the sources have.
  public internal(set) var missing: [Entry] = []
  /// The records that only the result has.
  public internal(set) var added: [Entry] = []
  /// The records that both have, but not alike.
  public internal(set) var changed: [Entry] = []

  init() {}

  /// Whether nothing is missing, added or changed.
  public var isSame: Bool { missing.isEmpty && added.isEmpty && changed.isEmpty }

  /// A line for each entry, and under it one for each of its differences.
  public var description: String { isSame ? "nothing differs" : lines.joined(separator: "\n") }

  package var lines: [String] {
    missing.map { $0.headline("is missing") } + changed.flatMap(\.lines) + added.map { $0.headline("was added") }
  }
}

extension RecordComparison.Entry: CustomStringConvertible {
  static let file: Noun = "file"

  /// The record's name and locations.
  public var description: String { headline(nil) }

  fileprivate var lines: [String] {
    let details = differences.filter { $0.field.role == .fileDetail }
    let others = differences.filter { $0.field.role != .fileDetail }
    let measurementsFirst =
      others.filter { $0.field.role == .measurement } + others.filter { $0.field.role != .measurement }
    var lines = measurementsFirst.map(\.line).withoutRepeats
    if !details.isEmpty {
      lines.append("the file's own details: " + details.map(\.field.title).withoutRepeats.abridged)
    }
    return [headline("differs")] + lines.map { "  " + $0 }
  }

  fileprivate func headline(_ verb: String?) -> String {
    let unnamed = kind == Self.file ? "the file itself" : kind.singular.withArticle
    let subject = name?.nonBlank.map { "'\($0.excerpt)'" } ?? unnamed
    let places = locations.map(\.description).filter { !$0.isEmpty }.joined(separator: "; ")
    return [subject, verb, places.nonBlank.map { "(\($0))" }].compactMap(\.self).joined(separator: " ")
  }
}

extension FieldDifference {
  /// The many paths of one topic share a line, where nothing of them is on the other side.
  fileprivate var line: String {
    guard let topic = field.topic, topic.name != field.name, isTotal else { return description }
    return "\(field.title): \(kind)" + (cause.map { ", and \($0)" } ?? "")
  }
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
    case name, kind, locations, fields, differences
  }

  /// Encodes the entry with the names of the fields that differ, and a line for each difference.
  public func encode(to encoder: any Encoder) throws {
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encode(name, forKey: .name)
    try values.encode(kind.singular, forKey: .kind)
    try values.encode(locations, forKey: .locations)
    guard !differences.isEmpty else { return }
    try values.encode(differences.map(\.field.name).withoutRepeats, forKey: .fields)
    try values.encode(differences.map(\.description), forKey: .differences)
  }
}
