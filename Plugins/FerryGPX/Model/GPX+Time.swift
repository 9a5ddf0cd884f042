@_spi(Plugins) import FerryKit

extension GPX {
  /// A time as the file spells it, so that it keeps its precision and its zone, or its lack of one.
  public struct Time: Hashable, Sendable, CustomStringConvertible {
    private enum Storage {
      case spelled(String)
      /// A whole second in UTC. Spelled, each would need an allocation, which a long track has no memory for.
      case second(Date)
    }

    /// From 1970 to 9999, in which every second has a valid spelling.
    private static let plainSeconds: Range<TimeInterval> = 0..<253_402_300_799

    private let storage: Storage

    /// Makes a time of this spelling.
    public init(spelling: String) { storage = .spelled(spelling) }

    /// Makes a time in UTC, rounded to a millisecond.
    public init(_ date: Date) { self.init(spelling: Timestamp.text(of: date)) }

    /// Makes a time in UTC, to the microsecond that a `Date` can hold.
    init(exactly date: Date) {
      let seconds = date.timeIntervalSince1970
      let isPlain = Self.plainSeconds.contains(seconds) && seconds == seconds.rounded()
      storage = isPlain ? .second(date) : .spelled(Timestamp.exactText(of: date))
    }

    /// The spelling.
    public var description: String {
      switch storage {
      case .spelled(let text): text
      case .second(let date): Timestamp.exactText(of: date)
      }
    }

    /// The instant, or `nil` if the spelling is no time. One without a zone is taken as UTC, as GPX prescribes.
    public var date: Date? {
      switch storage {
      case .spelled(let text): Timestamp(text)?.date
      case .second(let date): date
      }
    }

    /// Whether GPX's schema is sure to accept an instant's spelling.
    static func isValid(_ date: Date) -> Bool { plainSeconds.contains(date.timeIntervalSince1970) }

    /// Whether GPX's schema accepts it.
    var isValid: Bool {
      switch storage {
      case .spelled(let text): ValueKind.time.admits(text)
      case .second: true
      }
    }

    /// Whether the spellings are equal.
    public static func == (left: Time, right: Time) -> Bool { left.description == right.description }

    /// Hashes the spelling.
    public func hash(into hasher: inout Hasher) { hasher.combine(description) }

    /// Whether the spelling says which zone it is in.
    public var hasZone: Bool { Timestamp(description)?.hasZone ?? false }
  }
}
