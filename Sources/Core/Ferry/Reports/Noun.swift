import FerryBasics

/// A word by which reports count things, such as "contact" or "point".
public struct Noun: Hashable, Sendable, ExpressibleByStringLiteral {
  /// The word for one.
  public let singular: String
  private let irregularPlural: String?

  /// Makes a noun. Without a plural, that is the singular with an s.
  public init(_ singular: String, plural: String? = nil) {
    self.singular = singular
    irregularPlural = plural
  }

  /// Makes a noun whose plural ends in s.
  public init(stringLiteral singular: String) { self.init(singular) }

  /// The word for several.
  public var plural: String { irregularPlural ?? singular + "s" }

  /// A number of these: "1 point", "2,140 points".
  @_spi(Plugins) public func counting(_ count: Int) -> String {
    "\(count.withDigitGroups) \(count == 1 ? singular : plural)"
  }

  /// For a record that does not say what it is.
  package static let record: Noun = "record"
}
