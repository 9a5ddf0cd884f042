/// One value that a record holds, in a form that code can work with without knowing the record's type.
///
/// Reports name what was lost by its fields, and a ``RecordComparison`` compares them. A record may have several fields of
/// one name, as a contact has phone numbers.
public struct RecordField: Hashable, Sendable {
  /// What a field holds.
  public enum Value: Hashable, Sendable {
    /// Text.
    case text(String)
    /// A number.
    case number(Double)
    /// An instant.
    case time(Date)
    /// A position in degrees.
    case position(latitude: Double, longitude: Double)
    /// Bytes, such as a picture's.
    case bytes(Data)
    // Held in place, a series would make each of its own values five times as large.
    /// A long run of values, such as the times of a track's points.
    indirect case series(Series)
  }

  /// A name that stays the same in every release, such as `email`. Types that share a facet should share its names.
  public let name: String
  /// The facet, or the part of one, that the field falls under.
  public let facet: Facet
  /// The value.
  public let value: Value
  /// What reports say in the place of its name, if it is one of many such values.
  @_spi(Plugins) public let topic: Topic?
  private let ownTitle: String?
  var statedSort: Sort?
  var anchor: Anchor?

  /// Makes a field. Give it a title, such as "Skype handles", where that of its facet would be too vague.
  public init(_ name: String, _ facet: Facet, _ value: Value, title: String? = nil) {
    self.name = name
    self.facet = facet
    self.value = value
    topic = nil
    ownTitle = title
  }

  /// Makes a field that falls under a topic, and so under that topic's facet.
  @_spi(Plugins) public init(_ name: String, about topic: Topic, _ value: Value) {
    self.name = name
    facet = topic.facet
    self.value = value
    self.topic = topic
    ownTitle = topic.title
  }

  /// What people call such fields.
  public var title: String { ownTitle ?? facet.title }

  /// How much it matters to the reader of a report.
  package var role: Topic.Role { topic?.role ?? .content }

  /// How many values it has, which is one unless it is a series.
  var valueCount: Int { if case .series(let series) = value { series.count } else { 1 } }

  /// The same field with another value.
  func holding(_ value: Value) -> RecordField {
    var field = topic.map { RecordField(name, about: $0, value) } ?? RecordField(name, facet, value, title: ownTitle)
    field.statedSort = statedSort
    field.anchor = anchor
    return field
  }
}

extension [RecordField] {
  /// Adds a field, unless there is no value.
  public mutating func add(_ name: String, _ facet: Facet, _ value: RecordField.Value?, title: String? = nil) {
    if let value { append(RecordField(name, facet, value, title: title)) }
  }

  /// Adds a field of text, unless there is none.
  public mutating func add(_ name: String, _ facet: Facet, text: String?, title: String? = nil) {
    add(name, facet, text.map(RecordField.Value.text), title: title)
  }

  /// Adds a field of a number, unless there is none.
  public mutating func add(_ name: String, _ facet: Facet, number: Double?, title: String? = nil) {
    add(name, facet, number.map(RecordField.Value.number), title: title)
  }
}
