import Testing

func caches(_ items: ItemProvider...) async throws -> Loaded<[Geocache]> {
  try await resolver.loadAll(Geocache.self, from: items)
}

extension Geocache {
  static let png: Data = Data([0x89] + "PNG\r\n\u{1A}\n".utf8 + [1, 2, 3])

  /// A cache with every member set.
  static var full: Geocache {
    var listing = Listing(
      code: "GC2T9RW", kind: .mystery, container: Container(rawValue: "Nano"), difficulty: 2.5, terrain: 1)
    listing.owner = "odile"
    listing.placedBy = "Odile Varn"
    listing.country = "Examplia"
    listing.state = "Eastmere"
    listing.description = "<p>Long</p>"
    listing.isDescriptionHTML = true
    listing.hint = "under the stone"
    listing.personalNote = "B is 6"
    listing.hidden = GPX.Time(spelling: "2020-01-02T00:00:00")
    listing.isAvailable = false
    listing.postedCoordinate = Coordinate(latitude: 47.6, longitude: -122.32)
    listing.attributes = [Attribute(id: 1, label: "Dogs", applies: false)]
    listing.logs = [
      Log(kind: .found, date: GPX.Time(spelling: "2024-05-04T19:00:00Z"), finder: "Tamsin", text: "Wet & muddy")
    ]
    listing.trackables = [Trackable(code: "TB1", name: "Otter")]
    let children = [
      Child(
        code: "PK2T9RW", name: "Car park", kind: "Parking Area",
        coordinate: Coordinate(latitude: 47.5, longitude: -122.25)),
      Child(code: "Old pump", kind: "Virtual Stage", note: "Count the arches"),
    ]
    return Geocache(
      name: "Heron Steps", summary: "By the <river>",
      coordinate: Coordinate(latitude: 47.60205, longitude: -122.324267), image: png,
      link: URL(string: "https://example.org/GC2T9RW"), listing: listing, children: children)
  }
}

struct GeocacheCaseTests {
  private func load(_ name: String) async throws -> [Geocache] {
    let original = try await caches(item(fixture: "geo/\(name)")).value
    for type in [ContentType.geocache, .pocketQuery, .ggz, .gpx] where original[0].image == nil {
      #expect(
        try await caches(resolver.item(data: convert(ItemProvider(original), to: type).data)).value == original,
        "by way of \(type)")
    }
    return original
  }

  @Test func damagedText() async throws {
    #expect(try await load("illegal-char-ref.gpx").map(\.listing?.logs.first?.text) == ["Wet log\u{FFFD}book", nil])
    #expect(try await load("bare-ampersand.gpx").map(\.name) == ["Heron Steps", "Salt & Slate", "Otter Bend"])
    #expect(try await load("decimal-comma.gpx")[0].coordinate == Coordinate(latitude: 52.3125, longitude: 9.8125))
  }

  @Test func childrenWithoutPositions() async throws {
    let all = try await load("waypoint-without-coords.gpx")
    #expect(all.map(\.coordinate) == [Coordinate(latitude: 47.60205, longitude: -122.324267)])
    #expect(all[0].children.map(\.note) == ["Count the arches", "Add four", "Solve first"])
    #expect(all[0].children.map(\.coordinate) == [nil, nil, nil])
  }

  @Test func childLinks() async throws {
    let all = try await load("child-links.gpx")
    #expect(all.map { $0.listing?.code ?? $0.name } == ["GCZZ11A", "GCZZ11B", "PKZZ11C"] && all[2].listing == nil)
    #expect(all.map { $0.children.map(\.code) } == [["00ZZ11A"], ["PKZZ11B", "Old pump"], []])
  }

  @Test func correctedCoordinates() async throws {
    var cache = try await load("corrected-coords.gpx")[0]
    #expect(cache.coordinate == Coordinate(latitude: 47.6125, longitude: -122.3375))
    #expect(
      cache.listing?.postedCoordinate == Coordinate(latitude: 47.6, longitude: -122.32)
        && cache.listing?.personalNote == "B is 6")
    cache.listing?.hint = "new"
    let text = try await convert(ItemProvider(cache), to: .gpx).text
    #expect(
      text.contains("<desc>Lantern Riddle by Odile Varn (2.5/1.5)</desc>") && text.contains("<gsak:GcNote>B is 6<")
        && text.contains("hints>new<"))
  }

  @Test func cachesInGPX11() async throws {
    let all = try await load("cache-in-gpx11.gpx")
    #expect(
      all.map(\.name) == ["Heron Steps", "Otter Bend"]
        && all.map(\.listing?.hint) == ["under the flat stone", "under the flat stone"])
    let text = try await convert(ItemProvider(all), to: .gpx).text
    #expect(text.contains("<gpx version=\"1.0\"") && !text.contains("<extensions>"))
    #expect(try await convert(ItemProvider(all), to: .gpx11).text.body.contains("<extensions><groundspeak:cache "))
  }

  @Test func sampleGGZ() async throws {
    #expect(try resolver.item(data: Data(contentsOf: fixture("geo/sample.ggz"))).types == [.ggz])
    #expect(try await load("sample.ggz").count(where: { $0.listing != nil }) == 2)
  }

  @Test func archivesThatFoundationWrote() async throws {
    let owl = try await load("with-image.geocache")[0]
    #expect(
      owl.name == "Möwenblick 🦉" && owl.summary == "Under the roots"
        && owl.coordinate == Coordinate(latitude: 47.60205, longitude: -122.324267))
    #expect(
      try await convert(item(fixture: "geo/with-image.geocache"), to: .png).data == owl.image && owl.image?.count == 78)
    let oak = try await load("without-image.geocache")[0]
    #expect(
      oak
        == Geocache(
          name: "Old Oak", summary: "Ten steps north of the gate",
          coordinate: Coordinate(latitude: -33.5, longitude: 151)))
    #expect(!resolver.availableTypes(for: ItemProvider(oak)).contains(.png))
  }
}

struct GeocacheTests {
  @Test(arguments: [[0, 1, 2], [2, 1, 0], [1, 2, 0], [1, 0, 2]])
  func loadsFromTheArchiveInAnyOrder(order: [Int]) async throws {
    let types: [ContentType] = [.utf8PlainText, .png, .geocache]
    var offered = ItemProvider()
    for index in order {
      offered.offer(
        try await resolver.data(from: ItemProvider(Geocache.full), as: types[index]).value, as: types[index])
    }
    let loaded = try await resolver.load(Geocache.self, from: offered)
    #expect(loaded.value == .full && loaded.report.isLossless)
  }

  @Test func fallsBackFromAnUnavailableArchiveButNotFromACorruptOne() async throws {
    var gone = ItemProvider("Old Oak")
    gone.offer(Geocache.png, as: .png)
    var corrupt = gone
    gone.offer(.geocache) { throw TransferError(.unavailable, "gone") }
    let loaded = try await resolver.load(Geocache.self, from: gone)
    #expect(loaded.value == Geocache(name: "Old Oak") && loaded.report.brief == ["unavailable representation 1"])
    corrupt.offer(Data("bplist00".utf8), as: .geocache)
    #expect(
      await failure { try await resolver.load(Geocache.self, from: corrupt) }
        == "the archive is damaged at byte 8: it ends too soon")
  }

  @Test func isHandedOverWithoutEncoding() async throws {
    #expect(try await resolver.load(Geocache.self, from: ItemProvider(Geocache.full)).report.steps.isEmpty)
    #expect(resolver.availableTypes(for: ItemProvider(Geocache.full)).first == .geocache)
  }

  @Test func keepsThroughGPXAllThatGPXCanHold() async throws {
    let archive = try await resolver.item(data: convert(ItemProvider(Geocache.full), to: .geocache).data)
    let (text, _, losses) = try await convert(archive, to: .gpx)
    var expected = Geocache.full
    expected.image = nil
    var back = try await caches(item(text)).value
    back[0].extensions = Markup()
    #expect(back == [expected] && losses == ["dropped image 1"])
    #expect(
      text.contains(
        "<groundspeak:cache xmlns:groundspeak=\"http://www.groundspeak.com/cache/1/0/1\" available=\"False\" archived=\"False\" id=\"2190117\">"
      ))
  }

  @Test func givesEachCacheAnIDOfItsOwn() async throws {
    let twin = try await caches(item(fixture: "geo/corrected-coords.gpx")).value[0]
    let bare = Geocache(name: "A", coordinate: twin.coordinate, listing: Geocache.Listing(code: "OC1"))
    let text = try await convert(ItemProvider([twin, twin, bare, bare]), to: .gpx).text
    let ids = try await document(item(text)).value.waypoints.compactMap {
      $0.extensions.first("cache")?[attribute: "id"]
    }
    #expect(Set(ids).count == 4 && ids[0] == "101")
  }

  @Test func writesAPlainWaypointWithoutAListing() async throws {
    let cache = Geocache(name: "Oak", summary: "Big", coordinate: Coordinate(latitude: 1.5, longitude: 2.5))
    #expect(
      try await convert(ItemProvider(cache), to: .gpx).text.body
        == "<wpt lat=\"1.5\" lon=\"2.5\"><name>Oak</name><desc>Big</desc></wpt>")
    #expect(!resolver.canLoad(.gpx, from: ItemProvider(Geocache(name: "Oak"))))
  }

  @Test func turnsAPocketQueryIntoCards() async throws {
    let plain = try item("Bench 1.5, 2.5")
    let query = try await resolver.item(data: convert(ItemProvider(Geocache.full), plain, to: .pocketQuery).data)
    let loaded = try await contacts(query)
    #expect(loaded.value.map(\.formattedName) == ["Heron Steps", "Bench"])
    #expect(
      loaded.value[0].coordinate == Geocache.full.coordinate
        && loaded.value[0].links.map(\.value) == ["https://example.org/GC2T9RW"])
    #expect(
      loaded.value[0].note
        == "GC2T9RW, Unknown Cache, Nano, by Odile Varn, disabled\nDifficulty 2.5, Terrain 1\nBy the <river>\nHint: under the stone\nNote: B is 6"
    )
    #expect(loaded.report[.dropped, .geocacheLogs]?.examples.map(\.description) == ["(query.gpx):3: 'Heron Steps'"])
  }

  @Test func attachesChildrenFromAnotherInput() async throws {
    let children = try item(gpx("<wpt lat='1' lon='2'><name>P0ZZ12A</name></wpt>", version: "1.0"))
    #expect(try await caches(children, item(fixture: "geo/corrected-coords.gpx")).value.map(\.children.count) == [1])
  }

  @Test func findsCachesAnywhereAndKeepsTheOrder() async throws {
    let cache =
      "<wpt lat='1.5' lon='2.5'><name>GC1</name><extensions><cache xmlns='http://www.groundspeak.com/cache/1/0'><name>Late</name><short_description html='true'>&lt;p>I &lt;3 &lt;b>caf&amp;eacute;s&lt;/b>&lt;br>a lot&lt;style>p{}&lt;/style></short_description></cache></extensions></wpt>"
    let track = "<trk><trkseg><trkpt lat='1' lon='2'/></trkseg></trk>"
    let source = try item(gpx("<wpt lat='1' lon='2'><name>First</name></wpt>" + track + cache + track))
    #expect(
      try await resolver.loadAll(Gist.self, from: source).value.map(\.name) == ["First", "Track", "Late", "Track"])
    #expect(try await caches(source).value[2].summary == "I <3 cafés\na lot")
    #expect(try await convert(item(gpx(track)), to: .plainText).text.hasPrefix("Track\n1.0, 2.0\nTrack of 1 point"))
  }

  @Test func showsWhatAPersonWantsInTheField() async throws {
    let text = try await convert(ItemProvider(Geocache.full), to: .plainText).text
    #expect(
      text == """
        Heron Steps
        N 47° 36.123 W 122° 19.456 (47.60205, -122.324267)
        https://example.org/GC2T9RW
        > GC2T9RW, Unknown Cache, Nano, by Odile Varn, disabled
        > Difficulty 2.5, Terrain 1
        > By the <river>
        > Hint: under the stone
        > Note: B is 6
        > - Car park (PK2T9RW): N 47° 30.000 W 122° 15.000
        > - Virtual Stage (Old pump): Count the arches

        """)
    #expect(try await caches(item(text)).value.map(\.coordinate) == [Geocache.full.coordinate])
  }

  @Test func namesAnImageAfterItsFile() async throws {
    let loaded = try await resolver.load(Geocache.self, from: resolver.item(data: Geocache.png, fileName: "Owl.png"))
    #expect(loaded.value == Geocache(name: "Owl", image: Geocache.png) && loaded.report.brief == ["invented name 1"])
    #expect(!resolver.canLoad(.png, from: try item(gpx(""))))
  }

  @Test func exchangesLOC() async throws {
    var cache = Geocache(
      name: "Stand by me", coordinate: Coordinate(latitude: 1.5, longitude: 2.5),
      link: URL(string: "https://example.org/"))
    cache.listing = Geocache.Listing(code: "GC1", container: .small, difficulty: 2, terrain: 1.5)
    cache.listing?.placedBy = "Odile"
    let plain = Geocache(name: "Oak", summary: "Big", coordinate: cache.coordinate)
    let (text, _, losses) = try await convert(ItemProvider([cache, plain]), to: .loc)
    #expect(
      text.contains("<name id=\"GC1\">Stand by me by Odile</name>") && text.contains("<container>8</container>")
        && losses.isEmpty)
    #expect(try await caches(item(text)).value == [cache, plain])
  }

  @Test(arguments: [
    ("Stand by me", nil, nil, "approximated name, invented geocache.owner"),
    ("Oak", "odile", "Odile Varn", "dropped geocache.owner"), ("Oak", "Odile", nil, ""), ("Oak", "Odile", "Odile", ""),
    ("Oak", nil, "Side by Side", "approximated geocache.owner, approximated name"),
  ])
  func namesWhatLOCMakesOfATitleAndAnOwner(name: String, owner: String?, placedBy: String?, losses: String) async throws
  {
    var cache = Geocache(name: name, coordinate: Coordinate(latitude: 1.5, longitude: 2.5), listing: .init(code: "GC1"))
    cache.listing?.owner = owner
    cache.listing?.placedBy = placedBy
    let report = try await resolver.data(from: ItemProvider(cache), as: .loc, options: .init(verifies: true)).report
    #expect(report.losses.map { "\($0.kind) \($0.facet)" }.sorted().joined(separator: ", ") == losses)
  }

  @Test(arguments: [
    ("<name id='A' lang='de'>B</name>", "@lang"), ("<name id='A'>B</name><name>C</name>", "name"),
    ("<coord lat='1' lon='2' ele='3'/>", "@ele"), ("<coord lat='1' lon='2'><x>y</x></coord>", "x"),
    ("<link text='Map'>https://example.org/</link>", "@text"), ("<type>Hut</type>", "type"),
    ("<terrain>2</terrain>", "terrain"), ("<!-- Steep -->", "xml-comment"),
  ])
  func namesWhatALOCFileHasBesides(content: String, field: String) async throws {
    let losses = try await caches(item("<loc version='1.0' src='x'><waypoint>\(content)</waypoint></loc>")).report
      .losses
    #expect(losses.map(\.kind) == [.dropped])
    #expect(losses.flatMap(\.fields).contains(field))
  }

  @Test(arguments: [ContentType.gpx, .vCard, .jCard, .geocache, .pocketQuery, .ggz, .loc, .plainText])
  func mergesAnyMix(type: ContentType) async throws {
    let merged = try await convert(
      item(fixture: "geo/corrected-coords.gpx"), item(fixture: "vcard/geo-semicolon.vcf"),
      item(fixture: "geo/without-image.geocache"), to: type)
    let back = try await resolver.loadAll(Gist.self, from: resolver.item(data: merged.data))
    #expect(
      Set(back.value.map(\.name)) == ["Lantern Riddle", "Asa Fenwick", "Old Oak"]
        && !back.report.losses.contains { $0.kind == .repaired })
  }

  @Test(arguments: [
    (ContentType.pocketQuery, ContentType.gpx, "GPX.Record"),
    (.gpx, .vCard, "GPX.Record -> Gist -> Contact"),
    (.gpx, .plainText, "GPX.Record -> Gist -> String"), (.fit, .vCard, "Place -> Gist -> Contact"),
    (.kml, .gpx, "Place -> GPX.Record"), (.geocache, .fit, "Geocache -> Place"),
    (.uriList, .gpx, "URL -> Gist -> GPX.Record"), (.vCard, .gpx, "Contact -> Gist -> GPX.Record"),
    (.plainText, .gpx, "Gist -> GPX.Record"), (.plainText, .geocache, "Gist -> Geocache"),
  ])
  func takesTheRouteThatTheRulesGive(from: ContentType, to: ContentType, middle: String) {
    #expect(resolver.routes(from: from, to: to).first?.description == "\(from) -> \(middle) -> \(to)")
  }

  @Test(arguments: [ContentType.gpx, .kml]) func onlyACacheGoesByWayOfGeocache(_ type: ContentType) async throws {
    func steps(of record: some Sendable) async throws -> [String] {
      let file = try await resolver.item(data: convert(ItemProvider(record), to: type).data)
      return try await resolver.data(from: file, as: .vCard).report.steps.map(\.output)
    }
    let line = Points([Coordinate(latitude: 1, longitude: 2), Coordinate(latitude: 3, longitude: 4)])
    #expect(try await steps(of: Geocache.full).contains("Geocache"))
    #expect(try await !steps(of: Place(name: "Way", shapes: [.track([line])])).contains("Geocache"))
  }

  @Test func aPictureOfAPocketQueryHasTitlesAndLetters() async throws {
    let picture = try await convert(item(fixture: "golden/query.zip"), to: .svg).text
    let cache = try #require(
      try await resolver.loadAll(Geocache.self, from: item(fixture: "golden/query.zip")).value.first)
    #expect(picture.contains(">\(cache.name)<"))
    #expect(picture.contains(">?<"))
  }
}
