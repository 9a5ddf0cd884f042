import FerryKit

/// Reads XML an element at a time, and notes what is taken. All else becomes the record's rest, with its path and value.
///
/// ```swift
/// var xml = try XMLClaims(source, as: format, rest: rest, context)
/// while try xml.next() {                                   // each document's root
///   xml.enter()
///   while try xml.next() {                                 // each of its children
///     switch xml.name {
///     case "height": try xml.take(into: &height, \.decimalValue)
///     case "checksum": try xml.discard(because: "it is worked out anew")
///     default: break                                       // left over
///     }
///   }
/// }
/// ```
///
/// After ``next()`` it stands on a start tag. Take that element, or ``enter()`` it, or do nothing. Attributes, comments and
/// stray text are left over in the same way, and so is a text that cannot be read or that comes a second time.
public struct XMLClaims: ~Copyable {
  /// The subject of comments and processing instructions, for a glossary.
  @_spi(Plugins) public static let remarkSubject: String = "xml-comment"

  private var reader: XMLReader
  /// Whether comments, instructions and stray text wait for `takeRemarks()`, as they should between records.
  @_spi(Plugins) public var keepsRemarks: Bool = false
  private let rest: RecordRest
  private var remarks: [Markup.Node] = []
  /// The names of the elements that have been entered.
  private var open: [String] = []
  /// How many of those lie outside the record, and so are no part of a path.
  private var outsideCount: Int = 0
  /// Whether it stands on a start tag that nobody has claimed.
  private var isUnclaimed: Bool = false
  private var takenAttributes: [Int] = []

  /// Starts on a source in any encoding, which may hold several documents.
  public init(_ source: ByteSource, as format: XMLFormat, rest: RecordRest, _ context: HandlerContext) throws {
    reader = try XMLReader(source, as: format, context)
    self.rest = rest
  }

  /// The local name of the latest start tag.
  public private(set) var name: String = ""

  /// The line of the latest start tag.
  public var line: Int { reader.line }

  /// The namespace of a root element on whose start tag it stands, or an empty string.
  @_spi(Plugins) public var rootNamespace: String { reader.rootNamespace }

  /// The start tag on which it stands, as an element without content. Looking at it takes nothing.
  @_spi(Plugins) public var startTag: Markup.Element { reader.startTag }

  /// Starts a copy of the element on whose start tag it stands, with all that is and is not taken of it.
  @_spi(Plugins) public mutating func startRecording() throws { try reader.startRecording() }

  /// The copy of an element that has been read to its end, or empty markup if none was started.
  @_spi(Plugins) public mutating func takeRecording() throws -> Markup { try reader.takeRecording() }

  /// Moves to the next child of the element that was last entered, or at the top to the next document's root.
  ///
  /// - Returns: `false` at the end of that element, after which its parent is the open one.
  public mutating func next() throws -> Bool {
    try leave()
    var passed: [Markup.Node] = []
    isUnclaimed = try reader.nextElement { passed.append($0) }
    if keepsRemarks { remarks += passed } else if !passed.isEmpty { rest.add(passed, at: path, of: open.last ?? "") }
    if isUnclaimed { name = reader.name.local } else { _ = open.popLast() }
    return isUnclaimed
  }

  /// Makes paths start at the element on which it stands, as they should for each record, or else at its parent.
  @_spi(Plugins) public mutating func startPaths(atParent: Bool = false) {
    outsideCount = max(0, open.count - (atParent ? 1 : 0))
  }

  /// Goes into the element, whose children ``next()`` then gives. Take its attributes first.
  public mutating func enter() {
    leaveAttributes()
    open.append(name)
  }

  /// Takes an attribute of the start tag, if `read` makes something of it.
  public mutating func attribute<Value>(_ local: String, _ read: (String) throws -> Value?) rethrows -> Value? {
    let index = (0..<reader.attributeCount).first { reader.attributeName(at: $0).local == local }
    guard let index, let value = try read(reader.attributeValue(at: index)) else { return nil }
    takenAttributes.append(index)
    return value
  }

  /// Takes the element's text, with that of any elements inside it.
  public mutating func text(trimmed: Bool = true) throws -> String {
    if let text = try plainText(trimmed: trimmed) { return text }
    leaveAttributes()
    let element = try reader.readElement()
    rest.addAllButText(element.children, at: path.descending(to: name), of: name)
    return trimmed ? element.text.trimmed : element.text
  }

  /// Takes the element's text without the blanks at its ends, if `read` makes something of it.
  @inlinable public mutating func take<Value>(_ read: (String) throws -> Value?) throws -> Value? {
    let text = try text()
    if let value = try read(text) { return value }
    if !text.isEmpty { leave(text) }
    return nil
  }

  /// Takes the element's text into a value that has none yet, if `read` makes something of it.
  @inlinable public mutating func take<Value>(
    into value: inout Value?, _ read: (String) throws -> Value?
  ) throws {
    if value == nil { value = try take(read) }
  }

  /// Does as ``take(into:_:)`` for an element that has nothing but text.
  ///
  /// - Returns: `false` for any other, on whose start tag it then still stands.
  @_spi(Plugins) @inlinable public mutating func takePlainText<Value>(
    into value: inout Value?, _ read: (String) throws -> Value?
  )
    throws -> Bool
  {
    guard let text = try plainText(trimmed: true) else { return false }
    if value == nil, let own = try read(text) { value = own } else if !text.isEmpty { leave(text) }
    return true
  }

  /// Takes the element with all that is in it.
  public mutating func element() throws -> Markup.Element {
    isUnclaimed = false
    takenAttributes = []
    return try reader.readElement()
  }

  /// Takes the element without carrying it. The reason says to the next reader of the code why that is no loss.
  public mutating func discard(because reason: StaticString) throws {
    isUnclaimed = false
    takenAttributes = []
    try reader.skipElement()
  }

  /// Puts the element into the rest now, as moving on would, unless it has been taken.
  public mutating func leave() throws {
    guard isUnclaimed else { return }
    let subject = name
    let own = path.descending(to: subject)
    isUnclaimed = false
    takenAttributes = []
    try leaveElement(at: own, of: subject)
  }

  /// Puts something that was taken of the latest element into the rest after all.
  public func leave(_ text: String) { rest.add(.text(text), at: path.descending(to: name), of: name) }

  /// Puts an element that was taken into the rest after all.
  @_spi(Plugins) public func leave(_ element: Markup.Element) { rest.add(element, at: path) }

  /// What has stood between elements under `keepsRemarks`. It is put into the rest as well.
  @_spi(Plugins) public mutating func takeRemarks() -> [Markup.Node] {
    guard !remarks.isEmpty else { return [] }
    defer { remarks = [] }
    rest.add(remarks, at: "", of: "text")
    return remarks
  }

  /// Takes the element if it has nothing but text.
  @usableFromInline mutating func plainText(trimmed: Bool) throws -> String? {
    guard let text = try reader.readPlainText(trimmed: trimmed) else { return nil }
    isUnclaimed = false
    return text
  }

  private var path: String { open.dropFirst(outsideCount).reduce("") { $0.descending(to: $1) } }

  private mutating func leaveAttributes() {
    isUnclaimed = false
    guard reader.attributeCount > 0 else { return }
    for index in 0..<reader.attributeCount where !takenAttributes.contains(index) {
      guard case let attribute = reader.attributeName(at: index), attribute.isTelling else { continue }
      let subject = "@" + attribute.local
      let own = path.descending(to: name).descending(to: subject)
      rest.add(.text(reader.attributeValue(at: index)), at: own, of: subject)
    }
    takenAttributes.removeAll(keepingCapacity: true)
  }

  /// It makes no tree, since what is left over may be a whole track.
  private mutating func leaveElement(at path: String, of subject: String) throws {
    if let text = try reader.readPlainText(trimmed: true) { return rest.add(.text(text), at: path, of: subject) }
    for index in 0..<reader.attributeCount {
      guard case let attribute = reader.attributeName(at: index), attribute.isTelling else { continue }
      rest.add(.text(reader.attributeValue(at: index)), at: path.descending(to: "@" + attribute.local), of: subject)
    }
    while try reader.nextElement(passing: { [rest] in rest.add([$0], at: path, of: subject) }) {
      try leaveElement(at: path.descending(to: reader.name.local), of: subject)
    }
  }
}

extension RecordRest {
  /// Adds each value of an element, whose parent has this path.
  @_spi(Plugins) public func add(_ element: Markup.Element, at path: String) {
    add([.element(element)], at: path, of: element.name.local)
  }

  fileprivate func add(_ nodes: [Markup.Node], at path: String, of subject: String) {
    for node in nodes {
      switch node {
      case .text(let text): add(.text(text.trimmed), at: path.nonBlank ?? subject, of: subject)
      case .comment(let text), .instruction(let text):
        add(.text(text), at: XMLClaims.remarkSubject, of: XMLClaims.remarkSubject)
      case .element(let element):
        let own = path.descending(to: element.name.local)
        add(element.attributes, at: own, of: subject)
        add(element.children, at: own, of: subject)
      }
    }
  }

  fileprivate func addAllButText(_ nodes: [Markup.Node], at path: String, of subject: String) {
    add(nodes.filter(\.isRemark), at: path, of: subject)
    for element in nodes.compactMap(\.element) {
      let own = path.descending(to: element.name.local)
      add(element.attributes, at: own, of: subject)
      addAllButText(element.children, at: own, of: subject)
    }
  }

  private func add(_ attributes: [Markup.Attribute], at path: String, of subject: String) {
    for attribute in attributes where attribute.name.isTelling {
      add(.text(attribute.value), at: path.descending(to: "@" + attribute.name.local), of: subject)
    }
  }
}

extension Markup.Name {
  /// Whether an attribute says more than where a prefix or a schema is from.
  fileprivate var isTelling: Bool { !isDeclaration && namespace != Markup.schemaInstance }
}
