@_spi(Plugins) import FerryKit

/// A card whose end has not been read yet.
struct OpenCard {
  /// A value that cannot be decoded before the whole card is known.
  private struct Pending {
    let index: Int
    let header: Header
    var bytes: [UInt8]
    let line: Int
  }

  /// The first byte of U+FFFD, which decoding puts for what is not UTF-8.
  private static let replacementLead: UInt8 = 0xEF

  let line: Int
  var version: String?
  /// Whether `VERSION` came before all else, so that another must start a new card.
  var isVersionFirst: Bool = false
  var properties: [Contact.Property] = []
  /// How many levels of cards are inside it.
  var height: Int = 0
  /// Where each card that is directly inside it starts.
  var nestedLines: [Int] = []
  private var pending: [Pending] = []
  private var charsetHint: String?
  private var hasOldSyntax: Bool = false

  init(line: Int) {
    self.line = line
    properties.reserveCapacity(16)
  }

  mutating func add(_ header: borrowing Header, value: Bytes, line: Int) {
    if header.charset != nil && charsetHint == nil { charsetHint = header.charset }
    hasOldSyntax = hasOldSyntax || header.hasBareParameter || header.isQuotedPrintable
    let isEncoded = header.isQuotedPrintable || header.isBinary || header.charset != nil
    var text = isEncoded ? "" : value.string
    // Decoding changes what is not UTF-8, and is several times as fast as validating.
    if text.withUTF8({ $0.count != value.count || $0.firstIndex(of: Self.replacementLead, from: 0) != nil }) {
      pending.append(Pending(index: properties.count, header: copy header, bytes: Array(value), line: line))
    }
    properties.append(Contact.Property(head: header.head, raw: text))
  }

  /// Keeps a line that is no property in a note.
  mutating func addRemark(_ bytes: [UInt8], line: Int) {
    guard let header = Header("NOTE") else { return }
    pending.append(Pending(index: properties.count, header: header, bytes: bytes, line: line))
    properties.append(header.property)
  }

  /// Takes a line that is no property as more of the last value. Returns `false` if that cannot be meant.
  mutating func continueValue(with bytes: [UInt8], line: Int) -> Bool {
    guard let last = properties.last, last.nested.isEmpty, let header = Header("X") else { return false }
    // `Cell phone:5550100` is a property with a bad name, unless text that has lines stands before it.
    let name = bytes.prefix { $0.isASCIILetter || $0 == .space }
    let looksLikeProperty = !name.isEmpty && bytes.dropFirst(name.count).first == .colon
    guard !looksLikeProperty || ["NOTE", "LABEL", "ADR"].contains(last.key) else { return false }
    if pending.last?.index != properties.count - 1 {
      pending.append(Pending(index: properties.count - 1, header: header, bytes: Array(last.raw.utf8), line: line))
    }
    pending[pending.count - 1].bytes += [.lineFeed] + bytes
    return true
  }

  var lastValueSize: Int { pending.last?.bytes.count ?? 0 }
  var isInBinary: Bool { properties.last?.isBinary ?? false }

  /// - Parameter isDecoded: Whether the file was UTF-16, so that its charsets apply only to quoted-printable.
  consuming func contact(inheriting parent: String?, isDecoded: Bool, _ context: HandlerContext) throws -> Contact {
    var properties = properties
    var hasLineBreak: Set<Int> = []
    for value in pending {
      let bytes = value.header.isQuotedPrintable ? value.bytes.decodingQuotedPrintable() : value.bytes
      if value.header.isBinary {
        properties[value.index].raw = String(decoding: bytes.filter { $0 > .space }, as: UTF8.self)
      } else {
        let isTranscoded = isDecoded && !value.header.isQuotedPrintable
        let text = try decode(bytes, label: isTranscoded ? nil : value.header.charset, line: value.line, context)
        properties[value.index].raw = Self.escapingLineBreaks(text)
        if properties[value.index].raw != text { hasLineBreak.insert(value.index) }
      }
    }
    let stated = (version ?? parent).flatMap(Contact.Version.init)
    let taken =
      stated ?? Contact.Version.allCases.first { $0.rawValue.first == version?.first }
      ?? (hasOldSyntax ? .vCard21 : .vCard3)
    if stated == nil {
      let found = version.map { "the version '\($0.excerpt)'" } ?? "no version"
      context.report(
        .repaired, .vCardStructure, "the card has \(found), and was taken as \(taken.rawValue)", line: line)
    }
    if taken == .vCard21 || version == nil {
      for index in properties.indices {
        if properties[index].key == "N" || properties[index].key == "ADR" {
          // Here a comma parts nothing.
          properties[index].raw = properties[index].raw.split(unescaped: .comma).joined(separator: "\\,")
        } else {
          properties[index].isSpelledAs21 = !hasLineBreak.contains(index)
        }
      }
    }
    var card = Contact(version: taken, properties: properties)
    card.isFromVCard.value = true
    return card
  }

  /// A value that declares no charset and is not UTF-8 has the one that the user gives, or that of the card's other values.
  private func decode(_ bytes: [UInt8], label: String?, line: Int, _ context: HandlerContext) throws -> String {
    if let label { return try bytes.decodingText(label: label, line: line, context) }
    if let text = String(validating: bytes, as: UTF8.self) { return text }
    let stated = context.value(of: .encoding)?.name
    if stated == nil, let charsetHint, Charset(charsetHint) != .utf8 {
      context.report(
        .repaired, .encoding, "text in no declared encoding was read as \(charsetHint.excerpt)", line: line)
    }
    return try bytes.decodingText(label: stated ?? charsetHint, line: line, context)
  }

  private static func escapingLineBreaks(_ text: String) -> String {
    guard text.utf8.contains(where: { $0.isLineEnd }) else { return text }
    var result: [UInt8] = []
    var wasReturn: Bool = false
    text.forEachUnit { byte, isEscaped in
      if byte.isLineEnd {
        if byte == .carriageReturn || !wasReturn { result += "\\n".utf8 }
      } else {
        result += isEscaped || byte == .backslash ? [.backslash, byte] : [byte]
      }
      wasReturn = byte == .carriageReturn
    }
    return String(decoding: result, as: UTF8.self)
  }
}
