@_spi(Plugins) import Ferry

/// Reads JSON a value at a time, within the limits on depth and size. Each error has its line.
///
/// Enter the arrays and objects that hold many records, and read each record whole:
///
/// ```swift
/// var json = try JSONReader(source, format: "tree list", context)
/// guard try json.enterArray() else { throw TransferError(.malformed, "the file holds no array") }
/// while try json.nextElement() { try emit(Tree(json.readValue())) }
/// try json.finish()
/// ```
public struct JSONReader {
  /// Most arrays are short, as positions are, and would otherwise grow twice on the way there.
  private static let usualArraySize: Int = 3

  private var scanner: JSONScanner
  private let mostElements: Int
  private let mostMembers: Int
  /// The token that was looked at, and not used yet.
  private var peeked: JSONScanner.Token?

  /// Starts on a source in any encoding. Errors say "cannot read the `format`".
  public init(_ source: ByteSource, format: String = "JSON", _ context: HandlerContext) throws {
    self.init(try JSONScanner(source, format: format, context), context)
  }

  private init(_ scanner: JSONScanner, _ context: HandlerContext) {
    self.scanner = scanner
    mostElements = context.value(of: .linePoints)
    mostMembers = context.value(of: .recordValues)
  }

  /// Decodes a small text as a `Decodable` value.
  ///
  /// - Throws: `TransferError` that says which key is at fault or, if the text is ill-formed, which line.
  @_spi(Plugins) public static func decode<Value: Decodable>(
    _ type: Value.Type, from data: Data, format: String = "JSON"
  ) throws
    -> Value
  {
    try JSONScanner.decode(type, from: data, format: format)
  }

  /// The line that the reader has come to. After ``nextElement()``, it is that on which the element starts.
  public var line: Int { scanner.line }

  /// Goes into the next value if it is an array. Otherwise that is left to be read, and the result is `false`.
  public mutating func enterArray() throws -> Bool { try take(.startArray) }

  /// Goes into the next value if it is an object. Otherwise that is left to be read, and the result is `false`.
  public mutating func enterObject() throws -> Bool { try take(.startObject) }

  /// Whether the open array has another element, which must then be read or entered. At its end, the reader leaves it.
  public mutating func nextElement() throws -> Bool { try !take(.endArray) }

  /// The open object's next key, whose value must then be read or entered. At its end, the reader leaves it.
  public mutating func nextKey() throws -> String? {
    switch try next() {
    case .key(let key): return key
    case .endObject: return nil
    default: throw misuse("a key")
    }
  }

  /// Reads the next value whole.
  public mutating func readValue() throws -> JSONValue {
    switch try next() {
    case .null: return .null
    case .boolean(let flag): return .boolean(flag)
    case .number(let spelling): return .number(JSONValue.Number(checked: spelling))
    case .string(let text): return .string(text)
    case .startArray:
      var elements: [JSONValue] = []
      while try nextElement() {
        if elements.isEmpty { elements.reserveCapacity(Self.usualArraySize) }
        guard elements.count < mostElements else { throw Limit.linePoints.error(at: mostElements, line: line) }
        elements.append(try readValue())
      }
      return .array(elements)
    case .startObject:
      var members: [JSONValue.Member] = []
      while let key = try nextKey() {
        guard members.count < mostMembers else { throw Limit.recordValues.error(at: mostMembers, line: line) }
        members.append(JSONValue.Member(key, try readValue()))
      }
      return .object(members)
    case .key, .endArray, .endObject, nil: throw misuse("a value")
    }
  }

  /// Whether another text follows the one that was read, as in JSON lines. At the start, whether there is one at all.
  @_spi(Plugins) public mutating func nextText() throws -> Bool { try scanner.startText() }

  /// The one value of a text.
  static func value(of text: String, _ context: HandlerContext) throws -> JSONValue {
    var json = JSONReader(JSONScanner(utf8: ByteSource(Data(text.utf8)), format: "JSON", context), context)
    let value = try json.readValue()
    try json.finish()
    return value
  }

  /// Checks that nothing follows the value that was read.
  public mutating func finish() throws {
    guard try next() == nil else { throw misuse("the end") }
  }

  private mutating func next() throws -> JSONScanner.Token? { try peeked.take() ?? scanner.next() }

  private mutating func take(_ token: JSONScanner.Token) throws -> Bool {
    peeked = try next()
    guard peeked == token else { return false }
    peeked = nil
    return true
  }

  /// The scanner has checked the grammar, so a token out of place is the caller's mistake.
  private func misuse(_ wanted: String) -> TransferError {
    TransferError(.handlerFailed, "the reader asked for \(wanted) where the JSON has something else", line: line)
  }
}
