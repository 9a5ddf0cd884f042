import CLibXML2
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

/// What libxml2's callbacks saw in one chunk. They only note it down, so no error has to pass through C.
struct EventLog: ~Copyable {
  typealias Text = UnsafePointer<xmlChar>?

  struct Entry: BitwiseCopyable {
    let kind: ParserEvent.Kind
    let name: Int
    let line: Int
    /// Where the text before the event stands in `bytes`.
    let textStart: Int
    let textCount: Int
    /// Where the event's values stand in `values`.
    let firstValue: Int
    let valueCount: Int
  }

  /// An attribute, or the text of a comment.
  struct Value: BitwiseCopyable {
    let name: Int
    let start: Int
    let end: Int
  }

  /// libxml2 keeps one copy of each name, so its address identifies it.
  private struct NameKey: Hashable, BitwiseCopyable {
    enum Role { case element, attribute, declaration }

    let local: Text
    let prefix: Text
    let namespace: Text
    let role: Role
  }

  /// libxml2 gives an attribute as its local name, prefix, namespace, and the start and end of its value.
  private static let attributeFields: Int = 5
  /// It gives a declaration as its prefix and its namespace.
  private static let declarationFields: Int = 2
  private static let recentCount: Int = 256

  var parser: xmlParserCtxtPtr?
  private(set) var entries: PlainArray<Entry> = PlainArray()
  private(set) var values: PlainArray<Value> = PlainArray()
  private(set) var bytes: PlainArray<UInt8> = PlainArray()
  /// Every name so far, by its number.
  private(set) var names: [InternedName] = []
  /// The same without their namespaces.
  private(set) var localNames: [String] = []
  /// The namespace of each root element, by the number of its name.
  private(set) var rootNamespaces: [Int: String] = [:]
  private(set) var failure: TransferError?

  private let format: XMLFormat
  private let context: HandlerContext
  /// Whether there is a failure, which is faster to ask.
  private var hasFailed: Bool = false
  private var depth: Int = 0
  private var textStart: Int = 0
  private var rootNamespace: String = ""
  private var numbers: [NameKey: Int] = [:]
  private var recent: [(key: NameKey, number: Int)?] = []

  init(_ format: XMLFormat, _ context: HandlerContext) {
    self.format = format
    self.context = context
  }

  var line: Int { Int(parser?.pointee.input?.pointee.line ?? 0) }
  var pendingTextSize: Int { bytes.count - textStart }

  /// Forgets the events, and keeps the text that no event has claimed yet.
  mutating func clear() {
    entries.removeAll()
    values.removeAll()
    bytes.removeFirst(textStart)
    textStart = 0
  }

  /// The callbacks, whose first argument must point to a log. A zeroed handler resolves no entity and loads no DTD.
  static func callbacks() -> xmlSAXHandler {
    var callbacks = xmlSAXHandler()
    callbacks.initialized = XML_SAX2_MAGIC
    callbacks.startElementNs = { log, local, prefix, namespace, declarationCount, declarations, count, _, attributes in
      log?.assumingMemoryBound(to: EventLog.self).pointee.start(
        NameKey(local: local, prefix: prefix, namespace: namespace, role: .element),
        UnsafeBufferPointer(start: declarations, count: Int(declarationCount) * EventLog.declarationFields),
        UnsafeBufferPointer(start: attributes, count: Int(count) * EventLog.attributeFields))
    }
    callbacks.endElementNs = { log, _, _, _ in log?.assumingMemoryBound(to: EventLog.self).pointee.end() }
    callbacks.characters = { log, start, count in
      log?.assumingMemoryBound(to: EventLog.self).pointee.bytes.append(Bytes(start: start, count: Int(count)))
    }
    callbacks.ignorableWhitespace = callbacks.characters
    callbacks.comment = { log, text in log?.assumingMemoryBound(to: EventLog.self).pointee.remark(.comment, [text]) }
    callbacks.processingInstruction = { log, target, data in
      log?.assumingMemoryBound(to: EventLog.self).pointee.remark(.instruction, [target, data])
    }
    callbacks.serror = { log, error in
      if let error = error?.pointee { log?.assumingMemoryBound(to: EventLog.self).pointee.fail(error) }
    }
    return callbacks
  }

  private mutating func start(
    _ key: NameKey, _ declarations: UnsafeBufferPointer<Text>, _ attributes: UnsafeBufferPointer<Text>
  ) {
    depth += 1
    // The outermost element is the mender's.
    guard depth > 1 else { return }
    if depth == 2 { startDocument(key) }
    let name = number(key)
    let textEnd = bytes.count
    let firstValue = values.count
    if !declarations.isEmpty || !attributes.isEmpty { add(declarations, attributes) }
    note(.start, name: name, textEnd: textEnd, firstValue: firstValue)
  }

  @inline(never) private mutating func startDocument(_ root: NameKey) {
    rootNamespace = Self.string(root.namespace) ?? ""
    numbers = [:]
    recent = Array(repeating: nil, count: Self.recentCount)
    rootNamespaces[names.count] = rootNamespace
  }

  @inline(never)
  private mutating func add(_ declarations: UnsafeBufferPointer<Text>, _ attributes: UnsafeBufferPointer<Text>) {
    for index in stride(from: 0, to: declarations.count, by: Self.declarationFields) where declarations[index] != nil {
      guard let namespace = declarations[index + 1], Self.string(namespace) != rootNamespace else { continue }
      let key = NameKey(local: declarations[index], prefix: nil, namespace: nil, role: .declaration)
      add(Bytes(start: namespace, count: Int(xmlStrlen(namespace))), to: key)
    }
    for index in stride(from: 0, to: attributes.count, by: Self.attributeFields) {
      guard let start = attributes[index + 3], let end = attributes[index + 4] else { continue }
      let key = NameKey(
        local: attributes[index], prefix: attributes[index + 1], namespace: attributes[index + 2], role: .attribute)
      add(Bytes(start: start, count: end - start), to: key)
    }
  }

  private mutating func end() {
    depth -= 1
    if depth > 0 { note(.end, name: 0, textEnd: bytes.count, firstValue: values.count) }
  }

  private mutating func remark(_ kind: ParserEvent.Kind, _ parts: [Text]) {
    var text = parts.compactMap { $0.map(String.init(cString:)) }.joined(separator: " ")
    let start = bytes.count
    text.withUTF8 { bytes.append($0) }
    values.append(Value(name: 0, start: start, end: bytes.count))
    note(kind, name: 0, textEnd: start, firstValue: values.count - 1)
  }

  private mutating func fail(_ error: xmlError) {
    let isBadName = [XML_NS_ERR_QNAME, XML_NS_ERR_ATTRIBUTE_REDEFINED].contains { $0.rawValue == error.code }
    guard failure == nil, error.level == XML_ERR_FATAL || isBadName else { return }
    let message = error.message.map { String(cString: $0).trimmed.excerpt } ?? ""
    failure = TransferError(.malformed, "the XML is ill-formed: \(message)", line: Int(error.line))
    hasFailed = true
  }

  @inline(__always)
  private mutating func note(_ kind: ParserEvent.Kind, name: Int, textEnd: Int, firstValue: Int) {
    // The parser goes on after a bad name.
    guard !hasFailed else { return }
    entries.append(
      Entry(
        kind: kind, name: name, line: line, textStart: textStart, textCount: textEnd &- textStart,
        firstValue: firstValue,
        valueCount: values.count &- firstValue))
    textStart = bytes.count
  }

  private mutating func add(_ value: Bytes, to key: NameKey) {
    let start = bytes.count
    if value.firstIndex(from: 0, marked: { $0.equal(.ampersand) }) < value.count {
      Self.unescaped(value).withUnsafeBufferPointer { bytes.append($0) }
    } else {
      bytes.append(value)
    }
    let name = number(key)
    values.append(Value(name: name, start: start, end: bytes.count))
  }

  @inline(__always)
  private mutating func number(_ key: NameKey) -> Int {
    if let known = recent[Self.slot(of: key)], known.key == key { return known.number }
    return lookUp(key)
  }

  @inline(never)
  private mutating func lookUp(_ key: NameKey) -> Int {
    let number = numbers[key] ?? names.count
    if number == names.count {
      names.append(InternedName(name(for: key)))
      localNames.append(names[number].name.local)
      numbers[key] = number
    }
    recent[Self.slot(of: key)] = (key, number)
    return number
  }

  /// An element and an attribute may have one name, as `t` is in a sheet, and must not push each other out.
  @inline(__always) private static func slot(of key: NameKey) -> Int {
    let offset = key.role == .element ? 0 : recentCount / 2
    return (Int(bitPattern: key.local) &+ offset) & (recentCount - 1)
  }

  private func name(for key: NameKey) -> Markup.Name {
    let local = Self.string(key.local) ?? ""
    let prefix = Self.string(key.prefix)
    let namespace = Self.string(key.namespace)
    if key.role == .declaration { return Markup.Name(declaring: local) }
    if let prefix, namespace == nil {
      let assumed = format.customaryPrefixes[prefix] ?? "urn:undeclared:\(prefix)"
      context.report(.repaired, .xmlNamespace, "declared the prefix of \(prefix):\(local) as \(assumed)", line: line)
      if depth == 2, key.role == .element { return Markup.Name(local) }
      return Markup.Name(local, namespace: assumed, prefix: prefix)
    }
    if key.role == .attribute { return Markup.Name(local, namespace: namespace, prefix: prefix) }
    // The format's own elements go by their bare names, whichever version's namespace the file has.
    if namespace ?? "" == rootNamespace { return Markup.Name(local) }
    return Markup.Name(local, namespace: namespace ?? "", prefix: prefix)
  }

  private static func string(_ text: Text) -> String? {
    guard let text else { return nil }
    let bytes = Bytes(start: text, count: Int(xmlStrlen(text)))
    return bytes.contains(.ampersand) ? String(decoding: unescaped(bytes), as: UTF8.self) : bytes.string
  }

  /// While entities stay unexpanded, libxml2 passes each `&` of an attribute on as `&#38;`.
  private static func unescaped(_ bytes: Bytes) -> [UInt8] {
    Array(bytes).replacing(Array("&#38;".utf8), with: [.ampersand])
  }
}
