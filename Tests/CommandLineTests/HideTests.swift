@_spi(Plugins) import FerryBasics
import FerryStandard
@_spi(Plugins) import FerryZipKit
import TestSupport
import Testing

/// `hide`, run as a rider would.
struct HideTests: ToolSuite {
  private static let hide: String = "--edit hide=48.1712,11.8834,500m"

  let scratch: Scratch

  init() throws {
    scratch = try Scratch()
    try copy("cases/geo/home-and-far.gpx", to: "home.gpx")
    try copy("cases/vcard/at-home.vcf", to: "home.vcf")
  }

  private func waypoint(_ content: String, at position: String = #"lat="48.3" lon="11.5""#) -> String {
    #"<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><wpt \#(position)>\#(content)</wpt></gpx>"#
  }

  /// Whether a description stays.
  private func keeps(_ text: String) async throws -> Bool {
    try scratch.write(waypoint("<desc><![CDATA[\(text)]]></desc>"), to: "in.gpx")
    #expect(await ferry("convert @in.gpx \(Self.hide) -o @out.gpx").status == 0)
    return try scratch.read("out.gpx").contains("<desc>")
  }

  @Test(arguments: ["gpx", "kml", "geojson", "csv"]) func eachPartOfALineKeepsItsOwnPoints(in format: String)
    async throws
  {
    let latitudes = ["48.3", "48.31", "48.1712", "48.32", "48.33", "48.1712", "48.34", "48.35"]
    let points = latitudes.map { #"<trkpt lat="\#($0)" lon="11.8834"/>"# }
    let segments = [points[..<4], points[4...]].map { "<trkseg>\($0.joined())</trkseg>" }
    try scratch.write("<gpx version='1.1'><trk><name>Ride</name>\(segments.joined())</trk></gpx>", to: "ride.gpx")
    #expect(await ferry("convert @ride.gpx -o @in.\(format)").status == 0)
    #expect(await ferry("convert @in.\(format) \(Self.hide) -o @out.\(format)").status == 0)
    let resolver = Resolver.standard
    let parts = try await resolver.loadAll(Place.self, from: resolver.item(contentsOf: scratch["out.\(format)"])).value
    let kept = parts.filter { $0.name == "Ride" }.map { $0.lines.flatMap(\.coordinates).compactMap { $0?.latitude } }
    #expect(kept.map(Set.init) == [[48.3, 48.31], [48.32], [48.33], [48.34, 48.35]])
  }

  @Test(arguments: [
    "48.1712, 11.8834", "11,8834 / 48,1712", "48.17 11.88", "48. 1712 and 11. 8834", "4.81712e1 1.18834E+1",
    "N 48° 10.272\nE 011° 53.004", "N 48&deg; 10.272 E 011&#176; 53.004", "N48 10 272 E011 53 004",
    "<b>N 48° 10.272</b> <b>E 011° 53.004</b>", "48.<i>17</i>12, 11.<i>88</i>34", "<td>48.1712</td><td>11.8834</td>",
    "Latitude: N 48° 10.272 Longitude: E 011° 53.004", "N 48° 10,272 O 011° 53,004", "48°10'16.3\"N 11°53'00.2\"E",
    "48 degrees 10 minutes 16 seconds north, 11 degrees 53 minutes east", "48:10:16 11:53:00", "48.10.272 011.53.004",
    "$GPRMC,101010,A,4810.272,N,01153.004,E", "481016N 0115300E", "B1010104810272N01153004EA", "481712000 118834000",
    "48171200/11883400", "574704802 141774484", "1322854 6135384", "４８.１７１２、１１.８８３４", "٤٨٫١٧١٢ ١١٫٨٨٣٤",
    "48.17\u{200B}12 11.88\u{AD}34", "?q=48%2E1712%2C11%2E8834", "?u=48%252E1712%252C11%252E8834",
    #"48\u002e1712 11\u002e8834"#,
    "&#52;8.1712 &#x31;1.8834", "NDguMTcxMiwgMTEuODgzNA==", "32U 714366 5339349", "32u qu 14366 39349",
    "Zone 32, easting 714366.2, northing 5339349.1", "8FWH5VCM+F9", "5VCM+F9 Poing", "WH5VCM+F9", "CM+F9",
    "geohash u286n3m",
    "_m_eHg~ogAowHowH", "https://w3w.co/made.up.words", "///made.up.words", "https://maps.app.goo.gl/abc",
    "https://www.bing.com/maps?q=home", "mapy.cz/s/abc", "https://www.google.com/maps/place/Home",
    "0101000000A3923A014DC42740A089B0E1E9154840", "<img src='data:image/png;base64,AAAA'>",
  ])
  func aPositionGoesHoweverItIsSpelled(_ text: String) async throws { #expect(try await !keeps(text)) }

  @Test(arguments: [
    "48 beds, 11 rooms", "N 47° 20.500 E 012° 05.250", "48.1712, 12.5", "Open 2024-05-01 from 10:00 to 18:30",
    "+49 89 555 0100", "https://example.org/huts/48", "https://www.openstreetmap.org/?mlat=47.25&mlon=8.5",
    "https://www.openstreetmap.org/copyright", "http://maps.google.com/mapfiles/kml/shapes/star.png",
  ])
  func aTextAboutSomethingElseStays(_ text: String) async throws { #expect(try await keeps(text)) }

  @Test func theReportStartsWithWhatWasHidden() async throws {
    try copy("cases/geo/mentions.gpx", to: "mentions.gpx")
    let run = await ferry("convert @mentions.gpx \(Self.hide) -o @out.gpx --report @r.json")
    #expect(run.error.hasPrefix("ferry: hid 1 waypoint and 6 descriptions near the given position\n"), "\(run.error)")
    let report = try JSONDecoder().decode(TransferReport.self, from: Data(contentsOf: scratch["r.json"]))
    #expect(report.hidden.map(\.count) == [7])
    #expect(try scratch.read("out.gpx").ranges(of: "<desc>").count == 1)
    #expect(try scratch.read("out.gpx").contains("Park at"))
  }

  @Test(arguments: ["gpx", "kml", "txt", "csv", "vcf", "geojson"])
  func noRecordGetsPastBecauseOfItsFormat(_ format: String) async throws {
    _ = await ferry("convert @home.vcf -o @home.jcard")
    try scratch.write("geo:48.1712,11.8834\n", to: "home.uris")
    let run = await ferry("convert @home.vcf @home.jcard @home.uris @home.gpx \(Self.hide) -o @out.\(format)")
    let output = try scratch.read("out.\(format)")
    #expect(output.contains("Cafe"), "\(run.error)")
    #expect(!output.contains("48.171"))
  }

  @Test(arguments: ["", "--edit shift=+1h", "--verify"]) func aCardKeepsAllButThePosition(_ flags: String) async throws
  {
    #expect(await ferry("convert @home.vcf \(Self.hide) \(flags) -o @out.vcf").status == 0)
    let lines = try scratch.read("out.vcf").lines.filter { !$0.hasSuffix("VCARD") && !$0.hasPrefix("VERSION") }
    let kept = [
      "FN:Ann Abbot", "N:Abbot;Ann;;;", "TEL:555 0100", "FN:Ben Cole", "TEL:555 0101", "ADR:;;1 Elm Road;;;;",
    ]
    #expect(lines.filter { !$0.isEmpty } == kept)
  }

  @Test func aTableOfPeopleKeepsItsLayout() async throws {
    try scratch.write("Name;E-mail;Phone;North;East\nAnn;a@example.org;555 0100;48,1712;11,8834\n", to: "club.csv")
    #expect(await ferry("convert @club.csv \(Self.hide) -o @out.csv").status == 0)
    #expect(try scratch.read("out.csv").hasSuffix("Name;E-mail;Phone;North;East\r\nAnn;a@example.org;555 0100;;\r\n"))
  }

  @Test func aCacheLosesOnlyTheTextThatTells() async throws {
    var listing = Geocache.Listing(code: "GC1AB")
    listing.hint = "From N 48° 10.272 E 011° 53.004"
    var cache = Geocache(name: "Oak", coordinate: Coordinate(latitude: 48.3, longitude: 11.5), listing: listing)
    cache.listing?.difficulty = 2.5
    cache.children = [Geocache.Child(code: "PK1AB", coordinate: Coordinate(latitude: 48.1712, longitude: 11.8834))]
    let resolver = Resolver.standard
    for format in ["geocache", "gpx"] {
      try await resolver.write(
        ItemProvider(cache), to: scratch["in.\(format)"], as: resolver.types.type(extension: format))
      #expect(await ferry("convert @in.\(format) \(Self.hide) -o @out.\(format)").status == 0)
      let hidden = try await resolver.load(Geocache.self, from: resolver.item(contentsOf: scratch["out.\(format)"]))
        .value
      #expect(hidden.name == "Oak")
      #expect(hidden.listing?.difficulty == 2.5)
      #expect(hidden.listing?.hint == nil)
      #expect(hidden.children == [])
    }
  }

  @Test func whatIsOpaqueGoes() async throws {
    try copy("cases/maps/polyline.geojson", to: "ride.geojson")
    try copy("vcard/photo-data-uri.vcf", to: "photo.vcf")
    #expect(await ferry("convert @ride.geojson \(Self.hide) -o @out.geojson").status == 0)
    #expect(try scratch.read("out.geojson").contains("Ride"))
    #expect(try !scratch.read("out.geojson").contains("_m_eHg"))
    #expect(await ferry("convert @photo.vcf \(Self.hide) -o @out.vcf").error.contains("dropped pictures"))
    #expect(try !scratch.read("out.vcf").contains("PHOTO"))
  }

  @Test func aPlacemarkKeepsTheColourOfAStyleThatGoes() async throws {
    try scratch.write(
      """
      <kml xmlns="http://www.opengis.net/kml/2.2"><Document><Style id="s"><LineStyle><color>ff0000ff</color></LineStyle>
      <BalloonStyle><text>48.1712, 11.8834</text></BalloonStyle></Style><Placemark><styleUrl>#s</styleUrl>
      <LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark></Document></kml>
      """, to: "in.kml")
    #expect(await ferry("convert @in.kml \(Self.hide) --verify -o @out.kml").status == 0)
    #expect(try scratch.read("out.kml").contains("#ff0000"))
    #expect(try !scratch.read("out.kml").contains("1712"))
  }

  @Test func aHiddenNameNamesNoFile() async throws {
    try scratch.write(waypoint("<name>To 48.1712 11.8834</name>"), to: "in.gpx")
    #expect(await ferry("convert @in.gpx \(Self.hide) --split --to kml -o @parts").status == 0)
    #expect(try scratch.names(in: "parts") == ["record.kml"])
  }

  @Test(arguments: ["", "-q", "--edit name=X", "--each --to gpx -q"])
  func aCircleThatMeetsNothingIsSaid(_ flags: String) async {
    let run = await ferry("convert @home.gpx --edit hide=20.5,30.5,500m \(flags) -o @out.gpx")
    #expect(run.status == 0)
    #expect(run.error.hasPrefix("ferry: hid nothing, because no position in the input is near the given position"))
  }

  @Test func eachCircleIsAccountedFor() async {
    let said = await ferry("convert @home.gpx \(Self.hide) --edit hide=20.5,30.5,1km -q -o @out.gpx").error
    #expect(said == "ferry: hid nothing, because no position in the input is near position 2 of the 2 given\n")
  }

  @Test(
    arguments: [
      ("11.8834,48.1712", "exchanged"), ("-48.1712,11.8834", "sign before its latitude"),
      ("48.1712,-11.8834", "sign before its longitude"), ("-11.8834,48.1712", "exchanged and a sign changed"),
    ], ["gpx", "vcf"])
  func aSlipInTheCentreIsAnError(slip: (centre: String, words: String), format: String) async throws {
    let run = await ferry("convert @home.\(format) --edit hide=\(slip.centre),500m --edit name=X -o @out.\(format)")
    #expect(run.status == 1)
    #expect(run.error.contains(slip.words), "\(run.error)")
    #expect(try scratch.names() == ["home.gpx", "home.vcf"])
  }

  @Test func aCircleThatMeetsSomethingInOneFileIsNoSlipInAnother() async throws {
    try scratch.write(waypoint("", at: #"lat="48.1712" lon="-11.8834""#), to: "west.gpx")
    #expect(await ferry("convert @west.gpx \(Self.hide) --each --to gpx -o @out").status == 1)
    #expect(await ferry("convert @west.gpx @home.gpx \(Self.hide) --each --to gpx -o @out").status == 0)
    #expect(try scratch.names(in: "out") == ["home.gpx", "west.gpx"])
  }

  @Test func aWhollyHiddenFileThatStaysIsAFailure() async throws {
    try scratch.write(waypoint("", at: #"lat="48.1712" lon="11.8834""#), to: "door.gpx")
    let run = await ferry("convert @door.gpx @home.gpx \(Self.hide) --each --to gpx -q -o @")
    #expect(run.status == 1)
    #expect(run.error.contains("@door.gpx stays as it was"), "\(run.error)")
    #expect(try !scratch.read("home.gpx").contains("Door"))
  }

  @Test(arguments: [
    ("--split --to kmz -o @out", "out/Oak.kmz", ["doc.kml", "files/oak 1.jpg", "icons/oak.png"]),
    ("--split --to kmz -o @out", "out/Elm.kmz", ["doc.kml", "files/elm.jpg", "icons/elm.png"]),
    ("--where name=Oak -o @out.kmz", "out.kmz", ["doc.kml", "files/oak 1.jpg", "icons/oak.png"]),
    (
      "--edit name=Tree -o @out.kmz", "out.kmz",
      ["doc.kml", "files/elm.jpg", "files/oak 1.jpg", "icons/elm.png", "icons/oak.png", "stray.jpg"]
    ),
  ])
  func aPictureGoesWithItsPlacemark(flags: String, output: String, names: [String]) async throws {
    let trees = [("Oak", "files/oak%201.jpg"), ("Elm", "./files/ELM.jpg")].map { name, picture in
      """
      <Style id="\(name)"><IconStyle><Icon><href>icons/\(name.lowercased()).png</href></Icon></IconStyle></Style>
      <Placemark><name>\(name)</name><description>&lt;img src="\(picture)"&gt;</description><styleUrl>#\(name)</styleUrl>
      <Point><coordinates>1,2</coordinates></Point></Placemark>
      """
    }
    let document = #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document>\#(trees.joined())</Document></kml>"#
    let file = try ByteSink(creating: scratch["trees.kmz"])
    let zip = ZipWriter(file)
    for name in ["doc.kml", "files/oak 1.jpg", "files/elm.jpg", "icons/oak.png", "icons/elm.png", "stray.jpg"] {
      let entry = try zip.entry(named: name)
      try entry.write(name == "doc.kml" ? document : "a picture")
      try entry.close()
    }
    try zip.finish()
    try file.close()
    let run = await ferry("convert @trees.kmz \(flags)")
    #expect(try ZipReader(Detector.Sample(Data(contentsOf: scratch[output]))).entries.map(\.name) == names)
    #expect(run.error.contains("nothing links to 'stray.jpg'") != names.contains("stray.jpg"), "\(run.error)")
  }
}
