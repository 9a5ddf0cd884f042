@_spi(Plugins) import FerryKit

@_spi(Plugins) extension Contact: MergeableRecord {
  /// The properties of which a card has one, so that a second value is a conflict.
  private static let singleKeys: Set<String> = [
    "FN", "N", "BDAY", "ANNIVERSARY", "GENDER", "KIND", "UID", "GEO", "TZ", "ORG", "TITLE", "PHOTO",
  ]
  /// Those that describe the card itself and not the person, so that a later card's are simply obsolete.
  private static let bookkeepingKeys: Set<String> = ["PRODID", "REV"]
  /// The parameters that belong to one spelling of a value, or that are settled with its label.
  private static let spellingParameters: Set<String> = [
    "TYPE", "VALUE", "ENCODING", "CHARSET", "MEDIATYPE", "PID", "X-APPLE-OMIT-YEAR",
  ]

  /// The identifier, and the name together with each e-mail address and phone number, however they are spelled.
  ///
  /// Without a name, or without those details, only a copy is the same.
  public var mergeKeys: [String] {
    let names = comparableNames
    let details = properties.filter { $0.key == "TEL" || $0.key == "EMAIL" }.compactMap(\.contactKey)
    let identifiers = identifier.map { [Self.withoutScheme($0.trimmed.asciiLowercased)] } ?? []
    guard !names.isEmpty, !details.isEmpty else {
      let said = properties.filter { !$0.isEmpty && !Self.bookkeepingKeys.contains($0.key) }
      return identifiers + [said.map { "\($0.key):\($0.raw)" }.sorted().joined(separator: "\n")]
    }
    return identifiers + names.flatMap { name in details.map { "\(name)\n\($0)" } }
  }

  /// The name as it is shown, and as its parts give it, if that is another.
  private var comparableNames: Set<String> {
    let shown = formattedName
    let joined = name.map { "\($0.given) \($0.family)" }
    // Most cards spell both alike, and folding a name's case is slow.
    let spellings = joined == shown ? [shown] : [shown, joined]
    return Set(spellings.compactMap { $0?.comparableName })
  }

  private static func withoutScheme(_ identifier: String) -> String {
    let scheme = "urn:uuid:"
    return identifier.hasPrefix(scheme) ? String(identifier.dropFirst(scheme.count)) : identifier
  }

  /// Unites the cards' lists. Where a card has room for one value the first stays, and any other is reported.
  public func merged(with later: [Contact], _ context: HandlerContext) -> Contact {
    let others = later.filter { $0 != self }
    guard !others.isEmpty else { return self }
    var union = Union(self)
    for contact in others {
      let cards = (try? contact.version == version ? [contact] : contact.converted(to: version, context)) ?? [contact]
      for card in cards.prefix(1) { union.add(card, context) }
    }
    return union.card
  }

  /// A card that grows, with what it already says.
  private struct Union {
    private(set) var card: Contact
    /// The position of the property that says each thing.
    private var known: [String: Int] = [:]
    private var singles: [String: Int] = [:]
    private var labels: [String: String]
    private var groups: Set<String>
    private var groupCount: Int = 0

    init(_ first: Contact) {
      card = first
      labels = first.groupLabels
      groups = Set(first.properties.compactMap(\.groupKey))
      for index in first.properties.indices { note(index) }
    }

    mutating func add(_ other: Contact, _ context: HandlerContext) {
      var newGroups: [String: String] = [:]
      let otherLabels = other.groupLabels
      for var property in other.properties where !property.isEmpty && !property.isCompanion {
        if property.key == "CATEGORIES" || property.key == "NICKNAME" {
          addItems(of: property)
        } else if let index = index(ofTwin: property) {
          enrich(index, from: property, labeled: other.label(of: property, otherLabels), context)
        } else if let index = singles[property.key] {
          settleConflict(at: index, with: property, context)
        } else {
          if let group = property.groupKey {
            newGroups[group] = newGroups[group] ?? unusedGroup()
            property.group = newGroups[group]
          }
          append(property)
        }
      }
      for var companion in other.properties where companion.isCompanion {
        companion.group = companion.groupKey.flatMap { newGroups[$0] }
        if companion.group != nil { append(companion: companion) }
      }
    }

    /// The position of the property that says the same. The same digits in another country are another number.
    private func index(ofTwin property: Property) -> Int? {
      guard let index = property.meanings.lazy.compactMap({ known[$0] }).first else { return nil }
      guard property.key == "TEL", property.raw != card.properties[index].raw, let code = property.countryCode,
        let ownCode = card.properties[index].countryCode, code != ownCode
      else { return index }
      return card.properties.firstIndex { $0.countryCode == code && $0.contactKey == property.contactKey }
    }

    private mutating func addItems(of property: Property) {
      let news = property.items.filter { $0.nonBlank != nil && known["\(property.key):\($0.lowercased())"] == nil }
      guard !news.isEmpty else { return }
      var property = property
      property.components = [news]
      append(property)
    }

    /// Takes what stands beside a value that the card has already, or reports it.
    private mutating func enrich(_ index: Int, from twin: Property, labeled label: String?, _ context: HandlerContext) {
      if twin.key == "TEL" { settleSpelling(at: index, with: twin, context) }
      takeParameters(of: twin, at: index, context)
      guard let label, ["TEL", "EMAIL", "ADR", "URL"].contains(twin.key) || twin.group != nil else { return }
      let own = card.properties[index]
      guard let ownLabel = card.label(of: own, labels) else {
        return setLabel(label, at: index, from: twin)
      }
      guard ownLabel.asciiLowercased != label.asciiLowercased, let facet = card.facet(of: own) else { return }
      let field = RecordField("\(twin.key).label", facet, .text(label), title: "conflicting labels")
      context.report(.dropped, field, "'\(twin.text.excerpt)' stays '\(ownLabel.excerpt)', not '\(label.excerpt)'")
    }

    /// Keeps the fuller spelling of a number, such as the one with the 0 that a spreadsheet has cut off the other.
    private mutating func settleSpelling(at index: Int, with twin: Property, _ context: HandlerContext) {
      let spellings = (own: card.properties[index].phoneNumber, other: twin.phoneNumber)
      guard spellings.own != spellings.other else { return }
      let takesOther = spellings.own.fullness.lexicographicallyPrecedes(spellings.other.fullness)
      if takesOther {
        card.properties[index].text = spellings.other
        card.properties[index].valueType = nil
      }
      let (kept, left) = takesOther ? (spellings.other, spellings.own) : spellings
      guard !left.remark.isEmpty, left.remark != kept.remark else { return }
      let field = RecordField("phone", .contactPhones, .text(left), title: "remarks beside phone numbers")
      context.report(.dropped, field, "kept '\(kept.excerpt)', not '\(left.excerpt)'")
    }

    private mutating func takeParameters(of twin: Property, at index: Int, _ context: HandlerContext) {
      for parameter in twin.parameters where !Contact.spellingParameters.contains(parameter.name.asciiUppercased) {
        let own = card.properties[index][parameter.name]
        if own.isEmpty {
          card.properties[index].parameters.append(parameter)
        } else if own != twin[parameter.name] {
          let value = "\(parameter.name)=\(twin[parameter.name].joined(separator: ","))"
          let facet = card.facet(of: twin) ?? .contactOther
          let field = RecordField("\(twin.key).parameters", facet, .text(value), title: "conflicting parameters")
          context.report(.dropped, field, "'\(twin.text.excerpt)' also had \(value.excerpt)")
        }
      }
    }

    private mutating func setLabel(_ label: String, at index: Int, from twin: Property) {
      for type in twin["TYPE"] { card.properties[index].addType(type) }
      guard card.label(of: card.properties[index], [:]) != label else { return }
      let group = card.properties[index].group ?? unusedGroup()
      card.properties[index].group = group
      append(companion: Property("X-ABLabel", group: group, text: label))
    }

    private mutating func append(companion: Property) {
      card.properties.append(companion)
      labels.merge(Contact(properties: [companion]).groupLabels) { earlier, _ in earlier }
    }

    private mutating func settleConflict(at index: Int, with rival: Property, _ context: HandlerContext) {
      let own = card.properties[index]
      if Contact.bookkeepingKeys.contains(own.key) || own.includes(rival) { return }
      guard !rival.includes(own) else {
        card.properties[index] = rival
        card.properties[index].group = own.group
        return note(index)
      }
      let given = Contact(version: card.version, properties: [rival]).fields.first
      let field = RecordField(
        given?.name ?? rival.key, given?.facet ?? .contactOther, .text(rival.text),
        title: "conflicting \(given?.title ?? rival.key)")
      let detail = rival.data == nil ? "kept '\(own.text.excerpt)', not '\(rival.text.excerpt)'" : "kept the first"
      context.report(.dropped, field, detail)
    }

    private mutating func append(_ property: Property) {
      // An empty property, as a card has for a missing name, makes room.
      let empty =
        Contact.singleKeys.contains(property.key) ? card.properties.firstIndex { $0.key == property.key } : nil
      if let empty { card.properties[empty] = property } else { card.properties.append(property) }
      note(empty ?? card.properties.count - 1)
    }

    private mutating func note(_ index: Int) {
      let property = card.properties[index]
      guard !property.isEmpty else { return }
      for meaning in property.meanings { known[meaning] = index }
      let isSingle = Contact.singleKeys.contains(property.key) || Contact.bookkeepingKeys.contains(property.key)
      if isSingle { singles[property.key] = singles[property.key] ?? index }
    }

    private mutating func unusedGroup() -> String {
      repeat { groupCount += 1 } while !groups.insert("ITEM\(groupCount)").inserted
      return "item\(groupCount)"
    }
  }
}

extension String {
  /// How much a phone number says, the weightiest first: its country's code, its digits, and a remark.
  fileprivate var fullness: [Int] {
    let hasPlus = containsBytes(of: "+")
    // After a plus, further digits are only a trunk's 0 in brackets.
    let digitCount = hasPlus ? 0 : count(where: \.isNumber)
    return [hasPlus ? 1 : 0, digitCount, remark.count]
  }

  /// The words beside a phone number, other than those for its extension.
  fileprivate var remark: [Substring] {
    lowercased().split { !$0.isLetter }.filter { !["x", "ext", "tel"].contains($0) }
  }
}
