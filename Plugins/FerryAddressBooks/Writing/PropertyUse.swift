@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryVCard

/// What a property's name and parameters mean for a row.
final class PropertyUse {
  enum Role: Equatable {
    /// `FN` and `N`.
    case fullName, nameParts
    case note, nicknames, categories, organization, position, photo, birthday, anniversary, member
    /// A text with a column of its own.
    case single(Column.Part)
    case block(Column.Kind)
    /// An address that is only a text.
    case addressText
    /// One of the phone numbers that only Outlook has, with the label of its column.
    case outlookPhone(String)
    /// What Android has no property for, such as a nickname.
    case androidRow
    /// Apple's `X-ABLabel`, which goes with the value of its group.
    case label
    /// What says nothing of the contact.
    case ignored
    /// What no layout has room for.
    case homeless
    case other
  }

  private static let roles: [String: (role: Role, facet: Facet)] = [
    "FN": (.fullName, .name), "N": (.nameParts, .name), "NOTE": (.note, .summary), "GEO": (.position, .coordinate),
    "PHOTO": (.photo, .image), "NICKNAME": (.nicknames, .contactNicknames), "CATEGORIES": (.categories, .contactGroups),
    "ORG": (.organization, .contactOrganization), "TITLE": (.single(.jobTitle), .contactOrganization),
    "TEL": (.block(.phone), .contactPhones), "EMAIL": (.block(.email), .contactEmails), "URL": (.block(.link), .link),
    "ADR": (.block(.address), .contactAddresses), "LABEL": (.addressText, .contactAddresses),
    "BDAY": (.birthday, .contactDates), "X-ANNIVERSARY": (.anniversary, .contactDates),
    "ANNIVERSARY": (.anniversary, .contactDates), "X-MS-ANNIVERSARY": (.anniversary, .contactDates),
    "X-EVOLUTION-ANNIVERSARY": (.anniversary, .contactDates), "X-ANDROID-CUSTOM": (.androidRow, .contactNicknames),
    "RELATED": (.block(.relation), .contactOther), "X-ABDATE": (.block(.event), .contactDates),
    "X-ADDRESSBOOKSERVER-MEMBER": (.member, .contactGroups),
    "X-ABRELATEDNAMES": (.block(.relation), .contactOther), "UID": (.single(.identifier), .contactOther),
    "X-ABLABEL": (.label, .contactOther), "PRODID": (.ignored, .contactOther), "X-ABADR": (.homeless, .contactOther),
  ]

  /// The parameters that only say how a value is spelled, or which column it came from.
  static let spellingParameters: [String] = ["VALUE", "X-APPLE-OMIT-YEAR", KeptColumn.parameter]

  /// The types that a label's cell says, or that go without saying.
  private static let plainTypes: Set<String> = [
    "pref", "voice", "internet", "home", "work", "other", "main", "iphone", "cell", "fax", "pager", "car", "video",
    "modem", "isdn",
  ]

  let role: Role
  /// The properties of one facet affect each other in a row, as a second link does the first.
  let facet: Facet
  /// The property's group, in upper case.
  let group: String?
  /// What its types say that it is for.
  let label: String?
  let isPreferred: Bool
  /// Whether it is one of Apple's remarks on another property of its group.
  let isRemark: Bool
  /// Whether a parameter says more than its cells can.
  let hasDetails: Bool
  /// Whether its label is a type of the user's own, which a reader gives back as Apple's `X-ABLabel`.
  let hasOwnType: Bool
  /// Keeps the property's `headID` from being given to another.
  private let sample: Contact.Property

  init(of property: Contact.Property) {
    (role, facet) = Self.roleAndFacet(of: property)
    group = property.group?.asciiUppercased
    label = property.labelOfTypes
    isPreferred = property.types.contains("pref")
    isRemark = role == .label || role == .homeless
    hasOwnType = label?.split(separator: " ").allSatisfy { Self.plainTypes.contains(String($0)) } == false
    sample = property
    let details = property.parameters.filter { !Self.spellingParameters.contains($0.name) }
    if case .block = role {
      hasDetails = details.contains { $0.name != "TYPE" } || !property.types.allSatisfy(Self.plainTypes.contains)
    } else {
      hasDetails = !details.isEmpty
    }
  }

  private static func roleAndFacet(of property: Contact.Property) -> (role: Role, facet: Facet) {
    guard property.key == "X-MS-TEL" else { return roles[property.key] ?? (.other, .contactOther) }
    let kinds = property.parameters.map(\.name) + property["TYPE"]
    let label = kinds.lazy.compactMap { Vocabulary.outlookPhoneLabels[$0.asciiUppercased] }.first
    return (label.map(Role.outlookPhone) ?? .other, .contactPhones)
  }
}

/// The uses of the properties so far. Those of a file share a few names and parameters.
struct PropertyUses {
  /// A hostile file may have other parameters on each line.
  private static let mostKnown: Int = 1024

  private var known: [ObjectIdentifier: PropertyUse] = [:]

  mutating func use(of property: Contact.Property) -> PropertyUse {
    if let use = known[property.headID] { return use }
    if known.count == Self.mostKnown { known.removeAll(keepingCapacity: true) }
    let use = PropertyUse(of: property)
    known[property.headID] = use
    return use
  }
}
