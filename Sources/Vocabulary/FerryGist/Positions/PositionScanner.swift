@_spi(Plugins) import FerryBasics

/// Finds positions in a line of typed text. What only looks like one is found too, with the reason against it.
package struct PositionScanner {
  /// It is a class because nearly every attempt finds none, and a large value costs a copy even when it is `nil`.
  package final class Match {
    package var position: Result<Coordinate, TransferError>
    /// The text on either side.
    package let before: String
    package let after: String
    /// Whether the numbers could as well be prices or times of day, as in `9.30, 14.30`.
    package var isDoubtful: Bool = false
    /// The label of an Android `geo:` URI.
    package var label: String?
    /// What else a `geo:` URI says, such as its altitude.
    package var surplus: String?
    /// What else it could mean, if it has two meanings.
    package var doubt: String?

    init(position: Result<Coordinate, TransferError>, before: String, after: String) {
      self.position = position
      self.before = before
      self.after = after
    }
  }

  /// A plus, and what keyboards, word processors and web pages put for a minus sign.
  static var signs: StaticString { "+-−–—‐‑‒﹣－" }

  let text: [Unicode.Scalar]
  /// Whether the text is known to be a position, so that `47, 8` is one.
  let isLenient: Bool

  package init(_ line: String, isLenient: Bool = false) {
    // A line without a digit has no position, and is left out altogether.
    let hasDigit = line.withBytes { $0.contains(marked: { $0.within("0", through: "9") }) }
    text = hasDigit ? Self.scalars(of: line) : []
    self.isLenient = isLenient
  }

  private static func scalars(of line: String) -> [Unicode.Scalar] {
    guard line.withBytes({ $0.contains(marked: { $0.isBeyondASCII }) }) else {
      return line.withBytes { $0.map { Unicode.Scalar($0) } }
    }
    return Array(unsafeUninitializedCapacity: line.utf8.count) { scalars, count in
      count = scalars.initialize(from: line.unicodeScalars).1
    }
  }

  /// The first two positions, which is enough to tell a place from prose about several.
  package func matches() -> [Match] {
    guard !text.isEmpty else { return [] }
    var matches: [Match] = []
    let reach = Reach(of: self)
    var index: Int = 0
    while index <= reach.lastDigit, matches.count < 2 {
      if startsWord(index), !startsProse(index), let (match, end) = match(at: index, within: reach) {
        matches.append(match)
        index = end
      } else {
        index = max(index + 1, endOfWord(at: index))
      }
    }
    guard matches.isEmpty, reach.lastMark >= 0, looksUnsolved else { return matches }
    let error = TransferError(.malformed, "'\(string(text.indices).excerpt)' is not a complete position")
    return [Match(position: .failure(error), before: "", after: "")]
  }

  /// How far into a line the signs go that some notations need. Most lines with numbers, such as a phone's, have none.
  private struct Reach {
    var lastDigit: Int = -1
    var lastDirection: Int = -1
    /// A decimal mark or a mark of degrees, without which two bare numbers are no position.
    var lastMark: Int = -1

    init(of scanner: PositionScanner) {
      for (index, scalar) in scanner.text.enumerated() {
        switch scalar {
        case "0"..."9": lastDigit = index
        case "N", "S", "E", "W", "O", "n", "s", "e", "w": lastDirection = index
        case ".", ",", "°", "º", "˚": lastMark = index
        default: break
        }
      }
    }
  }

  private func match(at index: Int, within reach: Reach) -> (Match, Int)? {
    guard isLetter(index) else {
      if let found = gridReference(at: index) { return found }
      if index < reach.lastDirection, let found = pair(at: index, .letterLast) { return found }
      return isLenient || index < reach.lastMark ? pair(at: index, .signed) : nil
    }
    return geoURI(at: index) ?? wellKnownText(at: index) ?? gridReference(at: index) ?? pair(at: index, .letterFirst)
      ?? pair(at: index, .labelled)
  }

  /// Where the ASCII letters and digits end that stand in a row from `start`.
  @inline(__always) private func endOfWord(at start: Int) -> Int {
    var index = start
    while byte(at: index).isASCIILetter || isDigit(index) { index += 1 }
    return index
  }

  /// Whether a word is followed by another of three letters or more, as most are in a sentence. No notation starts so.
  private func startsProse(_ start: Int) -> Bool {
    var index = start
    while byte(at: index).isASCIILetter { index += 1 }
    return index > start && self[index] == " " && (index + 1...index + 3).allSatisfy { byte(at: $0).isASCIILetter }
  }

  subscript(index: Int) -> Unicode.Scalar { index >= 0 && index < text.count ? text[index] : "\n" }

  func string(_ range: Range<Int>) -> String {
    let size = range.reduce(0) { $0 + UTF8.width(text[$1]) }
    return String(unsafeUninitializedCapacity: size) { bytes in
      var count = 0
      for scalar in text[range] {
        UTF8.encode(scalar) { byte in
          bytes[count] = byte
          count += 1
        }
      }
      return count
    }
  }

  func match(_ range: Range<Int>, _ position: Result<Coordinate, TransferError>) -> Match {
    Match(position: position, before: string(0..<range.lowerBound), after: string(range.upperBound..<text.count))
  }

  /// Moves past the first of these words that stands at `index`, in any case.
  func skip(_ words: [StaticString], _ index: inout Int) -> Bool {
    let first = byte(at: index).asciiLowercased
    for word in words where word.withUTF8Buffer({ $0.first == first }) {
      let isThere = word.withUTF8Buffer { [index] bytes in
        bytes.indices.allSatisfy { byte(at: index + $0).asciiLowercased == bytes[$0] }
      }
      guard isThere else { continue }
      index += word.utf8CodeUnitCount
      return true
    }
    return false
  }

  /// The scalar at an index if it is ASCII, and otherwise NUL.
  func byte(at index: Int) -> UInt8 { self[index].isASCII ? UInt8(ascii: self[index]) : .null }

  func isDigit(_ index: Int) -> Bool { byte(at: index).isASCIIDigit }
  func isAlphanumeric(_ index: Int) -> Bool { isDigit(index) || isLetter(index) }
  @inline(__always) func isOne(of set: StaticString, _ index: Int) -> Bool { self[index].isOne(of: set) }

  func isLetter(_ index: Int) -> Bool {
    self[index].isASCII ? byte(at: index).isASCIILetter : self[index].properties.isAlphabetic
  }

  /// How many digits stand in a row from `start`.
  func digitCount(from start: Int) -> Int {
    var end = start
    while isDigit(end) { end += 1 }
    return end - start
  }

  private func startsWord(_ index: Int) -> Bool {
    let before = byte(at: index - 1)
    guard self[index] != " ", !before.isASCIILetter, !before.isASCIIDigit,
      isDigit(index) || isOne(of: "NSEWOLGPMCnsewlgpm", index) || isOne(of: Self.signs, index)
    else { return false }
    return !isAlphanumeric(index - 1) && !isOne(of: "$€£?_", index - 1) && !isOne(of: Self.signs, index - 1)
      && !(isOne(of: ".,", index - 1) && isDigit(index - 2) && !hasDot(from: index))
      && !(self[index - 1] == "." && isDigit(index))
  }

  /// Whether a number with a decimal point starts here.
  func hasDot(from start: Int) -> Bool {
    var index = start + (isOne(of: Self.signs, start) ? 1 : 0)
    while isDigit(index) { index += 1 }
    return self[index] == "." && isDigit(index - 1) && isDigit(index + 1)
  }

  func skipBlanks(_ index: inout Int) {
    while index < text.count, text[index].isSpace { index += 1 }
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
    return text.contains { $0 == "." || $0 == "°" || $0 == "º" || $0 == "˚" } && has("NS") && has("EWO")
  }
}
