import FerryKit

/// Reads a contact from each entry of LDIF (RFC 2849), and a group from each mailing list.
struct LDIFReader {
  private typealias Attribute = LDIFEntry.Attribute

  private static let headings: [String: Column] = Dictionary(
    uniqueKeysWithValues: zip(Vocabulary.attributes, Layout.ldif.columns).flatMap { attribute, column in
      attribute.key.split(separator: "/").map { ($0.asciiLowercased, column) }
    })

  private let context: HandlerContext
  private var attributes: [LDIFEntry.Attribute] = []
  /// The line that is being unfolded, and the lines on which it and its entry start.
  private var line: (text: String, number: Int)?
  private var entryLine: Int?
  private var prototypes: Prototypes = Prototypes()

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    var reader = LDIFReader(context: context)
    try source.forEachLine(context) { text in
      let number = context.location.line ?? 1
      if text.hasPrefix(" "), reader.line != nil {
        reader.line?.text += text.unicodeScalars.dropFirst().map(Character.init)
        return try context.check(reader.line?.text.utf8.count ?? 0, against: .valueSize)
      }
      try reader.endLine()
      // Files that were joined may lack the empty line between two entries.
      if text.nonBlank == nil || text.prefix(3).asciiLowercased == "dn:" { try reader.endEntry(emit) }
      if text.nonBlank != nil { reader.line = (text, number) }
    }
    try reader.endLine()
    try reader.endEntry(emit)
  }

  /// The card of attributes that are at hand.
  static func card(of attributes: [LDIFEntry.Attribute], _ context: HandlerContext) throws -> Contact {
    var reader = LDIFReader(context: context, attributes: attributes)
    return try reader.card()
  }

  private mutating func endLine() throws {
    guard let (text, number) = line.take(), !text.hasPrefix("#") else { return }
    let name = String(text.unicodeScalars.prefix { $0 != ":" })
    guard name.utf8.count < text.utf8.count, !name.isEmpty, !name.contains(" ") else {
      if text == "-" { return }
      return try context.salvage(TransferError(.malformed, "'\(text.excerpt)' is no attribute of LDIF", line: number))
    }
    guard name.asciiLowercased != "version" || !attributes.isEmpty else { return }
    entryLine = entryLine ?? number
    let rest = text.unicodeScalars.dropFirst(name.unicodeScalars.count + 1)
    switch rest.first {
    case ":":
      guard let data = Data(base64Encoded: String(rest.dropFirst()).trimmed) else {
        return try context.salvage(
          TransferError(.malformed, "the value of '\(name.excerpt)' is not base64", line: number))
      }
      attributes.append(Attribute(name: name, value: "", data: data))
    case "<":
      context.report(
        .dropped, .contactOther,
        "'\(name.excerpt)' points to \(String(rest.dropFirst()).trimmed.excerpt), which is never fetched", line: number)
    default:
      attributes.append(Attribute(name: name, value: String(rest).trimmed))
    }
  }

  private mutating func endEntry(_ emit: (Contact) throws -> Void) throws {
    guard let start = entryLine.take() else { return }
    let current = context.location.line
    context.location.line = start
    defer {
      attributes = []
      context.location.line = current
    }
    if let change = attributes.first(where: { $0.name.asciiLowercased == "changetype" }), change.value != "add" {
      return context.report(.skipped, .record, "it is a change ('\(change.value.excerpt)'), and no entry")
    }
    var card = try card()
    card.remember(LDIFEntry(attributes: attributes, properties: card.properties))
    try emit(card)
  }

  private mutating func card() throws -> Contact {
    var entry = LineClaims(attributes.map { ($0.name, $0) })
    let photo = entry.take("jpegPhoto", \.data)
    let isGroup = try entry.takeAll("objectClass", text).contains { $0.asciiLowercased.hasPrefix("groupof") }
    let members = try (entry.takeAll("member", text) + entry.takeAll("uniqueMember", text)).map(Self.uri)
    entry.discard("dn", because: "it only says where in a directory the entry stands")
    entry.discard("changetype", because: "an entry that is added is an entry")
    entry.discard("modifyTimestamp", because: "Thunderbird writes 0 for none") { $0.value == "0Z" || $0.value == "0" }

    // The other attributes are read as the cells of a row, which keeps those that it does not know.
    var columns: [Column] = []
    var cells: [String] = []
    var seen: Set<Column> = []
    for (key, attribute) in entry.unclaimed {
      let name = key.asciiLowercased
      var value = try text(of: attribute)
      // Such a link may have a label after a blank.
      if name == "labeleduri", let blank = value.firstIndex(of: " ") {
        columns.append(Column(part: .unknown, heading: "Link label"))
        cells.append(String(value[blank...]))
        value = String(value[..<blank])
      }
      var column = Self.headings[name] ?? Column(part: .unknown)
      column.takeFreePlace(among: &seen)
      column.heading = key
      columns.append(column)
      cells.append(value)
    }
    var builder = CardBuilder(columns, prototypes: prototypes, context)
    var card = builder.card(of: cells)
    prototypes = builder.prototypes
    if card.properties.isEmpty, let name = attributes.first { card.formattedName = try text(of: name) }
    if photo != nil { card.photo = photo }
    guard isGroup || !members.isEmpty else { return card }
    card.name = nil
    card.kind = .group
    card.members = members
    return card
  }

  /// A value as text. Bytes that are none, such as a certificate's, stay in base64.
  private func text(of attribute: Attribute) throws -> String {
    guard let data = attribute.data else { return attribute.value }
    guard !attribute.name.contains(";binary"), !data.contains(0) else { return data.base64EncodedString() }
    return try String(decoding: ByteSource(data).decodingText(label: "UTF-8", context).readAll(context), as: UTF8.self)
  }

  /// Thunderbird knows a member by the address at the end of its name.
  private static func uri(ofMember name: String) -> String {
    guard let mark = name.ranges(of: "mail=").last else { return "ldap:///" + name }
    return "mailto:" + name[mark.upperBound...].prefix { $0 != "," }
  }
}
