/// Gathers a parser's events into ``Markup``. It can be used again, and then shares shapes between its results.
package struct MarkupBuilder {
  private var tokens: [Markup.Token] = []
  /// The tokens as numbers, to recognize a shape by.
  private var signature: [Int] = []
  private var values: [UInt8] = []
  /// For each open element, whether it has children and whether it has text.
  private var open: [(hasChildren: Bool, hasText: Bool)] = []
  private var shapes: [[Int]: Markup.Shape] = [:]
  private var latest: (signature: [Int], shape: Markup.Shape)?
  private var ownNames: [[String?]: InternedName] = [:]

  package init() {}

  /// How many elements are open.
  package var depth: Int { open.count }

  package mutating func start(_ tag: StartTag, after text: [UInt8]) {
    add(text, isLast: false)
    start(tag.name)
    for attribute in tag.attributes {
      add(.attribute(attribute.name), code: attribute.name.number << 3 | 1, attribute.value)
    }
  }

  package mutating func end(after text: [UInt8]) {
    add(text, isLast: true)
    end()
  }

  package mutating func remark(_ node: Markup.Node, after text: [UInt8]) {
    add(text, isLast: false)
    append(node)
  }

  /// Adds text, unless it only indents elements.
  package mutating func add(_ text: [UInt8], isLast: Bool) {
    guard !text.isEmpty else { return }
    if text.allSatisfy(\.isBlank) {
      guard let parent = open.last, parent.hasText || (isLast && !parent.hasChildren) || !text.contains(10) else {
        return
      }
    }
    if !open.isEmpty { open[open.count - 1].hasText = true }
    tokens.append(.text)
    signature.append(2)
    values += text
    values.append(0)
  }

  package mutating func append(_ node: Markup.Node) {
    switch node {
    case .text(let text): add(.text, code: 2, text)
    case .comment(let text): add(.comment, code: 3, text)
    case .instruction(let text): add(.instruction, code: 4, text)
    case .element(let element):
      start(intern(element.name))
      for attribute in element.attributes {
        let name = intern(attribute.name)
        add(.attribute(name), code: name.number << 3 | 1, attribute.value)
      }
      for child in element.children { append(child) }
      end()
    }
    if !open.isEmpty { open[open.count - 1].hasChildren = true }
  }

  /// What was gathered. The builder is then empty.
  package mutating func finish() -> Markup {
    guard !tokens.isEmpty else { return Markup() }
    if latest?.signature != signature {
      if shapes.count > 512 { shapes = [:] }
      let shape = shapes[signature] ?? Markup.Shape(tokens)
      let key = signature.map(\.self)
      (shapes[key], latest) = (shape, (key, shape))
    }
    let markup = Markup(shape: latest?.shape, values: String(decoding: values, as: UTF8.self))
    tokens.removeAll(keepingCapacity: true)
    signature.removeAll(keepingCapacity: true)
    values.removeAll(keepingCapacity: true)
    return markup
  }

  private mutating func start(_ name: InternedName) {
    if !open.isEmpty { open[open.count - 1].hasChildren = true }
    open.append((false, false))
    tokens.append(.start(name, isInline: false))
    signature.append(name.number << 3)
  }

  private mutating func end() {
    _ = open.popLast()
    tokens.append(.end)
    signature.append(5)
  }

  private mutating func add(_ token: Markup.Token, code: Int, _ value: String) {
    tokens.append(token)
    signature.append(code)
    // NUL ends a value. U+0001 is as impossible in XML, and the writer replaces and reports it.
    if value.utf8.contains(0) { values += value.utf8.map { max($0, 1) } } else { values += value.utf8 }
    values.append(0)
  }

  private mutating func intern(_ name: Markup.Name) -> InternedName {
    let key = [name.local, name.namespace, name.prefix]
    let interned = ownNames[key] ?? InternedName(name, number: -1 - ownNames.count)
    ownNames[key] = interned
    return interned
  }
}
