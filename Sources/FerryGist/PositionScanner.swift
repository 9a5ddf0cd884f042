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
    var decimals: Int { parts.last.map { $0.utf8.drop { $0 != .period }.dropFirst().count } ?? 0 }
  }

  /// What keyboards, word processors and web pages put for a minus sign.
  package static let minusSigns: String = "-−–—‐‑‒﹣－"
  private static let signs: String = "+" + minusSigns

  let text: [Unicode.Scalar]
  /// Whether the text is known to be a position, so that `47, 8` is one.
  private let isLenient: Bool

  package init(_ line: String, isLenient: Bool = false) {
    text = Array(line.unicodeScalars)
    self.isLenient = isLenient
  }

  /// The first two positions, which is enough to tell a place from prose about several.
  package func matches() -> [Match] {
    guard text.contains(where: { ("0"..."9").contains($0) }) else { return [] }
    var matches: [Match] = []
    var index: Int = 0
    while index < text.count, matches.count < 2 {
      if startsWord(index),
        let (match, end) = geoURI(at: index) ?? wellKnownText(at: index) ?? gridReference(at: index)
          ?? Style.allCases.lazy.compactMap({ pair(at: index, $0) }).first
      {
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

  subscript(index: Int) -> Unicode.Scalar { index >= 0 && index < text.count ? text[index] : "\n" }

  func string(_ range: Range<Int>) -> String { String(decoding: text[range].map { $0.value }, as: UTF32.self) }

  func match(_ range: Range<Int>, _ position: Result<Coordinate, TransferError>) -> Match {
    Match(position: position, before: string(0..<range.lowerBound), after: string(range.upperBound..<text.count))
  }

  /// Moves past the first of these words that stands at `index`, in any case.
  func skip(_ words: [String], _ index: inout Int) -> Bool {
    let start = index
    let found = words.first { word in
      zip(start..., word.utf8).allSatisfy { self[$0].isASCII && UInt8(ascii: self[$0]).asciiLowercased == $1 }
    }
    index += found?.utf8.count ?? 0
    return found != nil
  }

  func isDigit(_ index: Int) -> Bool { ("0"..."9").contains(self[index]) }
  func isAlphanumeric(_ index: Int) -> Bool { isDigit(index) || self[index].properties.isAlphabetic }
  func isOne(of set: String, _ index: Int) -> Bool { set.unicodeScalars.contains(self[index]) }

  /// How many digits stand in a row from `start`.
  func digitCount(from start: Int) -> Int { (start..<max(start, text.count)).prefix(while: isDigit).count }

  private func startsWord(_ index: Int) -> Bool {
    guard isDigit(index) || isOne(of: "NSEWOLGPMCnsewlgpm", index) || isOne(of: Self.signs, index) else { return false }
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
    while index < text.count, text[index].properties.isWhitespace { index += 1 }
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
      let isComma = isTabbed || (hasSeparator && !string(gap..<index).contains("/"))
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
    if angle.parts.dropFirst().contains(where: { $0.prefix { $0 != "." }.count > 2 && $0.hasPrefix("0") }) {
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
    for marks in ["°º˚", "'′’‘´`", "\"″”“"] {
      var next = index
      if !angle.parts.isEmpty {
        // A hyphen between parts is no sign, but only where letters give the direction.
        if isOne(of: "-:", next), style == .letterFirst || style == .letterLast { next += 1 } else { skipBlanks(&next) }
        guard angle.decimals == 0, angle.hasMark || style != .signed else { break }
      }
      guard let number = number(&next), angle.parts.isEmpty || !isOne(of: "°º˚", next) else { break }
      angle.parts.append(number)
      index = next
      if self[next] == " " && isOne(of: marks, next + 1) && angle.parts.count == 1 { next += 1 }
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
      guard let (letter, end) = letter(at: index), !self[end].properties.isAlphabetic else { return nil }
      angle.letter = letter
      index = end
    }
    position = index
    return angle
  }

  /// A direction as its capital letter, and where its spelling ends.
  private func letter(at index: Int) -> (Unicode.Scalar, end: Int)? {
    guard isOne(of: "NSEWOnsew", index), let letter = String(self[index]).asciiUppercased.unicodeScalars.first else {
      return nil
    }
    var end = index
    return (letter, skip(["north", "south", "east", "west"], &end) ? end : index + 1)
  }

  private func number(_ index: inout Int) -> String? {
    let start = index
    while isDigit(index) { index += 1 }
    guard index > start, index - start <= 3 else { return nil }
    // Three digits or more after a point and a blank can be nothing but decimals.
    if [". ", " ."].contains(string(index..<min(index + 2, text.count))), digitCount(from: index + 2) >= 3,
      !hasDot(from: index + 2)
    {
      let whole = string(start..<index)
      let fraction = index + 2..<index + 2 + digitCount(from: index + 2)
      index = fraction.upperBound
      return whole + "." + string(fraction)
    }
    guard isOne(of: ".,", index), isDigit(index + 1) else { return string(start..<index) }
    var end = index + 1
    while isDigit(end) { end += 1 }
    // In `47,122.3` the comma parts two numbers.
    if self[index] == "," && self[end] == "." && isDigit(end + 1) { return string(start..<index) }
    defer { index = end }
    return string(start..<index) + "." + string(index + 1..<end)
  }

  private static func position(_ latitude: Angle, _ longitude: Angle) -> Result<Coordinate, TransferError> {
    guard longitude.letter != "O" else {
      return .failure(
        TransferError(.malformed, "'O' is east in German but west in French and Spanish", advice: "write E or W"))
    }
    var values: [Double] = []
    for (angle, bound) in [(latitude, 90.0), (longitude, 180.0)] {
      let numbers = angle.parts.compactMap(Double.init)
      if let wrong = zip(angle.parts, numbers).dropFirst().first(where: { $1 >= 60 }) {
        return .failure(TransferError(.malformed, "'\(wrong.0)' minutes or seconds are not below 60"))
      }
      let sum = zip(numbers, [1.0, 60, 3600]).map(/).reduce(0, +)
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
    func has(_ letters: String) -> Bool {
      text.indices.contains { index in
        guard isOne(of: letters, index), !self[index - 1].properties.isAlphabetic else { return false }
        var end = index + (self[index + 1] == " " ? 2 : 1)
        let start = end
        while isDigit(end) { end += 1 }
        if end - start >= 2 && isOne(of: "°º˚ .", end) { return true }
        return !isAlphanumeric(index + 1) && (max(0, index - 16)..<index).contains { isOne(of: "°º˚", $0) }
      }
    }
    return has("NS") && has("EWO") && text.contains { ".°º˚".unicodeScalars.contains($0) }
  }
}
