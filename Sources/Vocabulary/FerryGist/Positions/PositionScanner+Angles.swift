@_spi(Plugins) import FerryBasics

// A latitude or a longitude in degrees, perhaps with minutes and seconds.
extension PositionScanner {
  /// How the two angles say which way they go.
  enum Style: CaseIterable {
    case letterFirst, letterLast, labelled, signed
  }

  struct Angle {
    /// Where its degrees, and then perhaps its minutes and seconds, stand. Most numbers prove to be no angle, so none is copied.
    var degrees: Range<Int>?
    var minutes: Range<Int>?
    var seconds: Range<Int>?
    var isNegative: Bool = false
    var letter: Unicode.Scalar?
    var hasMark: Bool = false
    /// How many decimals its last part has.
    var decimals: Int = 0
    private(set) var partCount: Int = 0

    mutating func addPart(at range: Range<Int>) {
      switch partCount {
      case 0: degrees = range
      case 1: minutes = range
      default: seconds = range
      }
      partCount += 1
    }
  }

  /// An angle's numbers as programs spell them.
  func parts(of angle: Angle) -> [String] {
    [angle.degrees, angle.minutes, angle.seconds].compactMap { range in
      guard let text = range.map(string) else { return nil }
      return text.isDecimal ? text : text.filter { $0 != " " }.replacing(",", with: ".")
    }
  }

  private static var degreeMarks: StaticString { "°º˚" }
  /// What may follow degrees, minutes and seconds.
  private static let marksOfParts: [StaticString] = [degreeMarks, "'′’‘´`", "\"″”“"]

  func angle(_ position: inout Int, _ style: Style, allowsBlankAfterSign: Bool = false) -> Angle? {
    var angle = Angle()
    var index = position
    if style == .letterFirst {
      guard let (letter, end) = letter(at: index) else { return nil }
      angle.letter = letter
      index = end
      skipBlanks(&index)
    } else if style == .labelled {
      if skip(["latitude", "lat"], &index) {
        angle.letter = "N"
      } else if skip(["longitude", "long", "lon", "lng"], &index) {
        angle.letter = "E"
      } else {
        return nil
      }
      while isOne(of: ".:= \t", index) { index += 1 }
    }
    if isOne(of: Self.signs, index), style == .signed || style == .labelled {
      angle.isNegative = self[index] != "+"
      index += 1
      if allowsBlankAfterSign || style == .labelled, self[index] == " " { index += 1 }
    }
    for marks in Self.marksOfParts {
      var next = index
      if angle.partCount > 0 {
        // A hyphen between parts is no sign, but only where letters give the direction.
        if isOne(of: "-:", next), style == .letterFirst || style == .letterLast { next += 1 } else { skipBlanks(&next) }
        guard angle.decimals == 0, angle.hasMark || style != .signed else { break }
      }
      let start = next
      guard let decimals = skipNumber(&next), angle.partCount == 0 || !isOne(of: "°º˚", next) else { break }
      angle.addPart(at: start..<next)
      angle.decimals = decimals
      index = next
      // After minutes or seconds, a mark with a blank before it may as well open a quotation.
      let standsAlone = angle.partCount == 1 || !isAlphanumeric(next + 2) || angle.hasMark
      if self[next] == " " && isOne(of: marks, next + 1) && standsAlone { next += 1 }
      if angle.partCount == 3, isOne(of: "'′’", next), isOne(of: "'′’", next + 1) {
        index = next + 2
      } else if isOne(of: marks, next) {
        index = next + 1
        angle.hasMark = true
      }
    }
    guard angle.partCount > 0 else { return nil }
    if style == .letterLast {
      skipBlanks(&index)
      guard let (letter, end) = letter(at: index), !isLetter(end) else { return nil }
      angle.letter = letter
      index = end
    }
    position = index
    return angle
  }

  /// A direction as its capital letter, and where its spelling ends.
  func letter(at index: Int) -> (Unicode.Scalar, end: Int)? {
    guard isOne(of: "NSEWOnsew", index) else { return nil }
    let letter =
      self[index] > "Z" ? Unicode.Scalar(byte(at: index) - UInt8(ascii: "a") + UInt8(ascii: "A")) : self[index]
    var end = index
    return (letter, skip(["north", "south", "east", "west"], &end) ? end : index + 1)
  }

  /// Moves past a number, and returns how many decimals it has.
  private func skipNumber(_ index: inout Int) -> Int? {
    let wholeDigits = digitCount(from: index)
    guard (1...3).contains(wholeDigits) else { return nil }
    let fraction = fraction(at: index + wholeDigits)
    index = fraction?.upperBound ?? index + wholeDigits
    return fraction?.count ?? 0
  }

  /// The decimals that follow a decimal mark at `mark`, if one stands there.
  private func fraction(at mark: Int) -> Range<Int>? {
    // Three digits or more after a point and a blank can be nothing but decimals.
    let hasBlank = (self[mark] == "." && self[mark + 1] == " ") || (self[mark] == " " && self[mark + 1] == ".")
    if hasBlank, digitCount(from: mark + 2) >= 3, !hasDot(from: mark + 2) {
      return mark + 2..<mark + 2 + digitCount(from: mark + 2)
    }
    guard isOne(of: ".,", mark), isDigit(mark + 1) else { return nil }
    let end = mark + 1 + digitCount(from: mark + 1)
    // In `47,122.3` the comma parts two numbers.
    if self[mark] == ",", self[end] == ".", isDigit(end + 1) { return nil }
    return mark + 1..<end
  }

  func position(_ latitude: Angle, _ longitude: Angle) -> Result<Coordinate, TransferError> {
    guard longitude.letter != "O" else {
      return .failure(
        TransferError(.malformed, "'O' is east in German but west in French and Spanish", advice: "write E or W"))
    }
    var values: [Double] = []
    for (angle, bound) in [(latitude, 90.0), (longitude, 180.0)] {
      let parts = parts(of: angle)
      let numbers = parts.compactMap(\.decimalValue)
      if let wrong = zip(parts, numbers).dropFirst().first(where: { $1 >= 60 }) {
        return .failure(TransferError(.malformed, "'\(wrong.0)' minutes or seconds are not below 60"))
      }
      let sum = zip(numbers, [1.0, 60, 3600]).reduce(0) { $0 + $1.0 / $1.1 }
      guard sum <= bound else {
        return .failure(
          Coordinate.outOfRange(
            (angle.isNegative ? "-" : "") + parts.joined(separator: " "), isLatitude: bound == 90))
      }
      // Nine decimals are a tenth of a millimetre, and hide the noise of dividing by 60.
      let value = numbers.count == 1 ? sum : (sum * 1e9).rounded() / 1e9
      let isSouthOrWest = angle.isNegative || angle.letter == "S" || angle.letter == "W"
      values.append(isSouthOrWest ? -value : value)
    }
    return Coordinate(latitude: values[0], longitude: values[1]).map(Result.success)
      ?? .failure(Coordinate.outOfRange(parts(of: latitude)[0], isLatitude: true))
  }
}
