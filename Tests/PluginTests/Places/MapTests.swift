import FerryExternal
import FerryFIT
import FerryGeoJSON
import FerryKML
import FerryMapPicture
import FerryPlaceTables
import FerryTCX
import FerryTesting
import Testing

struct MapTests {
  private func places(_ paths: String...) async throws -> [Place] {
    try await resolver.loadAll(Place.self, from: paths.map { try item(fixture: $0) }).value.filter { !$0.isHeader }
  }

  @Test(
    arguments: [
      KMLPlugin(), GeoJSONPlugin(), TCXPlugin(), FITPlugin(), PlaceTablesPlugin(), MapPicturePlugin(),
    ] as [any Plugin])
  func keepsItsPromises(_ plugin: any Plugin) async throws {
    let all = try await places("../../Samples/walk.gpx", "maps/laps.tcx", "../../Samples/caches.geocache")
    // TCX has no file for a waypoint alone.
    var samples: [any Sendable] = plugin is TCXPlugin ? all.filter { $0.recordKind == "track" } : all
    if plugin is GeoJSONPlugin { samples.append(try Data(contentsOf: fixture("cases/maps/feature-lines.geojson"))) }
    #expect(plugin.check(samples: samples) == [])
  }

  @Test func readsAVeryWideTable() async throws {
    let names = (1...3000).map { "tag:number\($0)" }
    let header = "name,lat,lon," + names.joined(separator: ",")
    let row = "Mill,47.6,-122.3" + String(repeating: ",yes", count: names.count)
    let read = try await resolver.loadAll(Place.self, from: item("\(header)\n\(row)\n")).value
    #expect(read.filter { !$0.isHeader }.map { $0.properties.map(\.name) } == [names])
  }

  @Test(
    arguments: [
      ("styled.kml", .kml, ["<color>ff0000ff</color>", "<name>Day 1</name>", "<href>map.png</href>", ">131<"]),
      ("foreign.geojson", .geoJSON, [#""generator":{"name":"survey","version":2}"#, #""id":7"#, #"["old","tall"]"#]),
      ("laps.tcx", .tcx, ["<Calories>11</Calories>", "<Intensity>Resting</Intensity>"]),
    ] as [(String, ContentType, [String])])
  func aRewriteLosesNothing(file: String, type: ContentType, kept: [String]) async throws {
    let written = try await convert(item(fixture: "maps/\(file)"), to: type)
    #expect(written.losses == [])
    for part in kept { #expect(written.text.contains(part)) }
  }

  @Test(arguments: [
    (
      "styled.kml",
      ["dropped kml.overlays 1", "dropped kml.styles 2", "approximated place.folder 2"]
    ),
    ("foreign.geojson", ["dropped geojson.members 1", "approximated place.geometry 1"]),
    ("laps.tcx", ["dropped place.laps 1"]),
    ("laps.fit", ["dropped fit.messages 1", "dropped gpx.points.distance 1", "dropped place.laps 1"]),
  ])
  func namesWhatGPXCannotHold(file: String, losses: [String]) async throws {
    #expect(try await convert(item(fixture: "maps/\(file)"), to: .gpx).losses == losses)
  }

  @Test(arguments: [ContentType.fit, .tcx])
  func countsWhatAnActivityHasNoRoomForInItsOwnWords(_ type: ContentType) async throws {
    let report = try await resolver.data(from: item(fixture: "../../Samples/ride.gpx"), as: type).report
    #expect(report.overview == "read 4 waypoints and 1 track, and wrote 1 track")
    #expect(report[.skipped, .record]?.description == "skipped 4 waypoints")
  }

  @Test(arguments: [
    "<TrainingCenterDatabase><Folders><Courses><CourseFolder/></Courses></Folders><Courses><Course><Name>A</Name></Course></Courses></TrainingCenterDatabase>",
    "<kml><Document><Tour><Change><Placemark/></Change></Tour><Placemark><name>A</name></Placemark></Document></kml>",
    gpx("<wpt lat='1' lon='2'><extensions><extensions><trk/></extensions></extensions></wpt>"),
  ])
  func salvagingLeavesASoundFileAsItIs(_ text: String) async throws {
    let source = try item(text)
    var options = TransferOptions(rewrites: true)
    let plain = try await resolver.data(from: source, as: source.types[0], options: options)
    options.salvages = true
    let salvaged = try await resolver.data(from: source, as: source.types[0], options: options)
    #expect(salvaged.value == plain.value)
    #expect(salvaged.report == plain.report)
  }

  @Test func countsChildrenWithTheirCaches() async throws {
    let report = try await resolver.data(from: item(fixture: "stored/places.gpx"), as: .kml).report
    #expect(report.overview.hasPrefix("read 1 waypoint, 2 caches with 1 child, 1 route and 1 track,"))
  }

  @Test func saysWhichCellsAreNoPosition() async throws {
    let table = try item("Name,Lat,Lon\nOak,about 47.5,8.5\nElm,1.5,2.5\n")
    let kept = try await resolver.data(from: table, as: .kml).report[.approximated, .coordinate]
    #expect(kept?.examples.map(\.detail) == ["'about 47.5, 8.5' is no position, and was kept as text"])
    let skipped = try await resolver.data(from: table, as: .gpx).report[.skipped, .record]
    #expect(skipped?.examples.map(\.detail) == ["'Oak': it has no coordinate"])
  }

  @Test func takesABlankAfterEachSeparatorForLayout() async throws {
    let table = try item("Lat, Lon, Name, Notes\n1.5, 2.5, Oak, Ten steps\n")
    #expect(try await resolver.load(Gist.self, from: table).value.summary == "Ten steps")
  }

  @Test func rewritesFITByteForByte() async throws {
    #expect(
      try await convert(item(fixture: "maps/laps.fit"), to: .fit).data == Data(contentsOf: fixture("maps/laps.fit")))
  }

  @Test(arguments: [ContentType.kml, .kmz, .geoJSON, .placesCSV])
  func aCacheComesBackWithItsChildren(from type: ContentType) async throws {
    let position = Coordinate(latitude: 1.5, longitude: 2.5)
    var cache = Geocache(name: "Oak", coordinate: position, listing: Geocache.Listing(code: "GC1AB"))
    cache.children = [.init(code: "PK1AB", coordinate: position), .init(code: "S11AB", name: "Unsolved")]
    let file = try await resolver.item(data: convert(ItemProvider(cache), ItemProvider(cache), to: type).data)
    let back = try await resolver.loadAll(Geocache.self, from: file)
    #expect(back.value.map(\.children.count) == [2, 2])
    #expect(back.value.first?.children.map(\.code) == ["PK1AB", "S11AB"])
    #expect(back.report[.skipped, .record] == nil)
  }

  @Test func choosesTheKindOfJSONAndOfTableByTheRecords() async throws {
    #expect(try await resolver.types.type(of: convert(item(fixture: "maps/laps.tcx"), to: .json).data) == .geoJSON)
    #expect(try await resolver.types.type(of: convert(item(fixture: "books/phone.vcf"), to: .json).data) == .jCard)
    #expect(
      try await resolver.types.type(of: convert(item(fixture: "maps/laps.tcx"), to: .commaSeparatedText).data)
        == .placesCSV)
  }

  @Test func drawsNamesAndAProfile() async throws {
    let picture = try await convert(item(fixture: "../../Samples/ride.gpx"), to: resolver.types.type(extension: "svg"))
      .text
    for label in [">Old Mill<", ">2 km<", ">607 m<"] { #expect(picture.contains(label)) }
  }

  @Test(arguments: [
    ("https://www.google.com/maps/place/Oak/@47.1,8.1,17z/data=!3m1!4b1!3d47.25!4d8.5", 47.25, 8.5),
    ("https://maps.apple.com/?ll=47.25,8.5&q=Oak", 47.25, 8.5),
    ("https://www.openstreetmap.org/?mlat=47.25&mlon=8.5#map=5/40/1", 47.25, 8.5),
    ("31N 500000 0000000", 0, 3), ("31N EA 00000 00000", 0, 3), ("8FVC9G8F+6X", 47.3655625, 8.5249375),
  ])
  func findsAPosition(in text: String, latitude: Double, longitude: Double) async throws {
    let found = try #require(try await resolver.load(Gist.self, from: item(text)).value.coordinate)
    #expect(abs(found.latitude - latitude) < 1e-5)
    #expect(abs(found.longitude - longitude) < 1e-5)
  }
}
