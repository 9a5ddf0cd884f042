import FerryGist

extension Facet {
  /// A name's parts, where there is more to them than the name as it is shown.
  public static let contactNameParts: Facet = Facet("contact.name-parts")
  /// Nicknames.
  public static let contactNicknames: Facet = Facet("contact.nicknames")
  /// The organization and the job title.
  public static let contactOrganization: Facet = Facet("contact.organization")
  /// Phone numbers.
  public static let contactPhones: Facet = Facet("contact.phones")
  /// E-mail addresses.
  public static let contactEmails: Facet = Facet("contact.emails")
  /// Postal addresses.
  public static let contactAddresses: Facet = Facet("contact.addresses")
  /// Links after the first, and any link's label.
  public static let contactLinkDetails: Facet = Facet("contact.link-details")
  /// The birthday and other dates.
  public static let contactDates: Facet = Facet("contact.dates")
  /// Categories, and a group's members.
  public static let contactGroups: Facet = Facet("contact.groups")
  /// Every other property, and parameters that nothing above accounts for.
  public static let contactOther: Facet = Facet("contact.other")
  /// What only the card's own version of vCard can say.
  public static let contactVersion: Facet = Facet("contact.version-specific")
  /// Lines and cards that are ill-formed, in a report of what was repaired.
  public static let vCardStructure: Facet = Facet("vcard.structure")
}

extension Contact: FacetedRecord {
  /// The common facets and the contact's own.
  public static let possibleFacets: Set<Facet> = Set(facetOfProperty.values).union([
    .contactLinkDetails, .contactOther, .contactVersion,
  ])

  /// The facets that the card's properties fall under.
  public var facets: Set<Facet> {
    var facets: Set<Facet> = []
    for property in properties where !property.isEmpty && property.key != "PRODID" && property.key != "X-ABLABEL" {
      var facet = Self.facetOfProperty[property.key] ?? .contactOther
      if facet == .image && property.data == nil { facet = .contactOther }
      let isRepeated = !facets.insert(facet).inserted
      guard Gist.possibleFacets.contains(facet) else { continue }
      let isQualified = property.parameters.contains {
        facet != .image || !["ENCODING", "TYPE", "VALUE"].contains($0.name)
      }
      if isRepeated || isQualified || property.group != nil {
        facets.insert(facet == .link ? .contactLinkDetails : .contactOther)
      }
    }
    if facets.contains(.contactNameParts) { facets.insert(.name) }
    return facets
  }

  /// The ``displayName``.
  public var recordName: String? { displayName }

  private static let facetOfProperty: [String: Facet] = [
    "FN": .name, "NOTE": .summary, "GEO": .coordinate, "URL": .link, "PHOTO": .image, "N": .contactNameParts,
    "NICKNAME": .contactNicknames, "ORG": .contactOrganization, "TITLE": .contactOrganization, "TEL": .contactPhones,
    "EMAIL": .contactEmails, "ADR": .contactAddresses, "LABEL": .contactAddresses, "BDAY": .contactDates,
    "ANNIVERSARY": .contactDates, "X-ABDATE": .contactDates, "X-ANNIVERSARY": .contactDates,
    "X-MS-ANNIVERSARY": .contactDates, "X-EVOLUTION-ANNIVERSARY": .contactDates,
    "CATEGORIES": .contactGroups,
    "MEMBER": .contactGroups, "X-ADDRESSBOOKSERVER-MEMBER": .contactGroups,
  ]
}
