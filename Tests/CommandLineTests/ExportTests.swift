@_spi(Plugins) import FerryBasics
import FerryPlaces
import FerryStandard
import FerryZipKit
import TestSupport
import Testing

/// Whole exports and folders, as people hand them to the tool.
struct ExportTests: ToolSuite {
  private static let track: String = """
    <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><type>9</type><trkseg>
    <trkpt lat="1" lon="2"><time>2022-05-29T10:00:00Z</time></trkpt></trkseg></trk></gpx>
    """

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func zip(_ entries: KeyValuePairs<String, Data>) throws -> Data {
    var data = Data()
    let sink = ByteSink(push: { data += $0 })
    let zip = ZipWriter(sink)
    for (name, content) in entries {
      let entry = try zip.entry(named: name)
      try entry.write(content)
      try entry.close()
    }
    try zip.finish()
    try sink.close()
    return data
  }

  private func activity(_ name: String) throws -> Data { try Data(contentsOf: fixture("cases/activities/\(name)")) }
  private func text(_ name: String) throws -> String { try Data(contentsOf: scratch[name]).text }
  private func files(in folder: String) throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: scratch[folder].path).sorted()
  }

  @Test func stravasTableGivesTitlesInAnyLanguage() async throws {
    let table = """
      Aktivitäts-ID,Aktivitätsdatum,Name der Aktivität,Aktivitätsart,Aktivitätsbeschreibung,Distanz,Dateiname
      1,"09.12.2022, 15:24:49",Feierabendrunde,Radfahrt,"Kalt
      und nass","9,44",activities/77.fit
      2,"29.05.2022, 10:00:00",Morgenlauf,Lauf,,"3,32",activities/78.gpx
      3,"30.05.2022, 10:00:00",Yoga,Yoga,,0,

      """
    try zip([
      "activities.csv": Data(table.utf8), "activities/77.fit": activity("sensors.fit"),
      "activities/78.gpx": Data(Self.track.utf8), "privacy_zones.csv": Data("name,lat,lon\nHome,48,11\n".utf8),
      "profile.csv": Data("First Name,Email\nAna,ana@example.org\n".utf8),
    ]).write(to: scratch["export.zip"])
    let result = await ferry("convert @export.zip --split --to gpx -o @rides")
    #expect(try files(in: "rides") == ["Feierabendrunde.gpx", "Morgenlauf.gpx"])
    #expect(try text("rides/Feierabendrunde.gpx").contains("<desc>Kalt\nund nass</desc>"))
    #expect(try text("rides/Morgenlauf.gpx").contains("<type>running</type>"))
    #expect(result.error.contains("skipped 2 other files of the export"))
    #expect(result.error.contains("'Yoga': the export has no file of it"))
    #expect(await ferry("convert @export.zip --edit summary -o @rides.csv").status == 0)
    #expect(try await names(in: "rides.csv") == ["Feierabendrunde", "Morgenlauf"])
  }

  @Test func garminsZipOfZipsOpensAndOneDamagedFileStopsNoOther() async throws {
    let inner = try zip([
      "1.fit": activity("workout.fit"), "2.fit": activity("sensors.fit").prefix(20), "3.fit": activity("workout.fit"),
      "4.fit": activity("lap-means.fit"),
    ])
    try zip(["DI_CONNECT/Uploaded/Part1.zip": inner, "DI_CONNECT/user.json": Data("{}".utf8)]).write(
      to: scratch["g.zip"])
    let refused = await ferry("convert @g.zip --split --to gpx -o @rides")
    #expect(refused.error.contains("(2.fit)") && refused.error.contains("--salvage"), "\(refused.error)")
    let result = await ferry("convert @g.zip --split --salvage --to gpx -o @rides")
    #expect(try files(in: "rides") == ["2024-03-22 cycling.gpx"])
    #expect(result.error.contains("other files of the export"))
    #expect(!result.error.contains("workout"))
  }

  @Test func nestedArchivesShareOneLimit() async throws {
    let inner = try zip(["a.gpx": Data((Self.track + String(repeating: " ", count: 3000)).utf8)])
    try zip(["1.zip": inner, "2.zip": inner]).write(to: scratch["all.zip"])
    #expect(await ferry("convert @all.zip -o @all.gpx").status == 0)
    #expect(await ferry("convert @all.zip --limit unpacked-size=5K -o @all.gpx").error.contains("unpacked-size"))
    #expect(await ferry("convert @all.zip --each --to gpx -o @out").error.contains("--split gives a file for each"))
  }

  @Test(arguments: [
    #"""
    {"locations":[{"latitudeE7":4194967296,"longitudeE7":82000000,"timestampMs":"1714730400000"},
    {"latitudeE7":471000000,"longitudeE7":82000000,"timestamp":"2024-06-03T10:00:00Z"},
    {"latitudeE7":-101000000,"longitudeE7":82000000,"timestamp":"2024-05-03T10:09:00Z","accuracy":5}]}
    """#,
    #"""
    {"timelineObjects":[{"activitySegment":{"startLocation":{"latitudeE7":-100000000,"longitudeE7":82000000},
    "endLocation":{"latitudeE7":-101000000,"longitudeE7":82000000},
    "duration":{"startTimestamp":"2024-05-03T10:00:00Z","endTimestamp":"2024-05-03T10:09:00Z"}}}]}
    """#,
    #"""
    {"semanticSegments":[{"startTime":"2024-05-03T12:00:00+02:00","timelinePath":[
    {"point":"-10.1°, 8.2°","time":"2024-05-03T12:09:00+02:00"}]}],
    "rawSignals":[{"position":{"LatLng":"-10.0°, 8.2°","timestamp":"2024-05-03T10:00:00Z"}}]}
    """#,
    #"""
    [{"startTime":"2024-05-03T10:00:00Z","timelinePath":[{"point":"geo:-10,8.2","durationMinutesOffsetFromStartTime":"0"},
    {"point":"geo:-10.1,8.2","durationMinutesOffsetFromStartTime":"9"}]}]
    """#,
  ])
  func eachShapeOfTimelineGivesTheSameDay(_ json: String) async throws {
    try scratch.write(json, to: "history")
    #expect(await ferry("convert @history --where time=2024-05 -o @may.csv").status == 0)
    #expect(
      try text("may.csv").lines.dropFirst().filter { !$0.isEmpty } == [
        "'2024-05-03,-10.0,8.2,2024-05-03T10:00:00Z,track,1", "'2024-05-03,-10.1,8.2,2024-05-03T10:09:00Z,track,1",
      ])
  }

  @Test func aSplitKMLFileTellsOfNoOtherPlace() async throws {
    func folder(_ name: String) -> String {
      "<Folder><name>\(name)s</name><Placemark><name>\(name)</name><styleUrl>#\(name)-map</styleUrl><Point><coordinates>1,2</coordinates></Point></Placemark></Folder>"
    }
    func style(_ name: String) -> String {
      #"<Style id="\#(name)-style"/><StyleMap id="\#(name)-map"><Pair><key>normal</key><styleUrl>#\#(name)-style</styleUrl></Pair></StyleMap>"#
    }
    let body = style("Secret") + style("Hut") + folder("Secret") + folder("Hut")
    try scratch.write(
      #"<kml xmlns="http://www.opengis.net/kml/2.2"><Document>\#(body)</Document></kml>"#, to: "all.kml")
    #expect(await ferry("convert @all.kml --split --strict --to kml -o @parts").status == 0)
    let hut = try text("parts/Hut.kml")
    for own in ["<name>Huts<", #"id="Hut-map""#, #"id="Hut-style""#] { #expect(hut.contains(own), "\(hut)") }
    #expect(!hut.contains("Secret"))
  }

  @Test func totalsDoNotOutliveAFilter() async throws {
    try copy("cases/maps/stale-bbox.geojson", to: "in.geojson")
    #expect(await ferry("convert @in.geojson --where name=A --verify -o @out.geojson").status == 0)
    #expect(try !text("out.geojson").contains("bbox"))
    let bounds = #"<metadata><bounds minlat="1" minlon="2" maxlat="50" maxlon="60"/></metadata>"#
    try scratch.write(
      #"<gpx version="1.1">\#(bounds)<wpt lat="1" lon="2"><name>A</name></wpt><wpt lat="50" lon="60"/></gpx>"#,
      to: "in.gpx")
    #expect(await ferry("convert @in.gpx --where name=A --verify -o @out.gpx").status == 0)
    #expect(try text("out.gpx").contains(#"maxlat="1" maxlon="2""#))
  }

  @Test func aLinkInTheOutputFolderOverwritesNoInput() async throws {
    try scratch.write("Oak 1.5, 2.5", to: "a.txt")
    try scratch.write(Self.track, to: "b.gpx")
    try FileManager.default.createDirectory(at: scratch["out"], withIntermediateDirectories: true)
    try FileManager.default.createSymbolicLink(at: scratch["out/a.gpx"], withDestinationURL: scratch["b.gpx"])
    try scratch.write("old", to: "out/b.gpx")
    let result = await ferry("convert @a.txt @b.gpx --each --to gpx -o @out")
    #expect(try text("b.gpx") == Self.track)
    #expect(try files(in: "out") == ["a 2.gpx", "a.gpx", "b.gpx"])
    #expect(result.error.contains("replaced 1 file"))
  }

  @Test(arguments: ["-o @in/all.gpx", "--each --to gpx -o @out"])
  func aPassedOverTableIsALossAndAPhotoIsNone(_ output: String) async throws {
    try copy("cases/activities/pause.gpx", to: "in/ride.gpx")
    try Data([0xFF, 0xD8, 0xFF, 0xE0, 0, 0x10] + "JFIF".utf8).write(to: scratch["in/photo.jpg"])
    #expect(await ferry("convert @in --strict \(output)").status == 0)
    try scratch.write("Wer,Wo\nAna,Ulm\nBo,Bonn\n", to: "in/list.csv")
    #expect(await ferry("convert @in --strict \(output)").status == 3)
    let summary = await ferry("convert @in \(output)").error
    #expect(summary.contains("skipped 1 file that could hold records (@in/list.csv"), "\(summary)")
    #expect(summary.contains("@in/all.gpx (not read, because it is the output)") == output.hasPrefix("-o"))
  }

  @Test(arguments: ["-o @none/a.gpx", "--split --to gpx -o @none/deep", "--each --to gpx -o @a.txt/out"])
  func aDryRunFailsWhereTheRealOneWould(_ output: String) async throws {
    try scratch.write("Oak 1.5, 2.5", to: "a.txt")
    #expect(await ferry("convert @a.txt --dry-run \(output)").status == 1)
    #expect(try files(in: "") == ["a.txt"])
  }
}
