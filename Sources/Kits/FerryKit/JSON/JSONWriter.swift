@_spi(Plugins) import FerryBasics

/// Writes JSON a value at a time, in UTF-8, with no blanks but the line breaks that are asked for.
public struct JSONWriter {
  private static let deepestPromptValue: Int = 2
  private static let gatheredSize: Int = 1 << 15

  private let sink: ByteSink
  private var bytes: [UInt8] = []
  /// What ends each open array or object, and whether that has a member yet.
  private var open: [(closer: UInt8, hasMembers: Bool)] = []

  /// The indentation of the line break that is due.
  private var dueIndent: Int?

  /// Starts a text.
  public init(_ sink: ByteSink) { self.sink = sink }

  /// Starts an array. Inside an object it needs a key, and elsewhere it has none.
  public mutating func startArray(key: String? = nil) throws { try start(.leftBracket, .rightBracket, key: key) }

  /// Starts an object. Inside an object it needs a key, and elsewhere it has none.
  public mutating func startObject(key: String? = nil) throws { try start(.leftBrace, .rightBrace, key: key) }

  /// Writes a whole value. Inside an object it needs a key, and elsewhere it has none.
  public mutating func write(_ value: JSONValue, key: String? = nil) throws {
    try startMember(key: key)
    append(value)
    try endMember()
  }

  /// Writes a number as an element of an array, or `null` for one that is not finite.
  public mutating func write(_ number: Double) throws {
    try write(number.isFinite ? .number(JSONValue.Number(checked: number.shortDecimalText)) : .null)
  }

  /// Puts the next member, or the end of the innermost array or object, on a new line.
  @_spi(Plugins) public mutating func breakLine(indent: Int = 0) { dueIndent = max(0, indent) }

  /// Ends the innermost array or object. Ending the outermost completes the text.
  public mutating func end() throws {
    guard let closer = open.popLast()?.closer else { throw Self.misuse("ended more than it had started") }
    appendDueBreak()
    bytes.append(closer)
    try endMember()
  }

  private static func misuse(_ deed: String) -> TransferError {
    TransferError(.handlerFailed, "the JSON writer \(deed)")
  }

  private mutating func start(_ opener: UInt8, _ closer: UInt8, key: String?) throws {
    try startMember(key: key)
    bytes.append(opener)
    open.append((closer, false))
  }

  private mutating func startMember(key: String?) throws {
    let isInObject = open.last?.closer == .rightBrace
    guard isInObject == (key != nil) else {
      throw Self.misuse(isInObject ? "gave an object's member no key" : "gave a key outside an object")
    }
    guard let parent = open.indices.last else { return }
    if open[parent].hasMembers { bytes.append(.comma) }
    open[parent].hasMembers = true
    appendDueBreak()
    if let key { append(key: key) }
  }

  private mutating func endMember() throws {
    if open.isEmpty { bytes.append(.lineFeed) }
    // The values deep inside a record are many and small, so they are gathered here.
    guard open.count <= Self.deepestPromptValue || bytes.count >= Self.gatheredSize else { return }
    try sink.write(bytes)
    bytes.removeAll(keepingCapacity: true)
  }

  private mutating func appendDueBreak() {
    guard let indent = dueIndent.take() else { return }
    bytes.append(.lineFeed)
    bytes += repeatElement(.space, count: indent)
  }

  fileprivate mutating func text(of value: JSONValue) -> String {
    append(value)
    return String(decoding: bytes, as: UTF8.self)
  }

  private mutating func append(_ value: JSONValue) {
    switch value {
    case .null: bytes += "null".utf8
    case .boolean(let flag): bytes += flag.description.utf8
    case .number(let number):
      var spelling = number.description
      spelling.withUTF8 { bytes += $0 }
    case .string(let text): append(text)
    case .array(let elements):
      bytes.append(.leftBracket)
      for (index, element) in elements.enumerated() {
        if index > 0 { bytes.append(.comma) }
        append(element)
      }
      bytes.append(.rightBracket)
    case .object(let members):
      bytes.append(.leftBrace)
      for (index, member) in members.enumerated() {
        if index > 0 { bytes.append(.comma) }
        append(key: member.key)
        append(member.value)
      }
      bytes.append(.rightBrace)
    }
  }

  private mutating func append(key: String) {
    append(key)
    bytes.append(.colon)
  }

  private mutating func append(_ text: String) {
    bytes.append(.quote)
    defer { bytes.append(.quote) }
    text.withBytes { text in
      var start = 0
      while start < text.count {
        let end = text.firstIndex(from: start) { $0.below(.space) | $0.equal(.quote) | $0.equal(.backslash) }
        bytes += text[start..<end]
        if end < text.count { append(escapeOf: text[end]) }
        start = end + 1
      }
    }
  }

  private mutating func append(escapeOf byte: UInt8) {
    bytes.append(.backslash)
    switch byte {
    case .quote, .backslash: bytes.append(byte)
    case .lineFeed: bytes += "n".utf8
    case .carriageReturn: bytes += "r".utf8
    case .tab: bytes += "t".utf8
    default: bytes += "u00\(String(byte >> 4, radix: 16))\(String(byte & 0xF, radix: 16))".utf8
    }
  }
}

extension JSONValue: CustomStringConvertible {
  /// The value as JSON, on one line.
  public var description: String {
    var writer = JSONWriter(ByteSink(push: { _ in }))
    return writer.text(of: self)
  }
}
