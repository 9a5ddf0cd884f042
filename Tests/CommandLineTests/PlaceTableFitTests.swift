import FerryStandard
import TestSupport
import Testing

/// A table of places reads back as what was written, or the report says how it differs.
struct PlaceTableFitTests: ToolSuite {
  private static let line: String = #"{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}"#

  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func writeLine(with properties: String) throws {
    try scratch.write(
      #"{"type": "Feature", "properties": {\#(properties)}, "geometry": \#(Self.line)}"#, to: "in.geojson")
  }

  @Test(arguments: ["power", "heart_rate", "temperature", "point_count", "property:kind"], ["csv", "xlsx"])
  func aPropertyOfALineStaysThatOfTheLine(name: String, format: String) async throws {
    try writeLine(with: #""\#(name)": 12"#)
    #expect(await ferry("convert @in.geojson --strict --verify -o @out.\(format)").status == 0)
    #expect(await ferry("convert @out.\(format) -o @back.geojson").status == 0)
    let item = try Resolver.standard.item(data: Data(scratch.read("back.geojson").utf8))
    let place = try await Resolver.standard.load(Place.self, from: item).value
    #expect(place.properties.map(\.name) == [name])
    #expect(place[property: name] == "12")
  }

  @Test(arguments: [
    (#""name": " ""#, "dropped 'name'"), (#""kind": " ""#, "dropped 'kind'"), (#""folder": " ""#, "dropped folders"),
    (#"" kind": "hut""#, "'hut' now stands under 'kind'"), (#""": "hut""#, "'hut' now stands under 'unnamed'"),
  ])
  func namesWhatBlanksCost(properties: String, words: String) async throws {
    try writeLine(with: properties)
    let run = await ferry("convert @in.geojson --verify -o @out.csv")
    #expect(run.status == 0, "\(run.error)")
    #expect(run.error.contains(words), "\(run.error)")
  }

  @Test func namesAnAreaWithoutCorners() async throws {
    try scratch.write(
      #"{"type": "Feature", "id": 1, "geometry": {"type": "Polygon", "coordinates": [[]]}}"#, to: "in.json")
    let run = await ferry("convert @in.json --verify -o @out.csv")
    #expect(run.status == 0, "\(run.error)")
    #expect(run.error.contains("dropped areas"), "\(run.error)")
  }
}
