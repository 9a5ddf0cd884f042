@_spi(Plugins) import FerryKit

// What vCard 4.0 has a property for, the older versions say through vendors' extensions.
extension Contact.Property {
  private static let appleRelations: [String: String] = [
    "spouse": "spouse", "partner": "sweetheart", "child": "child", "friend": "friend", "parent": "parent",
    "mother": "parent",
    "father": "parent", "brother": "sibling", "sister": "sibling", "manager": "co-worker", "assistant": "agent",
  ]

  /// Those that ``standardForm(label:)`` knows, so that the others, which are most of a card, need no look.
  static let respelledKeys: Set<String> = [
    "KIND", "MEMBER", "GENDER", "ANNIVERSARY", "RELATED", "X-ADDRESSBOOKSERVER-KIND", "X-ADDRESSBOOKSERVER-MEMBER",
    "X-ABSHOWAS", "X-ANNIVERSARY", "X-MS-ANNIVERSARY", "X-EVOLUTION-ANNIVERSARY", "X-ABDATE", "X-WAB-GENDER",
    "X-GENDER",
    "X-MS-SPOUSE", "AGENT", "X-ABRELATEDNAMES", "X-ANDROID-CUSTOM",
  ]

  /// The vCard 4.0 property that says the same, if this is one of those that the versions name differently.
  func standardForm(label: String?) -> Self? {
    guard head.hasOtherSpellings else { return nil }
    switch key {
    case "KIND", "MEMBER", "GENDER", "ANNIVERSARY", "RELATED": return self
    case "X-ADDRESSBOOKSERVER-KIND": return renamed("KIND")
    case "X-ADDRESSBOOKSERVER-MEMBER": return renamed("MEMBER")
    case "X-ABSHOWAS" where raw.asciiUppercased == "COMPANY": return renamed("KIND", raw: "org")
    case "X-ANNIVERSARY", "X-MS-ANNIVERSARY", "X-EVOLUTION-ANNIVERSARY": return renamed("ANNIVERSARY")
    case "X-ABDATE" where label?.asciiLowercased == "anniversary": return renamed("ANNIVERSARY")
    case "X-WAB-GENDER": return ["1": "F", "2": "M"][raw].map { renamed("GENDER", raw: $0) }
    case "X-GENDER":
      let isCode = ["M", "F", "O", "N", "U", ""].contains(raw.split(unescaped: .semicolon)[0])
      return renamed("GENDER", raw: ["male": "M", "female": "F"][raw.asciiLowercased] ?? (isCode ? raw : ";" + raw))
    case "X-MS-SPOUSE": return relation("spouse")
    case "AGENT" where nested.isEmpty && !holdsEscapedCard: return relation("agent")
    case "X-ABRELATEDNAMES":
      // An assistant would come back as AGENT, which Apple does not read.
      return relation(label.flatMap { Self.appleRelations[$0.asciiLowercased] }.flatMap { $0 == "agent" ? nil : $0 })
    default:
      guard let event = androidRow("contact_event"), event.count > 1, event[1] == "1" else { return nil }
      return Self("ANNIVERSARY", text: event[0])
    }
  }

  /// How `version` customarily spells this vCard 4.0 property.
  func spelled(in version: Contact.Version) -> Self {
    var result = self
    if key == "ANNIVERSARY" { Moment(self)?.write(to: &result, version) }
    guard version != .vCard4 else { return result }
    switch key {
    case "KIND":
      return raw.asciiLowercased == "org" ? renamed("X-ABShowAs", raw: "COMPANY") : renamed("X-ADDRESSBOOKSERVER-KIND")
    case "MEMBER": return renamed("X-ADDRESSBOOKSERVER-MEMBER")
    case "ANNIVERSARY": return result.renamed(version == .vCard21 ? "X-MS-ANNIVERSARY" : "X-ANNIVERSARY")
    case "GENDER":
      if version == .vCard21, let code = ["F": "1", "M": "2"][raw] { return renamed("X-WAB-GENDER", raw: code) }
      return renamed("X-GENDER", raw: ["F": "Female", "M": "Male"][raw] ?? raw)
    default:
      let isText = valueType == "text"
      result.valueType = isText ? nil : "uri"
      if hasType("agent") {
        result.removeTypes { $0 == "agent" }
        if isText && version == .vCard3 { result.valueType = "text" }
        return result.renamed("AGENT")
      }
      guard hasType("spouse"), isText, version == .vCard21 else { return result.renamed("X-ABRELATEDNAMES") }
      result.removeTypes { $0 == "spouse" }
      return result.renamed("X-MS-SPOUSE")
    }
  }

  /// The label by which Apple would show a relation.
  var appleLabel: String? {
    guard key == "X-ABRELATEDNAMES", let type = types.first(where: { $0 != "pref" }) else { return nil }
    return Self.appleRelations[type] == type ? "_$!<\(type.prefix(1).asciiUppercased)\(type.dropFirst())>!$_" : type
  }

  /// Whether this is a vCard 3.0 `AGENT` with a whole card as its text.
  var holdsEscapedCard: Bool { key == "AGENT" && raw.prefix(11).asciiUppercased == "BEGIN:VCARD" }

  private func relation(_ type: String?) -> Self {
    var result = renamed("RELATED")
    result.valueType = valueType == "uri" ? nil : "text"
    if let type { result.addType(type) }
    return result
  }

  private func renamed(_ name: String, raw: String) -> Self {
    var result = renamed(name)
    result.raw = raw
    return result
  }
}

extension Contact {
  /// The properties that mean the vCard 4.0 property `key`, in its form.
  func standard(_ key: String) -> [Property] { standardForms(key).map(\.form) }

  /// Replaces all that means `key`, in the card's own spelling.
  mutating func setStandard(_ key: String, _ replacements: [Property]) {
    remove(at: Set(standardForms(key).map(\.index)))
    properties += replacements.map { $0.spelled(in: version) }
  }

  private func standardForms(_ key: String) -> [(index: Int, form: Property)] {
    guard properties.indices.contains(where: { properties[$0].head.hasOtherSpellings }) else { return [] }
    // Only these two get their meaning from a label.
    let labels = properties.contains { $0.key == "X-ABDATE" || $0.key == "X-ABRELATEDNAMES" } ? groupLabels : [:]
    var forms: [(index: Int, form: Property)] = []
    for index in properties.indices where properties[index].head.hasOtherSpellings {
      let label = properties[index].groupKey.flatMap { labels[$0] }
      guard let form = properties[index].standardForm(label: label), form.key == key, !form.isEmpty else { continue }
      forms.append((index, form))
    }
    return forms
  }
}
