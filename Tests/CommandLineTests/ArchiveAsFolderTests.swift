import FerryStandard
import FerryZipKit
import TestSupport
import Testing

/// An archive's files are detected and routed as a folder's are.
struct ArchiveAsFolderTests: ToolSuite {
  private static let files: [String: String] = [
    "ann.vcf": "BEGIN:VCARD\nVERSION:3.0\nFN:Ann\nTEL:555 0100\nEND:VCARD\n",
    "people.csv": "Name,Phone\nBen,555 0101\n",
    "oak.gpx": #"<gpx version="1.1"><wpt lat="1" lon="2"><name>Oak</name></wpt></gpx>"#,
    "elm.geojson": #"{"type":"Feature","properties":{"name":"Elm"},"geometry":{"type":"Point","coordinates":[1,2]}}"#,
    "orders.csv": "Order,Amount\n1,2\n", "settings.json": #"{"dark":true}"#, "index.html": "<html><p>Hello</p></html>",
  ]

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func zip(_ names: [String], as archive: String) throws {
    let file = try ByteSink(creating: scratch[archive])
    let zip = ZipWriter(file)
    for name in names {
      let entry = try zip.entry(named: "Takeout/\(name)")
      try entry.write(Self.files[name].map { Data($0.utf8) } ?? Data(contentsOf: scratch[name]))
      try entry.close()
    }
    try zip.finish()
    try file.close()
  }

  @Test(arguments: ["csv", "xlsx", "tsv", "vcf", "ldif"]) func contactsStayContacts(_ format: String) async throws {
    try zip(["ann.vcf", "people.csv"], as: "in.zip")
    let run = await ferry("convert @in.zip --verify -o @out.\(format)")
    let resolver = Resolver.standard
    let cards = try await resolver.loadAll(Contact.self, from: resolver.item(contentsOf: scratch["out.\(format)"]))
      .value
    #expect(cards.flatMap(\.phones).map(\.value) == ["555 0100", "555 0101"], "\(run.error)")
  }

  @Test(arguments: [("oak.gpx", "kml", "Oak"), ("elm.geojson", "csv", "Elm"), ("ann.vcf", "vcf", "Ann")])
  func anUnknownFileStopsNoOther(known: String, format: String, name: String) async throws {
    try zip(["orders.csv", "settings.json", known, "index.html"], as: "in.zip")
    let run = await ferry("convert @in.zip -v -o @out.\(format)")
    #expect(try await names(in: "out.\(format)") == [name], "\(run.error)")
    #expect(run.error.contains("in.zip(Takeout/orders.csv): it holds no records"))
  }

  @Test func aWorkbookAndAnotherArchiveAreOpenedToo() async throws {
    try zip(["people.csv"], as: "people.zip")
    _ = await ferry("convert @people.zip -o @people.xlsx")
    try zip(["ann.vcf"], as: "inner.zip")
    try zip(["inner.zip", "people.xlsx"], as: "in.zip")
    let run = await ferry("convert @in.zip -o @out.csv")
    #expect(try await names(in: "out.csv") == ["Ann", "Ben"], "\(run.error)")
  }

  @Test func needsNoPluginOfPlaces() async throws {
    try zip(["ann.vcf"], as: "in.zip")
    let resolver = try Resolver(plugins: [ArchivesPlugin(), VCardPlugin()])
    let cards = try await resolver.loadAll(Contact.self, from: resolver.item(contentsOf: scratch["in.zip"])).value
    #expect(cards.map(\.displayName) == ["Ann"])
  }

  @Test func filtersAndEditsReachItsRecords() async throws {
    try zip(["ann.vcf", "oak.gpx", "elm.geojson"], as: "in.zip")
    let run = await ferry("convert @in.zip --where name!=Oak --edit name=Tree -o @out.vcf")
    #expect(try await names(in: "out.vcf") == ["Ann", "Tree"], "\(run.error)")
    #expect(await ferry("info @in.zip").status == 0)
  }
}
