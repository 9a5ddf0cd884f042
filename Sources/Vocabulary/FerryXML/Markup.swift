import Ferry

/// XML that Ferry carries without interpreting it, such as the extensions of a GPX point.
///
/// It is stored compactly, and ``nodes`` builds a tree of it on each access.
public struct Markup: Sendable {
  /// The structure, which markup that differs only in its values shares.
  package let shape: Shape?
  /// The values of the shape's tokens in order, each ended by a NUL. Up to 14 bytes need no allocation.
  package let values: Data

  package init(shape: Shape?, values: Data) {
    self.shape = shape
    self.values = values
  }

  /// Makes empty markup.
  public init() {
    shape = nil
    values = Data()
  }

  /// Makes markup of these nodes.
  public init(_ nodes: [Node]) {
    var tokens: [Token] = []
    var values: [UInt8] = []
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
}

extension Markup: Hashable {
  /// Whether the nodes are equal.
  public static func == (left: Markup, right: Markup) -> Bool {
    left.shape === right.shape && left.values == right.values || left.nodes == right.nodes
  }

  /// Hashes the names at the top level.
  public func hash(into hasher: inout Hasher) { hasher.combine(shape?.topNames ?? []) }
}
