extension Double {
  /// The shortest digits that read back as this number, never with an exponent.
  package var decimalText: String { description.withoutExponent ?? description }
}

extension Int {
  package func padded(to width: Int) -> String {
    let digits = String(self)
    return String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Whether this is a sign, digits and at most one dot: none of the `nan` and hex that `Double` also reads.
  package var isDecimal: Bool {
    var (digits, dots, isFirst) = (0, 0, true)
    for byte in self {
      if byte &- 48 < 10 {
        digits += 1
      } else if byte == 46 {
        dots += 1
      } else if !isFirst || (byte != 45 && byte != 43) {
        return false
      }
      isFirst = false
    }
    return digits > 0 && dots <= 1
  }
}

extension String {
  package var isDecimal: Bool {
    var text = self
    return text.withUTF8(\.isDecimal)
  }

  /// The number, if this is a finite one in decimal digits.
  package var decimalValue: Double? { isDecimal ? Double(self).flatMap { $0.isFinite ? $0 : nil } : nil }

  /// A number such as `-3.5E-4` with its point moved instead, digit for digit; `nil` if it has no exponent.
  package var withoutExponent: String? {
    let parts = utf8.split(omittingEmptySubsequences: false) { $0 | 32 == 101 }.map { String(Substring($0)) }
    guard parts.count == 2, parts[0].isDecimal, let exponent = Int(parts[1]), exponent.magnitude <= 400 else {
      return nil
    }
    let mantissa = parts[0].drop { $0 == "-" || $0 == "+" }
    let digits = mantissa.filter { $0 != "." }
    let point = mantissa.prefix { $0 != "." }.count + exponent
    let padded =
      String(repeating: "0", count: max(0, 1 - point)) + digits
      + String(repeating: "0", count: max(0, point - digits.count))
    let (whole, fraction) = (padded.prefix(max(point, 1)).drop { $0 == "0" }, padded.dropFirst(max(point, 1)))
    return (hasPrefix("-") ? "-" : "") + (whole.isEmpty ? "0" : whole) + (fraction.isEmpty ? "" : "." + fraction)
  }

  /// The text with the digits, minus sign and decimal mark of any script in ASCII.
  package var withASCIIDigits: String {
    unicodeScalars.reduce(into: "") { result, scalar in
      if !scalar.isASCII, scalar.properties.numericType == .decimal, let value = scalar.properties.numericValue {
        result += String(Int(value))
      } else if !["\u{200E}", "\u{200F}", "\u{61C}"].contains(scalar) {
        result.unicodeScalars.append(scalar == "\u{2212}" ? "-" : scalar == "\u{66B}" ? "." : scalar)
      }
    }
  }

  /// A number in a local format or with an exponent as a plain decimal, or `nil` if it is no number.
  package var mendedDecimal: String? {
    var text = withASCIIDigits.trimmed
    let marks = text.filter { ",.'’ \u{A0}\u{202F}\u{66C}".contains($0) }
    if let last = marks.last, marks.count > 1 || !",.".contains(last) {
      // Groups of three digits, and then perhaps a decimal mark that differs from the groups' own.
      let hasFraction = ",.".contains(last) && last != marks.first
      var groups = text.split(omittingEmptySubsequences: false, whereSeparator: marks.contains)
      let fraction = hasFraction ? "." + groups.removeLast() : ""
      guard hasFraction || !",.".contains(last), groups.dropFirst().allSatisfy({ $0.count == 3 }) else { return nil }
      text = groups.joined() + fraction
    }
    text = text.replacing(",", with: ".")
    return text.isDecimal ? text : text.withoutExponent
  }
}
