@_spi(Plugins) import FerryBasics

/// Output bytes, into which text goes with XML's escapes.
struct EscapedText: ~Copyable {
  var bytes: PlainArray<UInt8> = PlainArray()
  /// Whether a character that XML forbids was replaced.
  var didReplace: Bool = false

  @inline(__always) mutating func raw(_ text: StaticString) {
    bytes.append(Bytes(start: text.utf8Start, count: text.utf8CodeUnitCount))
  }

  mutating func raw(_ text: [UInt8]) { text.withUnsafeBufferPointer { bytes.append($0) } }

  mutating func raw(string: String) { string.withBytes { bytes.append($0) } }

  mutating func escape(_ text: String, inAttribute: Bool) {
    text.withBytes { _ = escape($0, from: 0, inAttribute: inAttribute, endsAtNUL: false) }
  }

  /// Writes `text` from `start` to its end or, if `endsAtNUL`, to the next NUL. Returns where it stopped.
  mutating func escape(_ text: Bytes, from start: Int, inAttribute: Bool, endsAtNUL: Bool) -> Int {
    var start = start
    while true {
      let index = text.firstIndex(from: start) {
        $0.below(.space) | $0.equal(.ampersand) | $0.equal(.quote) | $0.equal(.lessThan) | $0.equal(.greaterThan)
          | $0.equal(.noncharacterLead)
      }
      bytes.append(Bytes(rebasing: text[min(start, index)..<index]))
      guard index < text.count, text[index] != .null || !endsAtNUL else { return index }
      start = escapeCharacter(text, at: index, inAttribute: inAttribute)
    }
  }

  /// Returns where the next character starts.
  @inline(never) private mutating func escapeCharacter(_ text: Bytes, at index: Int, inAttribute: Bool) -> Int {
    switch text[index] {
    case .ampersand: raw("&amp;")
    case .lessThan: raw("&lt;")
    case .greaterThan: raw("&gt;")
    case .carriageReturn: raw("&#13;")
    case .quote where inAttribute: raw("&quot;")
    case .lineFeed where inAttribute: raw("&#10;")
    case .tab where inAttribute: raw("&#9;")
    case ..<UInt8.space where !text[index].isBlank: replace()
    case .noncharacterLead where text.has("\u{FFFE}", at: index) || text.has("\u{FFFF}", at: index):
      replace()
      return index + 3
    default: bytes.append(text[index])
    }
    return index + 1
  }

  /// Writes a comment or a processing instruction, neither of which has escapes.
  mutating func remark(_ text: String, isComment: Bool) {
    let allowed = text.withoutForbiddenCharacters
    let safe = isComment ? allowed.withoutDoubleHyphens : allowed.replacing("?>", with: "? >")
    didReplace = didReplace || safe != text
    raw(string: isComment ? "<!--\(safe)-->" : "<?\(safe)?>")
  }

  private mutating func replace() {
    raw(string: "\u{FFFD}")
    didReplace = true
  }
}

extension Unicode.Scalar {
  var isAllowedInXML: Bool {
    self >= " " ? self != "\u{FFFE}" && self != "\u{FFFF}" : self == "\t" || self == "\n" || self == "\r"
  }
}

extension UInt8 {
  /// The first byte of U+FFFE and U+FFFF, which XML forbids, and of many characters that it allows.
  static var noncharacterLead: UInt8 { 0xEF }
}

extension String {
  var withoutForbiddenCharacters: String {
    String(UnicodeScalarView(unicodeScalars.map { $0.isAllowedInXML ? $0 : "\u{FFFD}" }))
  }

  /// The text as a comment may hold it.
  var withoutDoubleHyphens: String {
    var result: [UInt8] = []
    for byte in utf8 {
      if byte == .hyphen && result.last == .hyphen { result.append(.space) }
      result.append(byte)
    }
    if result.last == .hyphen { result.append(.space) }
    return String(decoding: result, as: UTF8.self)
  }
}
