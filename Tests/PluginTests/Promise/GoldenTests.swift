import FerryPlaces
import Testing

/// The routes and the reports of typical conversions, against the files in Fixtures/golden.
///
/// `make golden` writes those files anew. Read their diff before you commit it: each changed line is a changed result.
/// `TruthTests` goes through every pair of formats.
struct GoldenTests {
  /// A type of each family, and one that is none's.
  private static let types: [ContentType] = [.gpx, .pocketQuery, .geoJSON, .fit, .vCard, .googleCSV, .plainText]

  private static let recordTypes: [any Sendable.Type] = [Place.self, Geocache.self, Contact.self, Gist.self]

  /// Each entry is one transfer's inputs, and the types that they are written as.
  private static let conversions: [(paths: [String], targets: [ContentType])] = [
    (["golden/walk.gpx"], [.gpx10, .kml, .geoJSON, .tcx, .fit, .placesCSV, .vCard]),
    (["geo/child-links.gpx"], [.loc, .kml]),
    (["geo/corrected-coords.gpx"], [.geoJSON, .vCard]),
    (["golden/query.zip"], [.gpx, .ggz, .placesCSV]),
    (["geo/sample.ggz"], [.pocketQuery]),
    (["geo/with-image.geocache"], [.gpx, .vCard, .png]),
    (["golden/caches.loc"], [.gpx, .plainText]),
    (["vcard/apple-labels.vcf"], [.vCard4, .vCard21, .googleCSV, .outlookCSV, .ldif]),
    (["golden/cards.jcard"], [.vCard3, .gpx]),
    (["geo/typed-coordinates.txt"], [.gpx]),
    (["golden/wide.txt"], [.vCard]),
    (["golden/links.uris"], [.plainText]),
    (["golden/picture.png"], [.vCard, .gpx]),
    (["golden/walk.gpx", "stored/version-1.geocache", "vcard/geo-semicolon.vcf"], [.gpx]),
    (["maps/styled.kml"], [.gpx, .geoJSON]),
    (["maps/foreign.geojson"], [.kml, .placesCSV]),
    (["maps/laps.tcx"], [.fit, .gpx]),
    (["maps/laps.fit"], [.tcx, .geoJSON]),
    (["stored/places.csv"], [.gpx]),
    (["books/google.csv"], [.vCard, .outlookCSV]),
    (["books/outlook.csv"], [.vCard]),
    (["books/book.ldif"], [.vCard, .contactsCSV]),
  ]

  @Test func routes() throws {
    var lines: [String] = []
    for source in Self.types {
      let toTypes = Self.types.compactMap { resolver.routes(from: source, to: $0).first }
      let item = ItemProvider(data: Data(), type: source)
      let toRecords = Self.recordTypes.compactMap { resolver.route(from: item, to: $0) }
      lines += (toTypes + toRecords).map(\.description)
    }
    try compare(lines, with: "routes.txt")
  }

  @Test func reports() async throws {
    var lines: [String] = []
    for (paths, targets) in Self.conversions {
      let items = try paths.map { try resolver.item(data: Data(contentsOf: fixture($0)), fileName: $0) }
      for target in targets {
        lines.append("\(paths.joined(separator: " + ")) to \(target)")
        lines += await outcome(of: items, as: target).map { "  " + $0 }
      }
    }
    try compare(lines, with: "reports.txt")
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
