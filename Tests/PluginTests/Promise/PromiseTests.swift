import FerryTesting
import Testing

struct PromiseTests {
  static let gist: Gist = Gist(
    name: "Old Oak", summary: "By the gate", coordinate: Coordinate(latitude: 1.5, longitude: 2.5),
    link: URL(string: "https://example.org/"),
    image: Geocache.png)

  private func records() async throws -> [any Sendable] {
    let source = try item(gpx(GPXTests.everything, root: " xmlns:x=\"urn:x\""))
    return try await resolver.loadAll(GPX.Record.self, from: [source, item(fixture: "geo/corrected-coords.gpx")]).value
      .filter { !$0.isHeader }
  }

  @Test func gpxKeepsItsPromises() async throws {
    let file = try await document(item(fixture: "geo/time-spellings.gpx")).value
    let point = GPX.Point(Self.gist.coordinate, name: "Gate")
    let parts: [any Sendable] = [
      point, GPX.Route(points: [point]), GPX.Track(segments: [GPX.Segment(points: [point])]),
    ]
    let findings = try await GPXPlugin().check(samples: records() + [Self.gist, file, Self.place] + parts)
    #expect(findings == [])
  }

  private static var place: Place {
    var place = Place(name: gist.name, shapes: gist.coordinate.map { [.point($0, elevation: 12)] } ?? [])
    place.summary = gist.summary
    return place
  }

  @Test func placesKeepTheirPromises() { #expect(PlacesPlugin().check(samples: [Self.gist, Self.place]) == []) }

  @Test func textKeepsItsPromises() throws {
    #expect(TextPlugin().check(samples: [Self.gist, try #require(URL(string: "https://example.org/a"))]) == [])
  }

  @Test func vCardKeepsItsPromises() async throws {
    let names = try FileManager.default.contentsOfDirectory(atPath: fixture("vcard").path).sorted()
    var cards = try await resolver.loadAll(Contact.self, from: names.map { try item(fixture: "vcard/\($0)") }).value
    cards[0].photo = Data([0xFF, 0xD8, 0xFF, 1])
    cards[1].photo = Data("GIF89a".utf8)
    cards[2].note = "A note"
    // The writer completes a card, so only a complete one can come back equal.
    let meCard = Data("MECARD:N:Lind,Mara;TEL:+15550100123;;".utf8)
    #expect(VCardPlugin().check(samples: cards.filter { $0.name != nil } + [Self.gist, meCard]) == [])
  }

  @Test func geocacheKeepsItsPromises() async throws {
    var listed = Self.place
    listed[property: "cache_code"] = "GC1AB"
    let samples = try await records() + [Geocache.full, Geocache(name: "Bare"), Self.gist, listed]
    #expect(GeocachePlugin().check(samples: samples, alongside: [VCardPlugin()]) == [])
  }

  static let note: ContentType = ContentType("test.note", conformingTo: [.data], extensions: ["note"])

  private func findings(
    keeps: Fidelity = [.name], write: @escaping @Sendable (Gist) -> String = { "\0" + ($0.name ?? "") },
    read: @escaping Reader<Gist>.Stream = { try $2(Gist(name: String($0.readAll($1).text.dropFirst()))) }
  ) -> [String] {
    let plugin = AdHocPlugin {
      $0.add(Detector(Self.note, magic: [0]))
      $0.add(Writer(Self.note, keeps: keeps) { Data(write($0).utf8) })
      $0.add(Reader(Self.note, keeps: keeps, stream: read))
    }
    return plugin.check(samples: [Self.gist]).map { $0.description.replacing("with sample 1 ('Old Oak'), ", with: "") }
  }

  @Test func findsMisstatedFidelity() {
    let trip = "Gist -> test.note -> Gist"
    #expect(findings() == [])
    #expect(
      findings(keeps: [.name, .link]) == [
        "\(trip): 'link' is declared kept, but does not arrive; declare the loss, or report it [fidelity]"
      ])
    #expect(
      findings(write: { "\0" + ($0.name ?? "").uppercased() }) == [
        "\(trip): 'name' is declared kept, but changes; declare the loss, or report it [fidelity]"
      ])
    #expect(
      findings(keeps: []) == ["\(trip): 'name' is declared dropped, but arrives; add it to what is kept [fidelity]"])
    #expect(
      findings(keeps: .everything).first
        == "\(trip): it promises to keep everything, but the record comes back changed [fidelity]")
    #expect(
      findings(read: { _, _, _ in }) == ["\(trip): no record comes back, and none is reported as skipped [fidelity]"])
  }

  @Test func findsFaultsInHandling() {
    #expect(
      findings(write: { "#" + ($0.name ?? "") }) == [
        "Gist -> test.note: what it writes is detected as public.utf8-plain-text [detection]"
      ])
    #expect(
      findings(read: { source, _, emit in
        try emit(Gist(name: String(decoding: source.read()?.dropFirst() ?? [], as: UTF8.self)))
      })
        == ["test.note -> Gist: it gives another result when its input comes a byte at a time [robustness]"])
    #expect(
      findings(read: { try? $2(Gist(name: String($0.readAll($1).text.dropFirst()))) })
        == [
          "test.note -> Gist: it did not let a CancellationError through; rethrow what the source, the sink and emit throw [cancellation]"
        ])
    #expect(
      findings(read: { _, _, _ in throw TransferError(.malformed, "no") }) == [
        "test.note -> Gist: it failed on sound input: no [robustness]"
      ])
  }

  @Test func saysWhatItCouldNotTry() {
    #expect(TextPlugin().check(samples: []).map(\.promise) == Array(repeating: .coverage, count: 6))
    #expect(TextPlugin().check(samples: [], alongside: [TextPlugin()]).map(\.promise) == [.declarations])
  }

  @Test func findsRecordsThatRunTogether() {
    let plugin = AdHocPlugin {
      $0.add(Detector(Self.note, magic: [0]))
      $0.add(Writer<Gist>(Self.note, keeps: []) { sink, _ in RecordSink { _ in try sink.write("\0") } })
      $0.add(Reader(Self.note, keeps: []) { _ in Gist() })
    }
    #expect(
      plugin.check(samples: [Gist()]).map(\.message) == [
        "with sample 1, three of it give 1 record, not 3, and none is reported as skipped"
      ])
  }

  @Test func findsWhatAConverterMakesUpOrAlters() {
    let plugin = AdHocPlugin {
      $0.add(Converter(keeps: [.name]) { (_: Contact) in Gist(name: "Other", summary: "Made up") })
    }
    #expect(
      plugin.check(samples: [Contact(formattedName: "Ada")]).map(\.message) == [
        "with sample 1 ('Ada'), 'name' is declared kept, but changes; declare the loss, or report it",
        "with sample 1 ('Ada'), 'summary' appears from nowhere; declare it as invented, or report it",
      ])
  }
}
