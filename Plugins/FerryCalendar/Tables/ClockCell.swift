@_spi(Plugins) import FerryKit

/// A time of day in a column of times, where `19.30`, `1930` and `noon` are times too.
struct ClockCell {
  private static let halfDay: Double = 12 * 3600
  private static let words: [String: String] = ["noon": "12:00 pm", "midday": "12:00 pm", "midnight": "12:00 am"]

  private let text: String
  private(set) var clock: TypedClock
  /// Whether it says `AM` or `PM`.
  let namesHalf: Bool

  init?(_ cell: String) {
    var text = Self.words[cell.trimmed.asciiLowercased] ?? cell.trimmed
    if text.utf8.count == "1930".count, text.utf8.allSatisfy(\.isASCIIDigit) {
      text = "\(text.prefix(2)):\(text.suffix(2))"
    }
    if TypedClock(text) == nil, text.utf8.count(where: { $0 == .period }) == 1 { text = text.replacing(".", with: ":") }
    guard let clock = TypedClock(text) else { return nil }
    self.text = text
    self.clock = clock
    namesHalf = ["am", "pm", "a.m", "p.m"].contains(where: text.asciiLowercased.containsBytes)
  }

  /// The time in a cell, or the two in `7-9pm` or `19:00 to 21:00`.
  static func range(in cell: String) -> (start: ClockCell, end: ClockCell?)? {
    let ends = cell.trimmed.ends
    guard ends.count == 2, let end = ClockCell(ends[1]), let start = ClockCell(ends[0]) ?? ClockCell(ends[0] + ":00")
    else {
      return ClockCell(cell).map { ($0, nil) }
    }
    return (start, end)
  }

  /// The two times of one day. People name the half of the day only once, or not at all.
  static func settled(start: ClockCell, end: ClockCell) -> (start: TypedClock, end: TypedClock) {
    if end.namesHalf, let later = start.inAfternoon, later.seconds <= end.clock.seconds { return (later, end.clock) }
    return (start.clock, end.ending(after: start.clock))
  }

  /// The time as an end, which is in the afternoon if only that lets it follow its start.
  func ending(after start: TypedClock) -> TypedClock {
    guard clock.seconds < start.seconds, let later = inAfternoon, later.seconds > start.seconds else { return clock }
    return later
  }

  var mayBeInAfternoon: Bool { inAfternoon != nil }

  /// The same time after noon, unless it says which half it is in. A leading zero says that too.
  private var inAfternoon: TypedClock? {
    guard !namesHalf, clock.seconds < Self.halfDay, !text.hasPrefix("0") else { return nil }
    return TypedClock(text + " pm")
  }
}
