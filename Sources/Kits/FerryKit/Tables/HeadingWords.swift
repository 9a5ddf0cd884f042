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
    let start = text.prefix { $0 != "(" && $0 != "[" }
    let brackets = text[start.endIndex...]
    words = Self.words(in: start, partingCapitals: false)
    finerWords = start.dropFirst().contains(where: \.isUppercase) ? Self.words(in: start, partingCapitals: true) : words
    bracketedWords = Self.words(in: brackets, partingCapitals: false)
    unit = brackets.lowercased().split { "([)]".contains($0) }.first?.trimmed
  }

  /// All words without anything between them, under which a heading is looked up.
  public var key: String { (words + bracketedWords).joined() }

  private static func words(in text: Substring, partingCapitals: Bool) -> [Substring] {
    var plain = ""
    var previous: Character?
    for character in text {
      if let previous {
        let startsWord = partingCapitals && previous.isLowercase && character.isUppercase
        if startsWord || previous.isNumber != character.isNumber { plain.append(" ") }
      }
      previous = character
      plain.append(contentsOf: character.lowercased().map(\.withoutAccent))
    }
    return plain.split { !$0.isLetter && !$0.isNumber }
  }
}
