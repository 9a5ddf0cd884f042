@_spi(Plugins) import FerryBasics

// Whether two angles that stand together are a position.
extension PositionScanner {
  func pair(at start: Int, _ style: Style) -> (Match, Int)? {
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
      first.partCount == second.partCount, isComplete(second, before: index)
    else { return nil }
    let isMarked = first.hasMark && second.hasMark
    let isPlain = first.partCount == 1 && max(first.decimals, second.decimals) == 0
    let isPrice = style == .signed && !isMarked && [first, second].allSatisfy { $0.decimals == 2 && !$0.isNegative }
    if style == .signed {
      guard !startsWithRowNumber(first, second, endingAt: index) else { return nil }
      guard first.hasMark == second.hasMark, !isOne(of: "°º˚", start - 2), isLenient || !isPlain else { return nil }
      if !isMarked {
        let isListed = isTabbed || (hasSeparator && !text[gap..<index].contains("/"))
        let decimals = min(first.decimals, second.decimals)
        let isFirst = !(0..<start).contains(where: isAlphanumeric)
        let isLast = !(index..<text.count).contains(where: isAlphanumeric)
        // Two bare numbers in a sentence may be anything, so something must speak for a position.
        let isPrecise = decimals >= 3
        let isAlone = isFirst && isLast && (hasSeparator || decimals > 0)
        let isSetOff = isListed && (isFirst || isLast || (decimals > 0 && !isPrice))
        guard first.partCount == 1, isPrecise || isAlone || isSetOff || isLenient else { return nil }
      }
    } else if isPlain && !isMarked && style != .labelled {
      return nil
    } else if style == .letterLast && !first.hasMark && first.decimals == 0 && isDigit(index + 1) {
      // In `Pier 39 N 47.6 W 122.3` the letters belong to the numbers after them.
      return nil
    }
    let isLatitude = [first, second].map { $0.letter.map { $0 == "N" || $0 == "S" } }
    guard style == .signed || isLatitude[0] != isLatitude[1] else { return nil }
    let (latitude, longitude) = isLatitude[0] == false ? (second, first) : (first, second)
    let found = match(start..<index, position(latitude, longitude))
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

  /// Whether the first of three numbers is no latitude, as in `1,47.6,11.3`.
  private func startsWithRowNumber(_ first: Angle, _ second: Angle, endingAt index: Int) -> Bool {
    guard isOne(of: ",;\t", index), let third = decimalsOfNumber(after: index) else { return false }
    let isMuchCoarser = first.decimals < 3 && min(second.decimals, third) > first.decimals + 1
    return first.decimals == 0 || isMuchCoarser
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
    if angle.decimals == 0 && angle.partCount == 2 && hasPlaceholder { return false }
    if self[index] == " " && isOne(of: "+*", index + 1) && self[index + 2] == " " { return false }
    if self[index] == "…" || (self[index] == "." && self[index + 1] == ".") { return false }
    // `19 045` is more likely 19.045 minutes than 45 seconds.
    if angle.partCount > 1,
      parts(of: angle).dropFirst().contains(where: { $0.hasPrefix("0") && $0.utf8.prefix { $0 != .period }.count > 2 })
    {
      return false
    }
    guard isDigit(index - 1) else { return !isAlphanumeric(index) }
    if isAlphanumeric(index) || isOne(of: "?_*#([{+%", index) { return false }
    if self[index] == "." && (isAlphanumeric(index + 1) || isOne(of: "?_*#([{", index + 1)) { return false }
    return !(angle.decimals == 0 && angle.partCount > 1 && isOne(of: ".,", index))
  }
}
