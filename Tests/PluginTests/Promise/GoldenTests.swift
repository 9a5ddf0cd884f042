import FerryPlaces
import Testing

/// The best route and the report for each pair of types, against the files in Fixtures/golden.
///
/// `make golden` writes those files anew. Read their diff before you commit it: each changed line is a changed result.
struct GoldenTests {
  /// Every type that a plugin reads or writes, so that a new format is here from its first day.
  private static let types: [ContentType] = Set(
    resolver.catalog.handlers.flatMap { [$0.input.contentType, $0.output.contentType] }.compactMap(\.self)
  ).sorted { $0.identifier < $1.identifier }

  private static let recordTypes: [any Sendable.Type] = [
    GPX.Record.self, GPX.Document.self, Geocache.self, Contact.self, Gist.self, String.self, URL.self, Place.self,
  ]

  /// Each entry is one transfer's inputs. There is a file of every type that can be read.
  private static let inputs: [[String]] = [
    ["golden/walk.gpx"], ["geo/child-links.gpx"], ["geo/corrected-coords.gpx"], ["geo/cache-in-gpx11.gpx"],
    ["geo/waypoint-without-coords.gpx"], ["golden/query.zip"], ["geo/sample.ggz"], ["geo/with-image.geocache"],
    ["stored/version-1.geocache"], ["golden/caches.loc"], ["vcard/samsung-x-custom.vcf"], ["vcard/apple-labels.vcf"],
    ["vcard/geo-semicolon.vcf"], ["vcard/photo-data-uri.vcf"], ["vcard/pref-ranks.vcf"], ["golden/cards.jcard"],
    ["geo/typed-coordinates.txt"], ["golden/wide.txt"], ["golden/links.uris"], ["golden/picture.png"],
    ["golden/walk.gpx", "stored/version-1.geocache", "vcard/geo-semicolon.vcf"],
    ["maps/styled.kml"], ["maps/foreign.geojson"], ["maps/laps.tcx"], ["maps/laps.fit"], ["stored/places.csv"],
    ["books/google.csv"], ["books/outlook.csv"], ["books/book.ldif"],
  ]

  @Test func routes() throws {
    var lines: [String] = []
    for source in Self.types {
      for target in Self.types {
        lines += describe(resolver.routes(from: source, to: target).first, from: source, to: "\(target)")
      }
      for target in Self.recordTypes {
        let route = resolver.route(from: ItemProvider(data: Data(), type: source), to: target)
        lines += describe(route, from: source, to: "\(target)")
      }
    }
    try compare(lines, with: "routes.txt")
  }

  @Test func reports() async throws {
    var lines: [String] = []
    for paths in Self.inputs {
      let items = try paths.map { try resolver.item(data: Data(contentsOf: fixture($0)), fileName: $0) }
      for target in Self.types {
        lines.append("\(paths.joined(separator: " + ")) to \(target)")
        lines += await outcome(of: items, as: target).map { "  " + $0 }
      }
    }
    try compare(lines, with: "reports.txt")
  }

  private func describe(_ route: Route?, from source: ContentType, to target: String) -> [String] {
    guard let route else { return [] }
    let risks = [("drop", route.mayDrop), ("approximate", route.mayApproximate), ("invent", route.mayInvent)]
    let lines = risks.filter { !$1.isEmpty }.map { "  may \($0): \($1.map(\.name).joined(separator: " "))" }
    return ["\(source) to \(target): \(route)"] + lines
  }

  private func outcome(of items: [ItemProvider], as type: ContentType) async -> [String] {
    do {
      let output = try await resolver.data(from: items, as: type, options: TransferOptions(rewrites: true))
      let report = output.report
      // What deflate makes differs between builds of zlib.
      let content = type.conforms(to: .zip) ? "" : ", output \(digest(of: output.value))"
      let losses = report.losses.map { "\($0.kind) \($0.facet) \($0.count): \($0.examples)" }
      let counts = "read \(report.recordsRead), wrote \(report.recordsWritten)\(content)"
      return [counts, report.steps.map(\.description).joined(separator: "; ")] + losses
    } catch {
      return ["fails: \((error as? TransferError)?.code.rawValue ?? "\(error)")"]
    }
  }

  /// FNV-1a, which is the same in every run, as `Hasher` is not.
  private func digest(of data: Data) -> String {
    let hash = data.reduce(0xCBF2_9CE4_8422_2325 as UInt64) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
    return String(hash, radix: 16)
  }

  private func compare(_ lines: [String], with name: String) throws {
    let url = fixture("golden/\(name)")
    if ProcessInfo.processInfo.environment["FERRY_RECORD_GOLDEN"] != nil {
      try Data(lines.map { $0 + "\n" }.joined().utf8).write(to: url)
    }
    let expected = try Data(contentsOf: url).text.split(separator: "\n").map(String.init)
    let firstDifference = zip(1..., zip(expected, lines)).first { $1.0 != $1.1 }
    #expect(firstDifference.map { "\(name):\($0): expected '\($1.0)', got '\($1.1)'" } == nil)
    #expect(lines.count == expected.count)
  }
}
