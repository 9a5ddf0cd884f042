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
    let text = heading.utf8.count > Self.longestHeading ? "" : heading
    let bracket = text.utf8.firstIndex { $0 == UInt8(ascii: "(") || $0 == .leftBracket } ?? text.endIndex
    let (start, brackets) = (String(text[..<bracket]), String(text[bracket...]))
    words = Self.words(in: start, partingCapitals: false)
    let mayHaveCapitals = start.utf8.dropFirst().contains { $0.isASCIIUppercase || !$0.isASCII }
    finerWords = mayHaveCapitals ? Self.words(in: start, partingCapitals: true) : words
    bracketedWords = Self.words(in: brackets, partingCapitals: false)
    unit = brackets.isEmpty ? nil : brackets.lowercased().split { "([)]".contains($0) }.first?.trimmed
  }

  /// All words without anything between them, under which a heading is looked up.
  public var key: String { (words + bracketedWords).joined() }

  /// Detection asks this of every cell in a file's first rows, so ASCII goes by its bytes.
  private static func words(in text: String, partingCapitals: Bool) -> [Substring] {
    var words: [Substring] = []
    var word = ""
    var previous = Sort.mark
    let isASCII = !text.containsByte { !$0.isASCII }
    func take(_ sort: Sort, _ plain: String) {
      let startsWord =
        (partingCapitals && previous == .small && sort == .capital) || (previous == .digit) != (sort == .digit)
      if sort == .mark || startsWord, !word.isEmpty {
        words.append(word[...])
        word = ""
      }
      if sort != .mark { word += plain }
      previous = sort
    }

    if isASCII {
      for byte in text.utf8 { take(Sort(byte), String(Unicode.Scalar(byte.asciiLowercased))) }
    } else {
      for character in text { take(Sort(character), String(character.lowercased().map(\.withoutAccent))) }
    }
    take(.mark, "")
    return words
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
