@_spi(Plugins) import FerryZipKit
import Testing

struct TextTests {
  private func places(_ item: ItemProvider) async throws -> [String] {
    try await resolver.loadAll(Gist.self, from: item).value.map { gist in
      [gist.name, gist.coordinate?.description, gist.link?.absoluteString, gist.summary].map { $0 ?? "" }.joined(
        separator: "|")
    }
  }

  @Test func typedCoordinates() async throws {
    let loaded = try await resolver.loadAll(Gist.self, from: item(fixture: "geo/typed-coordinates.txt"))
    let seattle = "47.60205, -122.324266667"
    #expect(loaded.value.map(\.coordinate?.description) == [seattle, seattle, seattle, "-0.5, -0.25", nil, nil])
    #expect(loaded.report[.dropped, .coordinate]?.examples.map(\.location.line) == [5, 6])
  }

  @Test(arguments: [
    ("Old Oak", ["Old Oak|||"]),
    ("Old Oak\nTen steps north\nof the gate", ["Old Oak|||Ten steps north\nof the gate"]),
    ("Old Oak (-33.5, 151) https://example.org/a.", ["Old Oak|-33.5, 151.0|https://example.org/a|"]),
    ("Old Oak\nMeet at 1.5, 2.5", ["Old Oak|1.5, 2.5||Meet at 1.5, 2.5"]),
    ("Name: 1.5, 2.5\nGPS: 3.5, 4.5", ["1.5, 2.5|3.5, 4.5||"]),
    ("A: 1.5, 2.5\nB - 3.5, 4.5\n5.5, 6.5 C", ["A|1.5, 2.5||", "B|3.5, 4.5||", "C|5.5, 6.5||"]),
    ("A\n1.5, 2.5\nnote\nB\n3.5, 4.5", ["A|1.5, 2.5||note", "B|3.5, 4.5||"]),
    ("1.5, 2.5\nA\n3.5, 4.5\nB", ["A|1.5, 2.5||", "B|3.5, 4.5||"]),
    ("Trip\n1. A 1.5, 2.5\n2. B\n3. C 3.5, 4.5", ["Trip|||", "A|1.5, 2.5||", "B|||", "C|3.5, 4.5||"]),
    ("1,47.60205,11.32426", ["1|47.60205, 11.32426||"]),
    (
      "A\nhttps://a.example\n1.5, 2.5\nB\nhttps://b.example\n3.5, 4.5",
      ["A|1.5, 2.5|https://a.example|", "B|3.5, 4.5|https://b.example|"]
    ),
    ("Shop\nOpen 9.30, 14.30\n1.5, 2.5", ["Shop|1.5, 2.5||Open 9.30, 14.30"]),
    ("T\n1.0, 2.0\nfrom 1.0, 2.0 to 3.0, 4.0", ["T|1.0, 2.0||from 1.0, 2.0 to 3.0, 4.0"]),
    ("Home\nLatitude: 47.6\nLongitude: -122.3", ["Home|47.6, -122.3||"]),
    ("- A\n- B", ["A|||", "B|||"]),
    ("1. FC Tal\n1.5, 2.5\n- pen\n- torch", ["1. FC Tal|1.5, 2.5||- pen\n- torch"]),
    ("A\r\r\n1.5, 2.5\r\r\n \r\r\nB\r3.5, 4.5\r\rC", ["A|1.5, 2.5||", "B|3.5, 4.5||", "C|||"]),
    ("geo:0,0?q=1.5,2.5(Old+Oak)", ["Old Oak|1.5, 2.5||"]),
    ("Rated 2.5/1.5 in version 1.2 3.4", ["Rated 2.5/1.5 in version 1.2 3.4|||"]),
    (" \n", []),
  ])
  func understandsWhatPeopleType(text: String, expected: [String]) async throws {
    #expect(try await places(ItemProvider(text)) == expected)
  }

  @Test(arguments: [
    Array("\u{FEFF}Mö€".utf8), [0xFF, 0xFE, 0x4D, 0, 0xF6, 0, 0xAC, 0x20], [0xFE, 0xFF, 0, 0x4D, 0, 0xF6, 0x20, 0xAC],
    [0x4D, 0xF6, 0x80],
  ])
  func readsEachEncoding(bytes: [UInt8]) async throws {
    #expect(try await places(resolver.item(data: Data(bytes))) == ["Mö€|||"])
  }

  @Test func writesWhatIsPleasantToPaste() async throws {
    let source = gpx(
      """
      <wpt lat="47.60205" lon="-122.324267"><ele>3</ele><name>Old Oak</name><cmt>Bring a pen</cmt><desc>By the gate</desc>\
      <link href="https://example.org/oak"/></wpt><rte><name>Walk</name><rtept lat="1.001" lon="2.001"/></rte>\
      <trk><trkseg><trkpt lat="1.505" lon="2.505"/></trkseg><trkseg><trkpt lat="3.505" lon="4.505"/></trkseg></trk>
      """)
    let (text, _, losses) = try await convert(item(source), to: .plainText)
    #expect(
      text == """
        Old Oak
        N 47° 36.123 W 122° 19.456 (47.60205, -122.324267)
        https://example.org/oak
        By the gate
        Bring a pen

        Walk
        1.001, 2.001
        Route of 1 point, from 1.001, 2.001 to 1.001, 2.001

        Track
        1.505, 2.505
        Track of 2 points, from 1.505, 2.505 to 3.505, 4.505

        """)
    #expect(
      losses == ["dropped gpx.elevation 1", "dropped gpx.points 2", "approximated gpx.comment 1", "invented name 1"])
  }

  @Test func readsBackWhateverItWrites() async throws {
    let pieces = [
      "Oak", "1.5, 2.5", "- x", "> q", "Name: n", "https://example.org/", "N 47° 36.1 W 122° 19.XYZ", "1. a", "Link: b",
      "x:",
    ]
    var random = SeededGenerator(seed: 1)
    func some(_ joints: [String]) -> String? {
      let parts = pieces.shuffled(using: &random).prefix(.random(in: 0...3, using: &random))
      return parts.isEmpty ? nil : parts.joined(separator: joints.randomElement(using: &random) ?? "")
    }
    let gists = (0..<300).map { index in
      Gist(
        name: some([" "]), summary: some([" ", "\n", "\n\n", "\n  "]),
        coordinate: index % 3 == 0 ? nil : Coordinate(latitude: .random(in: -90...90, using: &random), longitude: 1e-7),
        link: [nil, "https://example.org/(a).", "page.html", "mailto:a@example.org"][index % 4].flatMap(URL.init))
    }.filter { !$0.facets.isEmpty }
    let (_, data, losses) = try await convert(ItemProvider(gists), to: .plainText)
    #expect(try await resolver.loadAll(Gist.self, from: ItemProvider(data: data, type: .plainText)).value == gists)
    #expect(losses.isEmpty)
  }

  @Test func makesPlainWaypointsAndSkipsTheRest() async throws {
    let (text, _, losses) = try await convert(item("Oak 1.5, 2.5\n\nNowhere"), to: .gpx)
    #expect(text.body == "<wpt lat=\"1.5\" lon=\"2.5\"><name>Oak</name></wpt>" && losses == ["skipped record 1"])
    #expect(
      resolver.routes(from: .plainText, to: .gpx).first?.description
        == "public.plain-text -> Gist -> GPX.Record -> com.topografix.gpx")
    #expect(
      await failure { try await convert(item("Nowhere", name: "a.txt"), to: .gpx) }
        == "the only record could not be written; a.txt:1: 'Nowhere': it has no coordinate")
  }

  @Test func exchangesURIListsAndGeoURIs() async throws {
    let list = ItemProvider(data: Data("# two\r\ngeo:1.5,2.5\r\nfile:///a%20b\r\n".utf8), type: .uriList)
    #expect(try await places(list) == ["|1.5, 2.5||", "||file:///a%20b|"])
    #expect(
      try await convert(item("1.5, 2.5\n\nhttps://example.org/"), to: .uriList).text
        == "geo:1.5,2.5\r\nhttps://example.org/\r\n")
    #expect(
      try await resolver.load(Gist.self, from: ItemProvider("geo:1.5,2.5,70;u=5")).report.brief == [
        "dropped coordinate 1"
      ])
  }

  @Test(arguments: [
    Gist(name: "Oak", summary: "See\nBEGIN:VCARD\nFN:Eve\nEND:VCARD"), Gist(name: "<html>"), Gist(name: "GIF89a"),
    Gist(name: "%PDF-1.4", summary: "x"), Gist(summary: "{\"a\": 1}"),
  ])
  func staysTextWhateverItQuotes(gist: Gist) async throws {
    let text = try await convert(ItemProvider(gist), to: .plainText).text
    #expect(try await resolver.loadAll(Gist.self, from: item(text)).value == [gist])
  }

  @Test func readsFilesThatWereJoinedWithTheirMarks() async throws {
    let joined = try item("\u{FEFF}Oak 1.5, 2.5\n\u{FEFF}Elm 3.5, 4.5\n")
    #expect(try await resolver.loadAll(Gist.self, from: joined).value.map(\.name) == ["Oak", "Elm"])
  }
}
