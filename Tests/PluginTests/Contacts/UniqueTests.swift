import Testing

struct UniqueTests {
  private func unique(_ cards: String...) async throws -> Loaded<[Contact]> {
    let items = try cards.map { try item("BEGIN:VCARD\nVERSION:3.0\n\($0.replacing("|", with: "\n"))\nEND:VCARD\n") }
    return try await resolver.loadAll(Contact.self, from: items.unique())
  }

  @Test(arguments: [
    ("FN:Ada|UID:urn:uuid:A1", "FN:Ada|UID:a1", 1),
    ("FN:Mara Lind|EMAIL:Mara@Example.org", "FN:LIND\\, Mara|EMAIL:mara@example.org ", 1),
    ("FN:Mara Lind|TEL:+1 (206) 555-0100", "N:Lind;Mara;;;|TEL:206.555.0100", 1),
    ("FN:Jo|TEL:+44 7700 900123", "FN:Jo|TEL:07700 900123", 1),
    ("FN:Jo|TEL:+49 30 123456", "FN:Jo|TEL:030/123456", 1),
    ("FN:Jo|TEL:+49 30 123456", "FN:Jo|TEL:0049 (0)30 123456", 1),
    ("FN:Jo|TEL:+1 206 555 0100", "FN:Jo|TEL:+1 306 555 0100", 2),
    ("FN:Jo|TEL:555 0100 x1", "FN:Jo|TEL:555 0100 x2", 2),
    ("FN:Mara Lind|TEL:555 0100", "FN:Theo Lind|TEL:555 0100", 2),
    ("FN:Mara Lind|TEL:555 0100", "FN:Mara Lind|TEL:555 0101", 2),
    ("FN:Mara Lind", "FN:Mara Lind|NOTE:another", 2),
  ])
  func knowsWhoIsTheSamePerson(first: String, second: String, count: Int) async throws {
    let loaded = try await unique(first, second)
    #expect(loaded.value.count == count)
    #expect(loaded.report.recordsMerged == 2 - count)
  }

  @Test func unitesListsAndReportsConflicts() async throws {
    let loaded = try await unique(
      "FN:Jo|TEL:555 0100|BDAY:1980-01-02|CATEGORIES:Choir|item1.URL:a|item1.X-ABLabel:Blog",
      "FN:Jo|EMAIL:j@x.org|TITLE:Cook",
      "FN:Jo|TEL;TYPE=cell:5550100|EMAIL:j@x.org|BDAY:1981-01-02|CATEGORIES:choir,Work|item1.URL:b|item1.X-ABLabel:Shop"
    )
    let contact = try #require(loaded.value.first)
    #expect(loaded.value.count == 1)
    #expect(contact.phones == [.init("555 0100", label: "cell")])
    #expect(contact.emails == [.init("j@x.org")])
    #expect(contact.links == [.init("a", label: "Blog"), .init("b", label: "Shop")])
    #expect(contact.categories == ["Choir", "Work"])
    #expect(contact.jobTitle == "Cook")
    #expect(loaded.report.description == "dropped conflicting birthdays from 1 contact")
    #expect(loaded.report.losses.first?.examples.first?.detail == "'Jo': kept '1980-01-02', not '1981-01-02'")
  }

  @Test func givesEachCacheOfOverlappingQueriesOnce() async throws {
    var old = Geocache.full
    old.image = nil
    var new = old
    let log = Geocache.Log(kind: .found, date: GPX.Time(spelling: "2031-01-01T00:00:00Z"), finder: "Ada", text: "Dry")
    new.listing?.logs = [log]
    new.listing?.difficulty = 5
    new.listing?.personalNote = "Bring a pen"
    new.children = []
    let queries = try await [
      convert(ItemProvider(new), to: .pocketQuery), convert(ItemProvider(old), to: .pocketQuery),
    ]
    let output = try await resolver.data(from: queries.map { try resolver.item(data: $0.data) }.unique(), as: .gpx)
    let merged = try await caches(resolver.item(data: output.value)).value
    #expect(merged.map(\.listing?.difficulty) == [5])
    #expect(merged.first?.listing?.logs == [log] + (old.listing?.logs ?? []))
    #expect(merged.first?.listing?.personalNote == "Bring a pen\n\(old.listing?.personalNote ?? "")")
    #expect(merged.first?.children == old.children)
    #expect(output.report.description == "dropped older ratings from 1 cache")
  }

  @Test func mergesOnlyEqualWaypointsAndTracks() async throws {
    let walk = try item(fixture: "golden/walk.gpx")
    let higher = try item(gpx("<wpt lat='1' lon='2'><ele>3</ele></wpt><wpt lat='1' lon='2'><ele>4</ele></wpt>"))
    let whole = try await document(walk).value
    let output = try await resolver.data(from: [walk, higher, walk].unique(), as: .gpx)
    let merged = try await document(resolver.item(data: output.value)).value
    #expect(merged.waypoints.count == whole.waypoints.count + 2)
    #expect(merged.tracks == whole.tracks)
  }
}
