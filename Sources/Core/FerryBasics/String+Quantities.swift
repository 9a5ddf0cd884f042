extension String {
  private static let metresPerUnit: [String: Double] = [
    "mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "mi": 1609.344, "ft": 0.3048,
  ]
  private static let secondsPerUnit: [String: Double] = [
    "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 604_800,
  ]
  private static let stepsPerClockDigit: Double = 60

  /// The metres that a number with a unit comes to: `500m`, `1.5 km`, `3mi` or `100ft`.
  @_spi(Plugins) public var lengthInMetres: Double? {
    guard let terms = quantityTerms, terms.count == 1, let unit = Self.metresPerUnit[terms[0].unit] else { return nil }
    return (terms[0].number * unit).ifFinite
  }

  /// The seconds that a duration comes to: `90s`, `1h30min`, `2d`, `1024w` or `1:30:00`.
  @_spi(Plugins) public var durationInSeconds: Double? {
    let clock = trimmed.split(separator: ":", omittingEmptySubsequences: false).map { UInt32($0) }
    if clock.count == 3, !clock.contains(nil) {
      return clock.reduce(0) { $0 * Self.stepsPerClockDigit + Double($1 ?? 0) }
    }
    guard let terms = quantityTerms, terms.allSatisfy({ Self.secondsPerUnit[$0.unit] != nil }) else { return nil }
    return terms.reduce(0) { $0 + $1.number * Self.secondsPerUnit[$1.unit, default: 0] }.ifFinite
  }

  /// The numbers that the text is made of, none of them negative, each with the letters after it.
  private var quantityTerms: [(number: Double, unit: String)]? {
    var rest = trimmed.asciiLowercased[...]
    var terms: [(number: Double, unit: String)] = []
    while !rest.isEmpty {
      let digits = rest.prefix { !$0.isLetter }
      let unit = rest.dropFirst(digits.count).prefix(while: \.isLetter)
      let spelling = digits.trimmed
      // `1,500m` is a kilometre and a half to some, and a metre and a half to others.
      let mayHaveThousands = spelling.parted(at: ",")?.after.count == 3
      guard !mayHaveThousands, let number = spelling.replacing(",", with: ".").decimalValue, number >= 0 else {
        return nil
      }
      terms.append((number, String(unit)))
      rest = rest.dropFirst(digits.count + unit.count)
    }
    return terms.isEmpty ? nil : terms
  }
}

extension Double {
  fileprivate var ifFinite: Double? { isFinite ? self : nil }
}
