@_spi(Plugins) import FerryKit

/// A year, a month, a day or a minute in UTC, or an instant, as a test gives it.
struct Period: Sendable {
  enum Side: Comparable {
    case before, within, after
  }

  private static let firstInstant: String = "0000-01-01T00:00:00"

  let start: Date
  /// How the instants within it begin when they are spelled out, unless it is one instant.
  private let prefix: String?

  init?(_ spelling: String) {
    let text = spelling.asciiUppercased.replacing(" ", with: "T")
    let isCutShort = ["2024", "2024-05", "2024-05-01", "2024-05-01T14:30"].contains { $0.count == text.count }
    guard let time = Timestamp(isCutShort ? text + Self.firstInstant.dropFirst(text.count) : text) else { return nil }
    start = time.date
    prefix = isCutShort ? text : nil
  }

  func side(of time: Date) -> Side {
    guard time > start else { return time == start ? .within : .before }
    return prefix.map(Timestamp.text(of: time).hasPrefix) == true ? .within : .after
  }
}
