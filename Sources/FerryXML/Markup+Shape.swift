extension Markup {
  /// One piece of markup, without its value.
  package enum Token {
    /// `isInline` if the element holds text, between which no indentation may be put.
    case start(InternedName, isInline: Bool)
    case attribute(InternedName)
    case text, comment, instruction, end

    package var hasValue: Bool {
      switch self {
      case .start, .end: false
      case .attribute, .text, .comment, .instruction: true
      }
    }
  }

  /// The structure of some markup, which all markup that differs only in its values can share.
  package final class Shape: Sendable {
    /// Larger markup is a whole track or document, whose structure will not come again.
    package static let mostSharedTokens: Int = 2048

    package let tokens: [Token]
    package let topNames: [Name]
    package let hasTopText: Bool

    /// - Parameter raw: Tokens whose `isInline` is yet to be worked out.
    package init(_ raw: [Token]) {
      var tokens = raw
      var open: [Int] = []
      var topNames: [Name] = []
      var hasTopText = false
      for (index, token) in raw.enumerated() {
        switch token {
        case .start(let name, _):
          if open.isEmpty { topNames.append(name.name) }
          open.append(index)
        case .end: _ = open.popLast()
        case .text:
          if let parent = open.last, case .start(let name, _) = raw[parent] {
            tokens[parent] = .start(name, isInline: true)
          }
          hasTopText = hasTopText || open.isEmpty
        case .attribute, .comment, .instruction: break
        }
      }
      self.tokens = tokens
      self.topNames = topNames
      self.hasTopText = hasTopText
    }
  }
}
