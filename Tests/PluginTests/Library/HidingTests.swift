@_spi(Plugins) import FerryKit
import FerryPlaces
import TestSupport
import Testing

/// Hiding a place in Swift, and in records that Ferry has never heard of.
struct HidingTests {
  private struct Walk: Sendable, Equatable {
    struct Stop: Sendable, Equatable {
      var north: Double
      var east: Double
    }

    var stops: [Stop] = []
    var remarks: [String: String?] = [:]
    var picture: Data?
  }

  private struct Tree: EditableRecord, Equatable {
    static let possibleFacets: Set<Facet> = [.name, .coordinate, .summary]

    var name: String
    var place: Coordinate?
    var way: String?

    var facets: Set<Facet> { Set(fields.map(\.facet)) }

    var fields: [RecordField] {
      let ways = way.map { [RecordField("way", .summary, .text($0)).ofSort(.opaque)] } ?? []
      return Gist(name: name, coordinate: place).fields + ways
    }

    mutating func setField(_ name: String, to value: RecordField.Value?) -> Bool {
      switch (name, value) {
      case ("position", nil): place = nil
      case ("way", nil): way = nil
      default: return false
      }
      return true
    }
  }

  private struct Cafe: CodableRecord, Equatable {
    var name: String
    var lat: Double
    var lon: Double
  }

  private static let home: Coordinate? = Coordinate(latitude: 48.1712, longitude: 11.8834)
  private let circle: GeoCircle

  init() throws { circle = GeoCircle(centre: try #require(Self.home), radius: 500) }

  private func hiding<Record: Sendable>(_ records: [Record]) async throws -> Loaded<[Record]> {
    let items = try resolver.editing(records.map { ItemProvider($0) }, with: ["hide=48.1712,11.8834,500m"])
    return try await resolver.loadAll(Record.self, from: items)
  }

  @Test func aRecordThatCannotBeChangedIsLeftOutAndReported() async throws {
    let far = Walk(stops: [.init(north: 48.3, east: 11.5)], remarks: ["weather": "fine", "wind": nil])
    let others = [
      Walk(stops: [.init(north: 48.1712, east: 11.8834)]), Walk(remarks: ["start": "N 48° 10.272 E 011° 53.004"]),
      Walk(remarks: ["48.1712, 11.8834": nil]), Walk(picture: Data([1])),
    ]
    let hidden = try await hiding([far] + others)
    #expect(hidden.value == [far])
    #expect(hidden.report.brief == ["skipped record 4"])
    #expect(hidden.report.hidden.map(\.description) == ["hid 3 records near the given position"])
  }

  @Test func anEditableRecordLosesOnlyItsFields() async throws {
    let trees = [Tree(name: "Oak", place: Self.home), Tree(name: "Elm", way: "abc"), Tree(name: "48.1712, 11.8834")]
    let hidden = try await hiding(trees)
    #expect(hidden.value == [Tree(name: "Oak"), Tree(name: "Elm")])
    #expect(hidden.report.brief == ["skipped record 1", "dropped summary 1"])
  }

  @Test func aCodableRecordIsHidden() async throws {
    let cafes = [Cafe(name: "Near", lat: 48.1713, lon: 11.8835), Cafe(name: "Far", lat: 48.3, lon: 11.5)]
    #expect(try await hiding(cafes).value == [cafes[1]])
  }

  @Test(arguments: 1...200) func theAreaHoldsTheCircleAndNothingBeyondTwoRadii(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let latitude =
      seed.isMultiple(of: 10) ? Double.random(in: 89.9...90, using: &random) : .random(in: -90...90, using: &random)
    let longitude = seed.isMultiple(of: 7) ? 180 : Double.random(in: -180...180, using: &random)
    let centre = try #require(Coordinate(latitude: latitude, longitude: longitude))
    let radius = Double.random(in: 5...20000, using: &random)
    let area = HiddenArea(around: GeoCircle(centre: centre, radius: radius)).circle
    #expect(area.centre.distance(to: centre) + radius <= area.radius)
    #expect(area.centre.distance(to: centre) + area.radius <= 2 * radius)
  }

  @Test func theEndsOfALineSayOnlyWhichCellTheCentreIsIn() throws {
    let steps = (-200...200).map { Double($0) * 0.0001 }
    let north = Points(steps.map { Coordinate(latitude: 48.1712 + $0, longitude: 11.8834) })
    let east = Points(steps.map { Coordinate(latitude: 48.1712, longitude: 11.8834 + $0) })
    let ride = Place(shapes: [.track([north, east])])
    // A square of 330 m lies in at most four cells, two in each of two rows.
    let centres = (0..<100).compactMap {
      Coordinate(latitude: 48.17 + Double($0 / 10) * 0.00033, longitude: 11.882 + Double($0 % 10) * 0.00049)
    }
    let outputs = Set(centres.map { ride.hiding(GeoCircle(centre: $0, radius: 500)) })
    #expect((1...4).contains(outputs.count))
  }

  @Test(arguments: [
    (
      "gpx",
      gpx(
        """
        <metadata><name>Kept</name><link href="geo:48.1712,11.8834"/></metadata><wpt lat="48.1712" lon="11.8834"/>
        <wpt lat="49" lon="12"><extensions><x:from xmlns:x="urn:x">48.1712 11.8834</x:from></extensions></wpt>
        """)
    ),
    (
      "kml",
      """
      <kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Kept</name><LookAt><longitude>11.8834</longitude>
      <latitude>48.1712</latitude></LookAt><Placemark><Point><coordinates>11.8834,48.1712</coordinates></Point></Placemark>
      <Folder><name>48.1712 11.8834</name><Placemark><Point><coordinates>12,49</coordinates></Point></Placemark></Folder>
      </Document></kml>
      """
    ),
    (
      "geojson",
      """
      {"type":"FeatureCollection","name":"Kept","centre":[11.8834,48.1712],"features":[
      {"type":"Feature","geometry":{"type":"Point","coordinates":[12,49]},"properties":{}}],"home":"48.1712, 11.8834"}
      """
    ),
    ("vcf", "BEGIN:VCARD\nVERSION:3.0\nFN:Kept\nGEO:49;12\nX-HOME:48.1712 11.8834\nEND:VCARD\n"),
  ])
  func aMapThatHidesReachesWhatItsClosureDoesNotSee(format: String, content: String) async throws {
    let card = try item("BEGIN:VCARD\nVERSION:3.0\nFN:Ann\nNOTE:48.1712 11.8834\nEND:VCARD\n")
    let items = try [item(content, name: "in.\(format)")] + (format == "vcf" ? [card] : [])
    let hidden = Array(items.reversed()).compactMap(Place.self) { [circle] in $0.hiding(circle).first }
    let output = try await resolver.data(from: hidden, as: resolver.types.type(extension: format)).value.text
    #expect(output.contains("Kept"), "\(output)")
    #expect(!output.contains("1712"), "\(output)")
  }

  @Test func aMapThatBeginsToHideTooLateFails() async throws {
    let file = gpx(#"<metadata><desc>48.1712 11.8834</desc></metadata><wpt lat="1" lon="2"/><wpt lat="3" lon="4"/>"#)
    let late = try item(file).compactMap(Place.self) { [circle] in
      $0.coordinate?.latitude == 1 ? $0 : $0.hiding(circle).first
    }
    let message = await failure { try await resolver.data(from: late, as: .gpx) }
    #expect(message?.contains("call `hiding` for every place") == true)
  }
}
