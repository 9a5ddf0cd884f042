import TestSupport
import Testing

/// What a reader has changed is reported exactly when the original is not written.
struct OriginalTests {
  private static let entry: String = """
    dn: uid=ann,ou=people,dc=example
    objectClass: posixAccount
    objectClass: inetOrgPerson
    cn: Ann Abbot
    sn: Abbot
    mail: a@example.org
    mail: b@example.org
    mail: c@example.org
    userPassword: secret

    """

  @Test(arguments: [("csv", "name,lat,lon\nA,-16,181\n"), ("tsv", "name\tlat\tlon\nA\t-16\t181\n")])
  func aDoubtCountsOnceItsTableIsWrittenAnew(format: String, table: String) async throws {
    let type = resolver.types.type(extension: format)
    let alone = try await convert(item(table, name: "a.\(format)"), to: type)
    #expect(alone.text.contains("181"))
    #expect(alone.losses == [])
    let merged = try await convert(item(table, name: "a.\(format)"), item(table, name: "b.\(format)"), to: type)
    #expect(merged.text.contains("-179"))
    #expect(merged.losses == ["repaired coordinate 2"])
  }

  @Test(arguments: [("Birthday", "31.02.1990"), ("Coordinates", "by the lake")])
  func aContactsUnreadCellIsNoLossInItsOwnTable(heading: String, cell: String) async throws {
    let table = "Name,Phone,\(heading)\nAnn,555 0100,\(cell)\n"
    let type = resolver.types.type(extension: "csv")
    let alone = try await convert(item(table, name: "a.csv"), to: type)
    #expect(alone.text.contains(cell))
    #expect(alone.losses == [])
    let merged = try await convert(item(table, name: "a.csv"), item(table, name: "b.csv"), to: type)
    #expect(merged.losses.contains { $0.hasPrefix("approximated") && $0.hasSuffix(" 2") })
  }

  @Test(arguments: [
    (ContentType.geoJSON, #"{"type":"Feature","properties":{},"geometry":{"type":"Point","coordinates":[181,-16]}}"#),
    (.kml, "<kml><Placemark><Point><coordinates>181,-16</coordinates></Point></Placemark></kml>"),
  ])
  func aDoubtCountsOnceAStageHasGivenTheOriginalUp(type: ContentType, text: String) async throws {
    #expect(try await !convert(item(text), to: type).losses.contains("repaired coordinate 1"))
    let anew = try item(text).map(Place.self) { Place(name: "New", shapes: $0.shapes) }
    let output = try await convert(anew, to: type)
    #expect(output.text.contains("-179"))
    #expect(output.losses.contains("repaired coordinate 1"))
  }

  @Test(arguments: [
    ["x@example.org", "y@example.org", "c@example.org"], ["c@example.org"], ["b@example.org", "a@example.org"],
  ])
  func anEditedEntryKeepsItsNameItsClassesAndItsPassword(_ addresses: [String]) async throws {
    let edited = try item(Self.entry).map(Contact.self) { card in
      var card = card
      card.emails = addresses.map { Contact.Labeled($0) }
      return card
    }
    let output = try await resolver.data(from: edited, as: .ldif, options: TransferOptions(verifies: true)).value
    for line in ["dn: uid=ann,ou=people,dc=example", "objectClass: posixAccount", "userPassword: secret"] {
      #expect(output.text.contains(line + "\n"), "\(output.text)")
    }
    #expect(
      try await resolver.load(Contact.self, from: resolver.item(data: output)).value.emails.map(\.value) == addresses)
  }

  @Test func anEntryThatIsGivenUpReportsItsPassword() async throws {
    #expect(try await convert(item(Self.entry), to: .ldif).losses == [])
    let anew = try item(Self.entry).map(Contact.self) { Contact(formattedName: $0.formattedName) }
    #expect(try await resolver.data(from: anew, as: .ldif).report.losses.flatMap(\.fields).contains("userPassword"))
  }
}
