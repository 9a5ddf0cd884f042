@_spi(Plugins) import FerryKit

extension CardBuilder {
  private static let fewestDigitsOfPhone: Int = 6
  /// A slash also follows an area code, which has fewer.
  private static let fewestDigitsBesideSlash: Int = 9

  mutating func add(_ block: Block) {
    guard block.columns.values.contains(where: { cells[$0] != nil }) else { return }
    // A messenger has no room for a label, which is left over unless it says nothing.
    let stated = cells.take(block.columns[.label(block.kind)]) {
      block.kind != .messenger || $0 == "Other" ? $0.trimmed : nil
    }
    // Outlook's type of an address says how mail is sent, and is no label.
    let label = stated == "SMTP" || stated == "EX" ? block.label : stated ?? block.label
    guard block.kind != .address else { return addAddresses(block, label: label) }
    let values = Self.values(in: cell(block.columns[.value(block.kind)]))
    let hasDetails = block.kind == .email || block.kind == .messenger
    let details = hasDetails && !values.isEmpty ? Self.values(in: cell(block.columns[.detail(block.kind)])) : []
    for (index, value) in values.enumerated() where !value.isEmpty {
      switch block.kind {
      case .phone: addPhones(value, label: label, heading: block.heading, maySplit: block.columns.count == 1)
      case .email where stated == "EX" && !value.contains("@"): addExchangeAddress(value, shownAs: details.first)
      case .email where Vocabulary.placeholders.contains(value.asciiLowercased),
        .link where Vocabulary.placeholders.contains(value.asciiLowercased):
        keep(value, under: block.heading + Vocabulary.markOfText)
      case .email:
        // A numbered column is a program's, and holds the address as its card had it.
        let isTyped = !block.heading.containsByte { $0.isASCIIDigit || $0 == UInt8(ascii: "#") }
        let mailbox = isTyped ? value.asMailbox : nil
        addEmails(mailbox?.address ?? value, label: label, shownAs: details.first ?? mailbox?.name)
      case .link, .relation: addLabeled(block.kind, value, label: label)
      case .event: addEvent(value, label: label)
      case .messenger: keep(value, under: details.dropFirst(index).first?.nonBlank ?? "IM")
      case .custom, .address: addCustom(value, under: label ?? "Custom field")
      }
    }
  }

  mutating func addLabeled(_ kind: Column.Kind, label: String?, _ fill: (inout Contact.Property) -> Void) {
    var (property, customLabel) = prototypes.labeled(kind, label)
    fill(&property)
    guard let customLabel else { return properties.append(property) }
    groupCount += 1
    property.group = "item\(groupCount)"
    properties += [property, Contact.Property("X-ABLabel", group: property.group, text: customLabel)]
  }

  mutating func addLabeled(_ kind: Column.Kind, _ text: String, label: String?) {
    addLabeled(kind, label: label) { $0.text = text }
  }

  /// Google joins the values that share a label.
  private static func values(in cell: String?) -> [String] {
    guard let cell else { return [] }
    guard cell.containsBytes(of: ":::") else { return [cell] }
    return cell.split(separator: ":::", omittingEmptySubsequences: false).map(\.trimmed)
  }

  private mutating func addPhones(_ text: String, label: String?, heading: String, maySplit: Bool) {
    let halves = text.utf8.contains(.plus) ? text.asciiUppercased.split(separator: "E+") : []
    if halves.count == 2, String(halves[0]).mendedDecimal != nil, Int(halves[1]) != nil {
      let field = RecordField(
        "phone", .contactPhones, .text(text), title: "phone numbers that a spreadsheet has ruined")
      context.report(.dropped, field, "'\(text.excerpt)' has lost its last digits")
      return keep(text, under: heading + Vocabulary.markOfText)
    }
    var parts: [Substring] = []
    if maySplit, text.utf8.contains(where: { $0 == .semicolon || $0 == .lineFeed }) {
      parts = text.split { $0 == ";" || $0 == "\n" }
    }
    var fewestDigits = Self.fewestDigitsOfPhone
    if maySplit, parts.isEmpty, text.utf8.contains(.slash) {
      parts = text.split(separator: "/")
      fewestDigits = Self.fewestDigitsBesideSlash
    }
    let areSeveral = parts.count > 1 && parts.allSatisfy { $0.count(where: \.isNumber) >= fewestDigits }
    for number in areSeveral ? parts.map(\.trimmed) : [text] { addLabeled(.phone, number, label: label) }
  }

  private mutating func addEmails(_ text: String, label: String?, shownAs shown: String?) {
    let mayBeSeveral = text.utf8.count { $0 == UInt8(ascii: "@") } > 1
    let parts = mayBeSeveral ? text.split { $0 == ";" || $0 == "," || $0.isWhitespace }.map(String.init) : []
    let areSeveral = parts.count > 1 && parts.allSatisfy { $0.contains("@") }
    for address in areSeveral ? parts : [text] { addLabeled(.email, address, label: label) }
    // Outlook makes up what it shows of the name and the address.
    guard let shown, !shown.onlyRestates([text] + properties.map(\.text)) else { return }
    keep(shown, under: "E-mail shown as")
  }

  /// Beside an address that only Exchange knows, what Outlook shows has the real one in brackets.
  private mutating func addExchangeAddress(_ address: String, shownAs shown: String?) {
    let words = shown?.split { "()<> ".contains($0) }.map(String.init) ?? []
    if let real = words.last(where: \.isEmailLike) {
      addEmails(real, label: nil, shownAs: shown)
    } else if let shown, !shown.onlyRestates(properties.map(\.text)) {
      keep(shown, under: "E-mail shown as")
    }
    keep(address, under: "Exchange address")
  }

  private mutating func addEvent(_ text: String, label: String?) {
    guard let day = day(in: text, at: nil, under: label ?? "Event") else { return }
    var card = Contact()

    card.dates = [Contact.Labeled(day)]
    addLabeled(.event, label: label) { property in
      property.parameters = card.properties[0].parameters
      property.escapedValue = card.properties[0].escapedValue
    }
  }

  private mutating func addCustom(_ text: String, under label: String) {
    guard Vocabulary.column(label).part == .property(label.asciiUppercased) else { return keep(text, under: label) }
    var property = prototypes.plain(label)
    property.escapedValue = text
    properties.append(property)
  }

  /// Each cell of the block may hold several values, of which those at one position belong together.
  private mutating func addAddresses(_ block: Block, label: String?) {
    let parts = Column.Part.ofAddress.map { Self.values(in: cell(block.columns[$0])) }
    let thirdLine = cell(block.columns[.thirdStreet])
    let houseNumber = cell(block.columns[.houseNumber])
    let wholes = Self.values(in: cell(block.columns[.value(.address)]))
    for index in 0..<max(parts.map(\.count).max() ?? 0, wholes.count, thirdLine ?? houseNumber == nil ? 0 : 1) {
      var components = parts.map { $0.dropFirst(index).first ?? "" }
      components[1] = [components[1].nonBlank, thirdLine].compactMap(\.self).joined(separator: "\n")
      if index == 0, let houseNumber {
        // The table has them in the order of its country.
        let comesFirst = block.columns[.houseNumber] ?? 0 < block.columns[.street] ?? 0
        components[2] = (comesFirst ? houseNumber + " " + components[2] : components[2] + " " + houseNumber).trimmed
      }
      // Beside a column for the street, that for the address mostly says all the others again.
      let isRestated = block.columns[.street] != nil && components.contains { !$0.isEmpty }
      let whole = wholes.dropFirst(index).first ?? ""
      if !isRestated { components[2] = whole.nonBlank ?? components[2] }
      if isRestated, !whole.onlyRestates(components) { keep(whole, under: "Address as written") }
      guard components.contains(where: { !$0.isEmpty }) else { continue }
      addLabeled(.address, label: label) { $0.components = components.map { [$0] } }
    }
  }
}

extension String {
  /// The two parts of `Bob Ray <bob@example.org>`, as it is copied from a mail.
  fileprivate var asMailbox: (name: String, address: String)? {
    guard hasSuffix(">"), let (name, rest) = parted(at: "<"), !name.containsBytes(of: "@") else { return nil }
    let address = String(rest.dropLast())
    return address.isEmailLike ? (name.trimmed, address) : nil
  }

  /// Whether each of its words stands in one of some texts.
  fileprivate func onlyRestates(_ texts: [String]) -> Bool {
    func words(of text: String) -> [Substring.UTF8View] {
      text.asciiLowercased[...].utf8.split { $0.isASCII && !$0.isASCIILetter && !$0.isASCIIDigit }
    }
    guard !isEmpty else { return true }
    let known = Set(texts.flatMap(words).map(Substring.init))
    return words(of: self).allSatisfy { known.contains(Substring($0)) }
  }
}

/// Properties without a value, which all the cards of a table copy, so that they share their names and parameters.
struct Prototypes {
  /// A hostile table may have another label in each row.
  private static let mostLabels: Int = 1024

  private var plainOnes: [String: Contact.Property] = [:]
  private var keptOnes: [String: Contact.Property] = [:]
  private var labeledOnes: [Column: (Contact.Property, customLabel: String?)] = [:]

  mutating func plain(_ name: String) -> Contact.Property {
    if let known = plainOnes[name] { return known }
    let property = Contact.Property(name, text: "")
    if plainOnes.count < Self.mostLabels { plainOnes[name] = property }
    return property
  }

  mutating func kept(under heading: String) -> Contact.Property {
    if let known = keptOnes[heading] { return known }
    let property = KeptColumn.property(for: heading)
    if keptOnes.count < Self.mostLabels { keptOnes[heading] = property }
    return property
  }

  /// A property with the types that a label stands for, and the label itself if it is none of vCard's.
  mutating func labeled(_ kind: Column.Kind, _ stated: String?) -> (Contact.Property, customLabel: String?) {
    let key = Column(part: .value(kind), label: stated)
    if let known = labeledOnes[key] { return known }
    let word = stated.flatMap { $0.trimmingPrefix("*").trimmed.nonBlank }
    let label = word.map { Vocabulary.labels[$0.asciiLowercased] ?? $0 }
    var card = Contact()
    card.phones = [Contact.Labeled("0", label: label, preference: stated?.hasPrefix("*") == true ? 1 : nil)]
    // Address books give each e-mail address this type.
    if kind == .email { card.properties[0].parameters.insert(Contact.Parameter("TYPE", ["INTERNET"]), at: 0) }
    let name: String =
      switch kind {
      case .phone: "TEL"
      case .email: "EMAIL"
      case .link: "URL"
      case .address: "ADR"
      case .relation: "X-ABRELATEDNAMES"
      case .event, .messenger, .custom: "X-ABDATE"
      }
    var customLabel = card.properties.count > 1 ? label : nil
    if let word = customLabel, kind != .phone, Vocabulary.markedLabels.contains(word) {
      customLabel = "_$!<\(word)>!$_"
    }
    let made = (Contact.Property(name, parameters: card.properties[0].parameters, text: ""), customLabel)
    if labeledOnes.count < Self.mostLabels { labeledOnes[key] = made }
    return made
  }
}
