@_spi(Plugins) import FerryGPX
@_spi(Plugins) import FerryZipKit
import Testing

struct BacklogTests {
  @Test func givesEveryRecordBackAsItWas() async throws {
    let sources = try [
      item(gpx(GPXTests.everything, root: " xmlns:x=\"urn:x\"")), item(fixture: "geo/corrected-coords.gpx"),
    ]
    let records = try await resolver.loadAll(GPX.Record.self, from: sources).value
    let backlog = GPX.Backlog()
    // So many that most of them are on disk.
    let count = records.count * 3000
    for index in 0..<count { try backlog.append(records[index % records.count], from: Location(line: index)) }
    for index in stride(from: 0, to: count, by: 97) {
      let (record, location) = try backlog.record(at: index)
      #expect(record == records[index % records.count])
      #expect(location.line == index)
    }
  }

  @Test func letsGoOfWaypointsThatOnlyLookLikeChildren() async throws {
    let points = (1...1500).map { "\n<wpt lat='1' lon='2'><ele>3</ele><name>WP\($0)</name></wpt>" }
    let loaded = try await resolver.loadAll(Contact.self, from: item(gpx(points.joined())))
    #expect(loaded.value.map(\.formattedName) == (1...1500).map { "WP\($0)" })
    #expect(loaded.report.brief == ["dropped gpx.elevation 1500"])
    #expect(loaded.report.losses.first?.examples.map(\.location.line) == [2, 3, 4])
  }
}
