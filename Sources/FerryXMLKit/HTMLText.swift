import CLibXML2
import FerryBasics

extension String {
  /// What a browser would show of this HTML, with a line for each block.
  public var textOfHTML: String {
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
      // The parser would take `<3` for a tag, and drop it.
      let bytes = Array(utf8)
      let source = bytes.indices.flatMap { index -> [UInt8] in
        let next = index + 1 < bytes.count ? bytes[index + 1] : UInt8.space
        return bytes[index] == .lessThan && !next.isASCIILetter && next != .slash && next != .exclamationMark
          ? Array("&lt;".utf8) : [bytes[index]]
      }
      source.withUnsafeBytes {
        _ = htmlParseChunk(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count), 1)
      }
    }
    return HTMLText.tidy(state.bytes)
  }
}

private struct HTMLText {
  private static let blocks: Set<String> = [
    "p", "br", "div", "li", "tr", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "center", "blockquote",
  ]

  var bytes: [UInt8] = []
  private var hiddenDepth: Int = 0

  mutating func tag(_ name: UnsafePointer<xmlChar>?, step: Int) {
    let name = name.map { String(cString: $0) } ?? ""
    if name == "script" || name == "style" { hiddenDepth += step }
    if Self.blocks.contains(name) { bytes.append(.lineFeed) } else if name == "td" { bytes.append(.space) }
  }

  mutating func add(_ text: Bytes) {
    if hiddenDepth <= 0 { bytes += text.lazy.map { $0.isBlank ? .space : $0 } }
  }

  static func tidy(_ bytes: [UInt8]) -> String {
    bytes.split(separator: .lineFeed).compactMap {
      String(decoding: Array($0.split(separator: .space).joined(separator: [UInt8.space])), as: UTF8.self).trimmed
        .nonBlank
    }
    .joined(separator: "\n")
  }
}
