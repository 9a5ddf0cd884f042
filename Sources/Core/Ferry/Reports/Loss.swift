/// One kind of harm to one facet, summed over a whole transfer.
public struct Loss: Hashable, Sendable, CustomStringConvertible {
  /// What happened. Later releases may add kinds.
  public struct Kind: Hashable, Sendable, CustomStringConvertible {
    /// The kind's stable name.
    public let description: String

    /// A facet did not arrive.
    public static let dropped: Kind = Kind(description: "dropped")
    /// A facet arrived inexactly, or inside another.
    public static let approximated: Kind = Kind(description: "approximated")
    /// The output needed a facet that the input lacked.
    public static let invented: Kind = Kind(description: "invented")
    /// A whole record did not arrive.
    public static let skipped: Kind = Kind(description: "skipped")
    /// Damaged input was mended.
    public static let repaired: Kind = Kind(description: "repaired")
    /// The best representation could not be had, so the next best was used.
    public static let unavailable: Kind = Kind(description: "unavailable")

    static let bySeverity: [Kind] = [.unavailable, .skipped, .dropped, .approximated, .invented, .repaired]
  }

  /// One place where it happened.
  public struct Example: Hashable, Sendable, CustomStringConvertible {
    /// Where in the input.
    public let location: Location
    /// The record's name and what the handler had to say. It may be empty.
    public let detail: String

    /// The place and the detail on one line.
    public var description: String { location.prefixing(detail) }
  }

  /// What happened.
  public let kind: Kind
  /// What it happened to.
  public let facet: Facet
  /// How many records it happened to or, for a repair, how often.
  public internal(set) var count: Int
  /// The first few places, as many as ``TransferOptions/exampleLimit`` allows.
  public internal(set) var examples: [Example]
  /// The names of the fields that it happened to, in order, as far as the records and the handlers tell them.
  public let fields: [String]
  /// A phrase such as "dropped Skype handles from 3 contacts".
  public let description: String
  /// The titles that the description only counts. A decoded loss lacks them, and is equal all the same.
  var fullPhrase: Uncompared<String?> = Uncompared(nil)

  /// The description with every title.
  package var unabridged: String { fullPhrase.value ?? description }
}
