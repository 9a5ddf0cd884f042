@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

// The values of which a contact may have several. Each of these returns whether the value has found room.
extension RowBuilder {
  /// The columns that a value has taken.
  private struct Block {
    let kind: Column.Kind
    let slot: Int
    let number: Int
  }

  mutating func addBlock(_ kind: Column.Kind, of property: Contact.Property, label: String?, isPreferred: Bool) -> Bool
  {
    switch kind {
    case .address: return addAddress(property.joinedComponents, label: label, isPreferred: isPreferred)
    case .event: return addEvent(property, label: label, isPreferred: isPreferred)
    default:
      let text = property.text
      if addValue(text, of: kind, label: label, isPreferred: isPreferred) { return true }
      guard kind == .relation, let heading = Vocabulary.relationHeadings[label?.asciiLowercased ?? ""] else {
        return false
      }
      checkLater()
      return add(text, as: .property(KeptColumn.propertyName(for: heading)))
    }
  }

  /// An address that is only a text stands in the place of the street, unless the card has one in parts.
  mutating func addAddressText(_ property: Contact.Property, in card: Contact) -> Bool {
    guard !card.properties.contains(where: { $0.key == "ADR" && !$0.isEmpty }) else { return false }
    checkLater()
    return addAddress(["", "", property.text], label: property.types.first { $0 == "home" || $0 == "work" })
  }

  mutating func addOutlookPhone(_ property: Contact.Property, label: String) -> Bool {
    let shelf = shelves[Column.Kind.phone.rawValue]
    guard let slot = shelf.slots.firstIndex(where: { $0.label == label }), !shelf.taken.contains(slot) else {
      return false
    }
    checkLater()
    return addValue(property.text, of: .phone, label: label)
  }

  mutating func addCustom(_ text: String, under heading: String) -> Bool {
    guard let block = takeBlock(.custom, label: heading, isPreferred: false) else { return false }
    if text.containsBytes(of: ":::") { checkLater() }
    add(text, as: .value(.custom), to: block)
    add(heading, as: .label(.custom), to: block)
    return true
  }

  mutating func addValue(_ text: String, of kind: Column.Kind, label: String?, isPreferred: Bool = false) -> Bool {
    guard let block = takeBlock(kind, label: label, isPreferred: isPreferred) else { return false }
    let isPlain = text.isPlainValue(of: kind)
    if !isPlain { checkLater() }
    add(text, as: .value(kind), to: block)
    // Beside a column for its label, a phone's cell is never taken for a list of numbers.
    addLabel(label, isPreferred: isPreferred, to: block, evenIfEmpty: kind == .phone && !isPlain)
    return true
  }

  private mutating func addAddress(_ components: [String], label: String?, isPreferred: Bool = false) -> Bool {
    guard let block = takeBlock(.address, label: label, isPreferred: isPreferred) else { return false }
    if components.count > Column.Part.ofAddress.count { checkLater() }
    for (part, text) in zip(Column.Part.ofAddress, components) where !text.isEmpty {
      if text.containsBytes(of: ":::") { checkLater() }
      add(text, as: part, to: block)
    }
    addLabel(label, isPreferred: isPreferred, to: block)
    return true
  }

  private mutating func takeBlock(_ kind: Column.Kind, label: String?, isPreferred: Bool) -> Block? {
    guard let isNumbered = shelves[kind.rawValue].slots.first?.isNumbered else { return nil }
    guard let slot = isNumbered ? 0 : shelves[kind.rawValue].bestFreeSlot(for: label) else { return nil }
    shelves[kind.rawValue].taken.append(slot)
    guard !isNumbered else { return Block(kind: kind, slot: slot, number: shelves[kind.rawValue].taken.count) }
    if isPreferred || shelves[kind.rawValue].slots[slot].label?.asciiLowercased != label?.asciiLowercased {
      checkLater()
    }
    return Block(kind: kind, slot: slot, number: 0)
  }

  /// Only a numbered block has a column for its label. Any other has that in its headings.
  private mutating func addLabel(_ label: String?, isPreferred: Bool, to block: Block, evenIfEmpty: Bool = false) {
    guard block.number > 0 else { return }
    if let label, !label.isPlainLabel { checkLater() }
    var text = label?.asLabel ?? ""
    if isPreferred { text = text.isEmpty ? "*" : "* " + text }
    if !text.isEmpty || evenIfEmpty { add(text, as: .label(block.kind), to: block) }
  }

  private mutating func add(_ text: String, as part: Column.Part, to block: Block) {
    guard let column = shelves[block.kind.rawValue].slots[block.slot].column(for: part) else { return checkLater() }
    append(text, to: .column(column, number: block.number))
  }
}

extension String {
  private static let standardWords: [Substring] = ["home", "work", "other", "main", "cell", "fax", "pager", "car"]

  /// One of vCard's labels as Google spells it, such as `Work Fax`, and any other as it is.
  fileprivate var asLabel: String {
    switch self {
    case "home": return "Home"
    case "work": return "Work"
    case "cell": return "Mobile"
    default: break
    }
    // None of vCard's has a capital letter.
    guard !containsByte(where: { $0 != $0.asciiLowercased }) else { return self }
    let words = split(separator: " ")
    guard words.allSatisfy(Self.standardWords.contains) else { return self }
    return words.map { $0.prefix(1).asciiUppercased + $0.dropFirst() }.joined(separator: " ")
  }

  /// Whether a reader takes this for no other label, no rank and none of Outlook's ways to send mail.
  fileprivate var isPlainLabel: Bool {
    utf8.first != UInt8(ascii: "*") && self != "SMTP" && self != "EX" && Vocabulary.labels[asciiLowercased] == nil
  }

  /// Whether a reader takes this for one value as it stands, and not for a list, a placeholder or a ruined number.
  fileprivate func isPlainValue(of kind: Column.Kind) -> Bool {
    switch kind {
    case .phone: !containsByte { !$0.isASCIIDigit && !$0.isOne(of: " +-().") }
    case .email: utf8.count(where: { $0 == UInt8(ascii: "@") }) == 1 && !containsBytes(of: ":::") && !hasSuffix(">")
    case .link: containsBytes(of: "://") && !containsBytes(of: ":::")
    default: !containsBytes(of: ":::")
    }
  }
}
