@_spi(Plugins) import FerryBasics

/// How far apart two numbers, times or positions are.
struct Gap: Hashable, Sendable {
  let amount: Double
  /// `nil` for numbers, whose unit is their facet's.
  let unit: String?

  func text(in facetUnit: String?) -> String {
    [amount.roughText, unit ?? facetUnit].compactMap(\.self).joined(separator: " ")
  }
}

extension RecordField.Value {
  /// Arithmetic that only changes the unit and back may move the last digit.
  private static let relativeTolerance: Double = 1e-12
  /// Files have times to a microsecond, which is nearly all that a `Date` holds.
  private static let timeTolerance: Double = 1.5e-6
  private static let metreTolerance: Double = 1e-5

  /// How far this is from a value of the same sort, unless they are text or bytes.
  func gap(to other: Self) -> Gap? {
    switch (self, other) {
    case (.number(let own), .number(let other)):
      return Gap(amount: abs(own - other), unit: nil)
    case (.time(let own), .time(let other)):
      return Gap(amount: abs(own.timeIntervalSince(other)), unit: "s")
    case (.position(let north, let east), .position(let otherNorth, let otherEast)):
      return Gap(amount: GreatCircle.metres(from: (north, east), to: (otherNorth, otherEast)), unit: "m")
    default:
      return nil
    }
  }

  /// Whether the two differ in nothing but their spelling.
  func saysTheSame(as other: Self) -> Bool {
    switch (self, other) {
    case (.number(let own), .number(let other)):
      return own == other || abs(own - other) <= Self.relativeTolerance * max(abs(own), 1)
    case (.time(let own), .time(let other)):
      return abs(own.timeIntervalSince(other)) <= Self.timeTolerance
    case (.position(let north, let east), .position(let otherNorth, let otherEast)):
      if north == otherNorth && east == otherEast { return true }
      return GreatCircle.metres(from: (north, east), to: (otherNorth, otherEast)) <= Self.metreTolerance
    case (.text(let own), .text(let other)):
      return own == other || own.withoutLayout == other.withoutLayout
    case (.text(let text), .number(let number)), (.number(let number), .text(let text)):
      return text.trimmed == number.shortDecimalText
    default:
      return self == other
    }
  }

  /// The text, if the value is one.
  public var text: String? { if case .text(let text) = self { text } else { nil } }

  /// A text or a number as a file would spell it.
  var spelling: String? {
    switch self {
    case .number, .time: quoted(in: nil)
    // Formats spell a colour with a `#` or without, and its digits may look like a number.
    case .text(let text) where text.isColour: String(text.suffix(String.colourDigitCount))
    case .text(let text): text.decimalValue?.shortDecimalText ?? text
    case .position, .bytes, .series: nil
    }
  }

  var series: RecordField.Series? { if case .series(let series) = self { series } else { nil } }

  /// The value as a message shows it.
  func quoted(in unit: String?) -> String {
    switch self {
    case .text(let text): "'\(text.excerpt)'"
    case .number(let number): [number.shortDecimalText, unit].compactMap(\.self).joined(separator: " ")
    case .time(let time): time.exactText
    case .position(let latitude, let longitude): "\(latitude.decimalText), \(longitude.decimalText)"
    case .bytes(let data): Noun("byte").counting(data.count)
    case .series(let series): series.unit.counting(series.count)
    }
  }
}

extension String {
  /// The text without the blanks at its ends, and with one kind of line end.
  var withoutLayout: String {
    containsByte { $0 == .carriageReturn } ? trimmed.lines.joined(separator: "\n") : trimmed
  }
}

extension Double {
  /// The number to two significant digits, or to a whole one if it has more.
  fileprivate var roughText: String {
    guard isFinite, self > 0 else { return "\(self)" }
    var scale = 1.0
    while self * scale < 10 { scale *= 10 }
    return ((self * scale).rounded() / scale).shortDecimalText
  }
}

extension Date {
  /// The instant as Ferry's formats spell it. Foundation would cut the fraction off, and show .610 as .609.
  fileprivate var exactText: String {
    let seconds = timeIntervalSinceReferenceDate.rounded(.down)
    let text = Date(timeIntervalSinceReferenceDate: seconds).formatted(.iso8601)
    let fraction = ((timeIntervalSinceReferenceDate - seconds) * 1e6).rounded()
    guard let microseconds = Int(exactly: fraction), (1..<1_000_000).contains(microseconds) else { return text }
    let digits = microseconds.zeroPadded(to: 6)
    return "\(text.dropLast()).\(digits.hasSuffix("000") ? digits.dropLast(3) : digits[...])Z"
  }
}

extension String {
  fileprivate static let colourDigitCount: Int = 6

  fileprivate var isColour: Bool {
    let digits = utf8.drop { $0 == UInt8(ascii: "#") }
    return digits.count == Self.colourDigitCount && digits.allSatisfy { $0.hexDigitValue != nil }
  }
}
