import FerryKit

/// RFC 7095. A file is one card, or an array of them.
enum JCard {
  private static let cardShape: String = "[\"vcard\", [properties]]"

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Contact) throws -> Void) throws {
    let noCard = TransferError(.malformed, "the file holds no jCard", advice: "a card is \(cardShape)")
    var json = try JSONReader(source, format: "jCard", context)
    guard try json.enterArray() else { throw noCard }
    var number = 0
    var hasCard = false
    while try json.nextElement() {
      number += 1
      var card = try json.readValue()
      if number == 1 && card == .string("vcard") {
        // The outermost array is itself the card.
        var parts = [card]
        while try json.nextElement() { parts.append(try json.readValue()) }
        card = .array(parts)
        hasCard = try take(card, number: number, context, emit)
        break
      }
      hasCard = try take(card, number: number, context, emit) || hasCard
    }
    try json.finish()
    guard hasCard else { throw noCard }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Contact> {
    var json = JSONWriter(sink)
    // One card stands alone and several go into an array, so the first waits until that is known.
    var first: Contact?
    var isInArray = false
    return RecordSink { contact in
      for card in try contact.converted(to: .vCard4, context) {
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
    _ card: JSONValue, number: Int, _ context: HandlerContext, _ emit: (Contact) throws -> Void
  ) throws -> Bool {
    let location = Location(file: context.location.file, record: number)
    guard let parts = card.elements, parts.count > 1, parts[0] == .string("vcard"), let entries = parts[1].elements
    else {
      context.report(.skipped, .record, "it is not \(cardShape)", at: location)
      return false
    }
    let version = entries.first { $0.elements?.first?.string?.asciiLowercased == "version" }
    let stated = version?.elements?.last?.texts.first
    var contact = Contact(version: stated.flatMap(Contact.Version.init) ?? .vCard4)
    for (position, entry) in zip(1..., entries) {
      if let property = Contact.Property(jCard: entry, contact.version) {
        if property.key != "VERSION" { contact.properties.append(property) }
      } else {
        context.report(
          .dropped, .contactOther, "property \(position) is not [name, {parameters}, type, value]", at: location)
      }
    }
    try emit(contact)
    return true
  }

  private static func write(_ card: Contact, _ json: inout JSONWriter) throws {
    try json.startArray()
    try json.write(.string("vcard"))
    try json.startArray()
    for property in [Contact.Property("VERSION", text: "4.0")] + card.properties {
      json.breakLine(indent: 2)
      try json.write(property.jCard)
    }
    json.breakLine()
    try json.end()
    try json.end()
  }
}
