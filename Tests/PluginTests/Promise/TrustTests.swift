import Testing

/// Reports, offers and read-back where a first look would get them wrong.
struct TrustTests {
  private func report(_ item: ItemProvider, to type: ContentType, _ options: TransferOptions = .init(rewrites: true))
    async throws -> TransferReport
  {
    try await resolver.data(from: item, as: type, options: options).report
  }

  @Test(arguments: [
    ("BEGIN:VCARD\nVERSION:3.0\nNOTE:a,lat,lon\nFN:Ada,1,2\nEND:VCARD\n", ContentType.vCard),
    (
      "{\"type\": \"Feature\", \"properties\": {\"a\": [\n\"name\",\"lat\",\"lon\",\n1,2,3]}, \"geometry\": null}",
      .geoJSON
    ),
  ])
  func headingsInsideAnotherFormatMakeNoTable(_ text: String, _ type: ContentType) {
    #expect(resolver.types.type(of: Data(text.utf8)).conforms(to: type))
  }

  @Test func countsAQueryAsCachesWithChildren() async throws {
    let report = try await report(item(fixture: "golden/query.zip"), to: .plainText)
    #expect(report.overview == "read 2 caches with 3 children and 1 waypoint, and wrote 2 caches and 1 waypoint")
  }

  @Test func namesWhatWasLostByItsField() async throws {
    let card = "BEGIN:VCARD\nVERSION:3.0\nFN:Ada\nGEO:1;2\nX-SKYPE:ada\nEND:VCARD\n"
    let report = try await report(item(card + card + card), to: .gpx)
    #expect(report.losses.map(\.description) == ["dropped Skype handles from 3 contacts"])
    #expect(report.losses.map(\.fields) == [["X-SKYPE"]])
  }

  @Test func reportsNoCommentThatOnlyRepeatsTheName() async throws {
    let source = try item(gpx("<wpt lat='1' lon='2'><name>Oak</name><cmt>Oak</cmt></wpt>"))
    #expect(try await report(source, to: .vCard).brief == [])
  }

  @Test func reportsTrimmedBlanksAndStrayControlCharacters() async throws {
    let padded = try item(gpx("<wpt lat='1' lon='2'><name> Oak </name></wpt>"))
    #expect(try await report(padded, to: .vCard).brief == ["approximated name 1"])
    #expect(try await report(item("Old\u{1A}Oak 1.5, 2.5"), to: .gpx).brief == ["repaired encoding 1"])
  }

  @Test(arguments: ["application/pgp-keys", "application/x-x509-ca-cert", "application/octet-stream"])
  func keepsOrReportsAKeysMediaType(_ type: String) async throws {
    let key = "KEY:data:\(type);base64,AAEC"
    let old = try await convert(item("BEGIN:VCARD\nVERSION:4.0\nFN:A\n\(key)\nEND:VCARD\n"), to: .vCard3)
    let back = try await convert(item(old.text), to: .vCard4)
    #expect(back.text.contains(key) == (old.losses + back.losses).isEmpty, "\(old.text) became \(back.text)")
  }

  @Test func predictsWhatAQueryMayLose() {
    #expect(resolver.routes(from: .gpx, to: .pocketQuery).first?.mayLose.contains(.gpxType) == true)
  }

  @Test func readsNoStructuredTextAsNotes() async throws {
    let type = ContentType("test.roster", conformingTo: [.commaSeparatedText])
    let plugin = AdHocPlugin {
      $0.add(Detector(type, magic: "who,".utf8))
      $0.add(Reader(type, keeps: [.name]) { _ in Gist(name: "From the roster") })
    }
    let resolver = try Resolver(plugins: Resolver.standardPlugins + [plugin])
    let roster = try resolver.item(data: Data("who,phone\nAda,+1 555 0100\n".utf8))
    #expect(try await resolver.load(Contact.self, from: roster).value.formattedName == "From the roster")
    #expect(try await resolver.load(String.self, from: roster).value.hasPrefix("who,phone"))
  }

  @Test func offersNothingThatWouldFail() throws {
    let walk = resolver.offers(for: [try item(fixture: "golden/walk.gpx")])
    #expect(walk.contains { $0.type == .plainText })
    #expect(walk.map(\.type).filter { $0.conforms(to: .fileURL) || $0.conforms(to: .image) } == [.svg])
    #expect(walk.filter(\.mayFail) == [])
  }

  @Test func saysMayOfWhatItCannotSee() {
    var lazy = ItemProvider()
    lazy.offer(.geocache) { Data() }
    let offers = resolver.offers(for: [lazy])
    #expect(offers.first { $0.type == .png }?.mayFail == true)
    #expect(offers.first { $0.type == .geocache }?.mayFail == false)
  }

  @Test func writesNoImpossibleValueInSilence() async throws {
    var point = GPX.Point(Coordinate(latitude: 1, longitude: 2), elevation: GPX.Number(Double.nan))
    point.time = GPX.Time(spelling: "yesterday")
    let written = try await convert(ItemProvider(GPX.Record.waypoint(point)), to: .gpx)
    #expect(written.text.body == "<wpt lat=\"1.0\" lon=\"2.0\"/>")
    #expect(written.losses.isEmpty == false)
  }

  @Test(arguments: [
    #"\and no line break"#, String(repeating: #"\"#, count: 20_000) + String(repeating: "r", count: 20_000),
  ])
  func partsNoLineThatOnlyStartsLikeACard(rest: String) async throws {
    let text = "BEGIN:VCARD\nVERSION:3.0\nFN:Mara\nEND:VCARD\nBEGIN:VCARD\(rest)\n"
    let cards = try await resolver.loadAll(Contact.self, from: ItemProvider(data: Data(text.utf8), type: .vCard))
    #expect(cards.value.map(\.formattedName) == ["Mara"])
    #expect(!cards.report.isLossless)
  }

  @Test func checksATrackThatCodeHasEdited() async throws {
    let text = #"""
      <gpx version="1.1" creator="t" xmlns="http://www.topografix.com/GPX/1/1">
      <trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>
      """#
    var track = try await resolver.load(GPX.Track.self, from: resolver.item(data: Data(text.utf8))).value
    #expect(track.segments == [GPX.Segment(points: track.segments[0].points)])
    track.segments[0].points[0].time = GPX.Time(spelling: "yesterday")
    let written = try await convert(ItemProvider(GPX.Record.track(track)), to: .gpx)
    #expect(!written.text.contains("yesterday"))
    #expect(written.losses.isEmpty == false)
  }

  @Test(arguments: ["golden/walk.gpx", "vcard/apple-labels.vcf", "golden/cards.jcard", "golden/query.zip"])
  func salvagesACutFileOrSaysWhyNot(_ path: String) async throws {
    let whole = try Data(contentsOf: fixture(path))
    let type: ContentType = path.contains("card") ? .vCard : .gpx
    var options = TransferOptions(rewrites: true)
    options.salvages = true
    var salvagedCount = 0
    for size in stride(from: 40, to: whole.count - 20, by: whole.count / 40) {
      let cut = try resolver.item(data: whole.prefix(size), fileName: path)
      guard let output = try? await resolver.data(from: cut, as: type, options: options) else { continue }
      salvagedCount += 1
      #expect(!output.report.isLossless, "cut at \(size)")
      #expect(try await report(resolver.item(data: output.value), to: type).brief == [], "cut at \(size)")
    }
    #expect(salvagedCount > 5)
  }

  @Test(arguments: [("a:b", 2), ("a:é", 2), ("a:b:c", 1), ("a:", 1), ("a:1", 1), ("a:b€", 1)])
  func salvagesAroundANameThatXMLForbids(name: String, keptCount: Int) async throws {
    let document = """
      <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" xmlns:a="urn:a">
      <wpt lat="1" lon="2"><extensions><\(name)/></extensions></wpt>
      <wpt lat="3" lon="4"/>
      </gpx>
      """
    var options = TransferOptions(rewrites: true)
    options.salvages = true
    let item = ItemProvider(data: Data(document.utf8), type: .gpx)
    let output = try await resolver.data(from: item, as: .gpx, options: options)
    #expect(String(decoding: output.value, as: UTF8.self).ranges(of: "<wpt").count == keptCount)
    #expect(output.report.isLossless == (keptCount == 2))
  }

  @Test(arguments: [("CON", "_CON.gpx"), ("lpt1.old", "_lpt1.old.gpx"), ("Console", "Console.gpx")])
  func splitsIntoNamesThatWindowsAllows(name: String, file: String) async throws {
    let scratch = try Scratch()
    let place = ItemProvider(Gist(name: name, coordinate: Coordinate(latitude: 1, longitude: 2)))
    #expect(try await resolver.split([place], into: scratch["out"], as: .gpx).value.map(\.lastPathComponent) == [file])
  }

  @Test func failsOnAnInputThatShrinks() async throws {
    let scratch = try Scratch()
    let url = try scratch.write(String(repeating: "Oak 1.5, 2.5\n\n", count: 20_000), to: "long.txt")
    let options = TransferOptions { _ in try? Data("Oak".utf8).write(to: url) }
    let message = await failure { try await report(resolver.item(contentsOf: url), to: .gpx, options) }
    #expect(message?.contains("the file shrank while it was read") == true, "\(message ?? "")")
  }
}
