import FerryBasics

extension Markup {
  /// The namespace of `xsi:schemaLocation` and `xsi:type`.
  public static let schemaInstance: String = "http://www.w3.org/2001/XMLSchema-instance"

  /// The names of the elements at the top level, which are known without building a tree.
  public var topNames: [Name] { shape?.topNames ?? [] }

  /// Whether there is text at the top level, outside any element.
  public var hasTopText: Bool { shape?.hasTopText ?? false }

  /// Calls `body` with each text, attribute and empty element, and with its name, without building a tree.
  ///
  /// Text has the name of the element around it. Comments and the declarations of prefixes are passed over.
  public func forEachValue(_ body: (_ name: Name, _ text: String) -> Void) {
    guard let shape else { return }
    values.withUnsafeBytes { raw in
      let bytes = raw.assumingMemoryBound(to: UInt8.self)
      var open: [InternedName] = []
      var isEmpty = false
      var offset = 0
      for token in shape.tokens {
        let end = token.hasValue ? bytes.firstIndex(from: offset) { $0.equal(.null) } : offset
        var text: String { Bytes(rebasing: bytes[offset..<end]).string }
        switch token {
        case .start(let name, _):
          open.append(name)
          isEmpty = true
        case .attribute(let name) where !name.name.isDeclaration:
          body(name.name, text)
          isEmpty = false
        case .text:
          body(open.last?.name ?? "", text)
          isEmpty = false
        case .end:
          if let name = open.popLast(), isEmpty { body(name.name, "") }
          isEmpty = false
        case .attribute, .comment, .instruction: break
        }
        if token.hasValue { offset = end + 1 }
      }
    }
  }

  /// Markup of the same structure with other texts, attribute values and comments, in order. Missing ones are empty.
  ///
  /// It is much faster to make and to write than markup of a new tree, as for the extensions of each point of a track.
  public func replacingValues(with texts: [String]) -> Markup {
    guard let shape else { return self }
    var bytes: [UInt8] = []
    bytes.reserveCapacity(texts.reduce(texts.count) { $0 + $1.utf8.count })
    var rest = texts.makeIterator()
    for token in shape.tokens where token.hasValue {
      // NUL ends a value. U+0001 is as impossible in XML, and the writer replaces and reports it.
      for byte in (rest.next() ?? "").utf8 { bytes.append(max(byte, 1)) }
      bytes.append(.null)
    }
    return Markup(shape: shape, values: Data(bytes))
  }

  /// A field for each value, under its local name.
  public func fields(under facet: Facet) -> [RecordField] {
    var fields: [RecordField] = []
    forEachValue { name, text in fields.add(name.local, facet, text: text) }
    return fields
  }

  /// Roughly how many bytes it takes as XML.
  public var estimatedSize: Int {
    let bytesPerToken = 20
    return values.count + bytesPerToken * (shape?.tokens.count ?? 0)
  }
}

extension Markup.Name {
  /// The name of the attribute that declares `prefix`.
  public init(declaring prefix: String) {
    self.init(prefix, namespace: "http://www.w3.org/2000/xmlns/", prefix: "xmlns")
  }

  /// Whether this is the name of an attribute that declares a prefix.
  public var isDeclaration: Bool { prefix == "xmlns" }
}

extension Markup.Element {
  /// Whether there is nothing to the element but its text.
  public var isPlain: Bool {
    attributes.allSatisfy(\.name.isDeclaration) && children.allSatisfy { if case .text = $0 { true } else { false } }
  }
}

extension Markup.Node {
  /// Whether this is a comment or a processing instruction, which may stand anywhere.
  public var isRemark: Bool {
    switch self {
    case .comment, .instruction: true
    case .element, .text: false
    }
  }
}
