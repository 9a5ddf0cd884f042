@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryXML

extension Mender {
  /// How far to look for the end of a text element that has `<` in it.
  private static let lookahead: Int = 1 << 20

  /// The length of `<![CDATA[`, which is the longest way for markup to start.
  private static let cdataStartSize: Int = 9

  /// Passes over plain text and tags without attributes, which is most of a sound file. It leaves the root open.
  @inline(never) mutating func skipPlain(_ bytes: Bytes) {
    var index = position
    defer { position = index }
    while true {
      index = Self.nextSpecial(in: bytes, from: index)
      guard index &+ 2 < bytes.count, bytes[index] == .lessThan else { return }
      let parent = name(at: open.count &- 1)
      if bytes[index &+ 1] == .slash {
        let end = index &+ 2 &+ parent.count
        guard open.count > 1, end < bytes.count, bytes[end] == .greaterThan, bytes.has(parent, at: index &+ 2) else {
          return
        }
        closeElement()
        index = end &+ 1
      } else {
        let end = bytes.nameEnd(from: index &+ 1)
        guard end < bytes.count, bytes[end] == .greaterThan, bytes[index &+ 1].startsName, open.count < limits.depth,
          !format.holdsOnlyText(parent)
        else { return }
        openElement(Bytes(rebasing: bytes[(index &+ 1)..<end]))
        index = end &+ 1
      }
    }
  }

  /// Deals with a `<` inside a document.
  mutating func markup(_ bytes: Bytes) throws -> Bool {
    let start = position
    guard start + Self.cdataStartSize <= bytes.count || (isAtEnd && start + 1 < bytes.count) else { return false }
    let next = bytes[start + 1]
    if next == .slash, let end = endOfClosingTag(bytes, at: start, level: open.count - 1) {
      closeElement()
      position = end
      return true
    }
    if next == .exclamationMark, bytes.has("<![CDATA[", at: start) {
      replace(bytes, start..<start + Self.cdataStartSize, with: "")
      isInCDATA = true
      return true
    }
    if next == .exclamationMark, bytes.has("<!--", at: start) { return remark(bytes) }
    if start >= checked, parentHoldsOnlyText() {
      guard checkText(bytes) else { return false }
      if isLiteral { return true }
    }
    if next.startsName { return try (salvage == nil || admitStartTag(bytes)) && startTag(bytes) }
    if next == .questionMark { return remark(bytes) }
    if next == .slash || next == .exclamationMark {
      guard let end = bytes[start...].firstIndex(of: .greaterThan) else { return false }
      let parent = name(at: open.count - 1).string.excerpt
      throw TransferError(
        .malformed, "found \(bytes.excerpt(start..<end + 1)) where <\(parent)> is still open", line: line(at: start))
    }
    repaired(.xmlText, at: start, "escaped a bare '<'")
    replace(bytes, start..<start + 1, with: "&lt;")
    return true
  }

  mutating func startTag(_ bytes: Bytes) throws -> Bool {
    let start = position
    let nameEnd = bytes.nameEnd(from: position &+ 1)
    guard nameEnd < bytes.count,
      let end = try bytes[nameEnd] == .greaterThan ? nameEnd : attributes(bytes, from: nameEnd)
    else {
      return false
    }
    position = end &+ 1
    guard bytes[end &- 1] != .slash else { return true }
    guard open.count < limits.depth else { throw Limit.depth.error(at: limits.depth, line: line(at: start)) }
    openElement(Bytes(rebasing: bytes[(start + 1)..<nameEnd]))
    return true
  }

  /// Mends the attributes of the tag at `position`, and gives the place of its `>`; `nil` if that is yet to come.
  private mutating func attributes(_ bytes: Bytes, from nameEnd: Int) throws -> Int? {
    let start = position
    var index = nameEnd
    var count = 0
    var damaged: [Range<Int>] = []
    while true {
      // A name is too short for a search by blocks to pay.
      while index < bytes.count, !bytes[index].endsAttributeName { index &+= 1 }
      guard index < bytes.count else { return nil }
      let byte = bytes[index]
      if byte == .greaterThan { break }
      guard byte != .lessThan else {
        throw TransferError(.malformed, "the tag \(bytes.excerpt(start..<nameEnd)) has no '>'", line: line(at: start))
      }
      var end = bytes.firstIndex(from: index + 1) { $0.equal(byte) | Self.special(in: $0) }
      if end < bytes.count && bytes[end] != byte {
        end = bytes.firstIndex(from: end) { $0.equal(byte) }
        damaged.append(index + 1..<end)
      }
      index = end + 1
      count = count + 1
      guard count <= limits.attributes else {
        throw Limit.attributes.error(at: limits.attributes, line: line(at: start))
      }
    }
    guard damaged.isEmpty || index + 3 <= bytes.count || isAtEnd else { return nil }
    for value in damaged { mendValue(bytes, value) }
    return index
  }

  /// Deals with a comment or a processing instruction.
  mutating func remark(_ bytes: Bytes) -> Bool {
    let start = position
    let isComment = bytes[start + 1] == .exclamationMark
    let first = start + (isComment ? 4 : 2)
    guard let last = bytes.find(isComment ? "-->" : "?>", from: first) else { return false }
    let end = last + (isComment ? 3 : 2)
    let text = String(decoding: bytes[first..<last], as: UTF8.self)
    let allowed = text.withoutForbiddenCharacters
    let mended = isComment ? allowed.withoutDoubleHyphens : allowed
    if !isComment, bytes.excerpt(first..<bytes.nameEnd(from: first)).asciiLowercased == "xml" {
      if open.count > 0 { repaired(.xmlStructure, at: start, "removed an XML declaration inside the document") }
      omit(bytes, start..<end)
    } else if mended.utf8.count != text.utf8.count || mended != text {
      repaired(.xmlText, at: start, "mended '\(text.excerpt)', which XML forbids in a comment")
      replace(bytes, first..<last, with: mended)
    }
    position = end
    return true
  }

  private mutating func mendValue(_ bytes: Bytes, _ value: Range<Int>) {
    position = value.lowerBound
    while true {
      position = bytes.firstIndex(from: position) { Self.special(in: $0) | $0.equal(bytes[value.upperBound]) }
      guard position < value.upperBound else { return }
      if bytes[position] == .lessThan {
        repaired(.xmlText, at: position, "escaped a bare '<'")
        replace(bytes, position..<position + 1, with: "&lt;")
      } else if bytes[position] == .rightBracket || !character(bytes) {
        position += 1
      }
    }
  }

  /// Where the tag at `start` ends, if it closes the element that is open at `level`.
  @inline(__always)
  private func endOfClosingTag(_ bytes: Bytes, at start: Int, level: Int) -> Int? {
    let name = name(at: level)
    guard bytes.has(name, at: start &+ 2) else { return nil }
    let end = bytes.blanksEnd(from: start &+ 2 &+ name.count)
    return end < bytes.count && bytes[end] == .greaterThan ? end &+ 1 : nil
  }

  @inline(__always)
  private func endOfName(_ bytes: Bytes, at start: Int, level: Int) -> Int? {
    guard level >= 0 else { return nil }
    let name = name(at: level)
    guard start + name.count < bytes.count, !bytes[start + name.count].continuesName else { return nil }
    return bytes.has(name, at: start) ? start + name.count : nil
  }

  @inline(__always) private func parentHoldsOnlyText() -> Bool { format.holdsOnlyText(name(at: open.count &- 1)) }

  /// Decides whether the rest of a text element is well-formed markup, or text that nobody escaped.
  private mutating func checkText(_ bytes: Bytes) -> Bool {
    let top = open.count - 1
    var index = position
    isLiteral = false
    while let tag = bytes[index...].firstIndex(of: .lessThan), tag - position < Self.lookahead {
      index = tag + 1
      let isClosing = bytes.has("</", at: tag)
      if isClosing, endOfClosingTag(bytes, at: tag, level: top) != nil {
        let text = position..<tag
        checked = tag
        isLiteral = !Self.isBalanced(Bytes(rebasing: bytes[text]))
        if isLiteral { repaired(.xmlText, at: text.lowerBound, "took '\(bytes.excerpt(text))' as text") }
        return true
      }
      // Then the element's own end tag is missing, and the next such tag belongs to another record.
      let endsParent = isClosing && endOfName(bytes, at: tag + 2, level: top - 1) != nil
      let startsSibling = !isClosing && endOfName(bytes, at: tag + 1, level: top) != nil
      if endsParent || startsSibling {
        checked = tag
        return true
      }
    }
    guard isAtEnd || bytes.count - position >= Self.lookahead else { return false }
    checked = bytes.count
    return true
  }

  private static func isBalanced(_ bytes: Bytes) -> Bool {
    var open: [Slice<Bytes>] = []
    var index = 0
    while let tag = bytes[index...].firstIndex(of: .lessThan) {
      if bytes.has("<!--", at: tag) || bytes.has("<![CDATA[", at: tag) {
        guard let end = bytes.find(bytes[tag + 2] == .hyphen ? "-->" : "]]>", from: tag) else { return false }
        index = end
        continue
      }
      let isClosing = bytes.has("</", at: tag)
      let first = tag + (isClosing ? 2 : 1)
      let name = bytes[first..<bytes.nameEnd(from: first)]
      guard name.first?.startsName == true, let end = endOfAttributes(bytes, from: name.endIndex) else { return false }
      if isClosing {
        guard open.popLast()?.elementsEqual(name) == true else { return false }
      } else if bytes[end - 1] != .slash {
        open.append(name)
      }
      index = end
    }
    return open.isEmpty
  }

  /// Where the `>` stands, if well-formed attributes lead up to it.
  static func endOfAttributes(_ bytes: Bytes, from start: Int, name take: (Slice<Bytes>) -> Void = { _ in }) -> Int? {
    var index = start
    while true {
      let name = bytes.blanksEnd(from: index)
      if bytes.has(">", at: name) { return name }
      if bytes.has("/>", at: name) { return name + 1 }
      let equals = bytes.blanksEnd(from: bytes.nameEnd(from: name))
      guard name > index, equals > name, bytes.has("=", at: equals) else { return nil }
      let quote = bytes.blanksEnd(from: equals + 1)
      guard bytes.has("\"", at: quote) || bytes.has("'", at: quote),
        let end = bytes[(quote + 1)...].firstIndex(of: bytes[quote])
      else { return nil }
      take(bytes[name..<bytes.nameEnd(from: name)])
      index = end + 1
    }
  }
}

extension UInt8 {
  /// Whether this starts an attribute's value, or ends its tag.
  @inline(__always) fileprivate var endsAttributeName: Bool {
    self <= .greaterThan && (self == .quote || self == .apostrophe || self == .lessThan || self == .greaterThan)
  }
}
