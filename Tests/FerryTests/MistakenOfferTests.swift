import TestSupport
import Testing

/// Generic code hides these mistakes from the compiler, whose warnings Tests/Outside/mistakes.sh checks.
struct MistakenOfferTests {
  private func advice(for value: some Sendable) async -> String? {
    await #expect(throws: TransferError.self) { try await Resolver().data(from: ItemProvider(value), as: .plainText) }?
      .advice
  }

  @Test func saysWhyThereIsNoRoute() async throws {
    #expect(await advice(for: URL(string: "a:b")) == "the item holds an optional, so unwrap that first")
    #expect(await advice(for: Data())?.hasPrefix("bytes need a type") == true)
    let loaded = try await Resolver().load(String.self, from: ItemProvider("a"))
    #expect(await advice(for: loaded)?.hasPrefix("the item holds a result with its report") == true)
  }
}
