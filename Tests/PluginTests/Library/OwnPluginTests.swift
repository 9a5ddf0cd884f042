import FerryExternal
import TestSupport
import Testing

/// A program's own plugin, or a user's manifest, wins over a bundled one wherever they clash.
struct OwnPluginTests {
  private static let card: String = "BEGIN:VCARD\nVERSION:3.0\nFN:Ann\nEND:VCARD\n"

  private func resolver(adding own: any Plugin) throws -> Resolver {
    try Resolver(plugins: Resolver.standardPlugins + [own])
  }

  @Test func aManifestsTypesWin() throws {
    let both = try resolver(adding: ExternalPlugin(manifest: fixture("stored/gpsbabel.json")))
    #expect(both.types.type(extension: "kml").identifier == "com.google.earth.kml")
    #expect(both.canLoad(.gpx, from: try both.item(contentsOf: fixture("maps/laps.fit"))))
  }

  @Test(arguments: [("geojson", ContentType.geoJSON), ("own", .vCard)])
  func aWriterWinsWithOrWithoutThePluginsName(name: String, type: ContentType) async throws {
    let own = AdHocPlugin(name) { $0.add(Writer<Contact>(type, keeps: [.name]) { Data(($0.displayName ?? "").utf8) }) }
    let contact = ItemProvider(Contact(formattedName: "Ann"))
    #expect(try await resolver(adding: own).data(from: contact, as: type).value.text == "Ann")
  }

  @Test func aDetectorWins() throws {
    let type = ContentType("test.card", conformingTo: [.text])
    let both = try resolver(adding: AdHocPlugin { $0.add(Detector(type, magic: "BEGIN:".utf8)) })
    #expect(both.types.type(of: Data(Self.card.utf8)) == type)
  }

  @Test func aTypeThatIsKnownByItsNameWins() throws {
    let type = ContentType("test.card", conformingTo: [.text], extensions: ["gpx"])
    let both = try resolver(adding: AdHocPlugin { $0.add(type) })
    #expect(both.types.type(of: Data(gpx("").utf8), fileName: "a.gpx") == type)
    #expect(both.types.type(of: Data(gpx("").utf8), fileName: "a.xml").conforms(to: .gpx))
  }

  @Test func anEditWins() async throws {
    let edit = RecordEdit("summary", help: "Clear the card") { (_: Contact, _) in [Contact(formattedName: "Nobody")] }
    let both = try resolver(adding: AdHocPlugin { $0.add(edit) })
    let edited = try both.editing([both.item(data: Data(Self.card.utf8))], with: ["summary"])
    #expect(try await both.loadAll(Contact.self, from: edited).value.map(\.displayName) == ["Nobody"])
  }

  @Test func twoOwnPluginsStillClash() {
    let plugins = ["a", "b"].map { name in
      AdHocPlugin(name) { $0.add(Writer<Contact>(.vCard, keeps: []) { _ in Data() }) }
    }
    #expect(throws: TransferError.self) { try Resolver(plugins: Resolver.standardPlugins + plugins) }
  }
}
