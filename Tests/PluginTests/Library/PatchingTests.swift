import FerryAddressBooks
import FerryGeoJSON
import FerryKML
import FerryPlaceTables
@_spi(Plugins) import FerryPlaces
import Testing

/// An edit of one member changes that member, and leaves the rest of the file as it was.
struct PatchingTests {
  struct Sample: CustomTestStringConvertible {
    let type: ContentType
    let text: String
    /// What must still stand in the file, whatever was edited.
    let marks: [String]
    var testDescription: String { type.identifier }
  }

  struct Change<Record>: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let apply: @Sendable (inout Record) -> Void

    init(_ name: String, _ apply: @escaping @Sendable (inout Record) -> Void) {
      testDescription = name
      self.apply = apply
    }
  }

  static let maps: [Sample] = [
    Sample(
      type: .kml,
      text: """
        <kml xmlns="http://www.opengis.net/kml/2.2"><Document><Style id="red"><IconStyle><scale>2</scale></IconStyle></Style>
        <Folder><name>Alps</name><Placemark id="p7"><name>Hut</name><description>Warm</description><styleUrl>#red</styleUrl>
        <TimeStamp><when>2024-05-01T12:00:00Z</when></TimeStamp><ExtendedData><Data name="beds"><value>12</value></Data>
        <Data name="fee"><displayName>Fee</displayName><value>9</value></Data></ExtendedData>
        <Point><extrude>1</extrude><coordinates>11.5,47.25,1800</coordinates></Point>
        </Placemark></Folder></Document></kml>
        """, marks: [#"id="p7""#, "<styleUrl>#red</styleUrl>", "<extrude>1</extrude>", "<scale>2</scale>", ">Fee<"]),
    Sample(
      type: .geoJSON,
      text: """
        {"type":"FeatureCollection","features":[{"type":"Feature","id":7,"own":{"a":[1.50]},"geometry":{"type":"Point",
        "coordinates":[11.5,47.25,1800]},"properties":{"title":"Hut","desc":"Warm","time":1714564800,"beds":12,"empty":null}}]}
        """, marks: [#""id":7"#, #""own":{"a":[1.50]}"#, #""title":"#, #""time":1714"#, #""empty":null"#]),
    Sample(
      type: .commaSeparatedText,
      text: "Name;Breite;Länge;Höhe;Beschreibung;Zeit;beds\nHut;47,25;11,5;1800;Warm;2024-05-01T12:00:00Z;12\n",
      marks: ["Name;Breite;Länge;Höhe;Beschreibung;Zeit;beds", ";11,5;"]),
  ]

  static let placeChanges: [Change<Place>] = [
    Change("name") { $0.name = "Lodge & <Inn>" }, Change("summary") { $0.summary = "Cold\nand wet" },
    Change("no summary") { $0.summary = nil }, Change("link") { $0.link = "https://example.org/hut" },
    Change("time") { $0.time? += 3600 }, Change("symbol") { $0.symbol = "Lodging" },
    Change("folder") { $0.folder = ["Tyrol", "Huts"] }, Change("property") { $0[property: "beds"] = "many" },
    Change("new property") { $0[property: "warden"] = "Ana" }, Change("no property") { $0[property: "beds"] = nil },
    Change("shapes") { place in
      place.shapes = Coordinate(latitude: 47.75, longitude: 11.5).map { [.point($0, elevation: 1900)] } ?? []
    },
  ]

  static let books: [Sample] = [
    Sample(
      type: .ldif,
      text: """
        dn: uid=ana,ou=people,dc=example,dc=org
        objectClass: inetOrgPerson
        objectClass: posixAccount
        cn: Ana Ruiz
        givenName: Ana
        sn: Ruiz
        mail: ana@example.org
        uidNumber: 1042

        """, marks: ["dn: uid=ana,ou=people,dc=example,dc=org", "objectClass: posixAccount", "uidNumber: 1042"]),
    Sample(
      type: .contactsCSV, text: "First Name,Last Name,E-mail,Shoe\nAna,Ruiz,ana@example.org,38\n",
      marks: ["Shoe", "38"]),
  ]

  static let contactChanges: [Change<Contact>] = [
    Change("formattedName") { $0.formattedName = "Bea Lind" },
    Change("name") { $0.name = .init(given: "Bea", family: "Lind") },
    Change("nicknames") { $0.nicknames = ["Annie"] }, Change("organization") { $0.organization = ["Acme"] },
    Change("jobTitle") { $0.jobTitle = "Pilot" }, Change("note") { $0.note = "Two\nlines" },
    Change("birthday") { $0.birthday = Contact.Day(year: 1980, month: 2, day: 3) },
    Change("phones") { $0.phones = [.init("555 0100", label: "cell")] },
    Change("emails") { $0.emails[0].value = "bea@example.org" },
    Change("links") { $0.links = [.init("https://example.org", label: "work")] },
    Change("addresses") { $0.addresses = [.init(.init(street: "1 Elm St", locality: "Ulm"), label: "home")] },
  ]

  @Test(arguments: maps, placeChanges) func places(in sample: Sample, with change: Change<Place>) async throws {
    let (expected, found) = try await edit(sample, with: change)
    func values(of place: Place) -> [String] { place.namedValues.map { "\($0.name)=\($0.text)" }.sorted() }
    #expect(values(of: found) == values(of: expected))
    #expect(found.shapes == expected.shapes)
  }

  @Test(arguments: books, contactChanges) func contacts(in sample: Sample, with change: Change<Contact>) async throws {
    let (expected, found) = try await edit(sample, with: change)
    let comparison = try await resolver.compare([ItemProvider(expected)], with: ItemProvider(found))
    #expect(comparison.isSame, "\(comparison)")
  }

  @Test(arguments: [ContentType.googleCSV, .outlookCSV]) func aNewNameReachesATableOfParts(_ type: ContentType)
    async throws
  {
    let renamed = try item(Self.books[0].text).map(Contact.self) { contact in
      var contact = contact
      contact.formattedName = "Bea Lind"
      return contact
    }
    let table = try await convert(renamed, to: type)
    #expect(try await resolver.load(Contact.self, from: item(table.text)).value.displayName == "Bea Lind")
  }

  /// Edits the sample's one record, checks its marks, and gives the record as it was written and as it reads back.
  private func edit<Record: Sendable>(_ sample: Sample, with change: Change<Record>) async throws -> (Record, Record) {
    let source = try item(sample.text).map(Record.self) { record in
      var record = record
      change.apply(&record)
      return record
    }
    let output = try await convert(source, to: sample.type)
    #expect(output.losses == [])
    for mark in sample.marks { #expect(output.text.contains(mark), "\(output.text)") }
    return (
      try await resolver.load(Record.self, from: source).value,
      try await resolver.load(Record.self, from: item(output.text)).value
    )
  }
}
