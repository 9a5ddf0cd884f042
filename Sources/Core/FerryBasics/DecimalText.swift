extension Double {
  /// The shortest digits that read back as this number, never with an exponent.
  public var decimalText: String {
    if let text = textWithFewDecimals { return text }
    let text = description
    // Only very small and very large numbers are given an exponent.
    return (0.001..<1e15).contains(magnitude) ? text : text.withoutExponent ?? text
  }

  /// The same without the `.0` of a whole number.
  @_spi(Plugins) public var shortDecimalText: String {
    let largestPlainWhole = 1e15
    guard magnitude < largestPlainWhole, self == rounded() else { return decimalText }
    return Int(self).digits
  }

  /// The text of a number with at most seven decimals, as positions and readings are, without a search for its digits.
  ///
  /// No two decimals of up to 15 digits are the same `Double`, so one that reads back as this number is the shortest.
  private var textWithFewDecimals: String? {
    let stepsPerUnit = 1e7
    guard (0.001..<1e6).contains(magnitude) else { return nil }
    var digits = Int(magnitude * stepsPerUnit + 0.5)
    guard Double(digits) / stepsPerUnit == magnitude else { return nil }
    var decimals = 7
    while decimals > 1 && digits.isMultiple(of: 10) {
      digits /= 10
      decimals -= 1
    }
    return String(unsafeUninitializedCapacity: "-999999.9999999".utf8.count) { text in
      var count = 0
      func put(_ byte: UInt8) {
        text[count] = byte
        count += 1
      }

      // From the last digit to the first.
      while digits > 0 || count <= decimals {
        if count == decimals { put(.period) }
        put(UInt8(ascii: "0") + UInt8(digits % 10))
        digits /= 10
      }
      if self < 0 { put(.hyphen) }
      var written = text[..<count]
      written.reverse()
      return count
    }
  }
}

extension Int {
  /// The same as `description`, without its generic detours for the small numbers that readings are.
  fileprivate var digits: String {
    guard (0..<1000).contains(self) else { return String(self) }
    var count = 1
    if self >= 10 { count += 1 }
    if self >= 100 { count += 1 }
    return String(unsafeUninitializedCapacity: count) { text in
      var rest = self
      for index in (0..<count).reversed() {
        text[index] = UInt8(ascii: "0") + UInt8(rest % 10)
        rest /= 10
      }
      return count
    }
  }

  /// The digits, with zeros before them up to `width`.
  @_spi(Plugins) public func zeroPadded(to width: Int) -> String {
    let digits = String(self)
    let missing = width - digits.utf8.count
    return missing > 0 ? String(repeating: "0", count: missing) + digits : digits
  }
}

extension String {
  /// Beyond this, an exponent is past what a `Double` holds, and would only make a long run of zeros.
  private static let largestExponent: Int = 400

  /// Whether this is a sign, digits and at most one dot: none of the `nan` and hex that `Double` also reads.
  @_spi(Plugins) public var isDecimal: Bool {
    withBytes { bytes in
      let hasSign = bytes.first == .hyphen || bytes.first == .plus
      var hasDigit = false
      var hasDot = false
      for index in (hasSign ? 1 : 0)..<bytes.count {
        if bytes[index].isASCIIDigit {
          hasDigit = true
        } else if bytes[index] == .period && !hasDot {
          hasDot = true
        } else {
          return false
        }
      }
      return hasDigit
    }
  }

  /// The number, if this is a finite one in decimal digits.
  public var decimalValue: Double? {
    if let exact = withBytes(Self.shortDecimal) { return exact }
    guard isDecimal, let value = Double(self), value.isFinite else { return nil }
    return value
  }

  /// Up to 15 digits and their power of ten are both exact in a `Double`, so one division rounds as it should.
  private static func shortDecimal(_ bytes: Bytes) -> Double? {
    let mostExactDigits = 15
    var digits = 0
    var count = 0
    var scale = 0.0
    for (index, byte) in bytes.enumerated() {
      if byte.isASCIIDigit && count < mostExactDigits {
        digits = digits &* 10 &+ Int(byte &- UInt8(ascii: "0"))
        count &+= 1
        scale *= 10
      } else if byte == .period && scale == 0 {
        scale = 1
      } else if byte != .hyphen || index > 0 {
        return nil
      }
    }
    guard count > 0 else { return nil }
    let magnitude = Double(digits) / Swift.max(scale, 1)
    return bytes[0] == .hyphen ? -magnitude : magnitude
  }

  /// A number in a local format or with an exponent as a plain decimal, or `nil` if it is no number.
  ///
  /// A lone comma is a decimal mark, so `1,234` is a little more than one.
  @_spi(Plugins) public var mendedDecimal: String? {
    guard !isDecimal else { return self }
    guard let text = withASCIIDigits.trimmed.withoutDigitGroups?.replacing(",", with: ".") else { return nil }
    return text.isDecimal ? text : text.withoutExponent
  }

  /// The text with the digits, minus sign and decimal mark of any script in ASCII, and without direction marks.
  package var withASCIIDigits: String {
    var result = ""
    for scalar in unicodeScalars {
      if !scalar.isASCII, scalar.properties.numericType == .decimal, let value = scalar.properties.numericValue {
        result += String(Int(value))
        continue
      }
      switch scalar {
      case "\u{200E}", "\u{200F}", "\u{61C}": break
      case "\u{2212}", "－": result += "-"
      case "\u{66B}", "．": result += "."
      case "：": result += ":"
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }

  /// A number such as `-3.5E-4` with its point moved instead, digit for digit; `nil` if it has no exponent.
  fileprivate var withoutExponent: String? {
    let parts = utf8.split(omittingEmptySubsequences: false) { $0.asciiLowercased == UInt8(ascii: "e") }
      .map { String(Substring($0)) }
    guard parts.count == 2, parts[0].isDecimal, let exponent = Int(parts[1]), exponent.magnitude <= Self.largestExponent
    else { return nil }
    let mantissa = parts[0].drop { $0 == "-" || $0 == "+" }
    let digits = mantissa.filter { $0 != "." }
    let point = mantissa.prefix { $0 != "." }.count + exponent
    let leadingZeros = String(repeating: "0", count: max(0, 1 - point))
    let trailingZeros = String(repeating: "0", count: max(0, point - digits.count))
    let padded = leadingZeros + digits + trailingZeros
    let whole = padded.prefix(max(point, 1)).drop { $0 == "0" }
    let fraction = padded.dropFirst(max(point, 1))
    var result = hasPrefix("-") ? "-" : ""
    result += whole.isEmpty ? "0" : whole
    if !fraction.isEmpty { result += "." + fraction }
    return result
  }

  /// The number without the marks between its thousands, or `nil` if those do not part groups of three.
  private var withoutDigitGroups: String? {
    let marks = filter { ",.'’ \u{A0}\u{202F}\u{66C}".contains($0) }
    guard let last = marks.last else { return self }
    let mayEndInFraction = ",.".contains(last)
    guard marks.count > 1 || !mayEndInFraction else { return self }
    // A decimal mark must differ from the groups' own.
    let hasFraction = mayEndInFraction && last != marks.first
    var groups = split(omittingEmptySubsequences: false, whereSeparator: marks.contains)
    let fraction = hasFraction ? "." + groups.removeLast() : ""
    guard hasFraction || !mayEndInFraction, groups.dropFirst().allSatisfy({ $0.count == 3 }) else { return nil }
    return groups.joined() + fraction
  }
}

extension String {
  /// Whether this decimal has digits beyond those that a `Double` holds.
  @_spi(Plugins) public var isTooLongForDouble: Bool {
    let mostDigits = 17
    guard utf8.count > mostDigits else { return false }
    let digits = utf8.prefix { $0.asciiLowercased != UInt8(ascii: "e") }.filter(\.isASCIIDigit)
    let zero = UInt8(ascii: "0")
    return digits.drop { $0 == zero }.reversed().drop { $0 == zero }.count > mostDigits
  }
}
