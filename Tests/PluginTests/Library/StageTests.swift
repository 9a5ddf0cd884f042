@_spi(Plugins) import FerryZipKit
import Testing

struct StageTests {
  private func query() throws -> ItemProvider { try item(fixture: "golden/query.zip") }

  private func names(in data: Data) async throws -> [String?] {
    try await document(resolver.item(data: data)).value.waypoints.map(\.name)
  }

  @Test func keepsTheCachesThatStayWholeWithTheirChildren() async throws {
    let all = try await caches(query()).value
    let wanted = try #require(all.first { !$0.children.isEmpty })
    let stage = try query().filter(Geocache.self) { $0.name == wanted.name }
    let output = try await resolver.data(from: stage, as: .gpx)
    #expect(try await caches(resolver.item(data: output.value)).value == [wanted])
    #expect(output.report.recordsFiltered == all.count - 1)
    #expect(output.report.brief == [])
  }

  @Test func letsOtherRecordsByUnlessAskedNotTo() async throws {
    let walk = try item(fixture: "golden/walk.gpx")
    let whole = try await document(walk).value
    let kept = try await document(item(convert(walk.filter(Geocache.self) { _ in false }, to: .gpx).text)).value
    #expect(kept.waypoints == [])
    #expect(kept.tracks == whole.tracks)
    #expect(kept.header.metadata == whole.header.metadata)
    let onlyCaches = walk.filter(Geocache.self, others: .leaveOut) { _ in true }
    let rest = try await document(item(convert(onlyCaches, to: .gpx).text)).value
    #expect(rest.waypoints == whole.waypoints)
    #expect(rest.tracks == [])
  }

  @Test func takesNoContactOnADetourPastAFilterOfCaches() async throws {
    let card = try item("BEGIN:VCARD\nVERSION:3.0\nFN:Ada\nTEL:555\nEND:VCARD\n")
    let output = try await resolver.data(from: [query(), card].filter(Geocache.self) { _ in false }, as: .vCard)
    #expect(try await contacts(resolver.item(data: output.value)).value.map(\.phones.first?.value) == ["555"])
    // By itself, it can only have been meant.
    #expect(try await resolver.loadAll(Gist.self, from: card.filter(Geocache.self) { _ in false }).value == [])
  }

  @Test func mapsToAnotherTypeAndReportsAtTheInputsLines() async throws {
    let source = try item(
      gpx("\n<wpt lat='1' lon='2'><ele>3</ele><name>oak</name></wpt>\n<wpt lat='3' lon='4'/>"), name: "a.gpx")
    let stages = source.compactMap(Gist.self) { gist in gist.name.map { Contact(formattedName: $0.uppercased()) } }
      .map(Contact.self) { Contact(formattedName: "Dr. \($0.formattedName ?? "")") }
    let loaded = try await resolver.loadAll(Contact.self, from: stages)
    #expect(loaded.value.map(\.formattedName) == ["Dr. OAK"])
    #expect(loaded.report.losses.flatMap(\.examples).map(\.location.description) == ["a.gpx:2"])
    #expect(loaded.report.overview == "read 2 waypoints, left out 1 waypoint, and wrote 1 contact")
    #expect(resolver.route(from: stages, to: .vCard)?.description == "Contact -> public.vcard")
  }

  @Test func failsForAStageThatThrowsOrThatNothingReaches() async throws {
    struct Stop: Error {}
    let source = try item(gpx("\n<wpt lat='1' lon='2'/>"), name: "a.gpx")
    #expect(
      await failure { try await convert(source.filter(GPX.Point.self) { _ in throw Stop() }, to: .gpx) }
        == "a.gpx:2: Stop()")
    let error = await #expect(throws: TransferError.self) {
      try await convert(source.filter(Int.self) { _ in true }, to: .gpx)
    }
    #expect(error?.code == .noRoute)
  }

  @Test func loadsAndOffersTheContentOfGPXByItself() async throws {
    let walk = try item(fixture: "golden/walk.gpx")
    let whole = try await document(walk).value
    #expect(try await resolver.loadAll(GPX.Track.self, from: walk).value == whole.tracks)
    #expect(try await resolver.loadAll(GPX.Point.self, from: walk).value == whole.waypoints)
    let written = try await convert(ItemProvider(whole.waypoints), ItemProvider(whole.tracks), to: .gpx)
    #expect(try await document(item(written.text)).value.tracks == whole.tracks)
    #expect(written.losses == [])
  }

  @Test func splitsACacheTogetherWithItsChildren() async throws {
    let scratch = try Scratch()
    let all = try await caches(query()).value
    let files = try await resolver.split([ItemProvider(all)], into: scratch["out"], as: .gpx).value
    #expect(files.count == all.count)
    for (file, cache) in zip(files, all) { #expect(try await caches(resolver.item(contentsOf: file)).value == [cache]) }
  }
}
