import Ferry

/// Output bytes, into which text goes with XML's escapes.
struct EscapedText: ~Copyable {
  var bytes: PlainArray<UInt8> = PlainArray()
  /// Whether a character that XML forbids was replaced.
  var didReplace: Bool = false

  @inline(__always) mutating func raw(_ text: StaticString) {
    bytes.append(Bytes(start: text.utf8Start, count: text.utf8CodeUnitCount))
  }

  mutating func raw(_ text: [UInt8]) { text.withUnsafeBufferPointer { bytes.append($0) } }

  mutating func raw(string: String) {
    var string = string
    string.withUTF8 { bytes.append($0) }
  }

  mutating func escape(_ text: consuming String, inAttribute: Bool) {
    text.withUTF8 { _ = escape($0, from: 0, inAttribute: inAttribute, endsAtNUL: false) }
  }

  /// Writes `text` from `start` to its end or, if `endsAtNUL`, to the next NUL. Returns where it stopped.
  mutating func escape(_ text: Bytes, from start: Int, inAttribute: Bool, endsAtNUL: Bool) -> Int {
    var start = start
    while true {
      let index = text.firstIndex(from: start) {
        $0.below(32) | $0.equal(38) | $0.equal(34) | $0.equal(60) | $0.equal(62) | $0.equal(0xEF)
      }
      bytes.append(Bytes(rebasing: text[min(start, index)..<index]))
      guard index < text.count, text[index] != 0 || !endsAtNUL else { return index }
      start = escapeCharacter(text, at: index, inAttribute: inAttribute)
    }
  }

  /// Returns where the next character starts.
  @inline(never) private mutating func escapeCharacter(_ text: Bytes, at index: Int, inAttribute: Bool) -> Int {
    switch text[index] {
    case 38: raw("&amp;")
    case 60: raw("&lt;")
    case 62: raw("&gt;")
    case 13: raw("&#13;")
    case 34 where inAttribute: raw("&quot;")
    case 10 where inAttribute: raw("&#10;")
    case 9 where inAttribute: raw("&#9;")
    case 0...8, 11, 12, 14...31: replace()
    case 0xEF where text.has("\u{FFFE}", at: index) || text.has("\u{FFFF}", at: index):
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
    value >= 32 ? value != 0xFFFE && value != 0xFFFF : value == 9 || value == 10 || value == 13
  }
}

extension String {
  var withoutForbiddenCharacters: String {
    String(UnicodeScalarView(unicodeScalars.map { $0.isAllowedInXML ? $0 : "\u{FFFD}" }))
  }

  /// The text as a comment may hold it.
  var withoutDoubleHyphens: String {
    var result: [UInt8] = []
    for byte in utf8 { result += byte == 45 && result.last == 45 ? [32, 45] : [byte] }
    return String(decoding: result.last == 45 ? result + [32] : result, as: UTF8.self)
  }
}
