@_spi(Plugins) import FerryBasics

/// The blanks, words and strings of a JSON text in UTF-8, for a ``JSONScanner``.
struct JSONText {
  /// How much of what follows a fault is quoted.
  private static let quotedSize: Int = 20
  private static let escapes: [Character: UInt8] = [
    "\"": .quote, "\\": .backslash, "/": .slash, "b": 0x08, "f": 0x0C, "n": .lineFeed, "r": .carriageReturn, "t": .tab,
  ]

  private(set) var line: Int = 1
  private let source: ByteSource
  private let format: String
  private let sizeLimit: Int
  private var chunk: [UInt8] = []
  private var position: Int = 0
  /// The bytes of the word or the string that is being read.
  private var gathered: [UInt8] = []

  init(_ source: ByteSource, format: String, sizeLimit: Int) {
    self.source = source
    self.format = format
    self.sizeLimit = sizeLimit
  }

  /// The next byte after any blanks.
  mutating func peek() throws -> UInt8? {
    while let byte = try currentByte() {
      guard byte.isBlank else { return byte }
      if byte == .lineFeed { line += 1 }
      position += 1
    }
    return nil
  }

  /// Moves past the byte that was peeked at.
  mutating func skipByte() { position += 1 }

  mutating func take(_ mark: UInt8) throws -> Bool {
    guard try peek() == mark else { return false }
    skipByte()
    return true
  }

  mutating func expect(_ mark: UInt8) throws {
    guard try take(mark) else { throw unexpected() }
  }

  /// What stands up to the next blank or punctuation, which should be a number or a literal.
  mutating func word() throws -> String {
    func isInWord(_ byte: UInt8) -> Bool {
      byte > .space && byte != .comma && byte != .rightBracket && byte != .rightBrace
    }
    let end = chunk.withUnsafeBufferPointer { $0[position...].firstIndex { !isInWord($0) } }
    if let end, end - position <= sizeLimit { return takeText(upTo: end) }
    gathered.removeAll(keepingCapacity: true)
    while let byte = try currentByte(), isInWord(byte) {
      gathered.append(byte)
      position += 1
      try checkSize()
    }
    return String(decoding: gathered, as: UTF8.self)
  }

  /// Takes text straight from the chunk. Most words and strings lie within one and have no escapes.
  private mutating func takeText(upTo end: Int) -> String {
    let range = position..<end
    position = end
    return chunk.withUnsafeBufferPointer { String(decoding: UnsafeBufferPointer(rebasing: $0[range]), as: UTF8.self) }
  }

  mutating func string() throws -> String {
    try expect(.quote)
    gathered.removeAll(keepingCapacity: true)
    while try currentByte() != nil {
      let end = chunk.withUnsafeBufferPointer { bytes in
        bytes.firstIndex(from: position) { $0.equal(.quote) | $0.equal(.backslash) | $0.below(.space) }
      }
      if gathered.isEmpty, end < chunk.count, chunk[end] == .quote, end - position <= sizeLimit {
        defer { skipByte() }
        return takeText(upTo: end)
      }
      gathered += chunk[position..<end]
      position = end
      try checkSize()
      guard end < chunk.count else { continue }
      switch try takeByte() {
      case .quote: return String(decoding: gathered, as: UTF8.self)
      case .backslash: try gatherEscape()
      case .lineFeed, .carriageReturn: throw fault("the line ends inside a string")
      default: throw fault("a string holds a control character")
      }
    }
    throw unexpected()
  }

  /// The error for `word`, and whatever follows it on its line.
  func unexpected(_ word: String = "") -> TransferError {
    let rest = chunk[position...].prefix(Self.quotedSize).prefix { !$0.isLineEnd }
    let found = word + String(decoding: rest, as: UTF8.self)
    return fault(found.isEmpty ? "it ends too soon" : "did not expect '\(found.prefix(Self.quotedSize).excerpt)'")
  }

  private func fault(_ detail: String) -> TransferError {
    TransferError(.malformed, "cannot read the \(format): \(detail)", line: line)
  }

  private func checkSize() throws {
    if gathered.count > sizeLimit { throw Limit.valueSize.error(at: sizeLimit, line: line) }
  }

  @inline(__always) private mutating func currentByte() throws -> UInt8? {
    if position == chunk.count {
      chunk = try source.read() ?? []
      position = 0
    }
    return chunk.isEmpty ? nil : chunk[position]
  }

  private mutating func takeByte() throws -> UInt8 {
    guard let byte = try currentByte() else { throw unexpected() }
    position += 1
    return byte
  }

  private mutating func gatherEscape() throws {
    let letter = Character(Unicode.Scalar(try takeByte()))
    if let byte = Self.escapes[letter] { return gathered.append(byte) }
    guard letter == "u" else { throw fault("'\\\(String(letter).excerpt)' is no escape") }
    var units = [try codeUnit()]
    if UTF16.isLeadSurrogate(units[0]), try takeByte() == .backslash, try takeByte() == UInt8(ascii: "u") {
      units.append(try codeUnit())
    }
    guard let character = String(validating: units, as: UTF16.self) else {
      throw fault("'\\u\(String(units[0], radix: 16))' is only half of a character")
    }
    gathered += character.utf8
  }

  private mutating func codeUnit() throws -> UInt16 {
    var unit: UInt16 = 0
    for _ in 0..<4 {
      guard let digit = try takeByte().hexDigitValue else { throw fault("'\\u' needs four hexadecimal digits") }
      unit = unit << 4 | UInt16(digit)
    }
    return unit
  }
}
