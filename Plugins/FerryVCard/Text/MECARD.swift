@_spi(Plugins) import FerryKit

extension ContentType {
  /// The contact format of QR codes, with a card on each line.
  static let meCard: ContentType = ContentType("dev.ferry.mecard", conformingTo: [.plainText], displayName: "MECARD")
}

/// Reads `MECARD:N:Lind,Mara;TEL:+15550100123;;`.
enum MECARD {
  private static let mark: String = "MECARD:"
  private static let addressPartCount: Int = 7

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    let linesToLookAt = 4
    let lines = sample.text.split(maxSplits: linesToLookAt, whereSeparator: \.isLineEnd).prefix(linesToLookAt)
    let starts = lines.map { String(decoding: $0.drop(while: \.isBlank).prefix(mark.count), as: UTF8.self) }
    return starts.contains { $0.asciiUppercased == mark } ? .meCard : nil
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    try source.forEachLine(context) { line in
      guard let text = line.trimmed.nonBlank else { return }
      guard text.asciiUppercased.hasPrefix(mark) else {
        return context.report(.dropped, .summary, "'\(text.excerpt)' is no MECARD")
      }
      var contact = Contact()
      for entry in String(text.dropFirst(mark.count)).split(unescaped: .semicolon) where entry.nonBlank != nil {
        // Cards may follow each other on one line.
        let startsCard = entry.trimmed.asciiUppercased.hasPrefix(mark)
        if startsCard {
          try emit(contact)
          contact = Contact()
        }
        add(String(entry.trimmed.dropFirst(startsCard ? mark.count : 0)), to: &contact)
      }
      try emit(contact)
    }
  }

  private static func add(_ entry: String, to contact: inout Contact) {
    let key = entry.prefix { $0 != ":" }.asciiUppercased
    let raw = String(entry.dropFirst(key.count + 1))
    let parts = raw.split(unescaped: .comma).map(\.unescaped.trimmed)
    let text = raw.unescaped.printable
    switch key {
    case "N" where contact.name == nil:
      // The family name comes first, unless there is only one name.
      var names = parts[...]
      let family = names.count > 1 ? names.removeFirst() : ""
      let given = names.joined(separator: " ")
      contact.name = Contact.Name(given: given, family: family)
      contact.formattedName = "\(given) \(family)".trimmed
    case "TEL-AV": contact.phones.append(Contact.Labeled(text, label: "video"))
    case "ADR":
      var address = Contact.Property("ADR", text: "")
      // An address that is not in its parts goes whole into the street, which is the third.
      let components = parts.count == addressPartCount ? parts : ["", "", text]
      address.components = components.map { [$0] }
      contact.properties.append(address)
    case "TEL", "EMAIL", "URL", "ORG", "TITLE", "NICKNAME", "BDAY":
      contact.properties.append(Contact.Property(key, text: text))
    default:
      let remark = key == "NOTE" || key == "MEMO" ? text : entry.unescaped.printable
      contact.note = [contact.note, remark].compactMap(\.self).joined(separator: "\n")
    }
  }
}
