@_spi(Plugins) import FerryKit

/// RFC 7095. A file is one card, or an array of them.
enum JCard {
  private typealias Heads = [JCardHead: Contact.Property.Head]

  private static let cardShape: String = "[\"vcard\", [properties]]"

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    let noCard = TransferError(.malformed, "the file holds no jCard", advice: "a card is \(cardShape)")
    var json = try JSONReader(source, format: "jCard", context)
    guard try json.enterArray() else { throw noCard }
    var number = 0
    var hasCard = false
    var heads = Heads()
    while try json.nextElement() {
      number += 1
      var card = try json.readValue()
      if number == 1 && card == .string("vcard") {
        // The outermost array is itself the card.
        var parts = [card]
        while try json.nextElement() { parts.append(try json.readValue()) }
        card = .array(parts)
        hasCard = try take(card, number: number, &heads, context, emit)
        break
      }
      hasCard = try take(card, number: number, &heads, context, emit) || hasCard
    }
    try json.finish()
    guard hasCard else { throw noCard }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Contact> {
    var json = JSONWriter(sink)
    // One card stands alone and several go into an array, so the first waits until that is known.
    var first: Card?
    var isInArray = false
    return RecordSink { contact in
      // Here a card may have others inside it, as it may not in vCard 4.0.
      let isReady = contact.version == .vCard4
      for contact in isReady ? [contact.completed(context)] : try contact.converted(to: .vCard4, context) {
        let card = Card(contact, context)
        if !isInArray {
          guard let earlier = first.take() else {
            first = card
            continue
          }
          isInArray = true
          try json.startArray()
          try write(earlier, &json)
        }
        json.breakLine()
        try write(card, &json)
      }
    } finish: {
      if let first { return try write(first, &json) }
      if !isInArray { try json.startArray() }
      try json.end()
    }
  }

  /// Emits a card, or reports that the value is none and returns `false`.
  private static func take(
    _ card: JSONValue, number: Int, _ heads: inout Heads, _ context: HandlerContext, _ emit: (Contact) throws -> Void
  ) throws -> Bool {
    let location = Location(file: context.location.file, record: number)
    guard let contact = contact(from: card, at: location, &heads, context) else {
      context.report(.skipped, .record, "it is not \(cardShape)", at: location)
      return false
    }
    try emit(contact)
    return true
  }

  private static func contact(
    from card: JSONValue, at location: Location, _ heads: inout Heads, _ context: HandlerContext
  ) -> Contact? {
    guard let parts = card.elements, parts.count > 1, parts[0] == .string("vcard"), let entries = parts[1].elements
    else { return nil }
    let version = entries.first { $0.elements?.first?.string?.asciiLowercased == "version" }
    let stated = version?.elements?.last?.texts.first
    var contact = Contact(version: stated.flatMap(Contact.Version.init) ?? .vCard4)
    for (position, entry) in zip(1..., entries) {
      guard var property = Contact.Property(jCard: entry, contact.version, heads: &heads) else {
        context.report(
          .dropped, .contactOther, "property \(position) is not [name, {parameters}, type, value]", at: location)
        continue
      }
      if let inner = entry.elements?.last.flatMap({ self.contact(from: $0, at: location, &heads, context) }) {
        property.raw = ""
        property.nested = [inner]
      }
      if property.key != "VERSION" { contact.properties.append(property) }
    }
    // Libraries that also read calendars give each card a list of those inside it.
    for value in parts.dropFirst(2).flatMap({ $0.elements ?? [$0] }) {
      guard let inner = self.contact(from: value, at: location, &heads, context) else {
        context.report(.dropped, .contactOther, "what follows the properties is not \(cardShape)", at: location)
        continue
      }
      contact.properties.append(Contact.Property("VCARD", raw: ""))
      contact.properties[contact.properties.count - 1].nested = [inner]
    }
    return contact
  }

  private static func write(_ card: Card, _ json: inout JSONWriter) throws {
    try json.startArray()
    try json.write(.string("vcard"))
    try json.startArray()
    for entry in card.entries {
      json.breakLine(indent: 2)
      try json.write(entry)
    }
    json.breakLine()
    try json.end()
    if !card.inner.isEmpty { try json.write(.array(card.inner.map(\.value))) }
    try json.end()
  }
}

/// A card as JSON, ready to be written.
private struct Card {
  var entries: [JSONValue] = []
  var inner: [Card] = []

  init(_ contact: Contact, _ context: HandlerContext) {
    entries = [Contact.Property("VERSION", text: contact.version.rawValue).jCard(context)]
    for property in contact.properties {
      guard let nested = property.nested.first.map({ Card($0, context) }) else {
        entries.append(property.jCard(context))
        continue
      }
      guard property.key != "VCARD" else {
        inner.append(nested)
        continue
      }
      let head = property.jCard(context).elements?.prefix(2) ?? []
      entries.append(.array(head + [.string("vcard"), nested.value]))
    }
  }

  var value: JSONValue {
    .array([.string("vcard"), .array(entries)] + (inner.isEmpty ? [] : [.array(inner.map(\.value))]))
  }
}
