import FerryBasics

/// Finds positions in a line of typed text. What only looks like one is found too, with the reason against it.
package struct PositionScanner {
  package struct Match {
    package var position: Result<Coordinate, TransferError>
    /// The text on either side.
    package var before: String
    package var after: String
    /// Whether the numbers could as well be prices or times of day, as in `9.30, 14.30`.
    package var isDoubtful: Bool = false
    /// The label of an Android `geo:` URI.
    package var label: String?
    /// What else a `geo:` URI says, such as its altitude.
    package var surplus: String?
    /// What else it could mean, if it has two meanings.
    package var doubt: String?
  }

  /// How the two angles say which way they go.
  private enum Style: CaseIterable {
    case letterFirst, letterLast, labelled, signed
  }

  private struct Angle {
    /// Degrees, and then perhaps minutes and seconds.
    var parts: [String] = []
    var isNegative: Bool = false
    var letter: Unicode.Scalar?
    var hasMark: Bool = false
    /// How many decimals its last part has.
    var decimals: Int = 0
  }

  /// A plus, and what keyboards, word processors and web pages put for a minus sign.
  private static var signs: StaticString { "+-−–—‐‑‒﹣－" }
  private static var degreeMarks: StaticString { "°º˚" }
  /// What may follow degrees, minutes and seconds.
  private static let marksOfParts: [StaticString] = [degreeMarks, "'′’‘´`", "\"″”“"]

  let text: [Unicode.Scalar]
  /// Whether the text is known to be a position, so that `47, 8` is one.
  private let isLenient: Bool

  package init(_ line: String, isLenient: Bool = false) {
    var scalars: [Unicode.Scalar] = []
    // A line without a digit has no position, and is left out altogether.
    if line.containsByte(where: { $0.isASCIIDigit }) {
      scalars.reserveCapacity(line.utf8.count)
      for scalar in line.unicodeScalars { scalars.append(scalar) }
    }
    text = scalars
    self.isLenient = isLenient
  }

  /// The first two positions, which is enough to tell a place from prose about several.
  package func matches() -> [Match] {
    var matches: [Match] = []
    var index: Int = 0
    while index < text.count, matches.count < 2 {
      if startsWord(index), let (match, end) = match(at: index) {
        matches.append(match)
        index = end
      } else {
        index += 1
      }
    }
    guard matches.isEmpty, looksUnsolved else { return matches }
    let error = TransferError(.malformed, "'\(string(text.indices).excerpt)' is not a complete position")
    return [Match(position: .failure(error), before: "", after: "")]
  }

  private func match(at index: Int) -> (Match, Int)? {
    guard isLetter(index) else {
      return gridReference(at: index) ?? pair(at: index, .letterLast) ?? pair(at: index, .signed)
    }
    return geoURI(at: index) ?? wellKnownText(at: index) ?? gridReference(at: index) ?? pair(at: index, .letterFirst)
      ?? pair(at: index, .labelled)
  }

  subscript(index: Int) -> Unicode.Scalar { index >= 0 && index < text.count ? text[index] : "\n" }

  func string(_ range: Range<Int>) -> String {
    guard text[range].allSatisfy(\.isASCII) else {
      return String(decoding: text[range].map { $0.value }, as: UTF32.self)
    }
    return String(unsafeUninitializedCapacity: range.count) { bytes in
      for index in range { bytes[index - range.lowerBound] = UInt8(ascii: text[index]) }
      return range.count
    }
  }

  func match(_ range: Range<Int>, _ position: Result<Coordinate, TransferError>) -> Match {
    Match(position: position, before: string(0..<range.lowerBound), after: string(range.upperBound..<text.count))
  }

  /// Moves past the first of these words that stands at `index`, in any case.
  func skip(_ words: [StaticString], _ index: inout Int) -> Bool {
    let start = index
    let found = words.first { word in
      word.withUTF8Buffer { bytes in bytes.indices.allSatisfy { byte(at: start + $0).asciiLowercased == bytes[$0] } }
    }
    index += found?.utf8CodeUnitCount ?? 0
    return found != nil
  }

  /// The scalar at an index if it is ASCII, and otherwise NUL.
  private func byte(at index: Int) -> UInt8 { self[index].isASCII ? UInt8(ascii: self[index]) : .null }

  func isDigit(_ index: Int) -> Bool { byte(at: index).isASCIIDigit }
  func isAlphanumeric(_ index: Int) -> Bool { isDigit(index) || isLetter(index) }
  @inline(__always) func isOne(of set: StaticString, _ index: Int) -> Bool { self[index].isOne(of: set) }

  private func isLetter(_ index: Int) -> Bool {
    self[index].isASCII ? byte(at: index).isASCIILetter : self[index].properties.isAlphabetic
  }

  /// How many digits stand in a row from `start`.
  func digitCount(from start: Int) -> Int { (start..<max(start, text.count)).prefix(while: isDigit).count }

  private func startsWord(_ index: Int) -> Bool {
    let before = byte(at: index - 1)
    guard !before.isASCIILetter, !before.isASCIIDigit,
      isDigit(index) || isOne(of: "NSEWOLGPMCnsewlgpm", index) || isOne(of: Self.signs, index)
    else { return false }
    return !isAlphanumeric(index - 1) && !isOne(of: "$€£?_", index - 1) && !isOne(of: Self.signs, index - 1)
      && !(isOne(of: ".,", index - 1) && isDigit(index - 2) && !hasDot(from: index))
      && !(self[index - 1] == "." && isDigit(index))
  }

  /// Whether a number with a decimal point starts here.
  private func hasDot(from start: Int) -> Bool {
    var index = start + (isOne(of: Self.signs, start) ? 1 : 0)
    while isDigit(index) { index += 1 }
    return self[index] == "." && isDigit(index - 1) && isDigit(index + 1)
  }

  private func skipBlanks(_ index: inout Int) {
    while index < text.count, text[index].isSpace { index += 1 }
  }

  private func pair(at start: Int, _ style: Style) -> (Match, Int)? {
    var index = start
    guard let first = angle(&index, style) else { return nil }
    let gap = index
    skipBlanks(&index)
    let hasSeparator = isOne(of: ",;/", index)
    if hasSeparator { index += 1 }
    skipBlanks(&index)
    // Between two cells or after a comma, a dash can only be a sign.
    let isTabbed = (gap..<index).contains { text[$0] == "\t" }
    guard index > gap || style != .signed,
      let second = angle(&index, style, allowsBlankAfterSign: hasSeparator || isTabbed),
      first.parts.count == second.parts.count, isComplete(second, before: index)
    else { return nil }
    let isPrecise = min(first.decimals, second.decimals) >= 3
    let isMarked = first.hasMark && second.hasMark
    let isPlain = first.parts.count == 1 && max(first.decimals, second.decimals) == 0
    let isPrice = style == .signed && !isMarked && [first, second].allSatisfy { $0.decimals == 2 && !$0.isNegative }
    if style == .signed {
      // In `1,47.6,11.3` the first number is a row's, not a latitude.
      if isOne(of: ",;\t", index), let third = decimalsOfNumber(after: index),
        first.decimals == 0 || (first.decimals < 3 && min(second.decimals, third) > first.decimals + 1)
      {
        return nil
      }
      let isFirst = !(0..<start).contains(where: isAlphanumeric)
      let isLast = !(index..<text.count).contains(where: isAlphanumeric)
      let isComma = isTabbed || (hasSeparator && !text[gap..<index].contains("/"))
      let standsOut =
        isPrecise || (isFirst && isLast && (hasSeparator || min(first.decimals, second.decimals) > 0))
        || (isComma && (isFirst || isLast || (min(first.decimals, second.decimals) > 0 && !isPrice)))
      guard first.hasMark == second.hasMark, !isOne(of: "°º˚", start - 2), isLenient || !isPlain,
        isMarked || (first.parts.count == 1 && (standsOut || isLenient))
      else { return nil }
    } else if isPlain && !isMarked && style != .labelled {
      return nil
    } else if style == .letterLast && !first.hasMark && first.decimals == 0 && isDigit(index + 1) {
      // In `Pier 39 N 47.6 W 122.3` the letters belong to the numbers after them.
      return nil
    }
    let isLatitude = [first, second].map { $0.letter.map { $0 == "N" || $0 == "S" } }
    guard style == .signed || isLatitude[0] != isLatitude[1] else { return nil }
    let (latitude, longitude) = isLatitude[0] == false ? (second, first) : (first, second)
    var found = match(start..<index, Self.position(latitude, longitude))
    found.isDoubtful = isPrice
    if style == .signed, hasStrayDirection(around: start..<index) {
      found.position = .failure(
        TransferError(.malformed, "'\(string(text.indices).excerpt)' gives a direction for only one number"))
    }
    if hasStrayBlank(around: start..<index, decimals: (first.decimals, second.decimals)) {
      found.position = .failure(
        TransferError(.malformed, "'\(string(text.indices).excerpt)' may have a stray blank inside a number"))
    } else if style == .signed, found.before.hasSuffix("["), found.before.asciiLowercased.contains("coordinates\"") {
      found.position = .failure(TransferError(.malformed, "a piece of JSON may have the longitude first"))
    }
    return (found, index)
  }

  /// How many decimals the number has that follows a separator, if it has any.
  private func decimalsOfNumber(after separator: Int) -> Int? {
    guard let start = [separator + 1, separator + 2].first(where: hasDot) else { return nil }
    return (start..<text.count).first { text[$0] == "." }.map { digitCount(from: $0 + 1) }
  }

  /// Whether digits beside a position would complete one of its numbers, as in `47.62 05, -122.3493`.
  private func hasStrayBlank(around range: Range<Int>, decimals: (first: Int, second: Int)) -> Bool {
    if decimals.first == 0, decimals.second > 0, isDigit(range.lowerBound), self[range.lowerBound - 1] == " " {
      let word = (0..<range.lowerBound - 1).reversed().prefix { isDigit($0) || text[$0] == "." }
      if word.count > 1, word.contains(where: { text[$0] == "." }) { return true }
    }
    let followsDot = decimals.second == 0 && self[range.upperBound] == "."
    let blank = range.upperBound + (followsDot ? 1 : 0)
    let count = digitCount(from: blank + 1)
    guard self[blank] == " ", count > 0, isDigit(range.upperBound - 1), blank + 1 + count == text.count else {
      return false
    }
    return followsDot || decimals.second + count == decimals.first
  }

  /// Whether a lone S or W stands beside two numbers, and may or may not turn one round.
  private func hasStrayDirection(around range: Range<Int>) -> Bool {
    var after = range.upperBound
    while isOne(of: " (", after) { after += 1 }
    if let (letter, end) = letter(at: after), letter == "S" || letter == "W" || self[end] == "," {
      let endsThere = !(end..<min(text.count, end + 2)).contains(where: isAlphanumeric)
      if endsThere { return true }
    }
    return isOne(of: "SW", range.lowerBound - 2) && self[range.lowerBound - 1] == " "
      && !isAlphanumeric(range.lowerBound - 3)
  }

  /// Whether the last number really ends here, and is not the solved part of `19.XYZ` or `19.4??`.
  private func isComplete(_ angle: Angle, before index: Int) -> Bool {
    let next = (index + 1..<index + 5).prefix { ("A"..."Z").contains(self[$0]) }
    let hasPlaceholder = self[index] == " " && (1...3).contains(next.count) && !isAlphanumeric(index + 1 + next.count)
    if angle.decimals == 0 && angle.parts.count == 2 && hasPlaceholder { return false }
    if self[index] == " " && isOne(of: "+*", index + 1) && self[index + 2] == " " { return false }
    if self[index] == "…" || (self[index] == "." && self[index + 1] == ".") { return false }
    // `19 045` is more likely 19.045 minutes than 45 seconds.
    if angle.parts.dropFirst().contains(where: { $0.hasPrefix("0") && $0.utf8.prefix { $0 != .period }.count > 2 }) {
      return false
    }
    guard isDigit(index - 1) else { return !isAlphanumeric(index) }
    if isAlphanumeric(index) || isOne(of: "?_*#([{+%", index) { return false }
    if self[index] == "." && (isAlphanumeric(index + 1) || isOne(of: "?_*#([{", index + 1)) { return false }
    return !(angle.decimals == 0 && angle.parts.count > 1 && isOne(of: ".,", index))
  }

  private func angle(_ position: inout Int, _ style: Style, allowsBlankAfterSign: Bool = false) -> Angle? {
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
      index += (allowsBlankAfterSign || style == .labelled) && self[index + 1] == " " ? 2 : 1
    }
    for marks in Self.marksOfParts {
      var next = index
      if !angle.parts.isEmpty {
        // A hyphen between parts is no sign, but only where letters give the direction.
        if isOne(of: "-:", next), style == .letterFirst || style == .letterLast { next += 1 } else { skipBlanks(&next) }
        guard angle.decimals == 0, angle.hasMark || style != .signed else { break }
      }
      guard let number = number(&next), angle.parts.isEmpty || !isOne(of: "°º˚", next) else { break }
      angle.parts.append(number.text)
      angle.decimals = number.decimals
      index = next
      // After minutes or seconds, a mark with a blank before it may as well open a quotation.
      let standsAlone = angle.parts.count == 1 || !isAlphanumeric(next + 2) || angle.hasMark
      if self[next] == " " && isOne(of: marks, next + 1) && standsAlone { next += 1 }
      if angle.parts.count == 3, isOne(of: "'′’", next), isOne(of: "'′’", next + 1) {
        index = next + 2
      } else if isOne(of: marks, next) {
        index = next + 1
        angle.hasMark = true
      }
    }
    guard !angle.parts.isEmpty else { return nil }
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
  private func letter(at index: Int) -> (Unicode.Scalar, end: Int)? {
    guard isOne(of: "NSEWOnsew", index) else { return nil }
    let letter =
      self[index] > "Z" ? Unicode.Scalar(byte(at: index) - UInt8(ascii: "a") + UInt8(ascii: "A")) : self[index]
    var end = index
    return (letter, skip(["north", "south", "east", "west"], &end) ? end : index + 1)
  }

  private func number(_ index: inout Int) -> (text: String, decimals: Int)? {
    let whole = index..<index + digitCount(from: index)
    guard (1...3).contains(whole.count) else { return nil }
    guard let fraction = fraction(at: whole.upperBound) else {
      index = whole.upperBound
      return (string(whole), 0)
    }
    index = fraction.upperBound
    return (string(whole) + "." + string(fraction), fraction.count)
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
    return self[mark] == "," && self[end] == "." && isDigit(end + 1) ? nil : mark + 1..<end
  }

  private static func position(_ latitude: Angle, _ longitude: Angle) -> Result<Coordinate, TransferError> {
    guard longitude.letter != "O" else {
      return .failure(
        TransferError(.malformed, "'O' is east in German but west in French and Spanish", advice: "write E or W"))
    }
    var values: [Double] = []
    for (angle, bound) in [(latitude, 90.0), (longitude, 180.0)] {
      let numbers = angle.parts.compactMap(\.decimalValue)
      if let wrong = zip(angle.parts, numbers).dropFirst().first(where: { $1 >= 60 }) {
        return .failure(TransferError(.malformed, "'\(wrong.0)' minutes or seconds are not below 60"))
      }
      let sum = zip(numbers, [1.0, 60, 3600]).reduce(0) { $0 + $1.0 / $1.1 }
      guard sum <= bound else {
        return .failure(
          Coordinate.outOfRange(
            (angle.isNegative ? "-" : "") + angle.parts.joined(separator: " "), isLatitude: bound == 90))
      }
      // Nine decimals are a tenth of a millimetre, and hide the noise of dividing by 60.
      let value = numbers.count == 1 ? sum : (sum * 1e9).rounded() / 1e9
      values.append(angle.isNegative || angle.letter == "S" || angle.letter == "W" ? -value : value)
    }
    return Coordinate(latitude: values[0], longitude: values[1]).map(Result.success)
      ?? .failure(Coordinate.outOfRange(latitude.parts[0], isLatitude: true))
  }

  /// Whether there is a latitude and a longitude in outline: a puzzle, or a slip of the hand.
  private var looksUnsolved: Bool {
    func has(_ letters: StaticString) -> Bool {
      text.indices.contains { index in
        guard isOne(of: letters, index), !isLetter(index - 1) else { return false }
        var end = index + (self[index + 1] == " " ? 2 : 1)
        let start = end
        while isDigit(end) { end += 1 }
        if end - start >= 2 && isOne(of: "°º˚ .", end) { return true }
        return !isAlphanumeric(index + 1) && (max(0, index - 16)..<index).contains { isOne(of: "°º˚", $0) }
      }
    }
    return text.contains { $0.isOne(of: ".°º˚") } && has("NS") && has("EWO")
  }
}
