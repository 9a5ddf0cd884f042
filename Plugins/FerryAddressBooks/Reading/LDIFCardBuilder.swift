@_spi(Plugins) import FerryKit

/// Makes a card of an entry's attributes, most of which are read as the cells of a row.
struct LDIFCardBuilder {
  private typealias Attribute = LDIFEntry.Attribute

  /// The number of a block for an address in one piece, apart from the one that `street` and `l` make.
  private static let wholeAddress: Int = 2

  let context: HandlerContext
  /// What made the latest card. Most entries have the same attributes as the one before them.
  private var latest: (columns: [Column], builder: CardBuilder)?

  init(context: HandlerContext) { self.context = context }

  mutating func card(of source: LDIFEntry) throws -> Contact {
    var entry = LineClaims(source.attributes.filter(mayGoOnCard).map { ($0.name, $0) })
    let photo = entry.take("jpegPhoto", \.data) ?? entry.take("thumbnailPhoto", \.data)
    let members = try (entry.takeAll("member", text) + entry.takeAll("uniqueMember", text)).map(Self.uri)
    entry.discard("objectClass", because: "it says whether the entry is a person or a group")
    entry.discard("dn", because: "it only says where in a directory the entry stands")
    entry.discard("changetype", because: "an entry that is added is an entry")
    entry.discard("modifyTimestamp", because: "Thunderbird writes 0 for none") { $0.value == "0Z" || $0.value == "0" }
    let revision = entry.take("modifyTimestamp") { Self.revision($0.value) }
    let names = source.values(of: "cn")
    entry.discard("displayName", because: "it says the name again") { $0.text == names.first }
    let addresses = Set(source.values(of: "mail").map(\.asciiLowercased))
    entry.discard("proxyAddresses", because: "it says an address again") {
      $0.text?.mailAlias.map { addresses.contains($0.asciiLowercased) } == true
    }

    var columns: [Column] = []
    var cells: [String] = []
    for (key, attribute) in entry.unclaimed {
      for (column, cell) in Self.cells(of: key, try text(of: attribute), isNamed: !names.isEmpty) {
        columns.append(column)
        cells.append(cell)
      }
    }
    var builder = takeBuilder(for: columns)
    var card = builder.card(of: cells)
    latest = (columns, builder)
    if card.properties.isEmpty { card.formattedName = source.distinguishedName }
    if photo != nil { card.photo = photo }
    if let revision { card.properties.append(Contact.Property("REV", text: revision)) }
    guard source.isGroup || !members.isEmpty else { return card }
    card.name = nil
    card.kind = .group
    card.members = members
    return card
  }

  private mutating func takeBuilder(for columns: [Column]) -> CardBuilder {
    let earlier = latest.take()
    if let earlier, earlier.columns == columns { return earlier.builder }
    var distinct = columns
    var seen: Set<Column> = []
    for index in distinct.indices { distinct[index].takeFreePlace(among: &seen) }
    return CardBuilder(distinct, prototypes: earlier?.builder.prototypes ?? Prototypes(), context)
  }

  private func mayGoOnCard(_ attribute: Attribute) -> Bool {
    let isSecret = LDIFWords.isSecret(attribute.name)
    guard isSecret || attribute.isReference else { return true }
    let name = attribute.name
    if isSecret {
      // No message shows bytes.
      let secret = RecordField.Value.bytes(attribute.data ?? Data(attribute.value.utf8))
      context.report(
        .dropped, RecordField(name, .contactOther, secret, title: "passwords"), "a password goes on no card")
    } else {
      let field = RecordField(name, .contactOther, .text(attribute.value), title: "'\(name.excerpt)'")
      context.report(.dropped, field, "it points to \(attribute.value.excerpt), which is never fetched")
    }
    return false
  }

  private static func cells(of key: String, _ value: String, isNamed: Bool) -> [(column: Column, cell: String)] {
    let name = key.asciiLowercased
    switch name {
    case "postaladdress", "homepostaladdress":
      let lines = value.split(separator: "$").map {
        $0.trimmed.replacing(#"\24"#, with: "$").replacing(#"\5C"#, with: #"\"#)
      }
      let label = name == "postaladdress" ? "work" : "home"
      return [
        (
          Column(part: .value(.address), label: label, number: wholeAddress, heading: key),
          lines.joined(separator: "\n")
        )
      ]
    case "displayname" where !isNamed:
      return [(Column(part: .fullName, heading: key), value)]
    case "proxyaddresses":
      if let alias = value.mailAlias { return [(Column(part: .value(.email), heading: key), alias)] }
    default:
      break
    }
    var column = LDIFWords.columns[name] ?? Column(part: .unknown, heading: key)
    // Thunderbird's custom fields have the headings that its tables give them.
    if column.part != .unknown { column.heading = key }
    // Such a link may have a label after a blank.
    guard name == "labeleduri", let (link, label) = value.parted(at: " ") else { return [(column, value)] }
    return [(Column(part: .unknown, heading: "Link label"), label), (column, link)]
  }

  /// A time in ISO 8601, from Thunderbird's seconds or a directory's `20240501100000Z`.
  private static func revision(_ text: String) -> String? {
    let digits = text.hasSuffix("Z") ? text.dropLast() : text[...]
    guard digits.utf8.allSatisfy(\.isASCIIDigit) else { return nil }
    guard digits.count == "20240501100000".count else {
      let mostDigitsOfSeconds = 10
      guard digits.count <= mostDigitsOfSeconds, let seconds = Double(digits) else { return nil }
      return Timestamp.text(of: Date(timeIntervalSince1970: seconds))
    }
    let part = stride(from: 0, to: digits.count, by: 2).map { digits.dropFirst($0).prefix(2) }
    let spelled = "\(part[0])\(part[1])-\(part[2])-\(part[3])T\(part[4]):\(part[5]):\(part[6])Z"
    return Timestamp(spelled) == nil ? nil : spelled
  }

  /// A value as text. Bytes that are none, such as a certificate's, stay in base64.
  private func text(of attribute: Attribute) throws -> String {
    guard let data = attribute.data else { return attribute.value }
    let name = attribute.name.asciiLowercased
    let isBinary = name.containsBytes(of: ";binary") || name.hasSuffix("guid") || data.contains(0)
    guard !isBinary else { return data.base64EncodedString() }
    return try Array(data).decodingText(label: "UTF-8", line: context.location.line ?? 1, context)
  }

  /// Thunderbird knows a member by the address at the end of its name.
  private static func uri(ofMember name: String) -> String {
    guard let mark = name.ranges(of: "mail=").last else { return "ldap:///" + name }
    return "mailto:" + unescapedValue(startingAt: name[mark.upperBound...])
  }

  /// One value of a distinguished name. A backslash comes before a mark, or before a byte in hexadecimal.
  private static func unescapedValue(startingAt text: Substring) -> String {
    var rest = Array(text.utf8)[...]
    var bytes: [UInt8] = []
    while let byte = rest.popFirst(), byte != .comma {
      if byte != .backslash {
        bytes.append(byte)
      } else if case let digits = rest.prefix(2).compactMap(\.hexDigitValue), digits.count == 2 {
        bytes.append(UInt8(digits[0]) << 4 | UInt8(digits[1]))
        rest = rest.dropFirst(2)
      } else if let mark = rest.popFirst() {
        bytes.append(mark)
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}

extension String {
  /// The address in one of Active Directory's `smtp:` aliases.
  fileprivate var mailAlias: String? { startsIgnoringCase(with: "smtp:") ? String(dropFirst("smtp:".count)) : nil }
}
