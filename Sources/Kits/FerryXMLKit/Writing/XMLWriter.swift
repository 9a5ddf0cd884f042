@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

/// Writes indented XML in UTF-8. It escapes text, and declares each namespace where it is needed.
///
/// ```swift
/// var xml = XMLWriter(namespace: "urn:example:trees")
/// try xml.startDocument(root: "trees")
/// xml.start("tree")
/// xml.leaf("name", tree.name)
/// xml.end("tree")
/// xml.endDocument(root: "trees")
/// try xml.flush(to: sink, context)
/// ```
public struct XMLWriter: ~Copyable {
  var output: EscapedText = EscapedText()
  private let documentNamespace: String
  var scope: [(prefix: String?, namespace: String)]
  private var openElements: [(name: InternedName, mark: Int)] = []
  var depth: Int
  private var isTagOpen: Bool = false
  var templates: [ObjectIdentifier: Template] = [:]
  var latestTemplate: Template?

  /// Makes a writer for a document in `namespace`, which may be empty, or for a piece of one that starts at `depth`.
  public init(namespace: String, depth: Int = 0) {
    documentNamespace = namespace
    scope = [("xml", "http://www.w3.org/XML/1998/namespace"), (nil, namespace)]
    self.depth = depth
  }

  /// How many bytes wait to be taken.
  @_spi(Plugins) public var count: Int { output.bytes.count }

  /// Passes on the bytes that wait, and reports any character that XML forbids, which was replaced.
  public mutating func flush(to sink: ByteSink, _ context: HandlerContext) throws {
    if takeReplacement() { context.report(.approximated, .xmlText, "replaced characters that XML forbids") }
    try sink.write(take())
  }

  /// The bytes that wait. A caller that takes them must also ask for `takeReplacement()`, and report that.
  public mutating func take() -> [UInt8] {
    defer { output.bytes.removeAll() }
    return Array(output.bytes.view)
  }

  /// Whether a character that XML forbids was replaced since this was last asked.
  @_spi(Plugins) public mutating func takeReplacement() -> Bool {
    defer { output.didReplace = false }
    return output.didReplace
  }

  /// Takes it that an enclosing element, which is written elsewhere, makes this declaration.
  @_spi(Plugins) public mutating func assume(_ declaration: Markup.Attribute) {
    scope.append((declaration.name.local, declaration.value))
    forgetTemplates()
  }

  /// Writes the XML declaration, any comments that come first, and the root's start tag with its namespace.
  public mutating func startDocument(
    root: StaticString, attributes: KeyValuePairs<StaticString, String> = [:], after comments: [Markup.Node] = []
  ) throws {
    output.raw("<?xml version=\"1.0\" encoding=\"UTF-8\"?>")
    try write(comments)
    start(root)
    for (name, value) in attributes { attribute(name, value) }
    if !documentNamespace.isEmpty { attribute("xmlns", documentNamespace) }
  }

  /// Ends the root, and its line.
  public mutating func endDocument(root: StaticString) {
    closeTag()
    end(root)
    output.bytes.append(.lineFeed)
  }

  /// Starts an element of the document's namespace on a new line.
  public mutating func start(_ name: StaticString) {
    newLine()
    output.bytes.append(.lessThan)
    output.raw(name)
    depth = depth + 1
    isTagOpen = true
  }

  /// Adds an attribute to the element that has just been started, unless there is no value.
  public mutating func attribute(_ name: StaticString, _ value: String?) {
    precondition(isTagOpen, "an attribute must follow the start of its element")
    guard let value else { return }
    output.bytes.append(.space)
    output.raw(name)
    quoted(value)
  }

  /// Adds attributes of any namespace. Their declarations are not relied on further in.
  ///
  /// - Throws: `TransferError` for a name that XML does not allow.
  @_spi(Plugins) public mutating func attributes(_ attributes: [Markup.Attribute]) throws {
    precondition(isTagOpen, "an attribute must follow the start of its element")
    let mark = scope.count
    for item in attributes {
      if item.name.isDeclaration {
        declare(item.name.local, as: item.value, since: mark)
      } else {
        try name(ofAttribute: InternedName(item.name))
        quoted(item.value)
      }
    }
    scope.removeLast(scope.count - mark)
  }

  /// Ends the innermost element.
  public mutating func end(_ name: StaticString) {
    depth -= 1
    guard !isTagOpen else { return closeEmpty() }
    newLine()
    output.raw("</")
    output.raw(name)
    output.bytes.append(.greaterThan)
  }

  /// Writes an element that holds only text, unless there is none.
  public mutating func leaf(_ name: StaticString, _ text: String?) {
    guard let text else { return }
    newLine()
    output.bytes.append(.lessThan)
    output.raw(name)
    output.bytes.append(.greaterThan)
    output.escape(text, inAttribute: false)
    output.raw("</")
    output.raw(name)
    output.bytes.append(.greaterThan)
  }

  /// Starts an element of any name. Until it is ended, the prefixes that it declares need no other declaration.
  ///
  /// - Throws: `TransferError` for a name that XML does not allow.
  public mutating func start(_ name: Markup.Name, attributes: [Markup.Attribute] = []) throws {
    newLine()
    let interned = InternedName(name)
    openElements.append((interned, scope.count))
    try start(interned)
    for item in attributes where item.name.isDeclaration {
      declare(item.name.local, as: item.value, since: openElements.last?.mark ?? 0)
    }
    try self.attributes(attributes.filter { !$0.name.isDeclaration })
    forgetTemplates()
  }

  /// Ends the innermost element that was started with a `Markup.Name`.
  @_spi(Plugins) public mutating func endNamedElement() {
    guard let (name, mark) = openElements.popLast() else { return }
    end(name, isInline: false)
    scope.removeLast(scope.count - mark)
    forgetTemplates()
  }

  private mutating func forgetTemplates() {
    templates = [:]
    latestTemplate = nil
  }

  /// Ends the open start tag, for content that is written elsewhere.
  @_spi(Plugins) public mutating func closeTag() {
    if isTagOpen { output.bytes.append(.greaterThan) }
    isTagOpen = false
  }

  mutating func start(_ interned: InternedName) throws {
    try Self.validate(interned)
    output.bytes.append(.lessThan)
    output.raw(interned.spelling)
    depth = depth + 1
    isTagOpen = true
    let namespace = interned.name.namespace
    declare(
      namespace?.isEmpty == false ? interned.name.prefix : nil, as: namespace ?? documentNamespace, since: scope.count)
  }

  mutating func end(_ name: InternedName, isInline: Bool) {
    depth -= 1
    guard !isTagOpen else { return closeEmpty() }
    if !isInline { newLine() }
    output.raw("</")
    output.raw(name.spelling)
    output.bytes.append(.greaterThan)
  }

  mutating func name(ofAttribute interned: InternedName) throws {
    try Self.validate(interned)
    let name = interned.name
    guard let namespace = name.namespace, !namespace.isEmpty else {
      output.bytes.append(.space)
      return output.raw(interned.spelling)
    }
    var prefix = name.prefix ?? "ns"
    while let bound = scope.last(where: { $0.prefix == prefix }), bound.namespace != namespace { prefix += "_" }
    declare(prefix, as: namespace, since: scope.count)
    output.raw(string: " \(prefix):\(name.local)")
  }

  /// - Parameter mark: Where the open tag's own declarations start in the scope. It cannot make one twice.
  mutating func declare(_ prefix: String?, as namespace: String, since mark: Int) {
    if let known = scope.lastIndex(where: { $0.prefix == prefix }), known >= mark || scope[known].namespace == namespace
    {
      return
    }
    scope.append((prefix, namespace))
    output.raw(string: prefix.map { " xmlns:\($0)" } ?? " xmlns")
    quoted(namespace)
  }

  private mutating func quoted(_ value: String) {
    output.raw("=\"")
    output.escape(value, inAttribute: true)
    output.bytes.append(.quote)
  }

  private mutating func closeEmpty() {
    output.raw("/>")
    isTagOpen = false
  }

  @inline(__always) mutating func newLine() {
    // One copy ends any open tag, breaks the line and indents the next.
    let text: StaticString = ">\n                                "
    let start = isTagOpen ? 0 : 1
    let end = min(2 + max(depth, 0) * 2, text.utf8CodeUnitCount)
    output.bytes.append(Bytes(start: text.utf8Start + start, count: end - start))
    isTagOpen = false
  }

  private static func validate(_ name: InternedName) throws {
    guard !name.isValid else { return }
    throw TransferError(.malformed, "'\(String(decoding: name.spelling, as: UTF8.self).excerpt)' is not an XML name")
  }
}
