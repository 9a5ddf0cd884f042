import Testing

/// The files under Fixtures/geo, each of which has tripped other software.
struct GPXCaseTests {
  private func load(_ name: String) async throws -> (points: [GPX.Point], losses: [String]) {
    let loaded = try await document(item(fixture: "geo/\(name).gpx"))
    let rewritten = try await document(item(convert(item(fixture: "geo/\(name).gpx"), to: .gpx).text))
    #expect(rewritten.value.waypoints == loaded.value.waypoints)
    #expect(rewritten.value.routes == loaded.value.routes)
    #expect(rewritten.value.tracks == loaded.value.tracks)
    #expect(rewritten.value.header.metadata == loaded.value.header.metadata)
    #expect(rewritten.value.header.version == loaded.value.header.version)
    #expect(rewritten.value.header.extensions == loaded.value.header.extensions)
    #expect(rewritten.report.isLossless)
    return (rewritten.value.waypoints, loaded.report.brief)
  }

  @Test func illegalCharacterReferences() async throws {
    let (points, losses) = try await load("illegal-char-ref")
    #expect(points.count == 2 && points[0].extensions.first("text")?.text == "Wet log\u{FFFD}book")
    #expect(losses == ["repaired xml.text 2"])
  }

  @Test func bareAmpersand() async throws {
    let (points, losses) = try await load("bare-ampersand")
    #expect(points.map { $0.extensions.first("name")?.text } == ["Heron Steps", "Salt & Slate", "Otter Bend"])
    #expect(losses == ["repaired xml.text 1"])
  }

  @Test func spaceBeforeDeclaration() async throws {
    #expect(try resolver.item(data: Data(contentsOf: fixture("geo/space-before-declaration.gpx"))).types == [.gpx11])
    let (points, losses) = try await load("space-before-declaration")
    #expect(points.map(\.name) == ["Ferry Slip"] && losses == ["repaired xml.structure 1"])
  }

  @Test func decimalComma() async throws {
    let (points, losses) = try await load("decimal-comma")
    #expect([points[0].latitude, points[0].longitude, points[0].elevation] == [52.3125, 9.8125, 71.5])
    #expect(losses == ["repaired gpx.values 3"])
  }

  @Test func nearZeroLongitude() async throws {
    #expect(try await load("near-zero-longitude").points.map(\.longitude?.description) == ["0.00005", "-0.00035"])
  }

  @Test func timeSpellings() async throws {
    let (points, losses) = try await load("time-spellings")
    let times = points.compactMap(\.time)
    #expect(times.count == 6 && losses.isEmpty)
    #expect([0, 3, 4].map { times[$0].date?.timeIntervalSince1970 } == [1_709_979_630, 1_709_979_630, 1_709_979_630])
    #expect(times[1].date?.timeIntervalSince1970 == 1_709_979_630.25)
    #expect(times[2].description == "2024-03-09T10:20:30.1234567Z")
    #expect(times[5].description == "2024-03-09T00:00:00" && !times[5].hasZone)
  }

  @Test func defaultNamespaceExtension() async throws {
    #expect(
      try await convert(item(fixture: "geo/default-namespace-extension.gpx"), to: .gpx).text.body == """
        <trk><name>Ridge loop</name><extensions><line xmlns="http://www.topografix.com/GPX/gpx_style/0/2">\
        <color>1188CC</color></line></extensions><trkseg><trkpt lat="47.5" lon="-122.25"/></trkseg></trk>
        """)
  }

  @Test func waypointWithoutCoordinates() async throws {
    let points = try await load("waypoint-without-coords").points
    #expect(points.map(\.coordinate?.description) == ["47.60205, -122.324267", nil, nil, "0.0, 0.0"])
    #expect(points.map(\.comment) == [nil, "Count the arches", "Add four", "Solve first"])
  }

  @Test func cacheInGPX11() async throws {
    let (text, _, losses) = try await convert(item(fixture: "geo/cache-in-gpx11.gpx"), to: .gpx10)
    #expect(text.body.contains("</type><groundspeak:cache ") && text.body.contains("</type><gs:cache "))
    #expect(losses.isEmpty)
  }
}
