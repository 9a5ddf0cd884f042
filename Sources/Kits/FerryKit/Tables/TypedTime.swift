@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// A time of day as people spell it: `14:30`, `2:30:15.5 PM`, `9am`, `14h30` or `14:30 UTC`.
@_spi(Plugins) public struct TypedClock: Hashable, Sendable {
  /// The seconds since midnight.
  public let seconds: Double
  /// The seconds by which its zone is east of UTC, if it names one.
  public let zoneOffset: Int?

  /// Reads a time of day, unless the clock has none such.
  public init?(_ text: String) {
    if let plain = text.withBytes(Self.plainSeconds) {
      (seconds, zoneOffset) = (Double(plain), nil)
      return
    }
    var rest = text.withASCIIDigits.asciiLowercased.filter { !$0.isWhitespace }[...]
    let digits = rest.prefix { $0.isASCII && ($0.isNumber || ":.,h".contains($0)) }
    rest = rest.dropFirst(digits.count)
    var parts = digits.split { !$0.isNumber }
    let half = [["am", "a.m."], ["pm", "p.m."]].firstIndex { rest.take(oneOf: $0) }
    let saysItIsATime = rest.take(oneOf: ["uhr"]) || half != nil || digits.contains("h")
    // A bare `14.30` may as well be a number.
    guard saysItIsATime || digits.contains(":") || parts.count > 2, (1...4).contains(parts.count) else { return nil }
    let fraction = parts.count == 4 ? "." + parts.removeLast() : ""
    guard var hour = Int(parts[0]), parts.dropFirst().allSatisfy({ $0.count == 2 }) else { return nil }
    if let half {
      guard (0...12).contains(hour) else { return nil }
      hour = hour % 12 + half * 12
    }
    let clock = ([hour.zeroPadded(to: 2)[...]] + parts.dropFirst() + ["00", "00"]).prefix(3).joined(separator: ":")
    let spelling = "1970-01-01T\(clock)\(fraction)\(rest.asciiUppercased)"
    guard let stamp = Timestamp(Timestamp.mending(spelling) ?? spelling) else { return nil }
    seconds = stamp.date.timeIntervalSince1970 + Double(stamp.zoneOffset)
    zoneOffset = stamp.hasZone ? stamp.zoneOffset : nil
  }

  /// Reads `14:30` and `14:30:05`, which is how nearly all cells spell a time.
  private static func plainSeconds(in bytes: UnsafeBufferPointer<UInt8>) -> Int? {
    func number(at index: Int, below bound: Int) -> Int? {
      guard bytes[index].isASCIIDigit, bytes[index + 1].isASCIIDigit, index == 0 || bytes[index - 1] == .colon else {
        return nil
      }
      let number = Int(bytes[index] - UInt8(ascii: "0")) * 10 + Int(bytes[index + 1] - UInt8(ascii: "0"))
      return number < bound ? number : nil
    }

    let hasSeconds = bytes.count == "14:30:05".utf8.count
    guard hasSeconds || bytes.count == "14:30".utf8.count, let hour = number(at: 0, below: 24),
      let minute = number(at: 3, below: 60), let second = hasSeconds ? number(at: 6, below: 60) : 0
    else { return nil }
    return (hour * 60 + minute) * 60 + second
  }
}

/// What a cell says of a day, with the time of day if it has one.
@_spi(Plugins) public struct TypedTime: Hashable, Sendable {
  /// The day.
  public let day: CalendarDay
  /// The time of day.
  public var clock: TypedClock?

  /// What the clock shows, which is midnight for a day alone.
  public var wallTime: WallTime { WallTime(day, second: Int(clock?.seconds ?? 0)) }

  /// The instant. Unless the cell names a zone it is one in `zone`, or else in UTC.
  public func date(assuming zone: TimeZone?) -> Date {
    let fraction = (clock?.seconds ?? 0).truncatingRemainder(dividingBy: 1)
    if let offset = clock?.zoneOffset { return wallTime.date { _ in offset } + fraction }
    return wallTime.date(in: zone ?? .gmt) + fraction
  }

  /// The text of the day and that of the time of day in `1.5.2024 14:30` or `May 1, 2024 2:30 PM`.
  static func parts(of text: String) -> (day: String, clock: String?) {
    guard let colon = text.firstIndex(of: ":") else {
      // A time such as `9am` or `14h30` is the last word.
      let start = text.lastIndex(where: \.isNumber).flatMap { text[..<$0].lastIndex(of: " ") }
      guard let start, case let clock = String(text[start...]), TypedClock(clock) != nil, TypedDate(clock) == nil
      else { return (text, nil) }
      return (String(text[..<start]), clock)
    }
    let start = text[..<colon].lastIndex { !$0.isNumber }.map(text.index(after:)) ?? text.startIndex
    let day = text[..<start].trimmed
    let isJoined = day.hasSuffix("T") && day.dropLast().last?.isNumber == true
    return (isJoined ? String(day.dropLast()) : day, String(text[start...]))
  }
}

extension String {
  /// Whether this is a day, with or without a time of day, in whichever order its numbers are meant.
  @_spi(Plugins) public var spellsDay: Bool {
    CellMender.spellsCountOfDays(self) || TypedDate(TypedTime.parts(of: self).day) != nil
  }
}

extension Substring {
  /// Takes off the first of these that it starts with.
  fileprivate mutating func take(oneOf prefixes: [String]) -> Bool {
    guard let prefix = prefixes.first(where: hasPrefix) else { return false }
    removeFirst(prefix.count)
    return true
  }
}
