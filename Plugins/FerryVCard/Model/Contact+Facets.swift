@_spi(Plugins) import FerryKit

extension Facet {
  /// A name's parts, where there is more to them than the name as it is shown.
  public static let contactNameParts: Facet = Facet("contact.name-parts", title: "parts of names")
  /// Nicknames.
  public static let contactNicknames: Facet = Facet("contact.nicknames", title: "nicknames")
  /// The organization and the job title.
  public static let contactOrganization: Facet = Facet("contact.organization", title: "organizations and job titles")
  /// Phone numbers.
  public static let contactPhones: Facet = Facet("contact.phones", title: "phone numbers")
  /// E-mail addresses.
  public static let contactEmails: Facet = Facet("contact.emails", title: "e-mail addresses")
  /// Postal addresses.
  public static let contactAddresses: Facet = Facet("contact.addresses", title: "postal addresses")
  /// Links after the first, and any link's label.
  public static let contactLinkDetails: Facet = Facet("contact.link-details", title: "further links and their labels")
  /// The birthday and other dates.
  public static let contactDates: Facet = Facet("contact.dates", title: "dates")
  /// Categories, and a group's members.
  public static let contactGroups: Facet = Facet("contact.groups", title: "groups")
  /// Every other property, and parameters that nothing above accounts for.
  public static let contactOther: Facet = Facet("contact.other", title: "other properties")
  /// What only the card's own version of vCard can say.
  public static let contactVersion: Facet = Facet("contact.version-specific", title: "version-specific details")
  /// Lines and cards that are ill-formed, in a report of what was repaired.
  @_spi(Plugins) public static let vCardStructure: Facet = Facet("vcard.structure", title: "the vCard's structure")
}

@_spi(Plugins) extension Contact: DetailedRecord {}

extension Contact: FacetedRecord {
  /// The common facets and the contact's own.
  public static let possibleFacets: Set<Facet> = Set(facetOfProperty.values).union([
    .contactLinkDetails, .contactOther, .contactVersion,
  ])

  /// The facets that the card's properties fall under.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(minimumCapacity: min(properties.count, Self.possibleFacets.count))
    for index in properties.indices {
      guard let facet = facet(of: properties[index]) else { continue }
      let isRepeated = !facets.insert(facet).inserted
      guard properties[index].head.hasCommonFacet, isRepeated || properties[index].isQualified else { continue }
      facets.insert(facet == .link ? .contactLinkDetails : .contactOther)
    }
    if facets.contains(.contactNameParts) { facets.insert(.name) }
    return facets
  }

  /// Equal cards have equal fields.
  @_spi(Plugins) public static let equalityCoversFields: Bool = true

  /// A phone number without its punctuation, an e-mail address in lower case, and an address without stray blanks.
  @_spi(Plugins) public static func meaning(of field: RecordField) -> String? {
    guard case .text(let text) = field.value else { return nil }
    switch field.name {
    case "phone": return String(decoding: text.utf8.filter { !$0.isOne(of: " -./()") }, as: UTF8.self)
    case "phone.label":
      let label = text.containsBytes(of: "mobile") ? text.replacing("mobile", with: "cell") : text
      return label.containsBytes(of: " ") ? label.filter { $0 != " " } : label
    case "email": return text.trimmed.asciiLowercased
    case "address":
      return text.split(separator: ";", omittingEmptySubsequences: false).map(\.trimmed).joined(separator: ";")
    default: return nil
    }
  }

  /// "contact".
  public var recordKind: Noun? { "contact" }

  /// The facet that a property falls under, or `nil` if it says nothing of its own.
  func facet(of property: Property) -> Facet? {
    guard !property.isEmpty else { return nil }
    guard let facet = property.head.facet else {
      guard property.key != "PRODID", property.key != "X-ABLABEL" else { return nil }
      return property.androidRow("nickname") == nil ? .contactOther : .contactNicknames
    }
    if facet == .image && property.data == nil { return .contactOther }
    guard facet == .contactNameParts, property.parameters.isEmpty else { return facet }
    guard let part = property.raw.onlyComponent else { return facet }
    return part.unescaped == formattedName ? nil : facet
  }

  /// The ``displayName``.
  public var recordName: String? { displayName }

  static let facetOfProperty: [String: Facet] = [
    "FN": .name, "NOTE": .summary, "GEO": .coordinate, "URL": .link, "PHOTO": .image, "N": .contactNameParts,
    "NICKNAME": .contactNicknames, "ORG": .contactOrganization, "TITLE": .contactOrganization, "TEL": .contactPhones,
    "EMAIL": .contactEmails, "ADR": .contactAddresses, "LABEL": .contactAddresses, "BDAY": .contactDates,
    "ANNIVERSARY": .contactDates, "X-ABDATE": .contactDates, "X-ANNIVERSARY": .contactDates,
    "X-MS-ANNIVERSARY": .contactDates, "X-EVOLUTION-ANNIVERSARY": .contactDates,
    "CATEGORIES": .contactGroups,
    "MEMBER": .contactGroups, "X-ADDRESSBOOKSERVER-MEMBER": .contactGroups,
  ]
}

@_spi(Plugins) extension Contact: VersionedRecord {
  /// The card in the other's version, with the name that it is shown by. Cards that cannot stay inside it are left out.
  public func respelled(like other: Contact, _ context: HandlerContext) throws -> Contact {
    var card = try converted(to: other.version, context).first ?? self
    card.formattedName = card.formattedName ?? card.displayName
    return card
  }
}

extension Contact.Property {
  /// Whether it has a group, or a parameter that says more than how a picture is encoded.
  var isQualified: Bool {
    guard group == nil else { return true }
    guard key == "PHOTO" else { return !parameters.isEmpty }
    return parameters.contains { !["ENCODING", "TYPE", "VALUE"].contains($0.name) }
  }
}
