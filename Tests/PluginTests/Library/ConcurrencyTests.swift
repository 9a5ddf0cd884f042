import Testing

/// `make test-threads` runs this under the thread sanitizer.
struct ConcurrencyTests {
  @Test func eachOfAThousandLoadsAtOnceGivesWhatItWouldAlone() async throws {
    let names = [
      "geo/child-links.gpx", "geo/sample.ggz", "geo/with-image.geocache", "vcard/group-members.vcf",
      "geo/typed-coordinates.txt",
    ]
    let types: [ContentType] = [.vCard, .plainText, .geocache, .jCard]
    let pairs = try names.flatMap { name in try types.map { (item: try item(fixture: name), type: $0) } }
    let options = TransferOptions(rewrites: true)
    var alone: [Loaded<Data>] = []
    for pair in pairs { alone.append(try await resolver.data(from: pair.item, as: pair.type, options: options)) }

    // A new resolver has planned nothing yet, so the tasks also race to fill its caches.
    let shared = try Resolver(plugins: Resolver.standardPlugins)
    try await withThrowingTaskGroup(of: (Int, Loaded<Data>).self) { group in
      for index in (0..<1000).map({ $0 % pairs.count }) {
        group.addTask {
          (index, try await shared.data(from: pairs[index].item, as: pairs[index].type, options: options))
        }
      }
      for try await (index, result) in group {
        #expect(result.value == alone[index].value)
        #expect(result.report == alone[index].report)
      }
    }
  }
}
