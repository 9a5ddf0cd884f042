@_spi(Plugins) import FerryKit

extension Contact {
  static let namePartNames: [String] = [
    "name.family", "name.given", "name.middle", "name.prefix", "name.suffix",
  ]

  private static let titles: [String: String] = [
    "X-SKYPE": "Skype handles", "X-SKYPE-USERNAME": "Skype handles", "IMPP": "messenger addresses",
    "X-JABBER": "Jabber addresses", "X-AIM": "AIM handles", "X-ICQ": "ICQ numbers", "X-MSN": "MSN handles",
    "X-YAHOO": "Yahoo handles", "X-GOOGLE-TALK": "Google Talk handles", "X-TWITTER": "Twitter handles",
    "X-SOCIALPROFILE": "social profiles", "SOCIALPROFILE": "social profiles", "UID": "identifiers",
    "REV": "times of the last change", "ROLE": "roles", "TZ": "time zones", "GENDER": "genders",
    "RELATED": "related people", "LOGO": "logos", "KEY": "keys", "SOUND": "sounds", "LANG": "languages",
    "KIND": "kinds of card", "PHOTO": "further or linked photos", "NOTE": "further notes", "FN": "further names",
    "GEO": "further positions", "PRONOUNS": "pronouns", "X-MS-SPOUSE": "spouses",
    "X-EVOLUTION-SPOUSE": "spouses", "X-MS-MANAGER": "managers", "X-EVOLUTION-MANAGER": "managers",
    "X-MS-ASSISTANT": "assistants", "X-EVOLUTION-ASSISTANT": "assistants", "X-MS-TEL": "Outlook's own phone numbers",
    "X-MAIDENNAME": "maiden names", "X-ABADR": "Apple's remarks on how to print an address",
  ]

  private static let titleOfDetails: String = "further labels and details"

  private static let labeledProperties: Set<String> = [
    "URL", "TEL", "EMAIL", "ADR", "X-ABDATE", "X-ABLABEL", "RELATED", "PHOTO", "LOGO",
  ]
  /// The parameters that only say how a value is spelled, or that a field has.
  static let parametersOfNoDetail: Set<String> = [
    "TYPE", "ENCODING", "CHARSET", "VALUE", "PREF", "LABEL", "MEDIATYPE",
  ]
  /// The types that go without saying.
  private static let usualTypes: Set<String> = ["pref", "voice", "internet", "jpeg", "png", "gif"]

  /// The fields that have a typed member.
  public static let fieldNames: Set<String> = [
    "name", "name.family", "name.given", "name.middle", "name.prefix", "name.suffix", "nickname", "summary", "position",
    "image", "link", "phone", "phone.label", "email", "email.label", "address", "address.label", "organization",
    "job-title", "category", "member", "birthday", "anniversary", "date",
  ]

  /// The card's values, which are the same in every version of vCard.
  ///
  /// A property that has no typed member is a field under its own name, such as `X-SKYPE`.
  public var fields: [RecordField] { fields(under: Self.possibleFacets) }

  /// The fields of the properties that fall under these facets, or whose details may.
  @_spi(Plugins) public func fields(under facets: Set<Facet>) -> [RecordField] { fields(under: facets) { _, _ in } }

  /// The same, which also tells `note` where the fields of each property stand among them.
  func fields(under facets: Set<Facet>, noting note: (_ property: Int, _ fields: Range<Int>) -> Void) -> [RecordField] {
    var knownLabels: [String: String]?
    var fields: [RecordField] = []
    fields.reserveCapacity(properties.count * 2)
    var seen: [Facet] = []
    for index in properties.indices {
      // A further name, note or the like falls under another facet than the first. No other property does.
      if !properties[index].head.hasCommonFacet, let own = properties[index].head.facet, !facets.contains(own) {
        continue
      }
      let property = properties[index]
      guard let facet = facet(of: property) else { continue }
      let start = fields.count
      defer { note(index, start..<fields.count) }
      let isCommon = property.head.hasCommonFacet && facet != .contactOther
      let isFurther = isCommon && seen.contains(facet)
      if isCommon && !isFurther { seen.append(facet) }
      let hasWantedDetails =
        isCommon && property.isQualified
        && facets.contains(facet == .link ? .contactLinkDetails : .contactOther)
      guard facets.contains(facet) || isFurther || hasWantedDetails else { continue }
      if knownLabels == nil, property.group != nil { knownLabels = groupLabels }
      let labels = knownLabels ?? [:]
      if facet == .contactOther || (isFurther && facet != .link) {
        let label = property.groupKey.flatMap { labels[$0] }
        let form = property.standardForm(label: label) ?? property
        let field = Self.field(ofOther: form)
        fields.append(field)
        guard form.key == "RELATED", let kind = self.label(of: property, labels) ?? form.types.first,
          let owner = field.value.text
        else { continue }
        let relation = RecordField(
          "RELATED.label", .contactOther, .text(kind.asciiLowercased), title: "kinds of relation")
        fields.append(relation.belonging(to: owner))
      } else {
        addFields(of: property, under: isFurther ? .contactLinkDetails : facet, labels, to: &fields)
      }
    }
    if !seen.contains(.name), name != nil { fields.add("name", .name, text: displayName) }
    return fields
  }

  /// The parameters and labels that no field has.
  @_spi(Plugins) public var formatDetails: [RecordField] {
    let labels = groupLabels
    return properties.flatMap { property -> [RecordField] in
      guard property.group != nil || !property.parameters.isEmpty || property.key == "N", !property.isEmpty else {
        return []
      }
      var details = property.parameters.filter { !Self.parametersOfNoDetail.contains($0.name) }.map { parameter in
        (name: parameter.name, text: parameter.values.joined(separator: ","))
      }
      let hasLabelField = Self.labeledProperties.contains(property.key)
      let label = label(of: property, labels)?.asciiLowercased
      if let label, !hasLabelField { details.append(("label", label)) }
      let types = property.types.filter {
        $0 != label && !Self.usualTypes.contains($0)
          && label?.containsBytes(of: $0.trimmingPrefix("x-").description) != true
      }
      details += types.map { ("TYPE", $0) }
      if property.key == "N", case let further = property.listedComponents.dropFirst(Self.namePartNames.count),
        !further.isEmpty
      {
        details.append(("FURTHER PARTS", further.joined(separator: ";")))
      }
      // A lone digit after the last group of four spells no byte.
      if property.isBinary, property.raw.utf8.count % 4 == 1 {
        details.append(("stray digit", String(property.raw.suffix(1))))
      }
      return details.map { name, text in
        RecordField("\(property.key).\(name)", .contactOther, .text(text), title: Self.titleOfDetails)
          .belonging(to: property.isBinary ? "" : property.text)
      }
    }
  }

  private func addFields(
    of property: Property, under facet: Facet, _ labels: [String: String], to fields: inout [RecordField]
  ) {
    func add(_ name: String, _ text: String?, title: String? = nil) {
      fields.add(name, facet, text: text?.nonBlank, title: title)
    }
    func addLabeled(_ name: String, _ text: String, details: Facet) {
      add(name, text)
      func addDetail(_ detail: String, _ value: RecordField.Value?) {
        if let value { fields.append(RecordField(name + detail, details, value).belonging(to: text)) }
      }
      addDetail(".label", label(of: property, labels).map { .text($0.asciiLowercased) })
      addDetail(".preference", property.preference.map { .number(Double($0)) })
    }
    switch property.key {
    case "FN": add("name", property.text)
    case "NOTE": add("summary", property.text, title: "notes")
    case "GEO": fields.add("position", facet, coordinate?.fieldValue ?? .text(property.text))
    case "PHOTO": fields.add("image", facet, property.data.map { .bytes($0) }, title: "photos")
    case "URL": addLabeled("link", property.text, details: .contactLinkDetails)
    case "TEL": addLabeled("phone", property.phoneNumber, details: facet)
    case "EMAIL": addLabeled("email", property.text, details: facet)
    case "LABEL": add("address.text", property.text, title: "printed addresses")
    case "ADR":
      addLabeled("address", property.listedText, details: facet)
      add("address.text", property["LABEL"].joined(separator: ","), title: "printed addresses")
    case "N":
      for (name, text) in zip(Self.namePartNames, property.listedComponents) { add(name, text) }
    case "ORG": add("organization", property.listedText, title: "organizations")
    case "TITLE": add("job-title", property.text, title: "job titles")
    case "NICKNAME": for item in property.items { add("nickname", item) }
    case "X-ANDROID-CUSTOM": add("nickname", property.androidRow("nickname")?.first)
    case "CATEGORIES": for item in property.items { add("category", item, title: "categories") }
    case "MEMBER", "X-ADDRESSBOOKSERVER-MEMBER": add("member", property.text, title: "members")
    case "BDAY": add("birthday", property.dateText, title: "birthdays")
    case "X-ABDATE" where label(of: property, labels)?.asciiLowercased != "anniversary":
      addLabeled("date", property.dateText, details: facet)
    default: add("anniversary", property.dateText, title: "anniversaries")
    }
    guard property.head.hasCommonFacet, property.key != "URL", property.isQualified else { return }
    let names = property.parameters.map(\.name).joined(separator: ";")
    let field = RecordField("\(property.key).parameters", .contactOther, .text(names), title: Self.titleOfDetails)
    fields.append(field.belonging(to: property.isBinary ? "" : property.text))
  }

  private static func field(ofOther property: Property) -> RecordField {
    if property.key == "ANNIVERSARY" {
      return RecordField("anniversary", .contactOther, .text(property.dateText), title: "anniversaries")
    }
    var text = property.nested.first?.displayName ?? property.text
    // jCard has no cards inside values, so there an agent's card is only text.
    if property.key == "AGENT", let name = text.lines.first(where: { $0.startsIgnoringCase(with: "FN:") }) {
      text = String(name.dropFirst("FN:".count))
    }
    if ["REV", "DEATHDATE"].contains(property.key) { text = property.dateText }
    if property.key == "TZ", case let offset = text.filter({ $0 != ":" }), offset.isUTCOffset {
      text = String((offset + "00").prefix("+0100".count))
    }
    let value: RecordField.Value = property.data.map { .bytes($0) } ?? .text(text)
    return RecordField(property.key, .contactOther, value, title: title(ofOther: property))
  }

  private static func title(ofOther property: Property) -> String {
    // What came from a table's column is known by that heading.
    if let heading = property["X-COLUMN"].first { return "'\(heading.excerpt)'" }
    let isSkype = property.key == "IMPP" && property.raw.startsIgnoringCase(with: "skype:")
    return titles[isSkype ? "X-SKYPE" : property.key] ?? "\(property.key) properties"
  }
}

extension Contact.Property {
  fileprivate var listedComponents: [String] {
    joinedComponents.droppingLast(while: \.isEmpty)
  }

  /// The same between semicolons. Most values end in no empty component, and need not be taken apart for that.
  fileprivate var listedText: String {
    guard raw.utf8.last == .semicolon else { return raw.unescaped }
    return listedComponents.joined(separator: ";")
  }

  /// Whether the value is a day with its year in the spelling of ``dateText``, or else no date at all.
  private var needsNoRespelling: Bool {
    let shape = raw.utf8.lazy.map { $0.isASCIIDigit ? UInt8(ascii: "0") : $0 }
    return parameters.isEmpty && shape.elementsEqual("0000-00-00".utf8) && !raw.hasPrefix(String(Moment.appleYear))
  }

  /// A date in one spelling, or the text of what is none.
  fileprivate var dateText: String {
    guard !needsNoRespelling, let moment = Moment(self) else { return text }
    guard let (digits, zone) = moment.time else { return moment.day.description }
    return "\(moment.day)T\((digits + "0000").prefix("140533".count))\(zone)\(zone.count == 3 ? "00" : "")"
  }
}
