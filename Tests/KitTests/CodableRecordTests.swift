@_spi(Plugins) import FerryKit
import TestSupport
import Testing

private struct Recipe: Codable, CodableRecord, Equatable {
  var title: String
  var minutes: Int
  var tags: [String]
}

private struct CalendarEvent: Codable, CodableRecord, Equatable {
  enum Status: String, Codable { case confirmed, tentative }
  enum Reminder: Codable, Equatable {
    case never
    case before(minutes: Int)
  }
  struct Venue: Codable, Equatable {
    var city: String
    var floor: Int?
  }

  var name: String
  var status: Status = .confirmed
  var reminder: Reminder = .never
  var start: Date = Date(timeIntervalSince1970: 1_714_564_800.25)
  var venue: Venue?
  var stops: [Venue] = []
  var guests: [String]?
  var prices: [String: Decimal] = [:]
  var isPublic: Bool = false
  var share: Double = 0.1
  var serial: UInt64 = .max
  var link: URL?
  var key: UUID?
  var badge: Data?
}

struct CodableRecordTests {
  private static let soup: Recipe = Recipe(title: "Soup", minutes: 25, tags: ["warm", "quick"])
  private static let events: [CalendarEvent] = [
    CalendarEvent(name: "=1+1", guests: []),
    CalendarEvent(
      name: "Lunch, \"late\"\nat 007", status: .tentative, reminder: .before(minutes: -5),
      venue: .init(city: "007", floor: 2), stops: [.init(city: "Ulm"), .init(city: "Linz", floor: 0)],
      guests: ["Doe, Jane", " a;b ", ""], prices: ["a.b": 1.10, "": 3], isPublic: true, share: -.infinity, serial: 0,
      link: URL(string: "https://example.org/a?b=1"), key: UUID(), badge: Data([0, 255])),
  ]

  private let resolver: Resolver

  init() throws { resolver = try Resolver() }

  private func load<Record: Sendable>(
    _ type: Record.Type, _ text: String, _ name: String, options: TransferOptions = TransferOptions()
  ) async throws -> Loaded<[Record]> {
    try await resolver.loadAll(type, from: resolver.item(data: Data(text.utf8), fileName: name), options: options)
  }

  @Test func keysBecomeFacetsAndFields() {
    #expect(Recipe.possibleFacets.map(\.name).sorted() == ["recipe.minutes", "recipe.tags", "recipe.title"])
    #expect(Self.soup.fields.map(\.name) == ["title", "minutes", "tags", "tags"])
    #expect(Self.soup.fields.map(\.value) == [.text("Soup"), .number(25), .text("warm"), .text("quick")])
    #expect(Self.soup.recordName == "Soup")
    #expect(Self.events[0].recordKind?.plural == "calendar events")
    #expect(CalendarEvent.fieldNames.isSuperset(of: ["status", "reminder", "venue.floor", "badge"]))
    #expect(CalendarEvent.possibleFacets.contains(.name))
  }

  @Test(arguments: ["json", "ndjson", "csv", "tsv"]) func everyKindOfValueComesBack(_ name: String) async throws {
    let options = TransferOptions(failsOnLoss: true, verifies: true)
    let type = resolver.types.type(extension: name)
    let file = try await resolver.data(from: ItemProvider(Self.events), as: type, options: options)
    let loaded = try await load(CalendarEvent.self, file.value.text, "events.\(name)")
    #expect(loaded.value == Self.events)
    #expect(loaded.report.isLossless)
  }

  @Test func oneValueIsAnObjectAndAListAnArray() async throws {
    let object = #"{"title":"Soup","minutes":25,"tags":["warm","quick"]}"#
    #expect(try await resolver.data(from: ItemProvider(Self.soup), as: .json).value.text == object + "\n")
    #expect(try await resolver.data(from: ItemProvider([Self.soup]), as: .json).value.text == "[\n  \(object)\n]\n")
    let table = try await resolver.data(from: ItemProvider(Self.soup), as: .commaSeparatedText)
    #expect(table.value.text.hasSuffix("title,minutes,tags\r\nSoup,25,\"warm; quick\"\r\n"))
  }

  @Test(arguments: [
    "title,minutes,tags\nSoup,25,warm; quick", "Tags;TITLE; Minutes\n\n\"warm;quick\";Soup;25,0\n",
    "sep=|\ntitle|minutes|tags\nSoup| 25 |[\"warm\",\"quick\"]",
  ])
  func tablesAreReadAsPeopleSaveThem(_ text: String) async throws {
    let loaded = try await load(Recipe.self, text, "recipes.csv")
    #expect(loaded.value == [Self.soup])
    #expect(loaded.report.isLossless)
  }

  @Test(arguments: [
    ("r.csv", "title,minutes,tags,Cook,\nSoup,25,,Ana,Bo", ["Cook", "column 5"]),
    ("r.json", #"[{"title":"Soup","minutes":25,"tags":[],"cook":{"name":"Ana"},"none":null}]"#, ["cook", "cook/name"]),
    ("r.json", #"{"title":"Soup","title":"Stew","minutes":25,"tags":[]}"#, ["title"]),
  ])
  func whatHasNoPlaceIsReported(name: String, text: String, fields: [String]) async throws {
    let loaded = try await load(Recipe.self, text, name)
    #expect(loaded.report.brief.allSatisfy { $0.hasPrefix("dropped recipe.other") })
    #expect(loaded.report.losses.flatMap(\.fields).sorted() == fields)
  }

  @Test(arguments: [
    ("r.csv", "title,minutes,tags\nSoup,1,\nStew,long,", "r.csv:3: cannot read the recipe: 'minutes' is 'long', not a"),
    ("r.csv", "title,minutes,tags\nStew,,", "r.csv:2: cannot read the recipe: 'minutes' is empty, not a"),
    ("r.csv", "title,tags\nStew,", "r.csv:2: cannot read the recipe: 'minutes' is missing; add a column"),
    ("r.json", "[\n{\"title\":1}]", "r.json:2: cannot read the recipe: 'title' is '1', not text"),
  ])
  func aBadValueIsNamedWithItsLine(name: String, text: String, message: String) async {
    let error = await #expect(throws: TransferError.self) { try await load(Recipe.self, text, name) }
    #expect(error?.description.hasPrefix(message) == true, "\(error?.description ?? "")")
  }

  @Test func salvagingSkipsOnlyTheBadRow() async throws {
    let text = "title,minutes,tags\nStew,long,\nSoup,25,warm;quick"
    let loaded = try await load(Recipe.self, text, "r.csv", options: TransferOptions(salvages: true))
    #expect(loaded.value == [Self.soup])
    #expect(loaded.report.brief == ["skipped damage 1"])
  }

  @Test func datesAndEnumsAreReadAsTheyAreTyped() async throws {
    struct Visit: Codable, CodableRecord {
      var status: CalendarEvent.Status
      var startsAt: Date
    }
    let text =
      "Status;Starts at\nTentative;1.5.2024 14:30\nconfirmed;May 1, 2024 2:30 PM\nCONFIRMED;2024-05-01 14:30:00"
    let visits = try await load(Visit.self, text, "v.csv").value
    #expect(visits.map(\.status) == [.tentative, .confirmed, .confirmed])
    #expect(Set(visits.map(\.startsAt.timeIntervalSince1970)) == [1_714_573_800])

    let error = await #expect(throws: TransferError.self) {
      try await load(Visit.self, "status,startsAt\nconfirmed,1/5/2024", "v.csv")
    }
    #expect(error?.message.contains("csv.dates") == true)
  }

  @Test func commasInAListAreADoubt() async throws {
    let loaded = try await load(Recipe.self, "title,minutes,tags\nSoup,25,\"warm, quick\"", "r.csv")
    #expect(loaded.value == [Self.soup])
    #expect(loaded.report.brief == ["approximated recipe.tags 1"])
  }

  @Test func anyPartCanBeOverridden() async throws {
    struct Note: Codable, CodableRecord {
      var heading: String
      var stars: Int

      var recordName: String? { heading }
      static var writers: [Writer<Note>] {
        codableWriters + [Writer(.utf8PlainText, keeps: [facet(forKey: "heading")]) { Data($0.heading.utf8) }]
      }
    }
    let text = try await resolver.data(from: ItemProvider(Note(heading: "Hi", stars: 3)), as: .utf8PlainText)
    #expect(text.value.text == "Hi")
    #expect(text.report.losses.map(\.description) == ["dropped 'stars' from 1 note"])
  }
}
