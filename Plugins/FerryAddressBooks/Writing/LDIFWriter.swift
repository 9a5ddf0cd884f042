import FerryKit

/// Writes contacts as Thunderbird does. Groups come last, when their members' names are known.
final class LDIFWriter {
  private static let lineLength: Int = 76
  private static let personClasses: [String] = [
    "top", "person", "organizationalPerson", "inetOrgPerson", "mozillaAbPersonAlpha",
  ]
  private static let attributeNames: [String] = Vocabulary.attributes.map { String($0.key.prefix { $0 != "/" }) }

  private let sink: ByteSink
  private let context: HandlerContext
  private var builder: RowBuilder
  /// The distinguished name of each person, under the URIs by which a group may know them.
  private var names: [String: String] = [:]
  private var groups: [(entry: [UInt8], members: [String], location: Location)] = []

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
    builder = RowBuilder(.ldif, context)
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Contact> {
    let writer = LDIFWriter(sink, context)
    return RecordSink { contact in
      for card in try contact.version == .vCard3 ? [contact] : contact.converted(to: .vCard3, context) {
        try writer.write(card)
      }
    } finish: {
      try writer.writeGroups()
    }
  }

  private func write(_ card: Contact) throws {
    let isGroup = card.kind == .group
    let photo = card.photo.flatMap { context.types.type(of: $0) == .jpeg ? $0 : nil }
    var isPhotoPending = photo != nil
    builder.fill(from: card) { property in
      if isPhotoPending, property.name == "PHOTO", !property["ENCODING"].isEmpty {
        isPhotoPending = false
        return true
      }
      return isGroup && property.name.asciiUppercased.hasPrefix("X-ADDRESSBOOKSERVER-")
    }
    let email = isGroup ? nil : card.emails.first?.value
    let parts = [(card.displayName ?? "").nonBlank.map { "cn=\($0)" }, email.map { "mail=\($0)" }].compactMap(\.self)
    let name = parts.joined(separator: ",")
    if builder.cells.isEmpty { context.report(.invented, .name, "an entry needs one") }
    var entry = Self.line("dn", name.nonBlank ?? "cn=")
    for objectClass in isGroup ? ["top", "groupOfNames"] : Self.personClasses {
      entry += Self.line("objectclass", objectClass)
    }
    for cell in builder.cells {
      switch cell.place {
      case .column(let index, _): entry += Self.line(Self.attributeNames[index], cell.text)
      case .extra(let heading): entry += Self.line(heading, cell.text)
      }
    }
    if let photo { entry += Self.folded("jpegPhoto:: " + photo.base64EncodedString()) }
    guard !isGroup else { return groups.append((entry, card.members, context.location)) }
    for uri in [email.map { "mailto:" + $0 }, card.identifier.map { "urn:uuid:" + $0.trimmingPrefix("urn:uuid:") }] {
      if let uri { names[uri.asciiLowercased] = name }
    }
    try sink.write(entry + [.lineFeed])
  }

  private func writeGroups() throws {
    for (entry, members, location) in groups {
      try sink.write(entry)
      for member in members {
        var name = names[member.asciiLowercased]
        if member.hasPrefix("ldap:///") { name = String(member.trimmingPrefix("ldap:///")) }
        if member.hasPrefix("mailto:") { name = name ?? "mail=" + member.trimmingPrefix("mailto:") }
        guard let name else {
          context.report(.dropped, .contactGroups, "the member '\(member.excerpt)' is not in the book", at: location)
          continue
        }
        if member.hasPrefix("urn:") {
          context.report(.approximated, .contactGroups, "a member is known by name", at: location)
        }
        try sink.write(Self.line("member", name))
      }
      try sink.write([.lineFeed])
    }
  }

  /// A value stands in base64 unless it is printable ASCII that could not be taken for anything else.
  private static func line(_ name: String, _ value: String) -> [UInt8] {
    let isSafe =
      value.utf8.allSatisfy { $0 >= .space && $0 < .delete } && value.utf8.last != .space
      && ![.space, .colon, .lessThan].contains(value.utf8.first)
    return folded(isSafe ? "\(name): \(value)" : "\(name):: \(Data(value.utf8).base64EncodedString())")
  }

  private static func folded(_ line: String) -> [UInt8] {
    var bytes: [UInt8] = []
    var length = 0
    for byte in line.utf8 {
      if length == lineLength {
        bytes += "\n ".utf8
        length = 1
      }
      bytes.append(byte)
      length += 1
    }
    return bytes + [.lineFeed]
  }
}
