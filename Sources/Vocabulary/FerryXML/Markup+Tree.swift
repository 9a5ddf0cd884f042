extension Markup {
  /// The name of an element or an attribute. Names that differ only in their prefix are equal.
  public struct Name: Hashable, Sendable, ExpressibleByStringLiteral {
    /// The name without a prefix.
    public var local: String
    /// The namespace. `nil` is that of the document around an element, whichever version it is written in.
    public var namespace: String?
    /// The prefix to write the name with, where that is possible.
    public var prefix: String?

    /// Makes a name.
    public init(_ local: String, namespace: String? = nil, prefix: String? = nil) {
      self.local = local
      self.namespace = namespace
      self.prefix = prefix
    }

    /// Makes a name without a namespace of its own.
    public init(stringLiteral local: String) { self.init(local) }

    /// Whether the local names and the namespaces are equal.
    public static func == (left: Name, right: Name) -> Bool {
      left.local == right.local && left.namespace == right.namespace
    }

    /// Hashes the local name.
    public func hash(into hasher: inout Hasher) { hasher.combine(local) }
  }

  /// An attribute. The declaration of a prefix is one too, with the prefix `xmlns`.
  public struct Attribute: Hashable, Sendable {
    /// The name.
    public var name: Name
    /// The value, without escapes.
    public var value: String

    /// Makes an attribute.
    public init(_ name: Name, _ value: String) {
      self.name = name
      self.value = value
    }
  }

  /// An element with all that is in it.
  public struct Element: Hashable, Sendable {
    /// The name.
    public var name: Name
    /// The attributes, in order.
    public var attributes: [Attribute]
    /// The content, without the white space that only indents it.
    public var children: [Node]

    /// Makes an element.
    public init(_ name: Name, attributes: [Attribute] = [], children: [Node] = []) {
      self.name = name
      self.attributes = attributes
      self.children = children
    }

    /// Makes an element that holds text.
    public init(_ name: Name, attributes: [Attribute] = [], text: String) {
      self.init(name, attributes: attributes, children: text.isEmpty ? [] : [.text(text)])
    }

    /// Whether the names, attributes and children are equal. Where a prefix is declared makes no difference.
    public static func == (left: Element, right: Element) -> Bool {
      left.name == right.name && left.children == right.children
        && left.attributes.filter { $0.name.prefix != "xmlns" } == right.attributes.filter { $0.name.prefix != "xmlns" }
    }

    /// Hashes the name.
    public func hash(into hasher: inout Hasher) { hasher.combine(name) }

    /// The elements among the children.
    public var elements: [Element] { children.compactMap(\.element) }

    /// All the text inside, at any depth, with a line break for HTML's. Setting it replaces the children.
    public var text: String {
      get {
        children.reduce(into: "") { text, child in
          if case .text(let more) = child { text += more }
          guard let element = child.element else { return }
          if !text.isEmpty && ["br", "p", "div", "li"].contains(element.name.local) { text += "\n" }
          text += element.text
        }
      }
      set { children = newValue.isEmpty ? [] : [.text(newValue)] }
    }

    /// The value of an attribute.
    public subscript(attribute name: Name) -> String? {
      get { attributes.first { $0.name == name }?.value }
      set {
        let index = attributes.firstIndex { $0.name == name }
        let place = index.map { $0..<$0 + 1 } ?? attributes.endIndex..<attributes.endIndex
        attributes.replaceSubrange(place, with: newValue.map { [Attribute(name, $0)] } ?? [])
      }
    }
  }

  /// One piece of content.
  public enum Node: Hashable, Sendable {
    /// An element.
    case element(Element)
    /// Text, without escapes.
    case text(String)
    /// A comment, without its delimiters.
    case comment(String)
    /// A processing instruction, without its delimiters.
    case instruction(String)

    /// The element, if this is one.
    public var element: Element? { if case .element(let element) = self { element } else { nil } }
  }
}
