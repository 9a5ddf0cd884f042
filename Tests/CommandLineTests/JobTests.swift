import FerryStandard
import TestSupport
import Testing

/// Whole jobs, as their users run them.
struct JobTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func cache(_ name: String, _ kind: Geocache.Kind, difficulty: Double, latitude: Double) -> Geocache {
    var listing = Geocache.Listing(code: "GC\(name.uppercased())", kind: kind)
    listing.difficulty = difficulty
    let position = Coordinate(latitude: latitude, longitude: -122.3)
    var cache = Geocache(name: name, coordinate: position, listing: listing)
    cache.children = [Geocache.Child(code: "PK\(name.uppercased())", kind: "Parking Area", coordinate: position)]
    return cache
  }

  private func writeQueries() async throws {
    let oak = cache("Oak", .traditional, difficulty: 1.5, latitude: 47.61)
    let north = [oak, cache("Elm", .traditional, difficulty: 4, latitude: 47.9)]
    let south = [
      oak, cache("Ash", .multi, difficulty: 1, latitude: 47.58),
      cache("Fir", .traditional, difficulty: 2, latitude: 47),
    ]
    for (name, caches) in [("north.zip", north), ("south.zip", south)] {
      try await Resolver.standard.write(caches.map { ItemProvider($0) }, to: scratch[name], as: .pocketQuery)
    }
  }

  @Test func packsTheEasyCachesOfTwoQueries() async throws {
    try await writeQueries()
    let run = await ferry(
      "convert @north.zip @south.zip --unique --where difficulty<=2 --where type~traditional -o @trip.ggz")
    #expect(run.status == 0)
    #expect(run.error.hasPrefix("ferry: read 5 caches with 5 children, left out 2 caches, merged 1 duplicate, and"))
    let caches = try await Resolver.standard.loadAll(
      Geocache.self, from: Resolver.standard.item(contentsOf: scratch["trip.ggz"]))
    #expect(caches.value.map(\.name) == ["Oak", "Fir"])
    #expect(caches.value.map { $0.children.map(\.code) } == [["PKOAK"], ["PKFIR"]])
  }

  @Test func takesTheChildOfTheNewerListing() async throws {
    for (name, latitude) in [("old.zip", 47.1), ("new.zip", 47.2)] {
      let oak = cache("Oak", .traditional, difficulty: 1, latitude: latitude)
      try await Resolver.standard.write([ItemProvider(oak)], to: scratch[name], as: .pocketQuery)
    }
    #expect(await ferry("convert @old.zip @new.zip --unique -o @all.gpx").status == 0)
    #expect(try scratch.read("all.gpx").ranges(of: "lat=\"47.2\"").count == 2)
  }

  @Test(arguments: [
    ("symbol~found", ["Oak"]), ("symbol=", ["Elm"]), ("time>=2020", ["Elm"]),
  ])
  func testsWhatOnlyTheWaypointOfACacheSays(test: String, kept: [String]) async throws {
    let points = [("Oak", "Geocache Found", 2019), ("Elm", "Geocache", 2021)].map { name, symbol, year in
      """
      <wpt lat="1" lon="2"><time>\(year)-03-01T08:00:00Z</time><name>GC\(name)</name><sym>\(symbol)</sym>
      <cache xmlns="http://www.groundspeak.com/cache/1/0/1"><name>\(name)</name></cache></wpt>
      """
    }
    try scratch.write(
      "<gpx version='1.0' xmlns='http://www.topografix.com/GPX/1/0'>\(points.joined())</gpx>", to: "a.gpx")
    #expect(await ferry("convert @a.gpx --where \(test) -o @out.gpx").status == 0)
    #expect(try await names(in: "out.gpx") == kept)
    #expect(await ferry("convert @a.gpx -o @out.vcf").error.contains("dropped symbols from 1 cache"))
  }

  @Test func saysWhyNothingPassedAndSparesTheInput() async throws {
    try await writeQueries()
    let before = try Data(contentsOf: scratch["south.zip"])
    let reason = "  no record passed 'type=traditional'; it met 'Traditional Cache' and 'Multi-cache'\n"
    #expect(await ferry("convert @south.zip --where type=traditional -o @none.gpx").error.hasSuffix(reason))
    let run = await ferry("convert @south.zip --where type=traditional -o @south.zip")
    #expect(run.status == 1)
    #expect(run.error.hasPrefix("ferry: @south.zip would be left empty, so it stays as it is\n"))
    #expect(try Data(contentsOf: scratch["south.zip"]) == before)
  }

  @Test func mapsTheCachesNearby() async throws {
    try await writeQueries()
    #expect(await ferry("convert @south.zip --where near=47.6,-122.3,5km -o @nearby.kmz").status == 0)
    #expect(try await names(in: "nearby.kmz") == ["Oak", "Ash"])
  }

  @Test func splitsWithTheChildren() async throws {
    try await writeQueries()
    #expect(await ferry("convert @north.zip --split --to gpx -o @parts").status == 0)
    #expect(try scratch.names(in: "parts") == ["GCELM.gpx", "GCOAK.gpx"])
    #expect(try scratch.read("parts/GCOAK.gpx").contains("<name>PKOAK</name>"))
  }

  @Test func givesEachPartTheNameOfItsDocument() async throws {
    let documents = ["A", "B"].map {
      "<gpx version='1.1'><metadata><name>Trip \($0)</name></metadata><wpt lat='1' lon='2'><name>\($0)</name></wpt></gpx>"
    }
    try scratch.write(documents.joined(), to: "joined.gpx")
    #expect(await ferry("convert @joined.gpx --split --to gpx -o @parts").status == 0)
    #expect(try scratch.read("parts/B.gpx").contains("<name>Trip B</name>"))
  }

  @Test func convertsAnExport() async throws {
    try copy("maps/laps.tcx", to: "export/2024/run.tcx")
    try copy("golden/picture.png", to: "export/photo.png")
    try copy("books/google.csv", to: "export/profile.csv")
    try copy("cases/geo/cut-off.gpx", to: "export/cut.gpx")
    #expect(await ferry("convert @export/2024/run.tcx -qo @export/2024/run.fit.gz").status == 0)
    // The second run must not take the first one's output for input.
    for _ in 0..<2 {
      let run = await ferry("convert @export --each --to gpx -o @export/rides")
      #expect(run.status == 1)
      #expect(run.error.hasPrefix("ferry: read 2 tracks and wrote 2 tracks in 2 files\n"))
      #expect(run.error.contains("  passed over @export/photo.png (PNG image)\n"))
      #expect(run.error.contains("  numbered @export/rides/2024/run 2.gpx, so that no other file is replaced\n"))
      #expect(run.error.contains("ferry: 1 file failed\n  @export/cut.gpx:8: "))
      #expect(try scratch.names(in: "export/rides") == ["2024"])
      #expect(try scratch.names(in: "export/rides/2024") == ["run 2.gpx", "run.gpx"])
    }
    #expect(try scratch.read("export/rides/2024/run.gpx").contains(":hr>131<"))
  }

  @Test func mergesAddressBooks() async throws {
    let books = ["google.csv", "outlook.csv", "book.ldif", "phone.vcf"]
    for name in books { try copy("books/\(name)", to: name) }
    let run = await ferry("convert \(books.map { "@" + $0 }.joined(separator: " ")) --unique -o @all.vcf")
    #expect(
      run.error == """
        ferry: read 7 contacts, merged 3 duplicates, and wrote 4 contacts
          dropped conflicting birthdays from 1 contact (@google.csv:2: 'Mara Lind': kept '1980-04-12', not '1980-04-21')

        """)
    let people = try await Resolver.standard.loadAll(
      Contact.self, from: Resolver.standard.item(contentsOf: scratch["all.vcf"])
    ).value
    #expect(people.map(\.displayName) == ["Mara Lind", "Femi Holm", "Jonas Fjell", "Chloé Garrow"])
    #expect(people.map(\.phones.count) == [2, 1, 1, 1])
    #expect(people.map(\.emails.count) == [1, 1, 0, 0])
  }

  @Test(arguments: [
    ("kind=track", ["Down to the water"]), ("name~OAK", ["Old Oak"]), ("elevation>70", ["Old Oak"]),
    ("symbol!=", ["Salt & Slate"]), ("time>=2024-05-04", ["Down to the water"]), ("time<2024-05", []),
    ("near=47.6026,-122.3393,50m", ["Salt & Slate", "Down to the water"]), ("kind!=waypoint", ["Down to the water"]),
  ])
  func keepsWhatPassesATest(test: String, kept: [String]) async throws {
    try copy("../../Samples/walk.gpx", to: "walk.gpx")
    #expect(await ferry("convert @walk.gpx --where \(test) -o @out.gpx").status == 0)
    #expect(try await names(in: "out.gpx") == kept)
  }

  @Test(arguments: [
    ("--where nmae=a", 2, "no record has a field 'nmae'; did you mean 'name'?"),
    ("--where elevation>high", 2, "cannot test 'elevation>high': 'elevation' is a number"),
    ("--where elevation=<2", 2, "cannot test 'elevation=<2': write '<=', not '=<'"),
    ("--to google", 2, "unknown type 'google'; did you mean 'google-csv'?"),
    ("--where near=1,2", 2, "cannot test 'near=1,2': give a position and a distance, as in near=47.6,-122.3,5km"),
    ("--to docx", 1, "Ferry cannot write a Word document; 'ferry formats' lists what it can"),
    ("--dry-run", 0, "read 2 waypoints and 1 track, and would write 2 waypoints and 1 track"),
  ])
  func writesNothing(arguments: String, status: Int32, message: String) async throws {
    try copy("../../Samples/walk.gpx", to: "walk.gpx")
    let run = await ferry("convert @walk.gpx -o @out.gpx \(arguments)")
    #expect(run.status == status)
    #expect(run.error.hasPrefix("ferry: \(message)\n"))
    #expect(try scratch.names() == ["walk.gpx"])
  }

  @Test func saysWhatToTryInstead() async throws {
    try copy("books/phone.vcf", to: "phone.vcf")
    let error = await ferry("convert @phone.vcf -o @out.fit").error
    #expect(error.hasPrefix("ferry: cannot write contacts as FIT"))
    #expect(error.contains("; try vcf, "))
    try scratch.write("%PDF-1.4", to: "a.pdf")
    #expect(
      await ferry("convert @a.pdf --to gpx").error.hasPrefix("ferry: @a.pdf is a PDF document, which Ferry cannot read")
    )
  }

  @Test func saysWhatIsInAFile() async throws {
    try copy("cases/geo/cut-off.gpx", to: "cut.gpx")
    let lines = await ferry("info @cut.gpx").output.split(separator: "\n")
    #expect(
      lines.prefix(7) == [
        "@cut.gpx: GPX 1.1 file", "  records     1 waypoint and 1 track", "  dates       2024-05-01, 10:00 UTC",
        "  distance    269 m", "  duration    0:00:02", "  climb       2 m", "  bounds      47.1, 8.2 to 47.103, 8.203",
      ])
    #expect(lines[7].hasSuffix("; convert it with --salvage"))
    try copy("books/phone.vcf", to: "phone.vcf")
    let json = await ferry("info @phone.vcf --json").output.filter { !$0.isWhitespace }
    #expect(json.contains(#""records":{"contact":2}"#))
    #expect(json.contains(#""phone":2"#))
  }

  @Test func listsTheFormats() async {
    let rows = await ferry("formats").output.split(separator: "\n").map {
      $0.split(separator: " ").joined(separator: " ")
    }
    #expect(rows.contains("gpx GPX file yes yes gpx.valid"))
    #expect(rows.contains("svg svgz SVG image - yes"))
  }
}
