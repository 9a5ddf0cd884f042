extension Markup {
  /// The namespace of `xsi:schemaLocation` and `xsi:type`.
  public static let schemaInstance: String = "http://www.w3.org/2001/XMLSchema-instance"

  /// The names of the elements at the top level, which are known without building a tree.
  public var topNames: [Name] { shape?.topNames ?? [] }

  /// Whether there is text at the top level, outside any element.
  public var hasTopText: Bool { shape?.hasTopText ?? false }

  /// Roughly how many bytes it takes as XML.
  public var estimatedSize: Int {
    let bytesPerToken = 20
    return values.count + bytesPerToken * (shape?.tokens.count ?? 0)
  }
}

extension Markup.Name {
  /// The name of the attribute that declares `prefix`.
  init(declaring prefix: String) {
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
