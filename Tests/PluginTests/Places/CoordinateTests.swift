import Testing

struct CoordinateTests {
  @Test(arguments: [
    "N 47° 36.123 W 122° 19.456", "N47 36.123 W122 19.456", "47° 36.123' N, 122° 19.456' W", "47-36.123N 122-19.456W",
    "47°36'07.38\"N 122°19'27.36\"W", "47º36′07.38″N 122˚19′27.36″W", "N47°36’07.38” W122°19’27.36”",
    "47°36'07.38''N 122°19'27.36''W",
    "47.60205, -122.324267", "47.60205,-122.324267", "N 47.60205 W 122.324267", "47.60205, \u{2212}122.324267",
    "47.60205° N, 122.324267° W", "N 47° 36,123 W 122° 19,456", "47,60205 -122,324267", "47,60205, -122,324267",
    "W 122° 19.456 N 47° 36.123", "n 47 36.123 w 122 19.456", "47.60205 North, 122.324267 West",
    "lat: 47.60205, lon: -122.324267",
    "geo:47.60205,-122.324267",
    "geo:47.60205,-122.324267;crs=wgs84", "geo:0,0?q=47.60205,-122.324267", "GEO:geo:47.60205\\,-122.324267",
    "GEO:47.60205;-122.324267",
  ])
  func readsEverySpelling(_ text: String) async throws {
    let coordinate = try Coordinate(parsing: text)
    #expect(abs(coordinate.latitude - 47.60205) < 1e-9 && abs(coordinate.longitude + 122.324267) < 4e-7)
    for line in ["Pier 39 \(text)", "\(text) Pier 39", "Pier 39\n\(text)"] {
      #expect(
        try await resolver.load(Gist.self, from: ItemProvider(line)).value
          == Gist(name: "Pier 39", coordinate: coordinate))
    }
  }

  @Test(arguments: [
    "N 47° 36.123 W 122° 19.XYZ", "N 47° 36.123 W 122° 19.4??", "N 47° 36.123 W 122° XY.456",
    "N 47° 3A.123 W 122° 19.456",
    "N 47° 36.123 W 122° 19.(A+B)", "N 47° 60.000 W 122° 19.456", "N 147° 36.123 W 122° 19.456",
    "N 47° 36.123 O 8° 19.456",
    "N 47° 36 W 122° 19 XYZ", "N 47° 36.1 W 122° 19.4 + A", "N 47° 36.1 W 122° 19.4...", "N 47 36 023 W 122 19 045",
    "47.60205, 122.324267 W", "33.8688 151.2093 (S, E)", "47,6", "S1 E2", "N 47.5 N 8.5", "geo:1,2;crs=moon",
    "geo:0,0?q=Main+Street", "47.6XY, -122.324",
    "2024-03-09 10:20", "20° to 25°",
  ])
  func guessesNothing(_ text: String) async throws {
    #expect(throws: TransferError.self) { try Coordinate(parsing: text) }
    let gist = try await resolver.load(Gist.self, from: ItemProvider("Puzzle\n\(text)")).value
    #expect(gist == Gist(name: "Puzzle", summary: text))
  }

  @Test(arguments: ["91", "nan", "0x1p3"])
  func refusesAnImpossibleLatitude(_ text: String) {
    let error = #expect(throws: TransferError.self) { try Coordinate(parsing: "\(text), 0") }
    #expect(error?.description == "latitude '\(text)' is not a number from -90 to 90")
  }

  @Test(arguments: ["48,-12,5m", "48, -12, 5m", "48.0,-12,5m", "N 48° W 12°,5m"])
  func readsTheCentreOfACircle(_ text: String) {
    #expect(GeoCircle(text)?.centre == Coordinate(latitude: 48, longitude: -12))
  }

  @Test func carriesRoundedMinutesIntoDegrees() {
    #expect(Coordinate(latitude: -7.9999999, longitude: 0.00052)?.degreesAndMinutes == "S 08° 00.000 E 000° 00.031")
    #expect(Coordinate(latitude: .nan, longitude: 0) == nil)
  }
}
