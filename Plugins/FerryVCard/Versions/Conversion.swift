@_spi(Plugins) import FerryKit

extension Contact {
  /// The card as `target` spells it, followed by any nested cards that cannot stay inside it there.
  ///
  /// This is for a writer of another form of vCard. What `target` cannot say is reported to `context`, under
  /// `Facet.contactVersion`, and so is a name that had to be made up.
  public func converted(to target: Version, _ context: HandlerContext) throws -> [Contact] {
    // Only jCard and vCard 2.1 have cards directly inside cards.
    guard version != target || (target != .vCard21 && hasSubcards) else {
      return [(isFromVCard.value ? self : withoutControls(context)).completed(context)]
    }
    var conversion = Conversion(card: self, target: target, context: context)
    try version == target ? conversion.convertNestedCards(depth: 0) : conversion.run(depth: 0)
    return ([conversion.card] + conversion.freed).map { $0.completed(context) }
  }

  private var hasSubcards: Bool { properties.contains { !$0.nested.isEmpty } }

  /// A table's cells and LDIF may hold any character.
  private func withoutControls(_ context: HandlerContext) -> Contact {
    guard properties.contains(where: { $0.raw.printable != $0.raw }) else { return self }
    let conversion = Conversion(card: self, target: version, context: context)
    var card = self
    for index in properties.indices { conversion.replaceControls(in: &card.properties[index]) }
    return card
  }

  /// The card with the properties that its version requires.
  func completed(_ context: HandlerContext) -> Contact {
    var card = self
    if version != .vCard21, !properties.contains(where: { $0.key == "FN" && !$0.raw.isEmpty }) {
      let derived = displayName ?? coordinate?.description
      card.formattedName = derived ?? ""
      if let derived { context.report(.invented, .name, "the card had no FN, so it is called '\(derived.excerpt)'") }
    }
    if version != .vCard4, !properties.contains(where: { $0.key == "N" }) {
      // Phones look for a person's name in N.
      let name = kind == .individual ? formattedName ?? "" : ""
      card.properties.insert(Property("N", raw: ";\(name.escaped);;;"), at: 0)
    }
    return card
  }
}

/// Takes a card from one version to another, in such a way that taking it back restores it.
struct Conversion {
  /// The prefixes under which what has no customary extension is kept.
  static let only3: String = "X-VCARD3-"
  private static let only4: String = "X-VCARD4-"
  static let keptRank: String = only4 + "PREF"
  static let keptValueType: String = only4 + "VALUE"
  /// Marks a property that the source card already spelled in the target's way, so that it goes back unchanged.
  private static let keepName: String = "X-VCARD-KEEP"

  private static let removedIn4: Set<String> = ["NAME", "MAILER", "CLASS", "PROFILE", "SORT-STRING"]
  private static let restoredFrom4: Set<String> = removedIn4.union(["REV", "GEO"])
  private static let addedIn4: Set<String> = ["LANG", "XML", "CLIENTPIDMAP"]
  private static let parametersOf4: Set<String> = ["ALTID", "PID", "MEDIATYPE", "CALSCALE", "SORT-AS", "GEO", "TZ"]

  var card: Contact
  let target: Contact.Version
  let context: HandlerContext
  private(set) var freed: [Contact] = []

  init(card: Contact, target: Contact.Version, context: HandlerContext) {
    self.card = card
    self.target = target
    self.context = context
  }

  var source: Contact.Version { card.version }

  mutating func run(depth: Int) throws {
    try convertNestedCards(depth: depth)
    if source == .vCard21 { card.restoreHiddenParameters() }
    if target != .vCard21 { addAndroidNicknames() }
    removeEmptyTypedValues()
    respell()
    convertSortKey()
    if target == .vCard4 { attachAddressLabels() }
    let best = Dictionary(
      card.properties.compactMap { property in property["PREF"].first.flatMap { Int($0) }.map { (property.key, $0) } },
      uniquingKeysWith: min)
    for index in card.properties.indices {
      var property = card.properties[index]
      convertValue(&property)
      if target == .vCard4 {
        raise(&property)
      } else if source == .vCard4 {
        lower(&property, bestRank: best[property.key])
      }
      card.properties[index] = property
    }
    if source == .vCard4 { detachAddressLabels() }
    card.version = target
  }

  /// Reports what only the change of version has done to a property, under the names of its fields.
  func lose(_ kind: Loss.Kind, _ property: Contact.Property, _ detail: String) {
    let fields = Contact(version: card.version, properties: [property]).fields
    if fields.isEmpty { context.report(kind, .contactVersion, detail) }
    for field in fields { context.report(kind, RecordField(field.name, .contactVersion, field.value), detail) }
  }

  mutating func convertNestedCards(depth: Int) throws {
    guard card.properties.contains(where: { !$0.nested.isEmpty || $0.holdsEscapedCard }) else { return }
    try context.check(depth + 1, against: .depth)
    card.properties = try card.properties.compactMap { property in
      let inner = try property.holdsEscapedCard ? CardReader.cards(in: property.text, context) : property.nested
      guard !inner.isEmpty else { return property }
      var converted: [Contact] = []
      for card in inner {
        var conversion = Conversion(card: card, target: target, context: context)
        if card.version != target { try conversion.run(depth: depth + 1) }
        converted += [conversion.card] + conversion.freed
      }
      var result = property
      result.raw = ""
      result.nested = [converted[0]]
      result.valueType = nil
      // Each level inside a vCard 3.0 value doubles its backslashes, so only one is kept there.
      let staysInside = target == .vCard21 || (target == .vCard3 && property.key == "AGENT" && depth == 0)
      freed += converted.dropFirst(staysInside ? 1 : 0)
      if staysInside { return result }
      lose(.approximated, property, "a card inside the card became one of its own")
      result.text = converted[0].displayName ?? ""
      return property.key == "AGENT" ? result : nil
    }
  }

  /// Renames a property that has its version's customary spelling. Any other stays, and the target's is added.
  private mutating func respell() {
    // With this label, even a date has a standard form.
    guard card.properties.contains(where: { $0.standardForm(label: "anniversary") != nil }) else { return }
    let labels = card.groupLabels
    var result: [Contact.Property] = []
    var added: [Contact.Property] = []
    var groups = UnusedGroups(in: card)
    for var property in card.properties {
      let label = property.groupKey.flatMap { labels[$0] }
      guard !property.isEmpty, let standard = property.standardForm(label: label) else {
        result.append(property)
        continue
      }
      let customary = standard.spelled(in: source)
      let wanted = standard.spelled(in: target)
      if !property[Self.keepName].isEmpty {
        if wanted.key != property.key { property[Self.keepName] = [] }
      } else if customary.key == property.key
        && (customary.raw == property.raw || property.key == standard.key || property.key == "X-ANNIVERSARY")
      {
        property = wanted
        if label == nil, target == .vCard3, let text = wanted.appleLabel {
          property.group = property.group ?? groups.next()
          added.append(Contact.Property("X-ABLabel", group: property.group, text: text))
        }
      } else if wanted.key == property.key {
        property[Self.keepName] = ["1"]
      } else {
        added.append(wanted)
        added[added.count - 1].group = nil
      }
      result.append(property)
    }
    var seen = Set(added.isEmpty ? [] : result.map(Self.identity))
    card.properties = result + added.filter { $0.isCompanion || seen.insert(Self.identity($0)).inserted }
  }

  /// Equal for properties that a card should not have twice.
  private static func identity(_ property: Contact.Property) -> [String] {
    ["KIND", "GENDER", "ANNIVERSARY"].contains(property.key) ? [property.key] : [property.key, property.raw]
  }

  private func raise(_ property: inout Contact.Property) {
    if !property.parameters.isEmpty { raiseParameters(of: &property) }
    swap(&property, hiding: Self.removedIn4, under: Self.only3, restoring: Self.addedIn4, from: Self.only4)
  }

  private func raiseParameters(of property: inout Contact.Property) {
    if property[Self.keptValueType] == ["uri"] {
      let number = property.text
      property.text = number.contains(":") ? number : "tel:" + number.replacing(" x", with: ";ext=")
    }
    if property.hasType("pref") && property["PREF"].isEmpty && property[Self.keptRank].isEmpty {
      property["PREF"] = ["1"]
    }
    property.removeTypes { $0 == "pref" }
    guard property.parameters.contains(where: { $0.name.hasPrefix(Self.only4) }) else { return }
    property.parameters = property.parameters.map { parameter in
      guard parameter.name.hasPrefix(Self.only4) else { return parameter }
      return Contact.Parameter(String(parameter.name.dropFirst(Self.only4.count)), parameter.values)
    }
  }

  private func lower(_ property: inout Contact.Property, bestRank: Int?) {
    if let rank = property["PREF"].first {
      property["PREF"] = []
      if Int(rank) == bestRank { property.addType("pref") }
      if rank != "1" {
        property[Self.keptRank] = [rank]
        lose(.approximated, property, "only vCard 4.0 has ranks, so PREF=\(rank.excerpt) became \(Self.keptRank)")
      }
    }
    if property.key == "TEL", property.valueType == "uri" {
      property.text = property.phoneNumber
      property.valueType = nil
      property[Self.keptValueType] = ["uri"]
    }
    property.parameters = property.parameters.map { parameter in
      guard Self.parametersOf4.contains(parameter.name) else { return parameter }
      lose(.approximated, property, "only vCard 4.0 has \(parameter.name), so it became \(Self.only4)\(parameter.name)")
      return Contact.Parameter(Self.only4 + parameter.name, parameter.values)
    }
    swap(&property, hiding: Self.addedIn4, under: Self.only4, restoring: Self.restoredFrom4, from: Self.only3)
  }

  private func swap(
    _ property: inout Contact.Property, hiding: Set<String>, under prefix: String, restoring: Set<String>,
    from other: String
  ) {
    if hiding.contains(property.key) {
      lose(
        .approximated, property,
        "vCard \(target.rawValue) has no \(property.key), so it became \(prefix)\(property.key)")
      property = property.renamed(prefix + property.key)
    } else if property.key.hasPrefix(other), restoring.contains(String(property.key.dropFirst(other.count))) {
      property = property.renamed(String(property.key.dropFirst(other.count)))
    }
  }
}
