import FerryGeoJSON
import FerryKML
import FerryPlaceTables
@_spi(Plugins) import FerryPlaces
import Testing

/// What has a customary place in a map format goes there, and comes back.
struct MapCustomsTests {
  private static let collection: String = #"""
    {"type":"FeatureCollection","name":"Holiday","features":[
    {"type":"Feature","id":"well-17","geometry":{"type":"Point","coordinates":[8,47]},"properties":{"name":"<b>Well</b>",
    "marker-color":"#112233","depth":12.5,"tags":["a",1],"link":"javascript:alert(1)","note":"<img src=x>"}},
    {"type":"Feature","geometry":{"type":"LineString","coordinates":[[8,47],[8.1,47]]},"properties":{"stroke":"#00ff80"}}]}
    """#

  private func places(_ text: String) async throws -> [Place] {
    try await resolver.loadAll(Place.self, from: item(text)).value.filter { !$0.isHeader }
  }

  @Test(arguments: ["N 47° 30.000 E 008° 15.000,", ",N 47° 30.000 E 008° 15.000", ",\"47.5, 8.25\""])
  func aWholePositionMayStandInEitherCell(_ cells: String) async throws {
    let place = try await places("name,latitude,longitude\nWell,\(cells)\n").first
    #expect(place?.coordinate == Coordinate(latitude: 47.5, longitude: 8.25))
  }

  @Test(arguments: [
    (ContentType.kml, ["<name>Holiday<", #"<Placemark id="well-17">"#, "<color>ff332211<", "<color>ff80ff00<"]),
    (.gpx, ["<name>Holiday<", ">#112233</osmand:color>", ">00ff80</gpx_style:color>"]),
  ])
  func titlesIdsAndColoursGoThereAndBack(type: ContentType, marks: [String]) async throws {
    let there = try await convert(item(Self.collection), to: type)
    for mark in marks { #expect(there.text.contains(mark), "\(there.text)") }
    #expect(there.losses == [])
    let back = try await convert(item(there.text), to: .geoJSON)
    let comparison = try await resolver.compare([item(Self.collection)], with: item(back.text))
    #expect(comparison.isSame, "\(comparison)")
  }

  @Test func numbersAndListsReturnFromKMLAsTheyWere() async throws {
    let kml = try await convert(item(Self.collection), to: .kml).text
    let back = try await convert(item(kml), to: .geoJSON).text
    #expect(back.contains(#""depth":12.5,"tags":["a",1]"#))
  }

  @Test func aViewerFindsNoTagAndNoScript() async throws {
    let kml = try await convert(item(Self.collection), to: .kml).text
    for danger in ["&lt;b", "&lt;img", #"href="javascript"#] { #expect(!kml.contains(danger)) }
  }

  @Test func garminsColourIsRead() async throws {
    let namespace = #" xmlns:x="http://www.garmin.com/xmlschemas/GpxExtensions/v3""#
    let colour =
      "<extensions><x:TrackExtension><x:DisplayColor>DarkBlue</x:DisplayColor></x:TrackExtension></extensions>"
    let track = gpx(#"<trk>\#(colour)<trkseg><trkpt lat="1" lon="2"/></trkseg></trk>"#, root: namespace)
    #expect(try await places(track).map { $0.colour(.stroke) } == ["00008b"])
  }

  @Test(arguments: [ContentType.gpx, .geoJSON, .placesCSV], [["Food / Drink"], ["Food", "Drink"], ["A /", "B"]])
  func aFolderStaysOneFolder(type: ContentType, folder: [String]) async throws {
    var place = Place(name: "Inn", shapes: Coordinate(latitude: 1, longitude: 2).map { [.point($0)] } ?? [])
    place.folder = folder
    let text = try await convert(ItemProvider(place), to: type).text
    #expect(try await places(text).map(\.folder) == [folder])
    #expect(try await places(text).map(\.properties) == [[]])
    if type == .gpx, folder.first == "Food" { #expect(text.contains("<type>Food / Drink</type>")) }
  }

  @Test(arguments: ["[%,%]", "%\n%\n", "\u{1E}%\n\u{1E}%\n"]) func geoJSONComesAsArraysAndSequences(_ frame: String)
    async throws
  {
    let feature = #"{"type":"Feature","properties":null,"geometry":{"type":"Point","coordinates":[8,47]}}"#
    let lines = try await convert(item(frame.replacing("%", with: feature)), to: .geoJSONLines)
    #expect(lines.text == feature + "\n" + feature + "\n")
  }

  @Test(arguments: [
    gpx(#"<wpt lat="-16" lon="180.1"/>"#), "name,lat,lon\nA,-16,180.1\n",
    "<Placemark><Point><coordinates>180.1,-16</coordinates></Point></Placemark>",
    #"{"type":"Point","coordinates":[180.1,-16]}"#,
  ])
  func aLongitudePast180IsBroughtRound(_ text: String) async throws {
    let fit = try #require(resolver.types.type(named: "fit"))
    let output = try await convert(item(text), to: fit)
    #expect(
      try await resolver.load(Gist.self, from: resolver.item(data: output.data)).value.coordinate?.longitude == -179.9)
    #expect(output.losses.contains("repaired coordinate 1"), "\(output.losses)")
  }

  @Test func aPictureOfManyRidesHasALegendAndNoProfile() async throws {
    let rides = (0..<24).map { number in
      let points = (0..<2).map { #"<trkpt lat="48.\#($0)" lon="11.\#(number + 10)"><ele>\#($0)</ele></trkpt>"# }
      return "<trk><name>Ride \(number)</name><trkseg>\(points.joined())</trkseg></trk>"
    }
    let picture = try await convert(item(gpx(rides.joined())), to: .svg).text
    let colours = picture.split(separator: "<").filter { $0.hasSuffix("stroke-width=\"4\"/>\n  ") }.map {
      $0.split(separator: "stroke=")[1]
    }
    #expect(Set(colours).count == 24)
    #expect(!picture.contains("fill-opacity"))
  }
}
