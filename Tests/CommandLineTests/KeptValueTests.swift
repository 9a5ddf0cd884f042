@_spi(Plugins) import FerryBasics
import FerryPlaces
import FerryStandard
import TestSupport
import Testing

/// No value is given up for a worse one.
struct KeptValueTests: ToolSuite {
  private static let posted: Coordinate? = Coordinate(latitude: 47.5, longitude: 8.5)
  private static let solved: Coordinate? = Coordinate(latitude: 47.25, longitude: 8.5)

  let scratch: Scratch
  private let resolver: Resolver = Resolver.standard

  init() throws { scratch = try Scratch() }

  private func card(_ line: String) -> String { "BEGIN:VCARD\nVERSION:3.0\nFN:Mary Marsh\n\(line)\nEND:VCARD\n" }

  private func load<Record: Sendable>(_ type: Record.Type, from name: String) async throws -> [Record] {
    try await resolver.loadAll(type, from: resolver.item(contentsOf: scratch[name])).value
  }

  @Test(arguments: [
    ("7700900002", "07700 900002", ["07700 900002"]), ("07700 900002", "+44 7700 900002", ["+44 7700 900002"]),
    ("07700 900002", "0044 7700 900002", ["0044 7700 900002"]), ("2065550100", "1 206 555 0100", ["1 206 555 0100"]),
    ("+44 7700 900002", "+49 7700 900002", ["+44 7700 900002", "+49 7700 900002"]),
  ])
  func theFullerSpellingOfANumberStays(one: String, other: String, kept: [String]) async throws {
    for numbers in [[one, other], [other, one]] {
      try scratch.write(numbers.map { card("TEL:\($0)") }.joined(), to: "in.vcf")
      #expect(await ferry("convert @in.vcf --unique --strict -o @out.vcf").status == 0)
      let cards = try await load(Contact.self, from: "out.vcf")
      #expect(cards.map { $0.phones.map(\.value).sorted() } == [kept])
    }
  }

  @Test func aNumberThatAWorkbookHasShortenedGivesWay() async throws {
    try copy("cases/tables/number-as-phone.xlsx", to: "club.xlsx")
    try copy("cases/vcard/mary.vcf", to: "mary.vcf")
    _ = await ferry("convert @club.xlsx @mary.vcf --unique -o @out.vcf")
    let cards = try await load(Contact.self, from: "out.vcf")
    #expect(cards.map { $0.phones.map(\.value) } == [["07700 900002"]])
  }

  /// Writes a Pocket Query of a puzzle, its final stage and a plain waypoint.
  private func writeQuery(_ name: String, hint: String = "roots", loggedOn day: String? = nil) throws {
    let log = day.map { "<g:logs><g:log><g:date>\($0)T10:00:00Z</g:date><g:type>Found it</g:type></g:log></g:logs>" }
    try scratch.write(
      """
      <gpx version="1.0" xmlns="http://www.topografix.com/GPX/1/0" xmlns:g="http://www.groundspeak.com/cache/1/0/1">
      <wpt lat="47.5" lon="8.5"><name>GC1AB</name><g:cache available="True" archived="False"><g:name>Oak</g:name>
      <g:type>Unknown Cache</g:type><g:encoded_hints>\(hint)</g:encoded_hints>\(log ?? "")</g:cache></wpt>
      <wpt lat="0" lon="0"><name>FN1AB</name><desc>Final</desc></wpt>
      <wpt lat="46.5" lon="7.5"><ele>512.50</ele><time>2024-05-01T10:00:00Z</time><name>Bench</name><desc>Shady</desc></wpt>
      </gpx>
      """, to: name)
  }

  @Test(arguments: [
    "@solved.gpx @next.gpx", "@next.gpx @solved.gpx", "@old.gpx @table.csv @next.gpx", "@table.csv @next.gpx",
  ])
  func aSolvedPositionOutlivesTheNextQuery(_ inputs: String) async throws {
    try writeQuery("old.gpx", loggedOn: "2024-05-01")
    try writeQuery("next.gpx", loggedOn: "2024-06-01")
    _ = await ferry("convert @old.gpx -o @table.csv")
    let table = try scratch.read("table.csv").replacing("Oak,47.5,", with: "Oak,47.25,")
    try scratch.write(table.replacing("FN1AB,,", with: "FN1AB,47.25,8.5"), to: "table.csv")
    _ = await ferry("convert @old.gpx @table.csv --unique -o @solved.gpx")
    let run = await ferry("convert \(inputs) --unique -o @out.gpx")
    let caches = try await load(Geocache.self, from: "out.gpx")
    #expect(caches.map(\.name) == ["Oak", "Bench"], "\(run.error)")
    #expect(caches.first?.coordinate == Self.solved)
    #expect(caches.first?.listing?.postedCoordinate == Self.posted)
    #expect(caches.first?.children.map(\.coordinate) == [Self.solved])
    #expect(!run.error.contains("positions"), "\(run.error)")
  }

  @Test(arguments: ["gpx", "kml"], ["csv", "xlsx"]) func aPlainWaypointComesBackOnce(format: String, table: String)
    async throws
  {
    try writeQuery("query.gpx")
    _ = await ferry("convert @query.gpx -o @in.\(format)")
    _ = await ferry("convert @in.\(format) -o @table.\(table)")
    for inputs in ["@in.\(format) @table.\(table)", "@table.\(table) @in.\(format)"] {
      let run = await ferry("convert \(inputs) --unique -o @out.\(format)")
      #expect(try await names(in: "out.\(format)").count { $0 == "Bench" } == 1, "\(run.error)")
    }
  }

  @Test func aPlainWaypointTakesWhatItsRowSays() async throws {
    try writeQuery("query.gpx")
    _ = await ferry("convert @query.gpx -o @table.csv")
    try scratch.write(scratch.read("table.csv").replacing("Shady", with: "Sunny"), to: "table.csv")
    let said = await ferry("convert @query.gpx @table.csv --unique -o @out.gpx").error
    #expect(try await load(Geocache.self, from: "out.gpx").compactMap(\.summary) == ["Sunny"])
    #expect(said.contains("dropped replaced descriptions from 1 waypoint"), "\(said)")
  }

  @Test(arguments: [("2024-05-01", "older hints"), ("2024-06-01", "conflicting hints"), (nil, "conflicting hints")])
  func aValueIsCalledOlderOnlyIfThatIsKnown(day: String?, words: String) async throws {
    try writeQuery("a.gpx", hint: "stone", loggedOn: day)
    try writeQuery("b.gpx", loggedOn: "2024-06-01")
    let said = await ferry("convert @a.gpx @b.gpx --unique -o @out.gpx").error
    #expect(said.contains("dropped \(words)"), "\(said)")
  }

  @Test(arguments: ["vcf", "csv", "ldif", "jcard"], ["name=X", "shift=+1h", "summary"])
  func anEditOfPlacesCostsACardNothing(format: String, edit: String) async throws {
    try copy("cases/vcard/two-with-geo.vcf", to: "in.vcf")
    let run = await ferry("convert @in.vcf --edit \(edit) -o @out.\(format)")
    let phones = try await load(Contact.self, from: "out.\(format)").flatMap(\.phones).map(\.value)
    #expect(phones == ["555 0100", "555 0101"], "\(run.error)")
  }

  @Test func aTableOfPeopleWithPositionsStaysOneUnderAnEdit() async throws {
    try scratch.write("First Name,Last Name,Phone,Latitude,Longitude\nAnn,Abbot,555 0100,48.1,11.5\n", to: "club.csv")
    _ = await ferry("convert @club.csv --edit shift=+1h -o @out.vcf")
    #expect(try await load(Contact.self, from: "out.vcf").flatMap(\.phones).map(\.value) == ["555 0100"])
  }

  @Test func aStageChangesACardInItsOwnFormatAndReportsWhatFindsNoRoom() async throws {
    let mapped = try resolver.item(data: Data(card("TEL:555 0100\nGEO:47.5;8.5").utf8)).map(Place.self) { place in
      var place = place
      place.shapes = Self.solved.map { [.point($0)] } ?? []
      place.symbol = "Flag"
      return place
    }
    let output = try await resolver.data(from: mapped, as: .vCard)
    #expect(output.value.text.contains("TEL:555 0100\r\nGEO:47.25;8.5\r\n"))
    #expect(output.report.brief == ["dropped gpx.symbol 1"])
    #expect(try await resolver.data(from: mapped, as: .gpx).value.text.contains("<sym>Flag</sym>"))
  }

  @Test func anEditOfPlacesCostsACacheNoLog() async throws {
    try writeQuery("query.gpx", loggedOn: "2024-05-01")
    _ = await ferry("convert @query.gpx -o @in.geocache")
    _ = await ferry("convert @in.geocache --edit name=X -o @out.geocache")
    let cache = try await load(Geocache.self, from: "out.geocache").first
    #expect(cache?.name == "X")
    #expect(cache?.listing?.logs.count == 1)
  }

  @Test(arguments: [#"\n=1+1"#, #" \n @SUM(1)"#, "\u{A0}+1", "\u{200B}=1", "＝1"])
  func aFormulaBehindABlankIsGuarded(_ note: String) async throws {
    try scratch.write(card("NOTE:\(note)"), to: "in.vcf")
    _ = await ferry("convert @in.vcf -o @out.csv")
    let text = note.replacing(#"\n"#, with: "\n")
    #expect(try scratch.read("out.csv").containsBytes(of: "'" + text))
    #expect(try await load(Contact.self, from: "out.csv").first?.note == text)
  }

  @Test(arguments: ["info @a.vcf", "info @a.vcf --json", "diff @a.vcf @b.vcf", "diff @a.vcf @b.vcf --json"])
  func noDirectionControlIsPrinted(_ command: String) async throws {
    let name = "FN:Ann \u{202E}fdp.exe\u{2066}"
    try scratch.write(
      ["A", "B"].map { card("NOTE:\($0)").replacing("FN:Mary Marsh", with: name) }.joined(), to: "a.vcf")
    try scratch.write(card("TEL:1"), to: "b.vcf")
    let output = await ferry(command).output
    #expect(output.contains("fdp.exe"), "\(output)")
    #expect(output.unicodeScalars.allSatisfy { !$0.properties.isBidiControl })
  }

  @Test(arguments: [
    ("Club", #"attachment; filename="Club.vcf""#),
    ("Grüße 5%", #"attachment; filename="Gr__e 5_.vcf"; filename*=UTF-8''Gr%C3%BC%C3%9Fe%205%25.vcf"#),
  ])
  func aDownloadsNameIsSpelledAsRFC6266Asks(name: String, header: String) {
    var item = ItemProvider("")
    item.suggestedName = name
    #expect(item.contentDisposition(for: .vCard) == header)
  }
}
