import CLibXML2
import Ferry

// Each function deals with what stands at `position`, and returns `false` if it needs more input for that.
extension Mender {
  /// Bytes that may need a second look in text: controls, `&`, `<`, `]`, and the start of U+FFFE and U+FFFF.
  @inline(__always) static func special(in block: ByteBlock) -> ByteBlock.Marks {
    block.below(9) | block.within(11, below: 32) | block.equal(38) | block.equal(60) | block.equal(93)
      | block.equal(0xEF)
  }

  mutating func content(_ bytes: Bytes) throws -> Bool {
    while open.count > 0 && !isInCDATA {
      if !isLiteral { skipPlain(bytes) }
      let index = bytes.firstIndex(from: position) { Self.special(in: $0) }
      position = index
      guard index < bytes.count else { break }
      if bytes[index] != 60 {
        guard character(bytes) else { return false }
      } else if isLiteral && index < checked {
        replace(bytes, index..<index + 1, with: "&lt;")
      } else {
        guard try markup(bytes) else { return false }
      }
    }
    return true
  }

  /// CDATA goes on as escaped text, which libxml2 takes in pieces of any size.
  mutating func characterData(_ bytes: Bytes) -> Bool {
    let index = bytes.firstIndex(from: position) { Self.special(in: $0) | $0.equal(62) }
    position = index
    guard index < bytes.count else { return true }
    if bytes.has("]]>", at: index) {
      replace(bytes, index..<index + 3, with: "")
      isInCDATA = false
      return true
    }
    switch bytes[index] {
    case 38: replace(bytes, index..<index + 1, with: "&amp;")
    case 60: replace(bytes, index..<index + 1, with: "&lt;")
    case 62: replace(bytes, index..<index + 1, with: "&gt;")
    case 93 where index + 3 <= bytes.count: replace(bytes, index..<index + 1, with: "&#93;")
    default: return character(bytes)
    }
    return true
  }

  /// Deals with a special byte other than `<`.
  @inline(never) mutating func character(_ bytes: Bytes) -> Bool {
    let (index, byte) = (position, bytes[position])
    if byte == 38 { return reference(bytes) }
    guard byte < 32 || index + 3 <= bytes.count || isAtEnd else { return false }
    if byte < 32 {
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
    // Room for the longest entity name, or for a pair of surrogates.
    guard start + 40 <= bytes.count || isAtEnd || bytes[start...].contains(62) else { return false }
    if let (code, end) = Self.numericReference(bytes, at: start) {
      if Unicode.Scalar(code)?.isAllowedInXML == true && bytes[start + 2] != 88 {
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
    let end = Bytes(rebasing: bytes.prefix(start + 34)).nameEnd(from: start + 1)
    let name = end < bytes.count && bytes[end] == 59 ? String(decoding: bytes[start + 1..<end], as: UTF8.self) : ""
    if name == "quot" || name == "apos" {
      position = end + 1
    } else if let entity = htmlEntityLookup(name) {
      repaired(.xmlText, at: start, "read the HTML entity '&\(name);'")
      replace(bytes, start..<end + 1, with: "&#\(entity.pointee.value);")
    } else {
      repaired(.xmlText, at: start, name.isEmpty ? "escaped a bare '&'" : "kept the unknown entity '&\(name);' as text")
      replace(bytes, start..<start + 1, with: "&amp;")
    }
    return true
  }

  private mutating func forbidden(_ bytes: Bytes, _ range: Range<Int>, code: UInt32) {
    let digits = String(code, radix: 16, uppercase: true)
    let name = "U+" + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
    repaired(.xmlText, at: range.lowerBound, "\(code == 0 ? "removed" : "replaced") \(name), which XML forbids")
    replace(bytes, range, with: code == 0 ? "" : code == 11 || code == 12 ? " " : "\u{FFFD}")
  }

  private static func numericReference(_ bytes: Bytes, at start: Int) -> (code: UInt32, end: Int)? {
    guard bytes.has("&#", at: start), let end = bytes[start...].prefix(16).firstIndex(of: 59), end > start + 2 else {
      return nil
    }
    let isHex = bytes[start + 2] | 32 == 120
    let digits = bytes[(start + (isHex ? 3 : 2))..<end]
    guard digits.allSatisfy({ $0 >= 48 }) else { return nil }
    return UInt32(String(decoding: digits, as: UTF8.self), radix: isHex ? 16 : 10).map { ($0, end + 1) }
  }
}
