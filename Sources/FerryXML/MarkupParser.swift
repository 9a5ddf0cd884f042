import CLibXML2
import Ferry

/// A tag or a comment, with the text that came before it. Its bytes last until the next event is asked for.
package struct MarkupEvent {
  package enum Kind: UInt8, BitwiseCopyable {
    case start, end, comment, instruction
  }

  package let kind: Kind
  /// The number of a start tag's name.
  package let name: Int
  package let line: Int
  package let text: Bytes
  let values: UnsafeBufferPointer<EventLog.Value>
  let bytes: Bytes

  package var attributeCount: Int { values.count }

  package func attribute(_ index: Int) -> (name: Int, value: Bytes) {
    (values[index].name, Bytes(rebasing: bytes[values[index].start..<values[index].end]))
  }

  /// The comment or the instruction, if this is one.
  package var remark: Markup.Node? {
    kind == .comment
      ? .comment(attribute(0).value.string) : kind == .instruction ? .instruction(attribute(0).value.string) : nil
  }
}

/// libxml2's streaming parser behind the ``Mender``. It reads every document in a source, and reports its repairs.
///
/// A name in the namespace of the root element is given without one.
package struct MarkupParser: ~Copyable {
  private let log: UnsafeMutablePointer<EventLog>
  private let sizeLimit: Int
  private var mender: Mender
  private var chunk: ArraySlice<UInt8> = []
  private var next: Int = 0
  private var isDone: Bool = false

  static let isInitialized: Void = xmlInitParser()

  package init(_ source: ByteSource, as dialect: Dialect, _ context: HandlerContext) throws {
    Self.isInitialized
    mender = try Mender(source, dialect: dialect, context: context)
    sizeLimit = context.value(of: .valueSize)
    log = .allocate(capacity: 1)
    log.initialize(to: EventLog(dialect, context))
    var callbacks = EventLog.callbacks()
    log.pointee.parser = xmlCreatePushParserCtxt(&callbacks, log, nil, 0, nil)
    xmlCtxtUseOptions(log.pointee.parser, Int32(XML_PARSE_NONET.rawValue))
  }

  deinit {
    xmlFreeParserCtxt(log.pointee.parser)
    log.deinitialize(count: 1)
    log.deallocate()
  }

  /// The next event, or `nil` after the last.
  @inline(__always) package mutating func nextEvent() throws -> MarkupEvent? {
    while next == log.pointee.entries.count {
      guard try parseMore() else { return nil }
    }
    let entry = log.pointee.entries.view[next]
    next &+= 1
    guard entry.textCount <= sizeLimit else { throw Limit.valueSize.error(at: sizeLimit, line: entry.line) }
    return MarkupEvent(
      kind: entry.kind, name: entry.name, line: entry.line,
      text: log.pointee.bytes.view(from: entry.textStart, count: entry.textCount),
      values: log.pointee.values.view(from: entry.firstValue, count: entry.valueCount), bytes: log.pointee.bytes.view)
  }

  package func name(_ number: Int) -> Markup.Name { interned(number).name }

  /// A start tag as an element without content.
  package func element(_ event: MarkupEvent) -> Markup.Element {
    let attributes = (0..<event.attributeCount).map(event.attribute)
    return Markup.Element(
      name(event.name), attributes: attributes.map { Markup.Attribute(name($0.name), $0.value.string) })
  }

  /// The namespace that a root element really has, or an empty string.
  package func namespace(ofRoot event: MarkupEvent) -> String { log.pointee.rootNamespaces[event.name] ?? "" }

  func interned(_ number: Int) -> InternedName { log.pointee.names[number] }

  @inline(never)
  private mutating func parseMore() throws -> Bool {
    guard !isDone else { return false }
    log.pointee.clear()
    next = 0
    if chunk.isEmpty { if let more = try mender.next() { chunk = more[...] } else { isDone = true } }
    let (parser, isLast) = (log.pointee.parser, isDone)
    // libxml2 refuses a piece of more than about 10 MB.
    let status = chunk.prefix(1 << 17).withUnsafeBytes {
      xmlParseChunk(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32($0.count), isLast ? 1 : 0)
    }
    chunk = chunk.dropFirst(1 << 17)
    if let failure = log.pointee.failure { throw failure }
    guard parser?.pointee.wellFormed == 1, parser?.pointee.disableSAX == 0 else {
      throw TransferError(.malformed, "the XML cannot be read (libxml2 error \(status))", line: log.pointee.line)
    }
    guard log.pointee.pendingTextSize <= sizeLimit else {
      throw Limit.valueSize.error(at: sizeLimit, line: log.pointee.line)
    }
    return true
  }
}
