import FerryStandard
@_spi(Plugins) import FerryZipKit
import TestSupport
import Testing

/// Plants a position in each field of each kind of record, hides it, and searches every format for it.
///
/// Each `§` in the files of Fixtures/planting is a field.
struct PlantedPositionTests {
  /// A position as someone has spelled it, with digits of it that nothing else in a file has.
  struct Plant {
    let circle: String
    let spelling: String
    let traces: [String]

    init(using random: inout SeededGenerator) {
      let north = Angle(upTo: 70, using: &random)
      let east = Angle(upTo: 170, using: &random)
      circle = "\(north.decimal),-\(east.decimal),\(Int.random(in: 50...2000, using: &random))m"
      let spellings = [
        "\(north.decimal),-\(east.decimal)", "lon=-\(east.decimal)/lat=\(north.decimal)",
        "N\(north.degrees)_\(north.minutes)_W\(east.degrees)_\(east.minutes)",
        "\(north.degrees)%C2%B0\(north.minutes)N%20\(east.degrees)%C2%B0\(east.minutes)W",
        "\(north.degrees)\(north.minutes),N,\(east.degrees)\(east.minutes),W",
        "\(north.decimal.replacing(".", with: ""))/-\(east.decimal.replacing(".", with: ""))",
      ]
      spelling = spellings[Int.random(in: spellings.indices, using: &random)]
      traces = [north, east].flatMap { [String($0.decimal.suffix(7).prefix(5)), $0.minutes] }
    }
  }

  struct Angle {
    let degrees: Int
    let decimal: String
    let minutes: String

    init(upTo limit: Int, using random: inout SeededGenerator) {
      degrees = Int.random(in: 10...limit, using: &random)
      let thousandths = Int.random(in: 10...59, using: &random) * 1000 + Int.random(in: 101...999, using: &random)
      minutes = "\(thousandths / 1000).\(thousandths % 1000)"
      decimal = "\(degrees).\(thousandths * 10_000_000 / 60_000)"
    }
  }

  private let resolver: Resolver = Resolver.standard

  static func files() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: fixture("planting").path).sorted()
  }

  @Test(arguments: try files()) func noFormatGetsAPlantedPosition(_ file: String) async throws {
    let parts = try Data(contentsOf: fixture("planting/\(file)")).text.split(
      separator: "§", omittingEmptySubsequences: false)
    var random = SeededGenerator(seed: file.utf8.map(Int.init).reduce(0, +))
    var foundWithoutHiding = 0
    for field in parts.indices.dropFirst() {
      let plant = Plant(using: &random)
      let text = parts[..<field].joined(separator: "x") + plant.spelling + parts[field...].joined(separator: "x")
      var items = [try resolver.item(data: Data(text.utf8), fileName: file)]
      // A cache that comes in its own archive is another type of record than one in GPX.
      if file == "caches.gpx" {
        items.append(try resolver.item(data: await resolver.data(from: items, as: .geocache).value))
      }
      if try await !leaks(of: plant, from: [items[0]], as: [items[0].types[0]]).isEmpty { foundWithoutHiding += 1 }
      for item in items {
        let hidden = try resolver.editing([item], with: ["hide=\(plant.circle)"])
        let leaks = try await leaks(of: plant, from: hidden, as: Self.formats)
        #expect(leaks.isEmpty, "\(parts[field - 1].suffix(40))\(plant.spelling)")
      }
    }
    #expect(foundWithoutHiding > parts.count / 4, "the search finds too little")
  }

  private static let formats: [ContentType] = [
    "gpx", "gpx10", "kml", "kmz", "geojson", "tcx", "fit", "csv", "places-csv", "google-csv", "xlsx", "svg", "vcf",
    "vcf21",
    "jcard", "ldif", "txt", "uris", "loc", "pq", "ggz", "geocache",
  ].compactMap { Resolver.standard.types.type(named: $0) }

  @Test func searchesEachFormat() { #expect(Self.formats.count == 22) }

  /// The formats in which the position arrives. One that cannot hold the records gets none.
  private func leaks(of plant: Plant, from items: [ItemProvider], as types: [ContentType]) async throws -> [ContentType]
  {
    var leaks: [ContentType] = []
    for type in types {
      do {
        let output = try await resolver.data(from: items, as: type, options: TransferOptions(rewrites: true)).value
        if try plant.traces.contains(where: readable(output).contains) { leaks.append(type) }
      } catch let error as TransferError where error.code == .noRecords || error.code == .noRoute {
        continue
      }
    }
    return leaks
  }

  /// The output unpacked and unfolded, with what it has in base64.
  private func readable(_ output: Data) throws -> String {
    var text = output.text
    if output.starts(with: "PK".utf8) {
      let zip = try ZipReader(Detector.Sample(output))
      text = try zip.entries.map { try $0.name + Data(zip.source(of: $0).peek(.max)).text }.joined()
    }
    text = text.replacing("\r\n ", with: "").replacing("=\r\n", with: "").replacing("\n ", with: "")
    let packed = text.split(separator: "<data>").dropFirst().map { $0.prefix { $0 != "<" }.filter { !$0.isWhitespace } }
    let attributes = text.split(separator: ":: ").dropFirst().map { String($0.prefix { !$0.isNewline }) }
    return text + (packed + attributes).compactMap { Data(base64Encoded: $0)?.text }.joined()
  }
}
