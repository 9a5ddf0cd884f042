import Ferry

/// XML that Ferry carries without interpreting it, such as the extensions of a GPX point.
///
/// It is stored compactly, and ``nodes`` builds a tree of it on each access.
public struct Markup: Sendable {
  /// The structure, which markup that differs only in its values shares.
  let shape: Shape?
  /// The values of the shape's tokens in order, each ended by a NUL. Up to 14 bytes need no allocation.
  let values: Data

  init(shape: Shape?, values: Data) {
    self.shape = shape
    self.values = values
  }

  /// Makes empty markup.
  public init() { (shape, values) = (nil, Data()) }

  /// Makes markup of these nodes.
  public init(_ nodes: [Node]) {
    var (tokens, values): ([Token], [UInt8]) = ([], [])
    func add(_ token: Token, _ value: String) {
      tokens.append(token)
      // NUL ends a value. U+0001 is as impossible in XML, and the writer replaces and reports it.
      values += value.utf8.lazy.map { max($0, 1) }
      values.append(0)
    }
    func add(_ node: Node) {
      switch node {
      case .text(let text): add(.text, text)
      case .comment(let text): add(.comment, text)
      case .instruction(let text): add(.instruction, text)
      case .element(let element):
        tokens.append(.start(InternedName(element.name), isInline: false))
        for attribute in element.attributes { add(.attribute(InternedName(attribute.name)), attribute.value) }
        element.children.forEach(add)
        tokens.append(.end)
      }
    }
    nodes.forEach(add)
    self.init(shape: nodes.isEmpty ? nil : Shape(tokens), values: Data(values))
  }

  /// Whether there are no nodes.
  public var isEmpty: Bool { shape == nil }

  /// The content as a tree.
  public var nodes: [Node] {
    get {
      var texts = [UInt8](values).split(separator: 0, omittingEmptySubsequences: false)[...]
      var open: [Element] = [Element("")]
      for token in shape?.tokens ?? [] {
        let value = token.hasValue ? String(decoding: texts.popFirst() ?? [], as: UTF8.self) : ""
        switch token {
        case .start(let name, _): open.append(Element(name.name))
        case .attribute(let name): open[open.count - 1].attributes.append(Attribute(name.name, value))
        case .text: open[open.count - 1].children.append(.text(value))
        case .comment: open[open.count - 1].children.append(.comment(value))
        case .instruction: open[open.count - 1].children.append(.instruction(value))
        case .end:
          let element = open.removeLast()
          open[open.count - 1].children.append(.element(element))
        }
      }
      return open[0].children
    }
    set { self = Markup(newValue) }
  }

  /// The elements at the top level.
  public var elements: [Element] { nodes.compactMap(\.element) }

  /// The first element with this local name, at any depth: `point.extensions.first("hr")?.text`.
  public func first(_ localName: String) -> Element? {
    var pending = Array(elements.reversed())
    while let element = pending.popLast() {
      if element.name.local == localName { return element }
      pending += element.elements.reversed()
    }
    return nil
  }

  /// The names of the elements at the top level, which are known without building a tree.
  package var topNames: [Name] { shape?.topNames ?? [] }
  /// Roughly how many bytes it takes as XML.
  package var estimatedSize: Int { values.count + 20 * (shape?.tokens.count ?? 0) }
  package var hasTopText: Bool { shape?.hasTopText ?? false }
}

extension Markup: Hashable {
  /// Whether the nodes are equal.
  public static func == (left: Markup, right: Markup) -> Bool {
    left.shape === right.shape && left.values == right.values || left.nodes == right.nodes
  }

  /// Hashes the names at the top level.
  public func hash(into hasher: inout Hasher) { hasher.combine(topNames) }
}

extension Markup {
  enum Token {
    /// `isInline` if the element holds text, between which no indentation may be put.
    case start(InternedName, isInline: Bool)
    case attribute(InternedName)
    case text, comment, instruction, end

    var hasValue: Bool {
      switch self {
      case .start, .end: false
      default: true
      }
    }
  }

  final class Shape: Sendable {
    let tokens: [Token]
    let topNames: [Name]
    let hasTopText: Bool

    init(_ raw: [Token]) {
      var (tokens, open, topNames, hasTopText): ([Token], [Int], [Name], Bool) = (raw, [], [], false)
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
        default: break
        }
      }
      (self.tokens, self.topNames, self.hasTopText) = (tokens, topNames, hasTopText)
    }
  }
}
