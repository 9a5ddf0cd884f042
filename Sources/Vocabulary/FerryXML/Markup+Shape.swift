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

  /// Something in markup that has a value, or an element that has nothing.
  package enum Leaf {
    /// An attribute, or a text under the name of the element around it.
    case value(InternedName)
    /// A comment, an instruction or the declaration of a prefix.
    case remark
    case emptyElement(InternedName)
  }

  /// The structure of some markup, which all markup that differs only in its values can share.
  package final class Shape: Sendable {
    /// Larger markup is a whole track or document, whose structure will not come again.
    package static let mostSharedTokens: Int = 2048

    private static let noName: InternedName = InternedName("")

    package let tokens: [Token]
    package let leaves: [Leaf]
    package let topNames: [Name]
    package let hasTopText: Bool
    /// How many of the tokens have a value.
    package let valueCount: Int

    /// - Parameter raw: Tokens whose `isInline` is yet to be worked out.
    package init(_ raw: [Token]) {
      var tokens = raw
      var open: [(index: Int, name: InternedName)] = []
      var leaves: [Leaf] = []
      var isInEmptyElement = false
      var topNames: [Name] = []
      var hasTopText = false
      for (index, token) in raw.enumerated() {
        switch token {
        case .start(let name, _):
          if open.isEmpty { topNames.append(name.name) }
          open.append((index, name))
          isInEmptyElement = true
        case .end:
          if let element = open.popLast(), isInEmptyElement { leaves.append(.emptyElement(element.name)) }
          isInEmptyElement = false
        case .text:
          if let parent = open.last { tokens[parent.index] = .start(parent.name, isInline: true) }
          hasTopText = hasTopText || open.isEmpty
          leaves.append(.value(open.last?.name ?? Self.noName))
          isInEmptyElement = false
        case .attribute(let name) where !name.name.declaresPrefix:
          leaves.append(.value(name))
          isInEmptyElement = false
        case .attribute, .comment, .instruction: leaves.append(.remark)
        }
      }
      valueCount = raw.count(where: \.hasValue)
      self.leaves = leaves
      self.tokens = tokens
      self.topNames = topNames
      self.hasTopText = hasTopText
    }
  }
}

extension Markup.Name {
  package var declaresPrefix: Bool { prefix == "xmlns" }
}
