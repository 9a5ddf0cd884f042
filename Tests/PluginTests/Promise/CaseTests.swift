@_spi(Plugins) import FerryZipKit
import Testing

/// The small files under Fixtures/cases, each with its right result in `expected.json`.
struct CaseTests {
  struct Case: Decodable, CustomTestStringConvertible {
    let file: String
    let to: String
    /// The right result in words.
    let right: String
    /// Flags as the tool takes them.
    let arguments: [String]?
    /// Further inputs.
    let more: [String]?
    let isNameless: Bool?
    /// All of a GPX output's positions, in order, to five places.
    let points: [[Double]]?
    let cards: Int?
    /// Patterns for the output, in which a vCard is unfolded unless `isFolded`.
    let has: [String]?
    let lacks: [String]?
    let isFolded: Bool?
    /// The entry of a zip output to look at.
    let entry: String?
    /// Patterns that one of the losses matches.
    let reports: [String]?
    /// Patterns that none of them matches.
    let unsaid: [String]?
    let isLossless: Bool?
    /// A pattern for the error that is the only right result.
    let refusal: String?

    var testDescription: String { "\(file) to \(to): \(right)" }
  }

  static func cases() throws -> [Case] {
    try JSONDecoder().decode([Case].self, from: Data(contentsOf: fixture("cases/expected.json")))
  }

  @Test(arguments: try cases())
  func givesTheRightResult(_ test: Case) async throws {
    if let refusal = test.refusal {
      let message = await failure { try await run(test) } ?? ""
      #expect(try matches(message.replacing("TransferOptions.salvages", with: "--salvage"), refusal), "\(message)")
      return
    }
    let loaded = try await run(test)
    let text = try text(of: loaded.value, test)
    for pattern in test.has ?? [] { #expect(try matches(text, pattern), "\(text) lacks \(pattern)") }
    for pattern in test.lacks ?? [] { #expect(try !matches(text, pattern), "\(text) has \(pattern)") }
    if let cards = test.cards { #expect(text.ranges(of: "BEGIN:VCARD").count == cards) }
    if let points = test.points { try await expect(points, in: loaded.value) }
    if test.isLossless == true { #expect(loaded.report.brief == []) }
    let losses = loaded.report.losses.map { "\($0.kind) \($0.facet) \($0) \($0.fields) \($0.examples)" }
    for pattern in test.reports ?? [] { #expect(try losses.contains { try matches($0, pattern) }, "\(losses)") }
    for pattern in test.unsaid ?? [] { #expect(try !losses.contains { try matches($0, pattern) }, "\(losses)") }
  }

  private func run(_ test: Case) async throws -> Loaded<Data> {
    let arguments = test.arguments ?? []
    var options = TransferOptions(rewrites: true)
    options.salvages = arguments.contains("--salvage")
    for setting in arguments.map({ $0.split(separator: "=") }) where setting.count == 2 {
      options.set(String(setting[0]), to: String(setting[1]))
    }
    let data = try Data(contentsOf: fixture("cases/\(test.file)"))
    let item = try resolver.item(data: data, fileName: test.isNameless == true ? nil : test.file)
    let type = try #require(resolver.types.type(named: test.to))
    var items = try [item] + (test.more ?? []).map { try resolver.item(contentsOf: fixture("cases/\($0)")) }
    if arguments.contains("--unique") { items = items.unique() }
    return try await resolver.data(from: items, as: type, options: options)
  }

  private func text(of data: Data, _ test: Case) throws -> String {
    var bytes = Array(data)
    if let name = test.entry {
      let archive = try ZipReader(Detector.Sample(data))
      bytes = try archive.source(of: #require(archive.entries.first { $0.name == name })).peek(.max)
    }
    let text = String(decoding: bytes.filter { $0 != UInt8(ascii: "\r") }, as: UTF8.self)
    return test.to.hasPrefix("vcf") && test.isFolded != true ? text.replacing("\n ", with: "") : text
  }

  private func expect(_ points: [[Double]], in data: Data) async throws {
    let file = try await document(resolver.item(data: data)).value
    let found = file.waypoints + file.routes.flatMap(\.points) + file.tracks.flatMap(\.segments).flatMap(\.points)
    #expect(found.count == points.count)
    for (point, wanted) in zip(found, points) {
      let position = try #require(point.coordinate)
      #expect(max(abs(position.latitude - wanted[0]), abs(position.longitude - wanted[1])) < 1.1e-5, "\(position)")
    }
  }

  private func matches(_ text: String, _ pattern: String) throws -> Bool {
    try text.contains(Regex(pattern).anchorsMatchLineEndings().matchingSemantics(.unicodeScalar))
  }
}
