import FerryStandard
import FerryTesting
import GeoJSONPlugin
import Testing

struct GeoJSONPluginTests {
  let resolver: Resolver
  let item: ItemProvider

  init() throws {
    resolver = try Resolver(plugins: Resolver.standardPlugins + [GeoJSONPlugin()])
    let text = """
      {"type": "FeatureCollection", "features": [
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [151, -33.5]}, "properties": {"name": "Oak", "description": "Big"}},
        {"type": "Feature", "id": 7, "geometry": {"type": "LineString", "coordinates": [[2.5, 1.5, 70], [4.5, 3.5, 80]]},
         "properties": {"name": "Walk", "url": "https://example.org/", "steps": 9007199254740993}}]}
      """
    item = try resolver.item(data: Data(text.utf8))
  }

  @Test func keepsItsPromises() async throws {
    let features = try await resolver.loadAll(Feature.self, from: item).value
    #expect(
      GeoJSONPlugin().check(samples: features + [Gist(name: "Elm", coordinate: Coordinate(latitude: 1, longitude: 2))])
        == [])
  }

  @Test func rewritesEverything() async throws {
    let loaded = try await resolver.data(
      from: item, as: .geoJSON, options: TransferOptions(failsOnLoss: true, rewrites: true))
    let text = String(decoding: loaded.value, as: UTF8.self)
    #expect(
      text.contains("[[2.5,1.5,70],[4.5,3.5,80]]") && text.contains("\"steps\":9007199254740993")
        && text.contains("\"id\":7"))
  }

  @Test(arguments: [ContentType.vCard, .geocache, .plainText, .gpx])
  func reachesFormatsThatItDoesNotKnow(type: ContentType) async throws {
    let there = try await resolver.data(from: item, as: type)
    #expect(there.report[.dropped, .geometry]?.count == 1 && there.report[.dropped, .properties]?.count == 1)
    let back = try await resolver.loadAll(Feature.self, from: resolver.item(data: there.value)).value
    #expect(back.map(\.recordName) == ["Oak", "Walk"])
    #expect(
      back.map(\.start) == [Coordinate(latitude: -33.5, longitude: 151), Coordinate(latitude: 1.5, longitude: 2.5)])
  }
}
