@_spi(Plugins) import FerryBasics

/// A date and a time as XML Schema and RFC 3339 spell them: `2024-03-09T14:05:33.25+01:00`.
///
/// Foundation's parsers take 2 to 21 times as long as all the rest of reading a track point.
public struct Timestamp: Hashable, Sendable {
  /// The instants that a timestamp can spell: those of the years 0 to 9999, among which is `Date.distantPast`.
  package static let fourDigitYears: Range<Date> =
    Date(timeIntervalSince1970: -62_167_219_200)..<Date(timeIntervalSince1970: 253_402_300_799)

  /// The instant. A time without a zone is taken as UTC.
  public let date: Date
  /// Whether the text says which zone it is in.
  public let hasZone: Bool
  /// The seconds by which that zone is east of UTC.
  @_spi(Plugins) public let zoneOffset: Int

  /// Reads a timestamp, unless it is spelled in another way or is not in the calendar.
  public init?(_ text: String) {
    guard let timestamp = text.withBytes(Timestamp.init(bytes:)) else { return nil }
    self = timestamp
  }

  private init?(bytes: UnsafeBufferPointer<UInt8>) {
    var scanner = TimestampScanner(bytes)
    guard let day = scanner.daysSince1970(), scanner.take("T"), let seconds = scanner.secondsOfDay(),
      let fraction = scanner.fraction()
    else { return nil }
    hasZone = !scanner.isAtEnd
    guard let offset = hasZone ? scanner.zoneOffset() : 0, scanner.isAtEnd else { return nil }
    zoneOffset = offset
    date = Date(timeIntervalSince1970: Double(day * CalendarDay.secondsPerDay + seconds - offset) + fraction)
  }

  /// The instant, where a time without a zone is one in `zone`.
  @_spi(Plugins) public func date(assuming zone: TimeZone?) -> Date {
    guard !hasZone, let zone else { return date }
    let shown = WallTime(date, in: .gmt)
    return date + (shown.date(in: zone).timeIntervalSince1970 - Double(shown.secondsSince1970))
  }

  /// An instant in UTC, rounded to a millisecond.
  public static func text(of date: Date) -> String { text(of: date, inSteps: 1000) }

  /// The day of an instant in UTC: `2024-05-01`.
  @_spi(Plugins) public static func day(of date: Date) -> String { String(text(of: date).prefix { $0 != "T" }) }

  /// An instant in UTC, to the microsecond that a `Date` can hold.
  @_spi(Plugins) public static func exactText(of date: Date) -> String { text(of: date, inSteps: 1_000_000) }

  private static func text(of date: Date, inSteps stepsPerSecond: Int) -> String {
    guard fourDigitYears.contains(date) else { return date.formatted(.iso8601) }
    let whole = date.timeIntervalSinceReferenceDate.rounded(.down)
    let steps = Int(((date.timeIntervalSinceReferenceDate - whole) * Double(stepsPerSecond)).rounded())
    let seconds = Int(whole + Date.timeIntervalBetween1970AndReferenceDate) + steps / stepsPerSecond
    let microseconds = steps % stepsPerSecond * (1_000_000 / stepsPerSecond)
    let day = Int((Double(seconds) / Double(CalendarDay.secondsPerDay)).rounded(.down))
    let clock = seconds - day * CalendarDay.secondsPerDay
    let civil = CalendarDay(daysSince1970: day).components
    return String(unsafeUninitializedCapacity: "2024-03-09T14:05:33.000000Z".utf8.count) { text in
      var count = 0
      func put(_ number: Int, digits: Int = 2, then mark: Unicode.Scalar) {
        var rest = number
        for index in (0..<digits).reversed() {
          text[count + index] = UInt8(ascii: "0") + UInt8(rest % 10)
          rest /= 10
        }
        text[count + digits] = UInt8(ascii: mark)
        count += digits + 1
      }

      put(civil.year, digits: 4, then: "-")
      put(civil.month, then: "-")
      put(civil.day, then: "T")
      put(clock / 3600, then: ":")
      put(clock / 60 % 60, then: ":")
      put(clock % 60, then: microseconds == 0 ? "Z" : ".")
      if !microseconds.isMultiple(of: 1000) {
        put(microseconds, digits: 6, then: "Z")
      } else if microseconds > 0 {
        put(microseconds / 1000, digits: 3, then: "Z")
      }
      return count
    }
  }

  /// The right spelling of a time that has a space, other digits or marks, or a short zone.
  ///
  /// - Returns: `nil` if the text needs no mending, or is past it.
  @_spi(Plugins) public static func mending(_ text: String) -> String? {
    // Where things stand in 2024-03-09T14:05:33.
    let hyphens = [4, 7]
    let joint = 10
    let colons = [13, 16]
    let secondsEnd = 19
    var bytes = Array(text.withASCIIDigits.asciiUppercased.utf8)
    guard bytes.count >= secondsEnd else { return nil }
    // With the year first, the month is always next.
    if hyphens.allSatisfy({ " /.:".utf8.contains(bytes[$0]) }) {
      for index in hyphens { bytes[index] = .hyphen }
    }
    if bytes[joint] == .space || bytes[joint] == .underscore { bytes[joint] = UInt8(ascii: "T") }
    if colons.allSatisfy({ ". -".utf8.contains(bytes[$0]) }) {
      for index in colons { bytes[index] = .colon }
    }
    if bytes.count > secondsEnd && bytes[secondsEnd] == .comma { bytes[secondsEnd] = .period }
    bytes.removeAll { $0 == .space }
    for name in ["UTC", "GMT", "ZZ"] where bytes.suffix(name.count).elementsEqual(name.utf8) {
      bytes = bytes.dropLast(name.count) + "Z".utf8
    }
    if let sign = bytes.indices.dropFirst(secondsEnd).first(where: { bytes[$0] == .plus || bytes[$0] == .hyphen }) {
      let hoursEnd = sign + "+01".count
      if bytes.count == hoursEnd {
        bytes += ":00".utf8
      } else if bytes.count == hoursEnd + 2 {
        bytes.insert(.colon, at: hoursEnd)
      }
    }
    let mended = String(decoding: bytes, as: UTF8.self)
    return mended != text && Timestamp(mended) != nil ? mended : nil
  }
}

/// Reads the parts of a timestamp from left to right.
private struct TimestampScanner {
  private let bytes: UnsafeBufferPointer<UInt8>
  private var position: Int = 0

  init(_ bytes: UnsafeBufferPointer<UInt8>) { self.bytes = bytes }

  var isAtEnd: Bool { position == bytes.count }

  @inline(__always) mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard !isAtEnd, bytes[position] == UInt8(ascii: mark) else { return false }
    position += 1
    return true
  }

  mutating func daysSince1970() -> Int? {
    guard let year = number(digits: 4, in: 0...9999), take("-"), let month = number(in: 1...12), take("-") else {
      return nil
    }
    return number(in: 1...31).flatMap { CalendarDay(year: year, month: month, day: $0) }?.daysSince1970
  }

  /// A day may end at 24:00, and a minute may have a leap second.
  mutating func secondsOfDay() -> Int? {
    guard let minutes = clock(hours: 0...24), take(":"), let second = number(in: 0...60) else { return nil }
    let seconds = minutes * 60 + second
    return seconds <= CalendarDay.secondsPerDay ? seconds : nil
  }

  mutating func fraction() -> Double? {
    guard take(".") else { return 0 }
    var numerator = 0.0
    var denominator = 1.0
    while let digit = digit() {
      // Further digits are beyond what a date holds.
      guard denominator < 1e15 else { continue }
      numerator = numerator * 10 + Double(digit)
      denominator *= 10
    }
    return denominator > 1 ? numerator / denominator : nil
  }

  /// Seconds east of UTC.
  mutating func zoneOffset() -> Int? {
    if take("Z") { return 0 }
    let isWest = take("-")
    guard isWest || take("+"), let minutes = clock(hours: 0...14), minutes <= 14 * 60 else { return nil }
    return (isWest ? -minutes : minutes) * 60
  }

  /// `14:05` in minutes.
  private mutating func clock(hours: ClosedRange<Int>) -> Int? {
    guard let hour = number(in: hours), take(":"), let minute = number(in: 0...59) else { return nil }
    return hour * 60 + minute
  }

  @inline(__always) private mutating func number(digits: Int = 2, in range: ClosedRange<Int>) -> Int? {
    var value = 0
    for _ in 0..<digits {
      guard let digit = digit() else { return nil }
      value = value &* 10 &+ digit
    }
    return range.contains(value) ? value : nil
  }

  @inline(__always) private mutating func digit() -> Int? {
    guard !isAtEnd, bytes[position].isASCIIDigit else { return nil }
    position += 1
    return Int(bytes[position - 1] - UInt8(ascii: "0"))
  }
}
