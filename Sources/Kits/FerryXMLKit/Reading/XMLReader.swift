@_spi(Plugins) import FerryBasics

/// Reads XML an element at a time, in flat memory, with Ferry's repairs and limits.
///
/// ```swift
/// var xml = try XMLReader(source, as: format, context)
/// while try xml.nextElement(passing: report) {      // each document's root
///   while try xml.nextElement(passing: report) {    // each of its children
///     try emit(Tree(xml.readElement()))
///   }
/// }
/// ```
///
/// After ``nextElement(passing:)`` the reader stands on a start tag. Either read that element whole, with one of the
/// `read` methods, or go through its children by calling `nextElement` until it returns `false`.
///
/// A name in the namespace of the root element is given without one. No entity is expanded, and nothing is fetched.
public struct XMLReader: ~Copyable {
  private var parser: EventParser
  private var tree: MarkupBuilder = MarkupBuilder()
  /// The latest start tag. Its attributes are the parser's, so they are forgotten before that moves on.
  private var tag: ParserEvent = .none
  private var isOnStartTag: Bool = false
  /// A copy of what is read. It has an open element for as long as it is wanted.
  private var recorder: MarkupBuilder = MarkupBuilder()

  /// Starts on a source in any encoding, which may hold several documents.
  public init(_ source: ByteSource, as format: XMLFormat, _ context: HandlerContext) throws {
    parser = try EventParser(source, as: format, context)
  }

  /// The line of the latest start tag, or of what was last passed over.
  public private(set) var line: Int = 1

  /// The name of the latest start tag.
  public var name: Markup.Name { parser.name(tag.name) }

  /// The same without its namespace, which is faster to get.
  ///
  /// This and ``attributeLocalName(at:)`` change nothing. They mutate so that a caller lends the reader, and does not copy it.
  @_spi(Plugins) public var localName: String { mutating get { parser.localName(tag.name) } }

  /// A small number that stands for ``name`` within one document, by which to look up its meaning in an array.
  @_spi(Plugins) public private(set) var nameNumber: Int = 0

  /// The namespace of a root element on whose start tag the reader stands, or an empty string.
  @_spi(Plugins) public var rootNamespace: String { parser.namespace(ofRoot: tag) }

  /// The start tag on which the reader stands, as an element without content.
  @_spi(Plugins) public var startTag: Markup.Element {
    let attributes = (0..<attributeCount).map { Markup.Attribute(attributeName(at: $0), attributeValue(at: $0)) }
    return Markup.Element(name, attributes: attributes)
  }

  /// How many attributes the start tag has. Once the reader has left that, there are none.
  @_spi(Plugins) public private(set) var attributeCount: Int = 0

  /// The name of an attribute.
  @_spi(Plugins) public func attributeName(at index: Int) -> Markup.Name { parser.name(attribute(index).name) }

  /// The same without its namespace.
  @_spi(Plugins) public mutating func attributeLocalName(at index: Int) -> String {
    parser.localName(attribute(index).name)
  }

  /// A small number that stands for the name of an attribute, and for that of no element.
  @_spi(Plugins) public func attributeNameNumber(at index: Int) -> Int { attribute(index).name }

  /// The value of an attribute, perhaps without the blanks at its ends.
  @_spi(Plugins) public func attributeValue(at index: Int, trimmed: Bool = false) -> String {
    let value = attribute(index).value
    return (trimmed ? value.trimmed : value).string
  }

  /// The number that `body` reads in the bytes of an attribute's value, which is faster than making a string of them.
  @_spi(Plugins) public mutating func attributeNumber(at index: Int, readBy body: (UnsafeBufferPointer<UInt8>) -> Int?)
    -> Int?
  {
    body(attribute(index).value)
  }

  /// Moves to the next child of the open element, or at the top to the next document's root.
  ///
  /// - Parameter other: Takes each comment, processing instruction and text that stands before that child, so that the
  ///   caller can keep or report it. It does not get indentation.
  /// - Returns: `false` at the end of the open element, after which its parent is the open one.
  /// - Throws: `TransferError` with the line, for damage that cannot be mended and for input past a limit.
  public mutating func nextElement(passing other: (Markup.Node) throws -> Void) throws -> Bool {
    forgetStartTag()
    while let event = try parser.nextEvent() {
      line = event.line
      if recorder.depth > 0 { recorder.add(event) }
      if !event.text.isEmpty, !event.text.isBlank { try other(.text(event.text.string)) }
      switch event.kind {
      case .start:
        tag = event
        nameNumber = event.name
        attributeCount = event.attributeCount
        isOnStartTag = true
        return true
      case .end: return false
      case .comment: try other(.comment(event.attribute(0).value.string))
      case .instruction: try other(.instruction(event.attribute(0).value.string))
      }
    }
    return false
  }

  /// Reads the element to its end, as a tree.
  public mutating func readElement() throws -> Markup.Element {
    try leaveStartTag()
    tree.add(tag, withText: false)
    while tree.depth > 0, let event = try parser.nextEvent() {
      tree.add(event)
      if recorder.depth > 0 { recorder.add(event) }
    }
    return tree.finish(parser).elements.first ?? Markup.Element(name)
  }

  /// Reads the element to its end, and gives all the text in it, whatever else it has.
  public mutating func readText(trimmed: Bool = false) throws -> String {
    if let text = try readPlainText(trimmed: trimmed) { return text }
    forgetStartTag()
    var text = ""
    var depth = 1
    while depth > 0, let event = try parser.nextEvent() {
      if recorder.depth > 0 { recorder.add(event) }
      if !event.text.isEmpty { text += event.text.string }
      if event.kind == .start { depth += 1 }
      if event.kind == .end { depth -= 1 }
    }
    return trimmed ? text.trimmed : text
  }

  /// Reads the element to its end, and keeps nothing of it.
  public mutating func skipElement() throws {
    while try nextElement(passing: { _ in }) { try skipElement() }
  }

  /// Starts a copy of the element on whose start tag the reader stands, which grows as that is read.
  ///
  /// It must not be read into a builder meanwhile.
  @_spi(Plugins) public mutating func startRecording() throws {
    guard isOnStartTag, recorder.depth == 0 else { throw Self.misuse }
    recorder.add(tag, withText: false)
  }

  /// The copy of an element that has been read to its end, or empty markup if none was started.
  @_spi(Plugins) public mutating func takeRecording() throws -> Markup {
    guard recorder.depth == 0 else {
      throw TransferError(.handlerFailed, "a recorded XML element was not read to its end")
    }
    return recorder.finish(parser)
  }

  /// Reads an element that holds nothing but text, which is much faster than making a tree of it.
  ///
  /// - Returns: `nil` for one with attributes or markup. The reader then still stands on its start tag.
  @_spi(Plugins) public mutating func readPlainText(trimmed: Bool = false) throws -> String? {
    guard isOnStartTag else { throw Self.misuse }
    guard tag.attributeCount == 0, let end = try parser.nextEventIfEnd() else { return nil }
    isOnStartTag = false
    if recorder.depth > 0 { recorder.add(end) }
    return (trimmed ? end.text.trimmed : end.text).string
  }

  /// Reads the element to its end, and adds it to `builder`.
  @_spi(Plugins) public mutating func readElement(into builder: inout MarkupBuilder) throws {
    try leaveStartTag()
    try parser.read(restOf: tag, into: &builder)
  }

  /// Reads the element to its end, and adds all but its own tags to `builder`.
  @_spi(Plugins) public mutating func readContent(into builder: inout MarkupBuilder) throws {
    try leaveStartTag()
    try parser.readContent(into: &builder)
  }

  /// What this reader has added to `builder`, which is then empty.
  @_spi(Plugins) public func takeMarkup(from builder: inout MarkupBuilder) -> Markup { builder.finish(parser) }

  private static var misuse: TransferError {
    TransferError(.handlerFailed, "an XML element was read twice", advice: "call nextElement before each read")
  }

  private mutating func leaveStartTag() throws {
    guard isOnStartTag else { throw Self.misuse }
    forgetStartTag()
  }

  private mutating func forgetStartTag() {
    isOnStartTag = false
    attributeCount = 0
  }

  private func attribute(_ index: Int) -> (name: Int, value: Bytes) {
    precondition(index >= 0 && index < attributeCount, "the tag has no attribute at this index")
    return tag.attribute(index)
  }
}
