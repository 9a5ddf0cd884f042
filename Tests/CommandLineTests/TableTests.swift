import FerryStandard
import TestSupport
import Testing

/// Tables as people keep them, directories, and merges.
struct TableTests: ToolSuite {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: [
    ("Name,Phone,Notes\nAnn,1234567,\"Big Al\nBob,2345678,x\nCat,3456789,\"ok\"\n", "in.csv:2: a stray quotation mark"),
    ("Name;Phone;Notes\nAnn;1234567;\"Al\nBob;2345678;6 ft 2\"\n", "in.csv:2: a quoted cell holds lines"),
    ("Name,Phone\n\"Big\" Al,1234567\n", "in.csv:2: quotation marks inside a cell"),
    ("Name,Phone,Email\nAnn,1234567,\nSmith, Jo,2345678,\n", "in.csv:3: the row has 4 cells under 3 headings"),
    ("name,lat,lon,note\nOak,1,2,a\nElm,3,4.1", "in.csv:3: the last row ends after 3 of 4 cells"),
    ("Name;Handy;Beitrag\nAnn;1234567;10,50\nBo;2345678;2\nSumme;;12,50\n", "skipped 1 row of sums"),
    ("name,lat,lon\nOak,1,2\nElm,3,4\n,4,6\n", "skipped 1 row of sums"),
    ("name,lat,lon,elevation\nOak,1,2,high\n", "in.csv:2: 'high' is no elevation"),
    ("time,lat,lon\n2024-05-01T10:00:00Z,1,2\n2024-05-01T10:00:01Z,1;0,x\n", "'1;0, x' is no position"),
    ("Name,Phone,Coordinates,First name\nAnn,1234567,#REF!,Ann\n", "'#REF!' is no position"),
  ])
  func nothingIsGuessedInSilence(table: String, words: String) async throws {
    let run = try await convert(table, to: table.hasPrefix("Name") ? "vcf" : "kml", "--strict")
    #expect(run.status != 0)
    #expect(run.error.contains(words), "\(run.error)")
  }

  @Test(arguments: [
    ("name,lat,lon\nShell,48.2,11.6\nTotal,48.1,11.5\n", "<name>Total</name>"),
    ("name,lat,lon,altitude\n,deg,deg,ft\nOak,1,2,1000\n", "<ele>304.8</ele>"),
    ("name,ns_ref,lat,ew_ref,lon\nOak,South,33.1,West,70.6\n", #"lat="-33.1" lon="-70.6""#),
    ("name;lat;lon;dir\nOak;33,1;70,6;W\n", #"lat="33.1" lon="-70.6""#),
    ("time,lat,lon\n2024-05-01T10:00:00Z,37,137\n2024-05-09T10:00:00Z,-30,-71\n", #"<wpt lat="-30"#),
    ("time,lat,lon\n2024-05-01T10:00:00Z,47,8\n2024-05-01T10:00:05Z,47.5,8\n", #"<wpt lat="47.5"#),
    ("time,lat,lon\n2024-05-01T10:00:00Z,47,8\n2024-05-01T11:00:00Z,47.5,8\n", #"<trkpt lat="47.5"#),
    ("name,lat,lon\nOak,N 47° 30.000 W 122° 15.000,\n", #"lat="47.5" lon="-122.25""#),
    ("lat,lon,date,time\n1,2,2024/05/01,06:00:00\n1,2,2024/05/01,6:00:01 PM\n", "2024-05-01T18:00:01Z"),
    ("lat,lon,time\n1,2,31.05.2024 23:59:59\n1,2,01.06.2024 00:00:01\n1,2,01.06.2024 00:00:02\n", "06-01T00:00:02Z"),
    ("lat,lon,time,No\n1,2,2024-05-01T10:00:00Z,7\n1,2,2024-05-01T10:00:01Z,8\n", #"key="No">8<"#),
    ("\"Trees, 2024\";\"Town\"\nCoordinates\n48.1 11.5\n", #"lat="48.1" lon="11.5""#),
    ("First name,Last name,Phone,lat,lon\nAnn,Abbot,1234567,1.5,2.5\n", "1234567"),
  ])
  func aPlaceIsReadBesideItsNeighbours(table: String, mark: String) async throws {
    let text = try await convert(table, to: "gpx").text
    #expect(text.contains(mark), "\(text)")
  }

  @Test(arguments: [
    ("Last name,Name,Phone\nMiller,Anna,1234567\n", "N:Miller;Anna;"),
    ("Name,Surname,Phone\nAnna Miller,Miller,1234567\n", "FN:Anna Miller\r"),
    ("Name,Telefon Nr. Handy\nAnn,0171 1234567\n", "TEL;TYPE=CELL:0171 1234567"),
    ("Members\nName\nAnn Abbot\n", "FN:Ann Abbot"),
    ("E-mail,\nann@example.org,\n", ":ann@example.org\r"),
    (",Phone\n,555 0100\n", "TEL:555 0100\r"),
    ("Name;\nAbbot, Ann;\n", "FN:Abbot\\, Ann\r"),
    ("Phone\t\n555 0100\tevenings\n", "TEL:555 0100\r"),
    ("\"Club, 2024\";\"Town\"\nEmail\nann@example.org\n", ":ann@example.org\r"),
  ])
  func aContactIsReadBesideItsNeighbours(table: String, mark: String) async throws {
    let text = try await convert(table, to: "vcf").text
    #expect(text.lowercased().utf8.contains(mark.lowercased().utf8), "\(text)")
  }

  @Test(arguments: ["info @in.csv", "info @in.xlsx", "diff @in.csv @in.xlsx"])
  func aTableOfUnknownThingsIsTakenForNoFamily(_ command: String) async throws {
    try scratch.write("Item,Amount\nOar,1\nBoat,2\n", to: "in.csv")
    try #require(await ferry("convert @in.csv -o @in.xlsx").status == 0)
    let run = await ferry(command)
    #expect(run.status != 0)
    #expect(run.error.contains("in which Ferry finds no records; add a header"), "\(run.error)")
  }

  @Test func aMergedTableKeepsItsHeadings() async throws {
    let table =
      "Vorname;Nachname;E-Mail;Handy;Boot\nAnn;Abbot;a@example.org;0171 111111;7\nAnn;Abbot;a@example.org;0171 222222;\n"
    let lines = try await convert(table, to: "csv", "--unique --strict").text.split(separator: "\r\n")
    #expect(lines.first?.hasSuffix("Vorname;Nachname;E-Mail;Handy;Boot;Phone 1;Phone 1 label") == true, "\(lines)")
    #expect(lines.last == "Ann;Abbot;a@example.org;0171 111111;7;0171 222222;Mobile")
  }

  @Test(arguments: [("mail", "@example.org"), ("mobile", " 555 0100"), ("telephoneNumber", " 555 0100")])
  func whatAMergedEntryKeepsIsNotCalledLost(attribute: String, ending: String) async throws {
    let entry = "dn: cn=Ann\nobjectclass: person\ncn: Ann\n"
    let repeats = ["1", "2", "3"].map { "\(attribute): \($0)\(ending)\n" }
    try scratch.write(entry + repeats.joined(), to: "a.ldif")
    try scratch.write(entry + repeats[0] + "title: Cox\n", to: "b.ldif")
    let run = await ferry("convert @a.ldif @b.ldif --unique --strict -o @out.ldif")
    #expect(run.status == 0, "\(run.error)")
    #expect(try scratch.read("out.ldif") == entry + repeats.joined() + "title: Cox\n\n")
  }

  @Test(arguments: [
    (
      "dn: uid=ann,dc=example\nobjectclass: posixAccount\n", "--edit drop=phone",
      "dropped 'dn' and 'objectClass' from 2"
    ),
    (
      "dn: uid=ann,dc=example\nobjectclass: inetOrgPerson\n", "--edit keep=name",
      "approximated 'objectClass' in 2 contacts"
    ),
    ("dn: uid=ann,ou=old\nobjectclass: person\n", "--unique", "dropped 'dn' from 1 contact (@a.ldif:7"),
  ])
  func anEntryThatLosesItsPlaceInTheDirectorySaysSo(start: String, flags: String, loss: String) async throws {
    let values = "cn: Ann\nmail: a@example.org\nmobile: 555 0100\n"
    try scratch.write("dn: uid=ann,dc=example\nobjectclass: person\n" + values + "\n" + start + values, to: "a.ldif")
    let run = await ferry("convert @a.ldif \(flags) --to ldif")
    #expect(run.error.contains(loss), "\(run.error)")
  }

  @Test func anEntryThatGetsItsNameAndClassesAgainLosesNothing() async throws {
    try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\nTEL;TYPE=cell:555 0100\nEND:VCARD\n", to: "a.vcf")
    #expect(await ferry("convert @a.vcf -o @a.ldif").status == 0)
    let run = await ferry("convert @a.ldif --edit drop=phone --strict --to ldif")
    #expect(run.status == 0, "\(run.error)")
  }

  @Test func whatAMergedEntryHasNoRoomForIsNamed() async throws {
    let entry = "dn: cn=Ann\nobjectclass: person\ncn: Ann\nmail: a@example.org\n"
    try scratch.write(entry + "mail: b@example.org\nmail: c@example.org\n", to: "a.ldif")
    try scratch.write(entry + "mail: d@example.org\n", to: "b.ldif")
    let said = await ferry("convert @a.ldif @b.ldif --unique -o @out.ldif").error
    #expect(said.contains("has no room for 'd@example.org')"), "\(said)")
  }

  @Test(arguments: ["directory", "ldapsearch", "old-names", "postal-address"])
  func ldifIsRewrittenAsItWas(_ name: String) async throws {
    try copy("cases/tables/\(name).ldif", to: "in.ldif")
    #expect(await ferry("convert @in.ldif -o @out.ldif --strict --verify").status == 0)
    #expect(try scratch.read("out.ldif") == scratch.read("in.ldif") + "\n")
  }

  @Test(arguments: ["objectClass", "userPassword", "Control", "member", "dn;x"])
  func aHeadingIsNoWordOfLDIF(_ heading: String) async throws {
    let run = try await convert("Name,E-mail,\"\(heading)\"\nAl,a@example.org,zzz\n", to: "ldif")
    #expect(run.text.contains("\nx-\(heading): zzz\n"))
    #expect(run.error.contains("'zzz' now stands under 'x-\(heading)'"))
  }

  @Test(arguments: [
    (["Mr Hale|Hale;;;Mr;", "Mrs Hale|Hale;;;Mrs;"], 2), (["Tom Hale Sr.|Hale;Tom;;;", "Tom Hale Jr.|Hale;Tom;;;"], 2),
    (["Tom Hale|Hale;Tom;;;II", "Tom Hale|Hale;Tom;;;", "Tom Hale|Hale;Tom;;;III", "Tom Hale|Hale;Tom;;;III"], 2),
    (["Mrs Jo Hale|Hale;Jo;;Mrs;", "Ms Jo Hale|Hale;Jo;;Ms;"], 1),
  ])
  func aSharedPhoneMakesNoOnePerson(people: [String], count: Int) async throws {
    _ = try scratch.write(people.map { card($0, "TEL:555 010 101") }.joined(), to: "in.vcf")
    _ = await ferry("convert @in.vcf --unique -o @out.vcf")
    #expect(try await names(in: "out.vcf").count == count)
  }

  @Test func everyMergeIsListed() async throws {
    let cards = ["TEL:555010101 (day)", "TEL:555 010 101 (night)"].map { card("Ann Abbot|Abbot;Ann;;;", $0) }
    _ = try scratch.write(cards.joined(), to: "in.vcf")
    let run = await ferry("convert @in.vcf --unique -o @out.vcf -v --report @report.json")
    #expect(run.error.contains("merged 'Ann Abbot' from @in.vcf:1; @in.vcf:7"))
    #expect(run.error.contains("not '555 010 101 (night)'"))
    let report = try JSONDecoder().decode(TransferReport.self, from: Data(contentsOf: scratch["report.json"]))
    #expect(report.merges.map { $0.locations.map(\.line) } == [[1, 7]])
  }

  @Test func infoNamesThoseThatAreProbablyOne() async throws {
    let people = ["Bob Hale|Hale;Bob;;;", "Robert Hale|Hale;Robert;;;", "Mary Hale|Hale;Mary;;;"]
    _ = try scratch.write(people.map { card($0, "ADR:;;1 Quay;Eastby;;;") }.joined(), to: "in.vcf")
    #expect(await ferry("info @in.vcf").output.contains("'Bob Hale' and 'Robert Hale' (probably the same"))
  }

  @Test func infoKeepsAFatherApartFromHisSonsCards() async throws {
    let cards = [
      card("Tom Hale Sr.|Hale;Tom;;;", "ADR:;;1 Quay;Eastby;;;"),
      card("Tom Hale|Hale;Tom;;;", "ADR:;;1 Quay;Eastby;;;\nTEL:555 010 101"),
      card("Tom Hale|Hale;Tom;;;Jr.", "TEL:555 010 101"),
    ]
    _ = try scratch.write(cards.joined(), to: "in.vcf")
    let output = await ferry("info @in.vcf").output
    #expect(output.contains("duplicates  1, which --unique merges"))
    #expect(!output.contains("probably the same"))
  }

  @Test func aChildStaysWithItsCache() async throws {
    try copy("cases/tables/cache-with-child.csv", to: "in.csv")
    _ = await ferry("convert @in.csv --where difficulty<=2 -o @easy.geojson")
    #expect(try scratch.read("easy.geojson").ranges(of: #""name":"#).count == 2)
    _ = await ferry("convert @in.csv --where name=PKZZ01A -o @none.geojson")
    #expect(try await names(in: "none.geojson") == [])
  }

  @Test func aLaterRowOfOneCodeIsAnEdit() async throws {
    let table = "name,lat,lon,cache_code,hint\nOak,1,2,GC1,roots\nOak,1.5,2,gc1,\n"
    #expect(
      try await convert(table, to: "csv", "--unique").text.hasSuffix(
        "hint,posted_position\r\nOak,1.5,2.0,gc1,roots,\"1.0, 2.0\"\r\n"))
  }

  @Test(arguments: ["csv", "xlsx"]) func aPocketQueryGoesToASpreadsheetAndBack(_ format: String) async throws {
    try copy("../../Samples/caches.geocache", to: "caches.geocache")
    _ = await ferry("convert @caches.geocache -o @query.zip")
    _ = await ferry("convert @query.zip -o @table.csv")
    let resolver = Resolver.standard
    var caches = try await resolver.loadAll(Geocache.self, from: resolver.item(contentsOf: scratch["query.zip"])).value
    let posted = try #require(caches[0].coordinate)
    caches[0].coordinate = Coordinate(latitude: 12.25, longitude: posted.longitude)
    caches[0].listing?.postedCoordinate = posted
    _ = try scratch.write(
      scratch.read("table.csv").replacing(",\(posted.latitude),", with: ",12.25,"), to: "edited.csv")
    _ = await ferry("convert @edited.csv -o @saved.\(format)")

    let run = await ferry("convert @query.zip @saved.\(format) --unique -o @solved.gpx")
    let solved = try await resolver.loadAll(Geocache.self, from: resolver.item(contentsOf: scratch["solved.gpx"])).value
    #expect(solved == caches, "\(run.error)")
    #expect(solved.contains { $0.listing?.logs.isEmpty == false })
    #expect(!run.error.contains("dropped"), "\(run.error)")
  }

  /// A card of `FN|N` and one further line.
  private func card(_ names: String, _ line: String) -> String {
    "BEGIN:VCARD\nVERSION:3.0\nFN:\(names.replacing("|", with: "\nN:"))\n\(line)\nEND:VCARD\n"
  }

  @Test func valuesOfOneNameGetColumnsOfOneHeading() async throws {
    _ = try await convert("name,lat,lon,k,k,k\nOak,1,2,a,b,c\n", to: "kml")
    #expect(await ferry("convert @out.kml --verify -o @back.csv").status == 0)
    #expect(try scratch.read("back.csv").hasSuffix("name,latitude,longitude,k,k,k\r\nOak,1.0,2.0,a,b,c\r\n"))
  }

  private func convert(_ table: String, to format: String, _ flags: String = "") async throws -> (
    status: Int32, error: String, text: String
  ) {
    _ = try scratch.write(table, to: "in.csv")
    let run = await ferry("convert @in.csv -o @out.\(format) \(flags)")
    return (run.status, run.error, (try? scratch.read("out.\(format)")) ?? "")
  }
}
