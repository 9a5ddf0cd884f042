@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryText

extension Reader<Contact> {
  /// Reads places as the text plugin does, and then finds contact details among their words.
  static var text: Self {
    let facets: [Facet] = [
      .name, .summary, .coordinate, .link, .contactPhones, .contactEmails, .contactOrganization,
    ]
    return Reader(.plainText, keeps: Fidelity(facets)) { source, context, emit in
      var reader = TypedContactReader(context: context)
      try TextPlugin.reader.stream(source, context) { try reader.take($0, emit) }
      try reader.releaseWaiting(emit)
    }
    .ofProse
    .avoided { contacts in
      let haveNoDetails = contacts.flatMap(\.properties).allSatisfy { ["FN", "N", "GEO", "NOTE"].contains($0.key) }
      return haveNoDetails && !contacts.isEmpty && contacts.allSatisfy { $0.coordinate != nil }
    }
  }
}

/// Makes cards of blocks of text, and tells a mail's body and its closing from the signature below them.
private struct TypedContactReader {
  /// A mail has fewer paragraphs than this, so a longer run of blocks without details is a list of names.
  private static let mostWaiting: Int = 20
  private static let closings: Set<String> = [
    "best", "best regards", "kind regards", "warm regards", "warmest regards", "with kind regards", "regards",
    "best wishes", "all the best", "sincerely", "yours sincerely", "sincerely yours", "yours faithfully", "yours truly",
    "yours", "thanks", "thank you", "many thanks", "thanks and regards", "thanks regards", "cheers", "warmly",
    "respectfully", "take care", "br", "mit freundlichen grüßen", "mit freundlichen grüssen", "freundliche grüße",
    "viele grüße", "beste grüße", "liebe grüße", "herzliche grüße", "mfg", "cordialement", "bien cordialement",
    "bien à vous", "saludos", "un saludo", "saludos cordiales", "atentamente",
  ]

  let context: HandlerContext
  /// Blocks without details, which may yet prove to be the body of a mail.
  private var waiting: [(contact: Contact, line: Int?)] = []

  init(context: HandlerContext) { self.context = context }

  mutating func take(_ block: Gist, _ emit: (Contact) throws -> Void) throws {
    var gist = block
    let lines = [gist.name].compactMap(\.self) + (gist.summary?.lines ?? [])
    if let end = Self.endOfMail(in: lines) {
      let body = waiting.compactMap(\.contact.displayName) + lines[...end]
      if body != ["--"] {
        context.report(.dropped, .summary, "'\(body.joined(separator: " ").excerpt)' is a mail's text, not a person")
      }
      waiting = []
      gist.name = lines.dropFirst(end + 1).first
      gist.summary = lines.dropFirst(end + 2).joined(separator: "\n").nonBlank
      if gist.facets.isEmpty { return }
    }
    let line = context.location.line
    for contact in TypedContact.people(in: gist) ?? [contact(of: gist)] {
      waiting.append((contact, line))
      let hasDetails = contact.properties.contains { !["FN", "N", "NOTE"].contains($0.key) }
      if hasDetails || waiting.count > Self.mostWaiting { try releaseWaiting(emit) }
    }
  }

  mutating func releaseWaiting(_ emit: (Contact) throws -> Void) throws {
    for (contact, line) in waiting {
      context.location.line = line
      try emit(contact)
    }
    waiting = []
  }

  /// The last line before a signature. Below a person's details, or as their last words, a closing is just a note.
  private static func endOfMail(in lines: [String]) -> Int? {
    guard let first = lines.firstIndex(where: isClosing) else { return nil }
    let end = first + lines[first...].prefix(while: isClosing).count - 1
    let isAddressed = lines[end].trimmed == "--" || lines[end].hasSuffix(",")
    let isFollowed = isAddressed || lines[(end + 1)...].contains(where: TypedContact.hasDetails)
    if first == 0 { return end }
    guard isFollowed, !lines[..<first].contains(where: TypedContact.hasDetails) else { return nil }
    return end
  }

  private static func isClosing(_ line: String) -> Bool {
    guard line.utf8.count < 40, line.trimmed != "--" else { return line.trimmed == "--" }
    guard !line.containsByte(where: { $0 == .colon || $0.isASCIIDigit }) || line.startsIgnoringCase(with: "sent") else {
      return false
    }
    let words = line.lowercased().unicodeScalars.split { $0.isSpace || $0.isOne(of: ",.!&") }.map(String.init).joined(
      separator: " ")
    return closings.contains(words) || words.hasPrefix("sent from my ")
  }

  private func contact(of block: Gist) -> Contact {
    var typed = TypedContact()
    var gist = block
    let name = gist.name.flatMap { typed.take($0) ? nil : typed.takeName(from: $0) }
    let rest = (gist.summary?.lines ?? []).filter { !typed.take($0) }
    // Where a number or an address stands first, the name is the first line that is neither.
    let isNameLater = name == nil && gist.name != nil
    var lines = rest[...]
    gist.name = isNameLater ? lines.popFirst() : name
    gist.summary = lines.joined(separator: "\n").nonBlank
    if typed.contact.properties.contains(where: { $0.key == "URL" && $0.text == gist.link?.absoluteString }) {
      gist.link = nil
    }
    gist.summary = (typed.remarks + [gist.summary].compactMap(\.self)).joined(separator: "\n").nonBlank
    var contact = Contact(gist, context)
    contact.properties += typed.contact.properties
    return contact
  }
}
