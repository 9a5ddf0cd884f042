/// One value that a record holds, in a form that code can work with without knowing the record's type.
///
/// Reports name what was lost by its fields, and `FerryTesting` compares them. A record may have several fields of one
/// name, as a contact has phone numbers.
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
    /// A long run of values, such as the times of a track's points.
    case series(Series)
  }

  /// A run of values, seen through its count and a digest.
  public struct Series: Hashable, Sendable {
    /// How many values there are.
    public let count: Int
    /// What each value belongs to, such as "point".
    public let unit: Noun
    private let combine: @Sendable (inout Hasher) -> Void
    private var makeRuns: @Sendable () -> [[Value]] = { [] }

    /// Makes a series of `count` values, which are asked for only when it is compared.
    public init<Element: Hashable & Sendable>(count: Int, of unit: Noun, values: @escaping @Sendable () -> [Element]) {
      self.count = count
      self.unit = unit
      combine = { hasher in
        for value in values() { hasher.combine(value) }
      }
    }

    /// Makes a series of numbers, times or positions that others can look at, in runs such as a track's segments.
    public init(count: Int, of unit: Noun, runs: @escaping @Sendable () -> [[Value]]) {
      self.init(count: count, of: unit, values: { Array(runs().joined()) })
      makeRuns = runs
    }

    /// The values, which are made on each access, or none if the series shows only its digest.
    public var runs: [[Value]] { makeRuns() }

    /// A number that is equal for equal values, within one run of a program.
    public var digest: Int {
      var hasher = Hasher()
      combine(&hasher)
      return hasher.finalize()
    }

    /// Whether the counts and the digests are equal.
    public static func == (left: Series, right: Series) -> Bool {
      left.count == right.count && left.digest == right.digest
    }

    /// Hashes the count.
    public func hash(into hasher: inout Hasher) { hasher.combine(count) }
  }

  /// A name that stays the same in every release, such as `email`. Types that share a facet should share its names.
  public let name: String
  /// The facet, or the part of one, that the field falls under.
  public let facet: Facet
  /// The value.
  public let value: Value
  private let ownTitle: String?

  /// Makes a field. Give it a title, such as "Skype handles", where that of its facet would be too vague.
  public init(_ name: String, _ facet: Facet, _ value: Value, title: String? = nil) {
    self.name = name
    self.facet = facet
    self.value = value
    ownTitle = title
  }

  /// What people call such fields.
  public var title: String { ownTitle ?? facet.title }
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
