import Testing

/// `make test-threads` runs this under the thread sanitizer.
struct ConcurrencyTests {
  @Test func oneResolverServesAThousandLoadsAtOnce() async throws {
    let resolver = try Resolver(plugins: Resolver.standardPlugins)
    let names = [
      "geo/child-links.gpx", "geo/sample.ggz", "geo/with-image.geocache", "vcard/group-members.vcf",
      "geo/typed-coordinates.txt",
    ]
    let items = try names.map { try resolver.item(contentsOf: fixture($0)) }
    let types: [ContentType] = [.vCard, .plainText, .geocache, .jCard]
    let total = try await withThrowingTaskGroup(of: Int.self) { group in
      for index in 0..<1000 {
        group.addTask {
          try await resolver.data(
            from: items[index % 5], as: types[index % 4], options: TransferOptions(rewrites: true)
          ).report.recordsWritten
        }
      }
      return try await group.reduce(0, +)
    }
    // As text, the six typed places are one record.
    #expect(total == 200 * (3 + 2 + 1 + 2 + 6) - 50 * 5)
  }
}
