@_spi(Plugins) import FerryKit
@_exported import FerryVCard

extension ContentType {
  /// A table whose header names what contacts have, with any separator. It is written for a spreadsheet.
  public static let contactsCSV: ContentType = ContentType(
    "dev.ferry.contacts-csv", conformingTo: [.commaSeparatedText], shortName: "contacts-csv",
    displayName: "table of contacts")

  /// The table that Google Contacts exports and imports.
  public static let googleCSV: ContentType = ContentType(
    "dev.ferry.google-csv", conformingTo: [.contactsCSV], shortName: "google-csv", displayName: "Google Contacts table")

  /// The table that Outlook exports and imports.
  public static let outlookCSV: ContentType = ContentType(
    "dev.ferry.outlook-csv", conformingTo: [.contactsCSV], shortName: "outlook-csv",
    displayName: "Outlook contacts table")

  /// The LDAP Data Interchange Format, in which Thunderbird exports address books.
  public static let ldif: ContentType = TypeTree.system.type(extension: "ldif")
}

/// Reads and writes address books as tables and as LDIF.
public struct AddressBooksPlugin: Plugin {
  /// `address-books`.
  public let name: String = "address-books"

  /// The vCard plugin, whose `Contact` these formats hold.
  public var dependencies: [any Plugin] { [VCardPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detector, the options, the readers and the writers.
  public func register(in registry: inout Registry) {
    registry.add(common: .googleCSV, for: "importing into Google Contacts")
    registry.add(common: .outlookCSV, for: "importing into Outlook")
    let read = Fidelity(Contact.possibleFacets)
    // What fits depends on the card, so the writers compare each with what they write.
    let written = Fidelity.everything.risking(.image, .contactOther, .contactVersion)
    let cramped = written.risking(
      .contactNameParts, .contactPhones, .contactEmails, .contactAddresses, .contactLinkDetails, .contactDates,
      .contactGroups, .coordinate)
    registry.add(Detector([.contactsCSV, .googleCSV, .outlookCSV], detect: Self.detect))
    registry.add(Detector([.contactsCSV]) { Self.head(of: $0) == nil ? nil : .contactsCSV }.asSecondChoice)
    registry.addTableOptions()
    registry.add(Reader(.contactsCSV, keeps: read, stream: ContactTableReader.read))
    for type in [ContentType.commaSeparatedText, .tabSeparatedText] {
      registry.add(Reader(type, keeps: read, stream: ContactTableReader.read).withoutSubtypes)
    }
    for type in [ContentType.commaSeparatedText, .tabSeparatedText, .contactsCSV, .googleCSV, .outlookCSV] {
      let writer = Writer(type, keeps: type == .outlookCSV ? cramped : written) {
        try ContactTableWriter.write(Layout(for: type), $0, $1)
      }
      registry.add(writer.forOutputOnly)
    }
    registry.add(Reader(.ldif, keeps: read, stream: LDIFReader.read))
    registry.add(Writer(.ldif, keeps: cramped, stream: LDIFWriter.write).forOutputOnly)
  }

  private static func head(of sample: Detector.Sample) -> TableHead? {
    // One word above a list is no sign of a table.
    TableHead(sample.text) { Vocabulary.namesSeveralColumns($0) ? Vocabulary.score($0) : 0 }
  }

  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let head = head(of: sample) else { return nil }
    let parts = Set(Vocabulary.columns(of: head.headings).map(\.part))
    // Shops with a position and a phone number are places, unless they have a person's names.
    let hasPersons = parts.contains(.given) || parts.contains(.family)
    guard hasPersons || !parts.isSuperset(of: [.latitude, .longitude]) else { return nil }
    // A note's first line may be `Name, phone` too, but then the others are no rows.
    guard head.firstRows.count(where: { $0.count > 1 }) * 2 >= head.firstRows.count else { return nil }
    let headings = Set(head.headings.map(\.asciiLowercased))
    if !headings.isDisjoint(with: ["e-mail 1 - value", "phone 1 - value", "group membership", "file as"]) {
      return .googleCSV
    }
    return headings.isSuperset(of: ["e-mail address", "business phone"]) ? .outlookCSV : .contactsCSV
  }
}
