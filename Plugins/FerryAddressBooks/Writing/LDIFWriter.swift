@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// Writes contacts as Thunderbird does. Groups come last, when their members' names are known.
final class LDIFWriter: OriginalWriter {
  private static let jpegSignature: [UInt8] = [0xFF, 0xD8, 0xFF]
  private static let lineLength: Int = 76
  private static let attributeNames: [String] = Vocabulary.attributes.map { String($0.key.prefix { $0 != "/" }) }

  private let sink: ByteSink
  let context: HandlerContext
  private var fitter: RowFitter
  private var isAtStart: Bool = true
  /// The distinguished name of each person, under the URIs by which a group may know them.
  private var names: [String: String] = [:]
  private var groups: [(entry: [UInt8], members: [String], location: Location)] = []

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
    fitter = Self.fitter(reportingTo: context)
  }

  private static func fitter(reportingTo context: HandlerContext) -> RowFitter {
    var reader = LDIFCardBuilder(context: context.muted)
    return RowFitter(.ldif, context) { try reader.card(of: LDIFEntry(attributes: $0.map(attribute))) }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Contact> {
    let writer = LDIFWriter(sink, context)
    return RecordSink { contact in
      try writer.write(contact)
      writer.isAtStart = false
    } finish: {
      try writer.writeGroups()
    }
  }

  func screen(_ entry: LDIFEntry, asRead: Contact, for areas: [HiddenArea]) -> Contact? {
    var card = asRead
    card.remember(entry.screened(for: areas, context))
    return card
  }

  func writeAnew(_ contact: Contact) throws {
    for card in try contact.version == .vCard3 ? [contact] : contact.converted(to: .vCard3, context) {
      try writeEntry(of: card)
    }
  }

  private func writeEntry(of card: Contact) throws {
    let isGroup = card.kind == .group
    let attributes = try Self.attributes(of: card, using: &fitter)
    let name = LDIFEntry.name(for: card)
    if name.isEmpty { context.report(.invented, .name, "an entry needs one") }
    var entry = Self.line("dn", name.nonBlank ?? "cn=")
    for objectClass in LDIFEntry.classes(for: card) { entry += Self.line("objectclass", objectClass) }
    for attribute in attributes { entry += Self.line(attribute) }
    guard !isGroup else { return groups.append((entry, card.members, context.location)) }
    note(name, of: card)
    try sink.write(entry + [.lineFeed])
  }

  /// Writes the entry that a card was, with any edit, unless a person has become a group or the other way round.
  func write(_ original: LDIFEntry, of card: Contact, editedFrom asRead: Contact?) throws -> OriginalOutcome {
    let old = asRead ?? card
    if asRead == nil, !original.lines.isEmpty {
      if let name = original.distinguishedName { note(name, of: card) }
      try write(lines: original.lines)
      return .written
    }
    guard card.kind == old.kind, card.version == old.version, let name = original.distinguishedName else {
      return .givenUp
    }
    let entry = asRead == nil ? original : try patched(original, of: old, editedTo: card)
    guard card.members == old.members else {
      let others = entry.attributes.filter { !$0.isMember }
      groups.append((others.flatMap(Self.line), card.members, context.location))
      return .written
    }
    if card.kind != .group { note(name, of: card) }
    for attribute in entry.attributes { try sink.write(Self.line(attribute)) }
    try sink.write([.lineFeed])
    return .written
  }

  /// The entry with only the changed attributes replaced or, if that does not read back, all that are on the card.
  ///
  /// Its name, its classes and what goes on no card stay either way.
  private func patched(_ original: LDIFEntry, of old: Contact, editedTo card: Contact) throws -> LDIFEntry {
    var silent = Self.fitter(reportingTo: context.muted)
    let wanted = try Self.attributes(of: card, using: &silent)
    var entry = original
    entry.replace(try Self.attributes(of: old, using: &silent), with: wanted, namesakes: Self.namesakes)
    var reader = LDIFCardBuilder(context: context.muted)
    let reread = try reader.card(of: entry)
    let readsBack = try Set(Self.attributes(of: reread, using: &silent)) == Set(wanted)
    // This reports what of the edit finds no room.
    _ = try Self.attributes(of: readsBack ? card.without(repeatsIn: reread, beyond: wanted) : card, using: &fitter)
    if readsBack { return entry }
    context.report(.approximated, .contactOther, "the edited entry's attributes were named and ordered anew")
    entry.attributes = original.attributes.filter(\.goesOnNoCard) + wanted
    return entry
  }

  /// Writes an entry as its file had it. Only the first line of a file may give the version.
  private func write(lines: [String]) throws {
    let start = lines.prefix { !$0.startsIgnoringCase(with: "dn:") }
    var isInVersion = false
    let kept = start.filter { line in
      let continues = line.hasPrefix(" ")
      if !continues { isInVersion = line.startsIgnoringCase(with: "version:") }
      return isAtStart || !isInVersion
    }
    try sink.write((kept + lines.dropFirst(start.count)).joined(separator: "\n") + "\n\n")
  }

  /// What stands for a card's values. The fitter reports those that find no room.
  private static func attributes(of card: Contact, using fitter: inout RowFitter) throws -> [LDIFEntry.Attribute] {
    let properties = card.properties
    var own: [LDIFEntry.Attribute] = []
    var ownIndices: Set<Int> = []
    if let index = properties.firstIndex(where: { $0.key == "REV" }), let time = Timestamp(properties[index].text),
      let seconds = Int(exactly: time.date.timeIntervalSince1970), seconds > 0
    {
      own.append(LDIFEntry.Attribute(name: "modifytimestamp", value: "\(seconds)"))
      ownIndices.insert(index)
    }
    if let index = properties.firstIndex(where: { $0.key == "PHOTO" && !$0["ENCODING"].isEmpty }),
      let photo = card.photo, photo.starts(with: jpegSignature)
    {
      own.append(LDIFEntry.Attribute(name: "jpegPhoto", value: "", data: photo))
      ownIndices.insert(index)
    }
    if card.kind == .group {
      ownIndices.formUnion(properties.indices.filter { properties[$0].key.hasPrefix("X-ADDRESSBOOKSERVER-") })
    }
    return try fitter.cells(of: card, skipping: ownIndices).map(attribute) + own
  }

  private static func attribute(for cell: Cell) -> LDIFEntry.Attribute {
    switch cell.destination {
    case .column(let index, _): LDIFEntry.Attribute(name: attributeNames[index], value: cell.text)
    case .extra(let heading, _): LDIFEntry.Attribute(name: heading, value: cell.text)
    }
  }

  /// The names, in lower case, under which a file may have what is written under one.
  private static func namesakes(of name: String) -> [String] {
    let spellings = zip(attributeNames, Vocabulary.attributes).first { $0.0 == name }?.1.key ?? name
    return spellings.asciiLowercased.split(separator: "/").map(String.init)
  }

  private func note(_ name: String, of person: Contact) {
    let email = person.emails.first.map { "mailto:" + $0.value }
    for uri in [email, person.identifier.map { "urn:uuid:" + $0.trimmingPrefix("urn:uuid:") }] {
      if let uri { names[uri.asciiLowercased] = name }
    }
  }

  private func writeGroups() throws {
    for (entry, members, location) in groups {
      try sink.write(entry)
      for member in members {
        var name = names[member.asciiLowercased]
        if member.hasPrefix("ldap:///") { name = String(member.trimmingPrefix("ldap:///")) }
        if member.hasPrefix("mailto:") {
          name = name ?? "mail=" + String(member.trimmingPrefix("mailto:")).escapedForDirectory
        }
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

  private static func line(_ attribute: LDIFEntry.Attribute) -> [UInt8] {
    guard !attribute.isReference else { return Array("\(attribute.name):< \(attribute.value)\n".utf8) }
    guard let data = attribute.data else { return line(attribute.name, attribute.value) }
    return folded("\(attribute.name):: \(data.base64EncodedString())")
  }

  /// A value stands in base64 unless it is printable ASCII that could not be taken for anything else.
  private static func line(_ name: String, _ value: String) -> [UInt8] {
    let isSafe =
      !value.containsByte { $0 < .space || $0 >= .delete } && value.utf8.last != .space
      && ![.space, .colon, .lessThan].contains(value.utf8.first)
    return folded(isSafe ? name + ": " + value : name + ":: " + value.withBytes { Data($0).base64EncodedString() })
  }

  private static func folded(_ line: String) -> [UInt8] {
    line.withBytes { line in
      var bytes: [UInt8] = []
      bytes.reserveCapacity(line.count * 2)
      bytes += line.prefix(lineLength)
      // Each further line starts with a blank.
      for start in stride(from: lineLength, to: line.count, by: lineLength - 1) {
        bytes += "\n ".utf8
        bytes += line[start...].prefix(lineLength - 1)
      }
      bytes.append(.lineFeed)
      return bytes
    }
  }
}

extension Contact {
  /// The card without the values that an entry holds by repeating an attribute, which the layout alone would lose.
  ///
  /// Where one of their kind has not arrived, those that the layout placed stay, since they take up its room.
  fileprivate func without(repeatsIn entry: Contact, beyond layout: [LDIFEntry.Attribute]) -> Contact {
    let repeatable: Set<String> = ["EMAIL", "TEL", "URL"]
    let arrived = Set(entry.properties.filter { repeatable.contains($0.key) })
    let incompleteKeys = Set(properties.filter { !arrived.contains($0) }.map(\.key))
    let placed = Set(layout.map(\.value))
    var card = self
    card.properties.removeAll { arrived.contains($0) && !(incompleteKeys.contains($0.key) && placed.contains($0.text)) }
    return card
  }
}
