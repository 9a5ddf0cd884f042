@_spi(Plugins) import FerryBasics

/// How far apart two numbers, times or positions are.
struct Gap: Hashable, Sendable {
  private static let metresPerKilometre: Double = 1000

  let amount: Double
  /// `nil` for numbers, whose unit is their facet's.
  let unit: String?
  /// Where in a series it is, such as "point 117".
  var spot: String?

  func text(in facetUnit: String?) -> String {
    let unit = unit ?? facetUnit
    if unit == "m", amount >= 10 * Self.metresPerKilometre {
      return "\((amount / Self.metresPerKilometre).roughText) km"
    }
    return [amount.roughText, unit].compactMap(\.self).joined(separator: " ")
  }
}

/// Says whether two values of one field differ in more than their spelling and the noise of floating point.
struct Closeness {
  /// No instrument measures this finely.
  private static let measuringNoise: Double = 5e-7
  /// Files have times to a microsecond, which is nearly all that a `Date` holds.
  private static let timeNoise: Double = 1.5e-6
  private static let positionNoise: Double = 1e-5

  /// Whether its numbers were measured, and are no ids or prices, in which each digit counts.
  private var isMeasured: Bool = false
  private var metres: Double = 0
  private var isLength: Bool = false

  /// Allows for noise alone, in numbers of any kind.
  init() {}

  /// - Parameters:
  ///   - field: The field.
  ///   - metres: How far positions and lengths may be apart.
  init(of field: RecordField, within metres: Double) {
    isMeasured = field.facet.unit != nil
    isLength = field.facet.unit == "m"
    self.metres = metres
  }

  func holds(_ own: RecordField.Value, _ other: RecordField.Value) -> Bool {
    switch (own, other) {
    case (.number(let own), .number(let other)):
      return own == other || holds(own, other)
    case (.time(let own), .time(let other)):
      return abs(own.timeIntervalSince(other)) <= Self.timeNoise
    case (.position(let north, let east), .position(let otherNorth, let otherEast)):
      if north == otherNorth && east == otherEast { return true }
      return GreatCircle.metres(from: (north, east), to: (otherNorth, otherEast)) <= max(metres, Self.positionNoise)
    case (.text(let own), .text(let other)):
      return own == other || own.withoutLayout == other.withoutLayout
    case (.text(let text), .number(let number)), (.number(let number), .text(let text)):
      return text.trimmed == number.shortDecimalText
    default:
      return own == other
    }
  }

  private func holds(_ own: Double, _ other: Double) -> Bool {
    let gap = abs(own - other)
    guard isMeasured else {
      // Arithmetic may move the last digit or two.
      let mostSteps = 4.0
      return gap < 1 && gap <= mostSteps * own.ulp
    }
    if gap <= Self.measuringNoise + (isLength ? metres : 0) { return true }
    // One of them has been a `Float`, and has the digits that only that explains.
    return Double(Float(own)) == other || Double(Float(other)) == own
  }
}

extension RecordField.Value {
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

  var time: Date? { if case .time(let time) = self { time } else { nil } }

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

  var isColour: Bool {
    let digits = utf8.drop { $0 == UInt8(ascii: "#") }
    return digits.count == Self.colourDigitCount && digits.allSatisfy { $0.hexDigitValue != nil }
  }
}
