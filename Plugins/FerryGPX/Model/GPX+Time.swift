import FerryKit

extension GPX {
  /// A time as the file spells it, so that it keeps its precision and its zone, or its lack of one.
  public struct Time: Hashable, Sendable, CustomStringConvertible {
    /// The spelling.
    public let description: String

    /// Makes a time of this spelling.
    public init(spelling: String) { description = spelling }

    /// Makes a time in UTC, rounded to a millisecond.
    public init(_ date: Date) { description = Timestamp.text(of: date) }

    /// The instant, or `nil` if the spelling is no time. One without a zone is taken as UTC, as GPX prescribes.
    public var date: Date? { Timestamp(description)?.date }

    /// Whether the spelling says which zone it is in.
    public var hasZone: Bool { Timestamp(description)?.hasZone ?? false }
  }
}
