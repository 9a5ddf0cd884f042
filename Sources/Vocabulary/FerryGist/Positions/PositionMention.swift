import FerryBasics

/// A position in a line of typed text, or something that only looks like one.
@_spi(Plugins) public struct PositionMention: Sendable {
  /// The position, or why it is impossible, unsolved or ambiguous.
  public let position: Result<Coordinate, TransferError>
  /// The text before it.
  public var before: String
  /// The text after it.
  public let after: String
  /// Whether the numbers could as well be prices or times of day, as in `9.30, 14.30`.
  public let isDoubtful: Bool
  /// What a `geo:` URI calls the place.
  public let label: String?
  /// What else a `geo:` URI says, such as its altitude, in words.
  public let surplus: String?
  /// What was taken, in words, if the text has two meanings.
  public private(set) var doubt: String?

  /// The position that a link gives, if it does.
  public static func position(of link: MapLink) -> PositionMention? {
    link.position.map {
      PositionMention(position: .success($0), before: "", after: "", isDoubtful: false, label: link.label, surplus: nil)
    }
  }

  /// The first two positions in a line, which is enough to tell a place from prose about several.
  public static func firstTwo(in line: String) -> [PositionMention] {
    PositionScanner(line).matches().map { match in
      PositionMention(
        position: match.position, before: match.before, after: match.after, isDoubtful: match.isDoubtful,
        label: match.label, surplus: match.surplus, doubt: match.doubt)
    }
  }
}
