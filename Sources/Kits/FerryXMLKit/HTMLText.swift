import CLibXML2
@_spi(Plugins) import FerryBasics

extension String {
  /// What a browser would show of this HTML, with a line for each block.
  @_spi(Plugins) public var textOfHTML: String {
    guard utf8.contains(where: { $0 == .lessThan || $0 == .ampersand }) else {
      return HTMLText.tidy(Array(utf8).map { $0.isBlank ? .space : $0 })
    }
    EventParser.isInitialized
    var callbacks = xmlSAXHandler()
    callbacks.startElement = { state, name, _ in
      state?.assumingMemoryBound(to: HTMLText.self).pointee.tag(name, step: 1)
    }
    callbacks.endElement = { state, name in state?.assumingMemoryBound(to: HTMLText.self).pointee.tag(name, step: -1) }
    callbacks.characters = { state, start, count in
      state?.assumingMemoryBound(to: HTMLText.self).pointee.add(Bytes(start: start, count: Int(count)))
    }
    callbacks.ignorableWhitespace = callbacks.characters
    var state = HTMLText()
    withUnsafeMutablePointer(to: &state) { pointer in
      guard let parser = htmlCreatePushParserCtxt(&callbacks, pointer, nil, 0, nil, XML_CHAR_ENCODING_UTF8) else {
        return
      }
      defer { htmlFreeParserCtxt(parser) }
      let options = [
        HTML_PARSE_RECOVER, HTML_PARSE_NOERROR, HTML_PARSE_NOWARNING, HTML_PARSE_NONET, HTML_PARSE_IGNORE_ENC,
      ]
      htmlCtxtUseOptions(parser, Int32(options.reduce(0) { $0 | $1.rawValue }))
      HTMLText.prepared(Array(utf8)).withUnsafeBytes {
        _ = htmlParseChunk(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count), 1)
      }
    }
    return HTMLText.tidy(state.bytes)
  }

  /// The characters that an entity of HTML with this name stands for.
  var htmlEntity: String.UnicodeScalarView? {
    // The letters around it keep a blank from being taken for layout.
    let read = "a&\(self);a".textOfHTML.unicodeScalars.dropFirst().dropLast()
    // What is not known stays as it is, or is read only in part.
    return read.isEmpty || read.count > 2 || read.last == ";" ? nil : String.UnicodeScalarView(read)
  }
}

private struct HTMLText {
  private static let blocks: Set<String> = [
    "p", "br", "div", "li", "tr", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "center", "blockquote", "dt", "dd", "pre",
    "table", "caption", "ul", "ol", "title", "address", "section", "article", "header", "footer", "figcaption",
  ]
  /// The parser stops at these, where a browser goes on.
  private static let endings: [[UInt8]] = [Array("</body".utf8), Array("</html".utf8)]

  var bytes: [UInt8] = []
  private var hiddenDepth: Int = 0

  mutating func tag(_ name: UnsafePointer<xmlChar>?, step: Int) {
    let name = name.map { String(cString: $0) } ?? ""
    if name == "script" || name == "style" { hiddenDepth += step }
    if Self.blocks.contains(name) {
      bytes.append(.lineFeed)
    } else if name == "td" || name == "th" {
      bytes.append(.space)
    }
  }

  mutating func add(_ text: Bytes) {
    if hiddenDepth <= 0 { bytes += text.lazy.map { $0.isBlank ? .space : $0 } }
  }

  /// The HTML without what libxml2 reads otherwise than a browser does.
  static func prepared(_ html: [UInt8]) -> [UInt8] {
    var result: [UInt8] = []
    var rest = html[...]
    let lastTagEnd = html.lastIndex(of: .greaterThan) ?? -1
    while let byte = rest.first {
      let next = rest.dropFirst().first ?? .space
      let isEnding = endings.contains { rest.lazy.map(\.asciiLowercased).starts(with: $0) }
      let startsTag = next.isASCIILetter || [.slash, .exclamationMark, .questionMark].contains(next)
      if byte == .ampersand, let (character, size) = windowsReference(in: rest) {
        result += character.utf8
        rest = rest.dropFirst(size)
      } else if byte == .lessThan, !startsTag || rest.startIndex > lastTagEnd {
        // The parser would take `<3` for a tag, and drop it.
        result += "&lt;".utf8
        rest = rest.dropFirst()
      } else if byte == .lessThan, isEnding || next == .questionMark || rest.starts(with: "<![".utf8) {
        // Word writes `<?xml:namespace …>` and `<![endif]>`, which a browser hides.
        rest = rest.drop { $0 != .greaterThan }.dropFirst()
      } else {
        result.append(byte)
        rest = rest.dropFirst()
      }
    }
    return result
  }

  /// Browsers read the references from `&#128;` to `&#159;` as Windows-1252, and not as control characters.
  private static func windowsReference(in html: ArraySlice<UInt8>) -> (character: String, size: Int)? {
    guard html.starts(with: "&#".utf8) else { return nil }
    let isHex = html.dropFirst(2).first?.asciiLowercased == UInt8(ascii: "x")
    let (opening, radix) = isHex ? ("&#x", 16) : ("&#", 10)
    let digits = html.dropFirst(opening.utf8.count).prefix(8).prefix {
      $0.isASCIIDigit || isHex && $0.hexDigitValue != nil
    }
    guard let code = UInt8(String(decoding: digits, as: UTF8.self), radix: radix), (128...159).contains(code),
      let character = Charset.windows1252.decode([code])
    else { return nil }
    let hasSemicolon = html[digits.endIndex...].first == .semicolon
    return (character, digits.endIndex - html.startIndex + (hasSemicolon ? 1 : 0))
  }

  static func tidy(_ bytes: [UInt8]) -> String {
    bytes.split(separator: .lineFeed).compactMap {
      String(decoding: Array($0.split(separator: .space).joined(separator: [UInt8.space])), as: UTF8.self).trimmed
        .nonBlank
    }
    .joined(separator: "\n")
  }
}
