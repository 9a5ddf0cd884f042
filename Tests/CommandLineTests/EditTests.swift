@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryPlaces
import FerryStandard
import TestSupport
import Testing

/// The edits, run as their users would.
struct EditTests: ToolSuite {
  /// In FIT's seconds: 2024-05-01T10:00:00Z.
  private static let start: Int = 1_083_492_000
  private static let formats: [String] = ["gpx", "kml", "kmz", "geojson", "csv", "tcx", "fit"]
  private static let home: GeoCircle? = GeoCircle("48.045,11.88,500m")

  let scratch: Scratch

  /// A ride of 10 km to the north in two laps, with a sample every 100 m and 20 s, an app's field and a maker's message.
  init() throws {
    scratch = try Scratch()
    let start = Self.start
    let east = FITFile.semicircles(11.88)
    func north(_ index: Int) -> Int { FITFile.semicircles(48 + Double(index) * 0.0009) }
    func record(_ index: Int) -> FITFile.Message {
      let wobble = index.isMultiple(of: 2) ? 0 : 100
      let fields = [253: start + index * 20, 0: north(index), 1: east + wobble, 3: 100 + index, 5: index * 10000]
      return FITFile.Message(20, fields, developer: [0: 7000 + index])
    }
    func summary(_ number: Int, _ first: Int, _ last: Int, _ more: [Int: Int] = [:]) -> FITFile.Message {
      let time = (last - first) * 20000
      let fields = [
        253: start + last * 20, 2: start + first * 20, 3: north(first), 4: east, 7: time, 8: time,
        9: (last - first) * 10000, 11: (last - first) * 4,
      ]
      return FITFile.Message(number, fields.merging(more) { $1 })
    }
    var messages = [FITFile.Message(0, [0: 4, 1: 1, 4: start]), FITFile.Message(21, [253: start, 0: 0, 1: 0])]
    messages +=
      (0..<50).map(record) + [summary(19, 0, 50), FITFile.Message(140, [253: start + 1000, 5: north(50), 6: east])]
    messages += (50...100).map(record) + [FITFile.Message(21, [253: start + 2000, 0: 0, 1: 4]), summary(19, 50, 100)]
    messages.append(summary(18, 0, 100, [5: 2, 22: 55, 29: north(100), 30: east, 31: north(0), 32: east]))
    messages.append(FITFile.Message(34, [253: start + 2000, 0: 2_000_000, 1: 1, 5: start + 9200]))
    try FITFile(messages).data.write(to: scratch["ride.fit"])
  }

  private func file(_ name: String) throws -> FITFile { FITFile(try Data(contentsOf: scratch[name])) }

  private func text(_ name: String) throws -> String { try Data(contentsOf: scratch[name]).text }

  private func places(in name: String) async throws -> [Place] {
    let resolver = Resolver.standard
    return try await resolver.loadAll(Place.self, from: resolver.item(contentsOf: scratch[name])).value.filter {
      !$0.isHeader
    }
  }

  /// Edits the ride in a format, and gives the runs that come of it.
  private func runs(of format: String, after edits: String) async throws -> [Points] {
    #expect(await ferry("convert @ride.fit -o @in.\(format)").status == 0)
    let result = await ferry("convert @in.\(format) \(edits) --verify -o @out.\(format)")
    #expect(result.status == 0, "\(result.error)")
    return try await places(in: "out.\(format)").flatMap(\.shapes).flatMap(\.runs)
  }

  @Test func aRideBecomesAShortCourse() async throws {
    let result = await ferry(
      "convert @ride.fit --edit course --edit simplify=20 --edit name=Loop -o @course.fit --report @r.json")
    #expect(result.error.hasPrefix("ferry: read 1 track, edited 1, and wrote 1 route"))
    #expect(try text("r.json").contains(#""edited" : 1"#))
    #expect(try file("course.fit")[0, 0] == [6])
    #expect(try file("course.fit")[20, 0].count == 20)
    #expect(try await places(in: "course.fit").map(\.name) == ["Loop"])
  }

  @Test(arguments: formats) func cropKeepsAStretch(_ format: String) async throws {
    let run = try #require(try await runs(of: format, after: "--edit crop=0.95km..9.05km --edit shift=+1h").first)
    #expect(run[.heartRate].present == (110...190).map(Double.init))
    #expect(run.firstTime == Date(spelled: "2024-05-01T11:03:20Z"))
  }

  @Test(arguments: [
    ("10min..20min", 130, 160), ("2024-05-01T10:10Z..", 130, 200), ("..2024-05-01T12:10:00+02:00", 100, 130),
    ("..-1km", 100, 190), ("2024-05-01..2024-05-01", 100, 200),
  ])
  func cropTakesManyMarks(value: String, first: Int, last: Int) async throws {
    let run = try #require(try await runs(of: "tcx", after: "--edit crop=\(value)").first)
    #expect(run[.heartRate].present == (first...last).map(Double.init))
  }

  @Test(arguments: ["fit", "tcx"]) func lapsFollowACrop(_ format: String) async throws {
    _ = try await runs(of: format, after: "--edit crop=1km..7km")
    let ride = try #require(try await places(in: "out.\(format)").first)
    #expect(ride.laps.map(\.distance) == [4000, 2000])
    #expect(ride.laps.map(\.duration) == [800, 400])
    #expect(ride.laps.map(\.calories) == [160, 80])
    #expect(ride.measures?.distance == 6000)
    #expect(ride.shapes[0].runs[0][.distance][0] == 0)
  }

  @Test func aCroppedFITFileKeepsAnAppsFields() async throws {
    let result = await ferry("convert @ride.fit --edit crop=6km..7km -o @part.fit")
    try #require(result.status == 0, "\(result.error)")
    let part = try file("part.fit")
    #expect(part.messages.compactMap { $0.developerFields[0] } == Array(7060...7070))
    #expect(part[19, 9] == [100_000])
    #expect(part[18, 31] == [FITFile.semicircles(48.054)])
    #expect(part[21, 253] == [Self.start + 1200, Self.start + 1400])
    #expect(part[34, 253] == [Self.start + 1400])
    #expect(part[34, 5] == [Self.start + 8600])
    #expect(part[140, 5] == [])
    #expect(result.error.contains("the maker's own messages"))
  }

  @Test func aShiftedFITFileHasAllItsMessages() async throws {
    #expect(await ferry("convert @ride.fit --edit shift=-1024w --strict -o @moved.fit").status == 0)
    let (before, after) = (try file("ride.fit"), try file("moved.fit"))
    #expect(after.messages.map(\.number) == before.messages.map(\.number))
    for (number, field) in [(0, 4), (18, 2), (19, 2), (20, 253), (21, 253), (34, 5), (140, 253)] {
      #expect(after[number, field] == before[number, field].map { $0 - 1024 * 604_800 })
    }
    #expect(after[140, 5] == before[140, 5])
  }

  @Test(arguments: formats) func hidePartsTheLine(_ format: String) async throws {
    let home = try #require(Self.home)
    let runs = try await runs(of: format, after: "--edit hide=48.045,11.88,500m")
    #expect(runs.map(\.count) == [43, 44])
    #expect(!runs.flatMap(\.coordinates).contains { $0.map(home.contains) == true })
  }

  @Test func thePartsOfACourseStayInTheirOrder() async throws {
    #expect(await ferry("convert @ride.fit --edit hide=48.045,11.88,500m --edit course -o @parts.fit").status == 0)
    let starts = try await places(in: "parts.fit").compactMap { $0.coordinate?.latitude }
    #expect(starts.count == 2)
    #expect(starts == starts.sorted())
  }

  @Test func hideKeepsAnEarlierGapOpen() async throws {
    let hide = "--edit hide=48.045,11.88,500m"
    #expect(await ferry("convert @ride.fit \(hide) -o @hidden.gpx").status == 0)
    #expect(await ferry("convert @hidden.gpx \(hide) --edit course -o @course.gpx").status == 0)
    #expect(try await places(in: "course.gpx").count == 2)
  }

  @Test func anEditThatMeetsNothingSaysSo() async throws {
    let words = "the edits found nothing to change"
    #expect(await ferry("convert @ride.fit --edit simplify=500 -o @out.gpx").error.contains(words))
    #expect(await !ferry("convert @ride.fit --edit simplify=50 -o @out.gpx").error.contains(words))
  }

  @Test func hideTakesOutWhatFerryCannotSeeInto() async throws {
    let result = await ferry("convert @ride.fit --edit hide=48.045,11.88,500m -o @shared.fit")
    #expect(!(try file("shared.fit").messages.flatMap(\.fields.values).contains(FITFile.semicircles(48.045))))
    #expect(result.error.contains("the maker's own messages"))
  }

  @Test func noLineIsDrawnAcrossAHiddenCircle() async throws {
    try scratch.write(
      #"<gpx version="1.1"><rte><rtept lat="48" lon="11.88"/><rtept lat="48.01" lon="11.88"/><rtept lat="48.1" lon="11.88"/><rtept lat="48.2" lon="11.88"/></rte></gpx>"#,
      to: "way.gpx")
    #expect(await ferry("convert @way.gpx --edit hide=48.045,11.88,500m -o @way.tcx").status == 0)
    #expect(try await places(in: "way.tcx").map { $0.shapes[0].runs[0].count } == [2, 2])
    #expect(try await runs(of: "gpx", after: "--edit hide=48.045,11.88,500m --edit course").count == 2)
  }

  @Test(arguments: [
    (
      "gpx",
      """
      <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" xmlns:x="urn:x"><metadata><name>Kept</name>
      <link href="https://www.openstreetmap.org/?mlat=48.0451&amp;mlon=11.8801"/>
      <bounds minlat="48.0451" minlon="11.8801" maxlat="49" maxlon="12"/></metadata><!-- 48.0451 11.8801 -->
      <wpt lat="48.0451" lon="11.8801"/><wpt lat="49" lon="12"><desc>From N 48° 02.706 E 011° 52.806</desc>
      <link href="https://example.org"/><link href="geo:48.0451,11.8801"/><extensions><x:hash>u2845secret</x:hash></extensions></wpt></gpx>
      """
    ),
    (
      "kml",
      """
      <kml xmlns="http://www.opengis.net/kml/2.2"><Document><LookAt><longitude>11.8801</longitude><latitude>48.0451</latitude></LookAt>
      <Style id="Kept"><IconStyle><scale>2</scale></IconStyle></Style><Placemark><styleUrl>#Kept</styleUrl>
      <description><![CDATA[<a href="https://maps.app.goo.gl/secret">Home</a>]]></description>
      <Camera><longitude>11.8801</longitude><latitude>48.0451</latitude></Camera><Point><coordinates>12,49</coordinates></Point>
      </Placemark></Document></kml>
      """
    ),
    (
      "geojson",
      """
      {"type":"FeatureCollection","name":"Kept","bbox":[11.8801,48.0451,12,49],"features":[{"type":"Feature","own":"secret",
      "bbox":[11.8801,48.0451,12,49],"geometry":{"type":"Point","coordinates":[12,49]},
      "properties":{"from_lat":48.0451,"from_lon":11.8801,"summary_polyline":"secret"}}]}
      """
    ),
    (
      "csv",
      "Rides from 48.0451 11.8801\nname;lat;lon;start north;start east\nKept;49;12;48,0451;11,8801\nHome;48,0451;11,8801;;\n"
    ),
  ])
  func hideLeavesNoTrace(format: String, content: String) async throws {
    try scratch.write(content, to: "in.\(format)")
    for target in [format, "gpx", "kml"] {
      #expect(await ferry("convert @in.\(format) --edit hide=48.045,11.88,500m -o @out.\(target)").status == 0)
      let output = try text("out.\(target)")
      for trace in ["0451", "8801", "02.706", "secret"] { #expect(!output.contains(trace), "\(output)") }
    }
    #expect(try text("out.\(format)").contains("Kept"))
  }

  @Test func anEditedGPXKeepsItsRestAndGetsNewBounds() async throws {
    let points = (1...3).map {
      #"<trkpt lat="\#($0).50" lon="2"><extensions><x:grip>g\#($0)</x:grip></extensions></trkpt>"#
    }
    try scratch.write(
      """
      <gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" xmlns:x="urn:x">
      <metadata><bounds minlat="1.5" minlon="2" maxlat="3.5" maxlon="2"/></metadata>
      <trk><!-- remark --><trkseg>\(points.joined())</trkseg></trk></gpx>
      """, to: "in.gpx")
    let result = await ferry("convert @in.gpx --edit crop=100km.. --edit course --edit name=Loop --strict -o @out.gpx")
    let output = try text("out.gpx")
    for part in [#"<rtept lat="2.50""#, ">g3<", "<!-- remark -->", #"minlat="2.50""#, "<name>Loop<"] {
      #expect(output.contains(part), "\(result) \(output)")
    }
    #expect(!output.contains(">g1<"))
  }

  @Test(arguments: [("5m", 2), ("0.1m", 101), ("30", 30)]) func simplifyKeepsTheShape(goal: String, count: Int)
    async throws
  {
    #expect(try await runs(of: "fit", after: "--edit simplify=\(goal)").map(\.count) == [count])
    #expect(try await places(in: "out.fit").first?.measures?.distance == 10000)
  }

  @Test func simplifyKeepsCornersAndNamedPointsAcrossTheAntimeridian() {
    let angles: [(Double, Double)] = [(0, 179.8), (0, 179.9), (0, -179.9), (0, -179.8), (0.1, -179.8), (0.2, -179.8)]
    var run = Points(angles.map { Coordinate(latitude: $0, longitude: $1) })
    run.names[4] = "Well"
    let thinned = Place(shapes: [.route(run)]).simplified(within: 10)
    #expect(thinned.shapes[0].runs[0] == run.selecting([0, 3, 4, 5]))
  }

  @Test func anExportBecomesATableOfRides() async throws {
    try copy("cases/activities/treadmill.tcx", to: "treadmill.tcx")
    #expect(await ferry("convert @ride.fit @treadmill.tcx --edit summary -o @rides.csv").status == 0)
    let rows = try text("rides.csv").lines
    try #require(rows.count > 2)
    #expect(rows[0].contains("name,latitude,longitude,time,sport,duration,distance,calories"))
    #expect(rows[1].hasPrefix(",48.0,11.88,2024-05-01T10:00:00Z,cycling,2000,10000,400"))
    #expect(rows[2].contains(",running,"))
    #expect(rows[2].contains(",3500"))
  }

  @Test(arguments: [
    ("crop=9km..1km", "crop=5km..20km"), ("crop=1..2", "crop=5km..20km"), ("hide=48,11", "hide=48.17,11.88,500m"),
    ("simplify=1", "simplify=500"), ("shift=2", "shift=+2h"), ("name", "name=Loop"), ("course=1", "takes no value"),
    ("trim=1", "there are course, crop=5km..20km"),
  ])
  func aBadValueIsWrongUsage(edit: String, advice: String) async {
    let result = await ferry("convert @ride.fit --edit \(edit) --to gpx")
    #expect(result.status == 2)
    #expect(result.error.contains(advice))
  }

  @Test func anyPluginCanAddAnEdit() async throws {
    let plugin = AdHocPlugin { registry in
      registry.add(
        RecordEdit("unnote", help: "Take out notes") { (contact: Contact, _) in
          var contact = contact
          contact.note = nil
          return [contact]
        })
    }
    try scratch.write("BEGIN:VCARD\nVERSION:3.0\nFN:Ana\nNOTE:private\nEND:VCARD\n", to: "a.vcf")
    #expect(await ferry("formats", adding: [plugin]).output.contains("Take out notes"))
    #expect(await ferry("convert @a.vcf --edit unnote --strict -o @b.vcf", adding: [plugin]).status == 0)
    #expect(try text("b.vcf").contains("FN:Ana"))
    #expect(try !text("b.vcf").contains("private"))
  }

  @Test func infoGivesTheDevicesTotals() async {
    let output = await ferry("info @ride.fit").output
    for fact in ["distance    10 km", "duration    0:33:20", "climb       55 m"] { #expect(output.contains(fact)) }
  }

  @Test func infoSmoothsTheClimbAndPassesOverAFailedFix() async throws {
    let rows = [(48.0, 100), (0, 102), (48.005, 100), (48.006, 102), (48.007, 100), (48.009, 110)]
    let points = rows.map { #"<trkpt lat="\#($0)" lon="\#($0 == 0 ? 0 : 11)"><ele>\#($1)</ele></trkpt>"# }
    try scratch.write(#"<gpx version="1.1"><trk><trkseg>\#(points.joined())</trkseg></trk></gpx>"#, to: "run.gpx")
    let output = await ferry("info @run.gpx").output
    for fact in ["distance    1 km", "climb       10 m", "passed over 1 position at 0, 0"] {
      #expect(output.contains(fact))
    }
  }

  @Test(arguments: [("distance>9km", true), ("distance>7mi", false), ("duration<=34min", true), ("climb>200ft", false)])
  func whereTakesUnits(test: String, passes: Bool) async throws {
    #expect(await ferry("convert @ride.fit --where \(test) -o @out.gpx").status == 0)
    #expect(try text("out.gpx").contains("<trk>") == passes)
  }
}
