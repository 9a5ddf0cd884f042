import CLibXML2
import Ferry

/// A start tag. A name in the namespace of the root element has none of its own.
package struct StartTag {
  package var name: InternedName
  package var attributes: [(name: InternedName, value: String)] = []

  package init(name: InternedName) { self.name = name }

  /// The tag as an element without content.
  package var element: Markup.Element {
    Markup.Element(name.name, attributes: attributes.map { Markup.Attribute($0.name.name, $0.value) })
  }
}

/// What takes a parser's events. Each comes with the text since the one before.
package protocol MarkupHandler: AnyObject {
  func start(_ tag: StartTag, after text: [UInt8], in parser: MarkupParser) throws
  func end(after text: [UInt8], in parser: MarkupParser) throws
  func remark(_ node: Markup.Node, after text: [UInt8]) throws
}

/// libxml2's streaming parser, behind the ``Mender``.
package final class MarkupParser {
  private typealias Text = UnsafePointer<xmlChar>?

  private struct NameKey: Hashable {
    let local: Text
    let prefix: Text
    let namespace: Text
    let isAttribute: Bool
  }

  /// The namespace that the current document's root element really has, or an empty string.
  package private(set) var rootNamespace: String = ""

  private let handler: any MarkupHandler
  private let dialect: Dialect
  private let context: HandlerContext
  private let sizeLimit: Int
  private var parser: xmlParserCtxtPtr?
  private var failure: (any Error)?
  private var depth: Int = 0
  private var text: [UInt8] = []
  private var tag: StartTag = StartTag(name: InternedName("", number: 0))
  // libxml2 keeps one copy of each name, so its address identifies it.
  private var names: [NameKey: InternedName] = [:]
  private var recentNames: [(key: NameKey, name: InternedName)?] = []
  private var nameCount: Int = 0
  private var declarations: [String: InternedName] = [:]

  private static let isInitialized: Void = xmlInitParser()

  private init(_ handler: any MarkupHandler, _ dialect: Dialect, _ context: HandlerContext) {
    (self.handler, self.dialect, self.context, sizeLimit) = (handler, dialect, context, context.value(of: .valueSize))
  }

  /// Reads every document in `source`, reporting what had to be mended.
  package static func parse(
    _ source: ByteSource, as dialect: Dialect, _ context: HandlerContext, into handler: any MarkupHandler
  ) throws {
    isInitialized
    var mender = try Mender(source, dialect: dialect, context: context)
    let reader = MarkupParser(handler, dialect, context)
    var callbacks = Self.callbacks()
    guard let parser = xmlCreatePushParserCtxt(&callbacks, Unmanaged.passUnretained(reader).toOpaque(), nil, 0, nil)
    else {
      throw TransferError(.io, "there is no memory for an XML parser")
    }
    defer { withExtendedLifetime(reader) { xmlFreeParserCtxt(parser) } }
    reader.parser = parser
    xmlCtxtUseOptions(parser, Int32(XML_PARSE_NONET.rawValue))
    while let chunk = try mender.next() {
      try chunk.withUnsafeBytes { bytes in
        for start in stride(from: 0, to: bytes.count, by: 1 << 17) {
          let piece = bytes.baseAddress?.advanced(by: start).assumingMemoryBound(to: CChar.self)
          try reader.check(xmlParseChunk(parser, piece, Int32(min(1 << 17, bytes.count - start)), 0))
        }
      }
    }
    try reader.check(xmlParseChunk(parser, nil, 0, 1))
  }

  /// The line that the parser has reached.
  package var line: Int { Int(xmlSAX2GetLineNumber(parser)) }

  private func check(_ status: Int32) throws {
    if let failure { throw failure }
    guard parser?.pointee.wellFormed == 1, parser?.pointee.disableSAX == 0 else {
      throw TransferError(.malformed, "the XML cannot be read (libxml2 error \(status))", line: line)
    }
  }

  private static func callbacks() -> xmlSAXHandler {
    var callbacks = xmlSAXHandler()
    callbacks.initialized = XML_SAX2_MAGIC
    callbacks.startElementNs = {
      reader, local, prefix, namespace, declarationCount, declarations, count, _, attributes in
      MarkupParser.run(reader) {
        try $0.start(
          NameKey(local: local, prefix: prefix, namespace: namespace, isAttribute: false),
          UnsafeBufferPointer(start: declarations, count: Int(declarationCount) * 2),
          UnsafeBufferPointer(start: attributes, count: Int(count) * 5))
      }
    }
    callbacks.endElementNs = { reader, _, _, _ in MarkupParser.run(reader) { try $0.end() } }
    callbacks.characters = { reader, start, count in
      MarkupParser.run(reader) { try $0.add(UnsafeBufferPointer(start: start, count: Int(count))) }
    }
    callbacks.ignorableWhitespace = callbacks.characters
    callbacks.comment = { reader, text in
      MarkupParser.run(reader) { try $0.remark(.comment(text.map(String.init(cString:)) ?? "")) }
    }
    callbacks.processingInstruction = { reader, target, data in
      let text = [target, data].compactMap { $0.map(String.init(cString:)) }.joined(separator: " ")
      MarkupParser.run(reader) { try $0.remark(.instruction(text)) }
    }
    callbacks.serror = { reader, error in
      guard let error = error?.pointee else { return }
      let isBadName = [XML_NS_ERR_QNAME, XML_NS_ERR_ATTRIBUTE_REDEFINED].contains { $0.rawValue == error.code }
      guard error.level == XML_ERR_FATAL || isBadName else { return }
      let message = error.message.map { String(cString: $0).trimmed.excerpt } ?? ""
      MarkupParser.run(reader) { _ in
        throw TransferError(.malformed, "the XML is ill-formed: \(message)", line: Int(error.line))
      }
    }
    return callbacks
  }

  @inline(__always)
  private static func run(_ pointer: UnsafeMutableRawPointer?, _ body: (MarkupParser) throws -> Void) {
    guard let pointer else { return }
    let reader = Unmanaged<MarkupParser>.fromOpaque(pointer).takeUnretainedValue()
    guard reader.failure == nil else { return }
    do {
      try body(reader)
    } catch {
      reader.failure = error
    }
  }

  private func start(_ key: NameKey, _ declared: UnsafeBufferPointer<Text>, _ attributes: UnsafeBufferPointer<Text>)
    throws
  {
    depth += 1
    guard depth > 1 else { return }
    if depth == 2 {
      rootNamespace = Self.string(key.namespace) ?? ""
      (names, recentNames) = ([:], Array(repeating: nil, count: 256))
    }
    tag.name = intern(key)
    tag.attributes.removeAll(keepingCapacity: true)
    for index in stride(from: 0, to: declared.count, by: 2) {
      guard let prefix = Self.string(declared[index]), let namespace = Self.string(declared[index + 1]),
        namespace != rootNamespace
      else { continue }
      let name = declarations[prefix] ?? number(Markup.Name(declaring: prefix))
      declarations[prefix] = name
      tag.attributes.append((name, namespace))
    }
    for index in stride(from: 0, to: attributes.count, by: 5) {
      guard let start = attributes[index + 3], let end = attributes[index + 4] else { continue }
      let key = NameKey(
        local: attributes[index], prefix: attributes[index + 1], namespace: attributes[index + 2], isAttribute: true)
      tag.attributes.append((intern(key), Self.string(UnsafeBufferPointer(start: start, count: end - start))))
    }
    try handler.start(tag, after: text, in: self)
    text.removeAll(keepingCapacity: true)
  }

  private func end() throws {
    depth -= 1
    if depth > 0 { try handler.end(after: text, in: self) }
    text.removeAll(keepingCapacity: true)
  }

  private func remark(_ node: Markup.Node) throws {
    try handler.remark(node, after: text)
    text.removeAll(keepingCapacity: true)
  }

  private func add(_ bytes: UnsafeBufferPointer<UInt8>) throws {
    guard text.count + bytes.count <= sizeLimit else { throw Limit.valueSize.error(at: sizeLimit, line: line) }
    text += bytes
  }

  private func intern(_ key: NameKey) -> InternedName {
    let slot = Int(bitPattern: key.local) & 255
    if let recent = recentNames[slot], recent.key == key { return recent.name }
    let name = names[key] ?? number(name(for: key))
    (names[key], recentNames[slot]) = (name, (key, name))
    return name
  }

  private func number(_ name: Markup.Name) -> InternedName {
    defer { nameCount += 1 }
    return InternedName(name, number: nameCount)
  }

  private func name(for key: NameKey) -> Markup.Name {
    let (local, prefix, namespace) = (Self.string(key.local) ?? "", Self.string(key.prefix), Self.string(key.namespace))
    if let prefix, namespace == nil {
      let assumed = dialect.customaryPrefixes[prefix] ?? "urn:undeclared:\(prefix)"
      context.report(.repaired, .xmlNamespace, "declared the prefix of \(prefix):\(local) as \(assumed)", line: line)
      return depth == 2 && !key.isAttribute
        ? Markup.Name(local) : Markup.Name(local, namespace: assumed, prefix: prefix)
    }
    if key.isAttribute { return Markup.Name(local, namespace: namespace, prefix: prefix) }
    return namespace ?? "" == rootNamespace
      ? Markup.Name(local) : Markup.Name(local, namespace: namespace ?? "", prefix: prefix)
  }

  private static func string(_ text: Text) -> String? {
    text.map { string(UnsafeBufferPointer(start: $0, count: Int(xmlStrlen($0)))) }
  }

  /// While entities stay unexpanded, libxml2 passes each `&` of an attribute on as `&#38;`.
  private static func string(_ bytes: UnsafeBufferPointer<UInt8>) -> String {
    guard bytes.contains(38) else { return String(decoding: bytes, as: UTF8.self) }
    return String(decoding: Array(bytes).replacing(Array("&#38;".utf8), with: [38]), as: UTF8.self)
  }
}
