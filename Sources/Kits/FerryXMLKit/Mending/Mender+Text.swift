import CLibXML2
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

// Each function deals with what stands at `position`, and returns `false` if it needs more input for that.
extension Mender {
  private static let longestEntityName: Int = 33
  /// Room for the longest entity, or for a pair of surrogates.
  private static let longestReference: Int = 40

  /// Bytes that may need a second look in text: controls, `&`, `<`, `]`, and the start of U+FFFE and U+FFFF.
  @inline(__always) static func special(in block: ByteBlock) -> ByteBlock.Marks {
    let controls = block.below(.tab) | block.within("\u{B}", through: "\u{1F}")
    return controls | block.equal(.ampersand) | block.equal(.lessThan) | block.equal(.rightBracket)
      | block.equal(.noncharacterLead)
  }

  /// Where the next special byte stands. In a file without indentation, one tag mostly follows another at once.
  @inline(__always) static func nextSpecial(in bytes: Bytes, from start: Int) -> Int {
    if start < bytes.count, bytes[start] == .lessThan { return start }
    return bytes.firstIndex(from: start) { special(in: $0) }
  }

  mutating func content(_ bytes: Bytes) throws -> Bool {
    while open.count > 0 && !isInCDATA {
      if !isLiteral { skipPlain(bytes) }
      let index = Self.nextSpecial(in: bytes, from: position)
      position = index
      guard index < bytes.count else { break }
      guard try special(bytes) else { return false }
    }
    return true
  }

  /// Deals with a byte that ``special(in:)`` has marked.
  @inline(__always) mutating func special(_ bytes: Bytes) throws -> Bool {
    guard bytes[position] == .lessThan else { return character(bytes) }
    guard isLiteral && position < checked else { return try markup(bytes) }
    replace(bytes, position..<position + 1, with: "&lt;")
    return true
  }

  /// CDATA goes on as escaped text, which libxml2 takes in pieces of any size.
  mutating func characterData(_ bytes: Bytes) -> Bool {
    let index = bytes.firstIndex(from: position) { Self.special(in: $0) | $0.equal(.greaterThan) }
    position = index
    guard index < bytes.count else { return true }
    if bytes.has("]]>", at: index) {
      replace(bytes, index..<index + 3, with: "")
      isInCDATA = false
      return true
    }
    switch bytes[index] {
    case .ampersand: replace(bytes, index..<index + 1, with: "&amp;")
    case .lessThan: replace(bytes, index..<index + 1, with: "&lt;")
    case .greaterThan: replace(bytes, index..<index + 1, with: "&gt;")
    case .rightBracket where index + 3 <= bytes.count: replace(bytes, index..<index + 1, with: "&#93;")
    default: return character(bytes)
    }
    return true
  }

  /// Deals with a special byte other than `<`.
  @inline(never) mutating func character(_ bytes: Bytes) -> Bool {
    let index = position
    let byte = bytes[position]
    if byte == .ampersand { return reference(bytes) }
    guard byte < .space || index + 3 <= bytes.count || isAtEnd else { return false }
    if byte < .space {
      let end = byte == 0 ? bytes[index...].firstIndex { $0 != 0 } ?? bytes.count : index + 1
      forbidden(bytes, index..<end, code: UInt32(byte))
    } else if bytes.has("\u{FFFE}", at: index) || bytes.has("\u{FFFF}", at: index) {
      forbidden(bytes, index..<index + 3, code: 0xFFFE + UInt32(bytes[index + 2] & 1))
    } else if bytes.has("]]>", at: index) {
      repaired(.xmlText, at: index, "escaped ']]>'")
      replace(bytes, index..<index + 3, with: "]]&gt;")
    } else {
      position += 1
    }
    return true
  }

  private mutating func reference(_ bytes: Bytes) -> Bool {
    let start = position
    if bytes.has("&lt;", at: start) || bytes.has("&gt;", at: start) || bytes.has("&amp;", at: start) {
      position += 4
      return true
    }
    guard start + Self.longestReference <= bytes.count || isAtEnd || bytes[start...].contains(.greaterThan) else {
      return false
    }
    if let (code, end) = Self.numericReference(bytes, at: start) {
      if Unicode.Scalar(code)?.isAllowedInXML == true && bytes[start + 2] != UInt8(ascii: "X") {
        position = end
      } else if (0xD800..<0xDC00).contains(code), let (low, pairEnd) = Self.numericReference(bytes, at: end),
        (0xDC00..<0xE000).contains(low)
      {
        repaired(.xmlText, at: start, "joined the surrogates '\(bytes.excerpt(start..<pairEnd))'")
        replace(bytes, start..<pairEnd, with: "&#\(0x10000 + (code - 0xD800) << 10 + low - 0xDC00);")
      } else if Unicode.Scalar(code)?.isAllowedInXML == true {
        repaired(.xmlText, at: start, "respelled '\(bytes.excerpt(start..<end))'")
        replace(bytes, start..<end, with: "&#\(code);")
      } else {
        forbidden(bytes, start..<end, code: code)
      }
      return true
    }
    let end = Bytes(rebasing: bytes.prefix(start + 1 + Self.longestEntityName)).nameEnd(from: start + 1)
    let isClosed = end < bytes.count && bytes[end] == .semicolon
    let name = isClosed ? String(decoding: bytes[start + 1..<end], as: UTF8.self) : ""
    if name == "quot" || name == "apos" {
      position = end + 1
    } else if !name.isEmpty, let entity = name.htmlEntity {
      repaired(.xmlText, at: start, "read the HTML entity '&\(name);'")
      replace(bytes, start..<end + 1, with: entity.map { "&#\($0.value);" }.joined())
    } else {
      repaired(.xmlText, at: start, name.isEmpty ? "escaped a bare '&'" : "kept the unknown entity '&\(name);' as text")
      replace(bytes, start..<start + 1, with: "&amp;")
    }
    return true
  }

  private mutating func forbidden(_ bytes: Bytes, _ range: Range<Int>, code: UInt32) {
    let digits = String(code, radix: 16, uppercase: true)
    let name = "U+" + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
    let replacement =
      switch Unicode.Scalar(code) {
      case "\0": ""
      case "\u{B}", "\u{C}": " "
      default: "\u{FFFD}"
      }
    repaired(
      .xmlText, at: range.lowerBound, "\(replacement.isEmpty ? "removed" : "replaced") \(name), which XML forbids")
    replace(bytes, range, with: replacement)
  }

  private static func numericReference(_ bytes: Bytes, at start: Int) -> (code: UInt32, end: Int)? {
    guard bytes.has("&#", at: start), let end = bytes[start...].prefix(16).firstIndex(of: .semicolon), end > start + 2
    else {
      return nil
    }
    let isHex = bytes[start + 2].asciiLowercased == UInt8(ascii: "x")
    let (opening, radix) = isHex ? ("&#x", 16) : ("&#", 10)
    let digits = bytes[(start + opening.utf8.count)..<end]
    guard digits.allSatisfy({ $0.hexDigitValue != nil }) else { return nil }
    return UInt32(String(decoding: digits, as: UTF8.self), radix: radix).map { ($0, end + 1) }
  }
}
