@_spi(Plugins) import FerryKit

/// Gathers content lines into cards, so that one bad card never costs the others.
///
/// A `BEGIN` inside a vCard 2.1 card is taken to nest. If the outer card's `END` then never comes, the inner cards
/// are set free again.
struct CardReader {
  private final class KnownHeader {
    let bytes: [UInt8]
    let header: Header
    let isVersion: Bool

    init(_ bytes: Bytes, _ header: Header) {
      self.bytes = Array(bytes)
      self.header = header
      isVersion = header.property.key == "VERSION"
    }
  }

  private static var endSize: Int { "END:VCARD".utf8.count }
  private static var headerSlots: Int { 512 }

  private let context: HandlerContext
  private let isDecoded: Bool
  /// The version of the card around a vCard 3.0 agent.
  private let outerVersion: String?
  private var open: [OpenCard] = []
  /// The headers that were parsed lately, each in the slot of its hash.
  private var headers: [KnownHeader?] = Array(repeating: nil, count: Self.headerSlots)
  /// Cards that are complete, with the lines that they start on.
  private var ready: [(contact: Contact, line: Int)] = []
  /// Lines outside any card, which are reported once it is clear that the file has one.
  private var strays: [(text: String, line: Int)] = []
  private var hasCard: Bool = false

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    let wide = Charset(sniffing: try source.peek(64))
    var reader = CardReader(context: context, isDecoded: wide != nil, outerVersion: nil)
    try reader.read(wide == nil ? source : source.decodingText(context)) { contact, line in
      context.location.line = line
      try emit(contact)
    }
    guard reader.hasCard else {
      throw TransferError(
        .malformed, "the file holds no vCard",
        advice: reader.strays.first.map { "it starts with '\($0.text)', not BEGIN:VCARD" } ?? "it is empty")
    }
  }

  /// The cards in the text of a vCard 3.0 `AGENT`.
  static func cards(in text: String, _ context: HandlerContext) throws -> [Contact] {
    var reader: CardReader = CardReader(context: context, isDecoded: true, outerVersion: "3.0")
    var cards: [Contact] = []
    try reader.read(ByteSource(Data(text.utf8))) { contact, _ in cards.append(contact) }
    return cards
  }

  private mutating func read(_ source: ByteSource, _ emit: (Contact, Int) throws -> Void) throws {
    var lines = LineReader(source, limit: context.value(of: .valueSize))
    var isReading = true
    while isReading {
      isReading = try lines.next()
      if isReading { try take(lines.line, number: lines.number) } else { try finish() }
      if isReading && lines.hasStrayBreak {
        repaired("ignored a soft line break before the next property", lines.number)
      }
      if isReading && lines.hasFoldedBreaks {
        repaired("took the blanks after soft line breaks as folds", lines.number)
      }
      guard !ready.isEmpty else { continue }
      for (contact, line) in ready { try emit(contact, line) }
      ready.removeAll(keepingCapacity: true)
    }
  }

  /// A line that `isParted` from a longer one is not parted again, since that might never end.
  private mutating func take(_ line: [UInt8], number: Int, isParted: Bool = false) throws {
    if line.first?.isASCII == false, line.starts(with: [UInt8].utf8ByteOrderMark) {
      let rest = line.drop { !$0.isASCII || $0 <= .space }
      return rest.isEmpty ? () : try take(Array(rest), number: number, isParted: isParted)
    }
    if line.spells("BEGIN:VCARD") { return try begin(number) }
    if line.spells("END:VCARD") { return open.isEmpty ? stray(line, number) : try close() }
    if !isParted, let parts = Self.lines(runTogetherIn: line) {
      repaired("parted a card that stands on one line into its properties", number)
      for part in parts { try take(Array(part.utf8), number: number, isParted: true) }
      return
    }
    if Self.startsWithEnd(line), !open.isEmpty {
      repaired("parted END:VCARD from what follows it on its line", number)
      try close()
      return try take(Array(line.dropFirst(Self.endSize)), number: number)
    }
    let isProperty = try line.withUnsafeBufferPointer { bytes in
      guard let colon = ContentLine.endOfHead(in: bytes),
        let header = try header(Bytes(rebasing: bytes[..<colon]), line: number)
      else {
        return false
      }
      return try add(header, value: Bytes(rebasing: bytes[(colon + 1)...]), line: number)
    }
    guard !isProperty, line.contains(where: { $0 > .space }) else { return }
    let isIgnorable = line[0] == .numberSign || line.elementsEqual("N".utf8) || line.elementsEqual("FN".utf8)
    guard !isIgnorable, !open.isEmpty else { return stray(line, number) }
    guard open[open.count - 1].continueValue(with: line, line: number) else {
      open[open.count - 1].addRemark(line, line: number)
      return repaired("put '\(Self.excerpt(line))', which is no property, into a note", number)
    }
    try context.check(open[open.count - 1].lastValueSize, against: .valueSize)
    // Unindented base64 is how vCard 2.1 itself shows it.
    if !open[open.count - 1].isInBinary { repaired("joined '\(Self.excerpt(line))' to the value before it", number) }
  }

  /// The lines of a card whose line breaks have become blanks or `\n`, if `line` is such a card.
  private static func lines(runTogetherIn line: [UInt8]) -> [String]? {
    let begin = "BEGIN:VCARD"
    guard line.count > begin.utf8.count + endSize, line[0].asciiLowercased == UInt8(ascii: "b"),
      Array(line.prefix(begin.utf8.count)).spells("BEGIN:VCARD")
    else { return nil }
    let text = String(decoding: line, as: UTF8.self)
    if text.dropFirst(begin.count).hasPrefix("\\") {
      let lines = text.replacing("\\r", with: "").split(separator: "\\n").map(String.init)
      return lines.count > 1 ? lines : nil
    }
    var lines: [String] = []
    for word in text.split(separator: " ", omittingEmptySubsequences: false) {
      let name = String(word.prefix { $0 != ":" && $0 != ";" })
      let isKnown =
        Header(name)?.property.isStandard == true || name.hasPrefix("X-") || ["BEGIN", "END"].contains(name)
      if lines.isEmpty || (isKnown && name.count < word.count && name == name.asciiUppercased) {
        lines.append(String(word))
      } else {
        lines[lines.count - 1] += " " + word
      }
    }
    return lines.count > 1 ? lines.map(\.trimmed) : nil
  }

  /// Whether the line is an `END:VCARD` with a little after it, as when files were joined without a line end.
  private static func startsWithEnd(_ line: [UInt8]) -> Bool {
    let longestRest = 15
    return line.count > endSize && line.count <= endSize + longestRest && line[0].asciiLowercased == UInt8(ascii: "e")
      && Array(line.prefix(endSize)).spells("END:VCARD")
  }

  private mutating func header(_ bytes: Bytes, line: Int) throws -> KnownHeader? {
    let slot = bytes.reduce(0) { $0 &* 31 &+ Int($1) } & (Self.headerSlots - 1)
    if let known = headers[slot], known.bytes.elementsEqual(bytes) { return known }
    let text = try Array(bytes).decodingText(label: nil, line: line, context)
    headers[slot] = Header(text).map { KnownHeader(bytes, $0) }
    return headers[slot]
  }

  private mutating func add(_ known: KnownHeader, value: Bytes, line: Int) throws -> Bool {
    let isVersion = known.isVersion
    if isVersion, let card = open.last, card.isVersionFirst, !card.properties.isEmpty {
      repaired("a second VERSION starts a new card", line)
      try close()
      open.append(OpenCard(line: line))
    } else if open.isEmpty {
      guard known.header.property.isStandard, hasCard || isVersion else { return false }
      repaired("the card has no BEGIN:VCARD", line)
      try begin(line)
    }
    let top = open.count - 1
    if let encoding = known.header.misspelledEncoding { repaired("mended ENCODING=\(encoding.excerpt)", line) }
    guard isVersion else {
      open[top].add(known.header, value: value, line: line)
      return true
    }
    open[top].isVersionFirst = open[top].properties.isEmpty
    open[top].version = open[top].version ?? value.string.trimmed
    return true
  }

  private mutating func begin(_ line: Int) throws {
    if !hasCard {
      hasCard = true
      for stray in strays { repaired("ignored '\(stray.text)'", stray.line) }
    }
    if let card = open.last, card.version != "2.1" {
      repaired("the card has no END:VCARD", card.line)
      try close()
    }
    open.append(OpenCard(line: line))
  }

  private mutating func close() throws {
    let card = open.removeLast()
    let line = card.line
    let height = card.height
    let contact = try card.contact(inheriting: open.last?.version ?? outerVersion, isDecoded: isDecoded, context)
    guard !open.isEmpty else { return ready.append((contact, line)) }
    let top = open.count - 1
    guard height < context.value(of: .depth) else { throw Limit.depth.error(at: height, line: line) }
    open[top].height = max(open[top].height, height + 1)
    if open[top].properties.last.map({ $0.key != "AGENT" || !$0.isEmpty }) ?? true {
      open[top].properties.append(Contact.Property("VCARD", raw: ""))
      open[top].nestedLines.append(line)
    }
    open[top].properties[open[top].properties.count - 1].nested = [contact]
  }

  private mutating func finish() throws {
    for card in open {
      repaired("the card has no END:VCARD", card.line)
      var contact = try card.contact(inheriting: outerVersion, isDecoded: isDecoded, context)
      let inner = contact.properties.filter { $0.key == "VCARD" }.flatMap(\.nested)
      contact.properties.removeAll { $0.key == "VCARD" && !$0.nested.isEmpty }
      ready += [(contact, card.line)] + zip(inner, card.nestedLines).map { ($0, $1) }
    }
  }

  private mutating func stray(_ line: [UInt8], _ number: Int) {
    if hasCard { return repaired("ignored '\(Self.excerpt(line))'", number) }
    if strays.count < 1000 { strays.append((Self.excerpt(line), number)) }
  }

  private func repaired(_ detail: String, _ line: Int) {
    context.report(.repaired, .vCardStructure, detail, line: line)
  }

  private static func excerpt(_ line: [UInt8]) -> String { String(decoding: line.prefix(200), as: UTF8.self).excerpt }
}
