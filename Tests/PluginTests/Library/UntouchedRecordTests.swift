import FerryKML
import Testing

/// A stage sees every record that can become its type, and costs those that it does not change nothing.
struct UntouchedRecordTests {
  private static let card: String =
    "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ana Ruiz\r\nN:Ruiz;Ana;;;\r\nTEL:555 0100\r\nEMAIL:ana@example.org\r\nEND:VCARD\r\n"
  private static let walk: String = gpx(
    #"<wpt lat="1" lon="2"><name>Hut</name></wpt><trk><name>Walk</name><trkseg><trkpt lat="1" lon="2"/></trkseg></trk>"#
  )

  @Test func aFilterOfPlacesSeesATrack() async throws {
    let output = try await convert(item(Self.walk).filter(Place.self) { $0.name != "Walk" }, to: .gpx)
    #expect(output.text.body == #"<wpt lat="1" lon="2"><name>Hut</name></wpt>"#)
  }

  @Test func aMapOfPlacesSeesWhatLoadAllGives() async throws {
    let seen = Locked<[String?]>([])
    let mapped = try item(Self.walk).map(Place.self) { place in
      seen.withLock { $0.append(place.name) }
      return place
    }
    #expect(try await convert(mapped, to: .gpx).text == convert(item(Self.walk), to: .gpx).text)
    #expect(seen.withLock(\.self) == ["Hut", "Walk"])
  }

  @Test func aCardThatIsOnlyLookedAtLosesNothing() async throws {
    let card = try item(Self.card)
    for staged in [card.filter(Gist.self) { _ in true }, card.map(Gist.self) { $0 }] {
      let output = try await convert(staged, to: .vCard)
      #expect(output.text == Self.card)
      #expect(output.losses == [])
    }
  }

  @Test func aChangeToACopyGoesIntoTheCard() async throws {
    let output = try await convert(
      item(Self.card).map(Gist.self) { Gist(name: "Bo", coordinate: $0.coordinate) }, to: .vCard)
    #expect(output.text.contains("\r\nFN:Bo\r\n"))
    #expect(output.text.contains("\r\nTEL"))
    #expect(output.losses == [])
  }

  @Test func wordsThatAConverterMadeAreNoNotes() async throws {
    struct Event: Sendable { let title: String }
    let plugin = AdHocPlugin { $0.add(Converter(keeps: [.name]) { (event: Event) in "2024-05-01 \(event.title)" }) }
    let resolver = try Resolver(plugins: Resolver.standardPlugins + [plugin])
    let lunch = ItemProvider(Event(title: "Lunch"))
    #expect(try await resolver.data(from: lunch, as: .plainText).value.text.hasPrefix("2024-05-01 Lunch"))
    #expect(!resolver.canLoad(.json, from: lunch))
    #expect(!resolver.canLoad(Contact.self, from: lunch))
  }

  @Test func aConverterForOutputOnlyLeadsNoFurther() throws {
    struct Label: Sendable {}
    let converter = Converter(keeps: [.name]) { (_: Label) in Gist(name: "Jam") }
    let resolver = try Resolver(plugins: Resolver.standardPlugins + [AdHocPlugin { $0.add(converter.forOutputOnly) }])
    #expect(resolver.canLoad(Gist.self, from: ItemProvider(Label())))
    #expect(!resolver.canLoad(Contact.self, from: ItemProvider(Label())))
  }

  @Test func placesLoadWithoutTheirHeaders() async throws {
    let kml = try await convert(item(Self.walk), to: .kml).text
    let loaded = try await resolver.loadAll(Place.self, from: item(kml), options: TransferOptions(omitsHeaders: true))
    #expect(loaded.value.map(\.name) == ["Hut", "Walk"])
  }

  @Test func oneItemIsWrittenAndAMobileIsACellPhone() async throws {
    let scratch = try Scratch()
    var contact = Contact(formattedName: "Ana")
    contact.phones = [.init("555 0100", label: "Mobile")]
    try await resolver.write(ItemProvider(contact), to: scratch["ana.vcf"], as: .vCard)
    #expect(try scratch.read("ana.vcf").uppercased().contains("TEL;TYPE=CELL:555 0100"))
  }
}
