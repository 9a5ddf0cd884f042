@_spi(Plugins) import FerryBasics

/// Reads JSON (RFC 8259) a token at a time, and checks its grammar. All of Ferry's own JSON reading goes through it.
package struct JSONScanner {
  package enum Token: Equatable {
    case startArray, endArray, startObject, endObject
    case key(String)
    case string(String)
    /// A number as it is spelled.
    case number(String)
    case boolean(Bool)
    case null
  }

  /// What the grammar allows next.
  private enum Expectation {
    case value
    /// The first member of an array or an object, or its end.
    case firstMember
    /// A comma, the end of what is open, or the end of the text.
    case separator
  }

  private var text: JSONText
  private let depthLimit: Int
  /// The byte that ends each open array or object.
  private var closers: [UInt8] = []
  private var expectation: Expectation = .value

  /// - Parameters:
  ///   - source: The text, in any encoding.
  ///   - format: What errors call it.
  ///   - context: The source of the limits, and where repairs of the encoding are reported.
  package init(_ source: ByteSource, format: String, _ context: HandlerContext) throws {
    self.init(utf8: try source.decodingText(context), format: format, context)
  }

  /// Starts on a text that has been decoded.
  package init(utf8 source: ByteSource, format: String, _ context: HandlerContext) {
    text = JSONText(source, format: format, sizeLimit: context.value(of: .valueSize))
    depthLimit = context.value(of: .depth)
  }

  /// The line on which the latest token stands.
  package var line: Int { text.line }

  /// Goes on to a further text, if there is one. RFC 7464 puts a record separator before each.
  package mutating func startText() throws -> Bool {
    let recordSeparator: UInt8 = 0x1E
    while try text.take(recordSeparator) {}
    guard closers.isEmpty, try text.peek() != nil else { return false }
    expectation = .value
    return true
  }

  /// The next token, or `nil` after the last.
  package mutating func next() throws -> Token? {
    guard expectation != .value else { return try value() }
    guard let closer = closers.last else {
      guard try text.peek() == nil else { throw text.unexpected() }
      return nil
    }
    if try text.take(closer) {
      closers.removeLast()
      expectation = .separator
      return closer == .rightBracket ? .endArray : .endObject
    }
    if expectation == .separator { try text.expect(.comma) }
    guard closer == .rightBrace else { return try value() }
    let key = try text.string()
    try text.expect(.colon)
    expectation = .value
    return .key(key)
  }

  private mutating func value() throws -> Token {
    expectation = .separator
    switch try text.peek() {
    case .quote?: return .string(try text.string())
    case .leftBracket?: return try open(.startArray, until: .rightBracket)
    case .leftBrace?: return try open(.startObject, until: .rightBrace)
    default: break
    }
    switch try text.word() {
    case let word where word.isJSONNumber: return .number(word)
    case "true": return .boolean(true)
    case "false": return .boolean(false)
    case "null": return .null
    case let word: throw text.unexpected(word)
    }
  }

  private mutating func open(_ token: Token, until closer: UInt8) throws -> Token {
    guard closers.count < depthLimit else { throw Limit.depth.error(at: depthLimit, line: line) }
    text.skipByte()
    closers.append(closer)
    expectation = .firstMember
    return token
  }
}

extension String {
  /// Whether this is a number by JSON's grammar, which has no `+1`, `01`, `.5` or `1.`.
  package var isJSONNumber: Bool {
    var text = self
    return text.withUTF8(\.isJSONNumber)
  }
}

extension UnsafeBufferPointer<UInt8> {
  fileprivate var isJSONNumber: Bool {
    var index = 0
    func take(_ matches: (UInt8) -> Bool) -> Bool {
      guard index < count, matches(self[index]) else { return false }
      index += 1
      return true
    }
    func takeDigits() -> Bool {
      let start = index
      while index < count, self[index].isASCIIDigit { index += 1 }
      return index > start
    }
    _ = take { $0 == .hyphen }
    guard take({ $0 == UInt8(ascii: "0") }) || takeDigits() else { return false }
    if take({ $0 == .period }), !takeDigits() { return false }
    if take({ $0.asciiLowercased == UInt8(ascii: "e") }) {
      _ = take { $0 == .hyphen || $0 == .plus }
      guard takeDigits() else { return false }
    }
    return index == count
  }
}
