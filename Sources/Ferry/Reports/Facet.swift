/// One thing that a record can hold and a conversion can lose, such as its name or its phone numbers.
///
/// Facets are equal when their names are. Give your own a prefix: `recipe.ingredients`.
public struct Facet: Hashable, Comparable, Sendable, CustomStringConvertible {
  /// The name that reports show.
  public let name: String
  /// How much the facet counts when routes are ranked, from 1 to 1,000,000.
  public let weight: Int

  /// Declares a facet.
  public init(_ name: String, weight: Int = 1) {
    self.name = name
    self.weight = min(max(weight, 1), 1_000_000)
  }

  /// The name.
  public var description: String { name }

  /// Whether the names are equal.
  public static func == (left: Facet, right: Facet) -> Bool { left.name == right.name }
  /// Orders facets by name.
  public static func < (left: Facet, right: Facet) -> Bool { left.name < right.name }
  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  /// What a record is called.
  public static let name: Facet = Facet("name")
  /// Free text about it.
  public static let summary: Facet = Facet("summary")
  /// Its position on the earth.
  public static let coordinate: Facet = Facet("coordinate")
  /// A URL that belongs to it.
  public static let link: Facet = Facet("link")
  /// Its picture.
  public static let image: Facet = Facet("image")

  /// A whole record, in a report of what was skipped.
  public static let record: Facet = Facet("record")
  /// The character encoding, in a report of what was repaired.
  public static let encoding: Facet = Facet("encoding")
  /// One of an item's offers, in a report of what was unavailable.
  static let representation: Facet = Facet("representation")
  /// Whatever Ferry cannot see. When this is reported as dropped, something *may* have been.
  public static let unknown: Facet = Facet("unknown")
}
