@_spi(Plugins) import FerryBasics

/// A column's heading as a list of words in lower case and without accents, which is how every family reads it.
///
/// Blanks and marks part words, and a number is a word by itself.
@_spi(Plugins) public struct HeadingWords {
  private static let longestHeading: Int = 64

  /// The words before any bracket.
  public let words: [Substring]
  /// The same, parted at capitals too: `decimalLatitude` has two.
  public let finerWords: [Substring]
  /// The words from the first bracket on.
  public let bracketedWords: [Substring]
  /// What stands in the first brackets, in lower case, such as `km/h`.
  public let unit: String?

  /// Parts a heading. One that is as long as a sentence has no words.
  public init(_ heading: String) {
    let text = heading.isLonger(than: Self.longestHeading) ? "" : heading
    let bracket = text.utf8.firstIndex { $0 == UInt8(ascii: "(") || $0 == .leftBracket } ?? text.endIndex
    let (start, brackets) = (String(text[..<bracket]), String(text[bracket...]))
    let plain = PlainWords(of: start)
    words = plain.words(partingCapitals: false)
    finerWords = plain.hasInnerCapitals ? plain.words(partingCapitals: true) : words
    bracketedWords = brackets.isEmpty ? [] : PlainWords(of: brackets).words(partingCapitals: false)
    unit = brackets.isEmpty ? nil : brackets.lowercased().split { "([)]".contains($0) }.first?.trimmed
  }

  /// All words without anything between them, under which a heading is looked up.
  public var key: String { (words + bracketedWords).joined() }
}

/// A text in lower case and without accents, with a mark wherever a word ends.
///
/// Detection asks this of every cell in a file's first rows, so it works on bytes.
private struct PlainWords {
  private static let wordEnd: UInt8 = .space
  /// What stands before a capital that follows a small letter.
  private static let innerCapital: UInt8 = .underscore
  private static let combiningAccents: ClosedRange<Unicode.Scalar> = "\u{300}"..."\u{36F}"

  private var bytes: [UInt8] = []
  private var previous: Sort = .mark
  private(set) var hasInnerCapitals: Bool = false

  init(of text: String) {
    bytes.reserveCapacity(text.utf8.count + 8)
    for scalar in text.unicodeScalars where !Self.combiningAccents.contains(scalar) {
      if scalar.isASCII, case let byte = UInt8(ascii: scalar) {
        if takes(Sort(byte)) { bytes.append(byte.asciiLowercased) }
      } else if case let character = Character(scalar), takes(Sort(character)) {
        bytes += String(character.lowercased().map(\.withoutAccent)).utf8
      }
    }
  }

  func words(partingCapitals: Bool) -> [Substring] {
    let own = partingCapitals || !hasInnerCapitals ? bytes : bytes.filter { $0 != Self.innerCapital }
    return own.withUnsafeBufferPointer { own in
      var words: [Substring] = []
      var start = 0
      for index in 0...own.count
      where index == own.count || own[index] == Self.wordEnd || own[index] == Self.innerCapital {
        if index > start { words.append(own.string(in: start..<index)[...]) }
        start = index + 1
      }
      return words
    }
  }

  /// Marks any end of a word before the next character, and returns whether that is part of one.
  private mutating func takes(_ sort: Sort) -> Bool {
    if sort == .mark || (previous == .digit) != (sort == .digit) {
      bytes.append(Self.wordEnd)
    } else if previous == .small, sort == .capital {
      bytes.append(Self.innerCapital)
      hasInnerCapitals = true
    }
    previous = sort
    return sort != .mark
  }

  private enum Sort {
    case capital, small, otherLetter, digit, mark

    init(_ byte: UInt8) {
      switch byte {
      case _ where byte.isASCIIDigit: self = .digit
      case _ where !byte.isASCIILetter: self = .mark
      default: self = byte.isASCIIUppercase ? .capital : .small
      }
    }

    init(_ character: Character) {
      switch character {
      case _ where character.isNumber: self = .digit
      case _ where !character.isLetter: self = .mark
      case _ where character.isUppercase: self = .capital
      default: self = character.isLowercase ? .small : .otherLetter
      }
    }
  }
}
