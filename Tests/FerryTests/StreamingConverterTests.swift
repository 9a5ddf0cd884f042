import TestSupport
import Testing

/// What the report says when a streaming converter gives out fewer records than it took.
struct StreamingConverterTests {
  typealias Emit = (String) throws -> Void

  private struct Poster: Sendable {
    let title: String
  }

  private func report(
    combining: Bool = false, _ make: @escaping @Sendable (HandlerContext, @escaping Emit) -> RecordSink<Int>
  ) async throws -> TransferReport {
    let converter = Converter<Int, String>(keeps: .everything, stream: make)
    let plugin = AdHocPlugin { $0.add(combining ? converter.combiningRecords : converter) }
    return try await Resolver(plugins: [plugin]).loadAll(String.self, from: ItemProvider([1, 2, 3, 4])).report
  }

  @Test(arguments: [[1], [2], [4], [1, 3], [1, 2, 3, 4]])
  func reportsEachRecordThatItSwallows(swallowed: [Int]) async throws {
    let report = try await report { _, emit in RecordSink { if !swallowed.contains($0) { try emit("\($0)") } } }
    #expect(report.brief == ["skipped record \(swallowed.count)"])
    #expect(report.losses.first?.examples.map(\.location.record) == Array(swallowed.prefix(3)))
    #expect(report.losses.first?.examples.first?.detail == "Int -> String took it, and made nothing of it")
  }

  @Test func countsASkipThatItReportsItselfOnce() async throws {
    let report = try await report { context, emit in
      RecordSink { if $0 == 2 { context.report(.skipped, .record, "it is even") } else { try emit("\($0)") } }
    }
    #expect(report.brief == ["skipped record 1"])
  }

  /// It holds all four, and at the end emits so many.
  @Test(
    arguments: [(4, []), (5, []), (1, []), (3, ["dropped unknown 1"]), (0, ["skipped record 4"])] as [(Int, [String])])
  func countsWhatComesAtTheEnd(count: Int, losses: [String]) async throws {
    let report = try await report { _, emit in
      RecordSink(write: { _ in }, finish: { for number in 0..<count { try emit("\(number)") } })
    }
    #expect(report.brief == losses)
  }

  @Test func acceptsRecordsThatComeOutWithALaterOne() async throws {
    let report = try await report { _, emit in
      RecordSink { number in if number.isMultiple(of: 2) { try ["\(number - 1)", "\(number)"].forEach(emit) } }
    }
    #expect(report.brief == [])
  }

  @Test func trustsOneThatSaysItCombinesAsFarAsItsLastOutput() async throws {
    let pairs = try await report(combining: true) { _, emit in RecordSink { if $0.isMultiple(of: 2) { try emit("") } } }
    #expect(pairs.brief == [])
    let triples = try await report(combining: true) { _, emit in RecordSink { if $0 == 3 { try emit("") } } }
    #expect(triples.brief == ["skipped record 1"])
  }

  /// Two of the three recipes have no photo. Items without a name all stand at one location.
  @Test(arguments: [false, true], [false, true])
  func reportsWhatItMakesUpForRecordsThatItHeld(combining: Bool, holdsAll: Bool) async throws {
    let converter = Converter<Recipe, Poster>(keeps: .everything.inventing(.image)) { context, emit in
      var held: [(title: String, location: Location)] = []
      func release() throws {
        let current = context.location
        for (title, location) in held {
          context.location = location
          try emit(Poster(title: title))
        }
        context.location = current
        held = []
      }
      return RecordSink { recipe in
        if held.count == 2, !holdsAll { try release() }
        held.append((recipe.title, context.location))
      } finish: {
        try release()
      }
    }
    let plugin = AdHocPlugin { $0.add(combining ? converter.combiningRecords : converter) }
    let recipes = [Recipe.soup, Recipe(title: "Pie", photo: Data([1])), Recipe.soup]
    let loaded = try await Resolver(plugins: [plugin]).loadAll(Poster.self, from: recipes.map { ItemProvider($0) })
    #expect(loaded.value.map(\.title) == ["Soup", "Pie", "Soup"])
    #expect(loaded.report[.invented, .image]?.count == 2)
  }

  @Test func deliversWhatItEmitsBeforeItsFirstRecord() async throws {
    let converter = Converter<Int, String>(keeps: .everything) { _, emit in
      try emit("first")
      return RecordSink { try emit("\($0)") }
    }
    let loaded = try await Resolver(plugins: [AdHocPlugin { $0.add(converter) }])
      .loadAll(String.self, from: ItemProvider(1))
    #expect(loaded.value == ["first", "1"])
  }
}
