import CLibXML2
@_spi(Plugins) import Ferry
import FerryBasics

/// A tag or a comment, with the text that came before it. Its bytes last until the next event is asked for.
struct ParserEvent {
  enum Kind: UInt8, BitwiseCopyable {
    case start, end, comment, instruction
  }

  let kind: Kind
  /// The number of a start tag's name.
  let name: Int
  let line: Int
  let text: Bytes
  let values: UnsafeBufferPointer<EventLog.Value>
  let bytes: Bytes

  var attributeCount: Int { values.count }

  func attribute(_ index: Int) -> (name: Int, value: Bytes) {
    (values[index].name, Bytes(rebasing: bytes[values[index].start..<values[index].end]))
  }

  /// Stands for the start tag before there is one.
  static var none: ParserEvent {
    let nothing = Bytes(start: nil, count: 0)
    return ParserEvent(
      kind: .start, name: -1, line: 0, text: nothing, values: UnsafeBufferPointer(start: nil, count: 0), bytes: nothing)
  }
}

/// libxml2's streaming parser behind the ``Mender``. It reads every document in a source, and reports its repairs.
///
/// A name in the namespace of the root element is given without one.
struct EventParser: ~Copyable {
  /// The mender is large, and would be copied with the reader for each call that only looks at that.
  private final class Input {
    var mender: Mender

    init(_ mender: consuming Mender) { self.mender = mender }
  }

  private let log: UnsafeMutablePointer<EventLog>
  private let sizeLimit: Int
  private let input: Input
  private var chunk: ArraySlice<UInt8> = []
  private var next: Int = 0
  private var isDone: Bool = false

  /// libxml2 refuses a piece of more than about 10 MB.
  private static let pieceSize: Int = 1 << 17

  static let isInitialized: Void = xmlInitParser()

  init(_ source: ByteSource, as format: XMLFormat, _ context: HandlerContext) throws {
    Self.isInitialized
    input = Input(try Mender(source, format: format, context: context))
    sizeLimit = context.value(of: .valueSize)
    log = .allocate(capacity: 1)
    log.initialize(to: EventLog(format, context))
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
  @inline(__always) mutating func nextEvent() throws -> ParserEvent? {
    while next == log.pointee.entries.count {
      guard try parseMore() else { return nil }
    }
    let entry = log.pointee.entries.view[next]
    next &+= 1
    guard entry.textCount <= sizeLimit else { throw Limit.valueSize.error(at: sizeLimit, line: entry.line) }
    return ParserEvent(
      kind: entry.kind, name: entry.name, line: entry.line,
      text: log.pointee.bytes.view(from: entry.textStart, count: entry.textCount),
      values: log.pointee.values.view(from: entry.firstValue, count: entry.valueCount), bytes: log.pointee.bytes.view)
  }

  /// The next event if it is an end tag. Any other is left to come, but the bytes of earlier events may be gone.
  @inline(__always) mutating func nextEventIfEnd() throws -> ParserEvent? {
    guard let event = try nextEvent() else { return nil }
    if event.kind == .end { return event }
    next &-= 1
    return nil
  }

  /// Adds the start tag that was just read to `builder`, and reads on to its end tag.
  mutating func read(restOf tag: ParserEvent, into builder: inout MarkupBuilder) throws {
    builder.add(tag, withText: false)
    while builder.depth > 0, let event = try nextEvent() { builder.add(event) }
  }

  /// Reads the content of the element that has just started, and leaves out its own tags.
  mutating func readContent(into builder: inout MarkupBuilder) throws {
    while let event = try nextEvent() {
      if event.kind == .end && builder.depth == 0 { return builder.add(text: event.text) }
      builder.add(event)
    }
  }

  func name(_ number: Int) -> Markup.Name { number < 0 ? "" : interned(number).name }

  /// The namespace that a root element really has, or an empty string.
  func namespace(ofRoot event: ParserEvent) -> String { log.pointee.rootNamespaces[event.name] ?? "" }

  func localName(_ number: Int) -> String { number < 0 ? "" : log.pointee.localNames[number] }

  func interned(_ number: Int) -> InternedName { log.pointee.names[number] }

  @inline(never)
  private mutating func parseMore() throws -> Bool {
    do {
      return try parseChunk()
    } catch var damage as TransferError where damage.code == .malformed && hasStarted {
      damage.isSalvageable = input.mender.salvage == nil
      throw damage
    }
  }

  private var hasStarted: Bool { input.mender.surroundings.documents > 0 }

  private mutating func parseChunk() throws -> Bool {
    // The events before a fault have been handed out by now.
    if let failure = log.pointee.failure { throw failure }
    guard !isDone else { return false }
    log.pointee.clear()
    next = 0
    if chunk.isEmpty { if let more = try input.mender.next() { chunk = more[...] } else { isDone = true } }
    let parser = log.pointee.parser
    let isLast = isDone
    let status = chunk.prefix(Self.pieceSize).withUnsafeBytes {
      xmlParseChunk(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32($0.count), isLast ? 1 : 0)
    }
    chunk = chunk.dropFirst(Self.pieceSize)
    guard log.pointee.failure == nil else { return true }
    guard parser?.pointee.wellFormed == 1 else {
      throw TransferError(.malformed, "the XML cannot be read (libxml2 error \(status))", line: log.pointee.line)
    }
    guard log.pointee.pendingTextSize <= sizeLimit else {
      throw Limit.valueSize.error(at: sizeLimit, line: log.pointee.line)
    }
    return true
  }
}
