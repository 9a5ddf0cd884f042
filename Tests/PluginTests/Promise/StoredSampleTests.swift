import FerryPlaces
import Testing

/// What only Ferry writes must open in every later release. Never write these samples anew.
struct StoredSampleTests {
  /// The folder `2` has the second version of Ferry's own spellings.
  private static let places: [String] = [
    "places.gpx", "places.kml", "places.geojson", "places.csv", "2/places.gpx", "2/places.kml", "2/places.geojson",
    "2/places.geojsonl", "2/places.csv", "2/places.xlsx",
  ]

  @Test(arguments: places)
  func opensPlaces(in file: String) async throws {
    let places = try await resolver.loadAll(Place.self, from: item(fixture: "stored/\(file)")).value
    let oak = try #require(places.first { $0.name == "=Old Oak" })
    #expect(oak.folder == ["Trees", "Old"])
    #expect(oak[property: "girth"] == "007")
    #expect(places.first { $0.name == "Way" }?.recordKind == "route")
    let run = try #require(places.first { $0.name == "Run" }?.shapes.first?.runs.first)
    #expect([run.times[0], run.times[1]] == [Date(timeIntervalSince1970: 1_714_557_600), nil])
    #expect(run[.heartRate].present == [120, 131])
    #expect(run.properties["mood"]?.present == ["good", "tired"])
  }

  @Test(arguments: places)
  func opensCaches(in file: String) async throws {
    let caches = try await resolver.loadAll(Geocache.self, from: item(fixture: "stored/\(file)")).value
    let heron = try #require(caches.first { $0.listing?.code == "GCZZ01A" })
    #expect(heron.summary == "Count the steps down to the water.")
    #expect(heron.listing?.difficulty == 2.5)
    #expect(heron.listing?.hint == "under the flat stone")
    #expect(heron.children.map(\.code) == ["PKZZ01A"])
  }

  @Test(arguments: ["contacts.vcf", "contacts.csv", "2/contacts.csv", "2/contacts.xlsx"])
  func opensAnUnknownColumn(in file: String) async throws {
    let table = try await convert(item(fixture: "stored/\(file)"), to: resolver.types.type(extension: "tsv"))
    let rows = table.text.split(whereSeparator: \.isNewline).map { $0.split(separator: "\t") }
    #expect(rows.first?.suffix(2) == ["Birthday (text)", "Shoe size"])
    #expect(rows.last?.suffix(4) == ["0555 0101", "Mobile", "around Easter", "'038"])
    #expect(rows.last?.first == "'=Mara Lind")
  }

  @Test(arguments: ["events.csv", "events.xlsx", "events.ics"])
  func opensEvents(in file: String) async throws {
    let events = try await resolver.loadAll(CalendarEvent.self, from: item(fixture: "stored/calendar-1/\(file)")).value
    #expect(Set(events.filter { !$0.isHeader }.map(\.title)) == ["Retreat", "Standup", "=Call", "Taxes"])
    let calendar = try await convert(item(fixture: "stored/calendar-1/\(file)"), to: .iCalendar).text
    for line in [
      "DTEND;VALUE=DATE:20250504", "GEO:47.5;11.25", "DTSTART:20231130T230000Z", "DUE;VALUE=DATE:20250731",
      "RRULE:FREQ=WEEKLY;COUNT=5", "EXDATE;TZID=Europe/Berlin:20250324T090000", "TRIGGER:-PT10M",
      "RECURRENCE-ID;TZID=Europe/Berlin:20250331T090000", "ATTENDEE;CN=\"Berg, Ann\":mailto:ann@example.org",
    ] {
      #expect(calendar.contains("\r\n\(line)\r\n"))
    }
  }

  @Test func opensWhatVersion21HasNoSpellingFor() async throws {
    let card = try await convert(item(fixture: "stored/contact-2.1.vcf"), to: .vCard4).text
    #expect(card.contains("\r\nN:Lind;Mara;;;;Berg;III\r\n"))
    #expect(card.contains("\r\nNOTE;LANGUAGE=de:Hallo\r\n"))
  }
}
