import Testing

struct HeaderTests {
  private let waypoint: String = "<wpt lat='1' lon='2'><name>Oak</name></wpt>"

  @Test func loadsTheOneRecordAndNotItsHeader() async throws {
    let loaded = try await resolver.load(
      GPX.Record.self, from: item(gpx("<metadata><name>N</name></metadata>" + waypoint)))
    #expect(loaded.value.recordName == "Oak")
    #expect(loaded.report.brief == ["dropped gpx.metadata 1"])
  }

  @Test func findsNoRecordInAHeaderAlone() async throws {
    let message = await failure { try await resolver.load(GPX.Record.self, from: item(gpx(""))) }
    #expect(message == "the input holds no record that can be loaded")
  }

  @Test func givesEachPartTheHeaderThatDescribesIt() async throws {
    let scratch = try Scratch()
    func archive(_ name: String) async throws -> ItemProvider {
      let listing = Geocache.Listing(code: "GC\(name)")
      let cache = Geocache(name: name, coordinate: Coordinate(latitude: 1, longitude: 2), listing: listing)
      return try await resolver.item(data: convert(ItemProvider(cache), to: .geocache).data, fileName: name)
    }
    let inputs = try await [archive("A"), item(gpx(waypoint), name: "c.gpx"), archive("B")]
    var versions: [String: GPX.Version] = [:]
    for file in try await resolver.split(inputs, into: scratch["parts"], as: .gpx).value {
      versions[file.lastPathComponent] = try await document(resolver.item(contentsOf: file)).value.header.version
    }
    #expect(versions == ["GCA.gpx": .gpx10, "Oak.gpx": .gpx11, "GCB.gpx": .gpx10])
  }

  @Test func keepsTheHeadersOfNamelessInputsApart() async throws {
    let scratch = try Scratch()
    let inputs = try ["A", "B"].map { try item(gpx("<metadata><name>\($0)</name></metadata>" + waypoint)) }
    var names: [String?] = []
    for file in try await resolver.split(inputs, into: scratch["parts"], as: .gpx).value {
      names.append(try await document(resolver.item(contentsOf: file)).value.header.metadata.name)
    }
    #expect(names == ["A", "B"])
  }
}
