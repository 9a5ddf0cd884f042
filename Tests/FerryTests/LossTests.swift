import TestSupport
import Testing

/// A record that holds whatever it is told to. `Tag` makes it as many Swift types as a test needs.
struct Bag<Tag>: FacetedRecord {
  var facets: Set<Facet>
  static var possibleFacets: Set<Facet> { [.name, .summary, .steps, .link] }
}

struct LossTests {
  typealias First = Bag<Int8>
  typealias Second = Bag<Int16>
  typealias Third = Bag<Int32>

  /// First → Second → PDF, where the converter gives a record that holds `middle`.
  private func run(_ held: Set<Facet>, _ first: Fidelity, _ middle: Set<Facet>, _ second: Fidelity) async throws
    -> [String]
  {
    let plugin = AdHocPlugin {
      $0.add(Converter(keeps: first) { (_: First) in Second(facets: middle) })
      $0.add(Writer<Second>(.pdf, keeps: second) { _ in Data() })
    }
    return try await Resolver(plugins: [plugin]).data(from: ItemProvider(First(facets: held)), as: .pdf).report.brief
  }

  @Test func reportsOnlyWhatARecordHeld() async throws {
    #expect(try await run([.name], [.name], [.name], [.name]) == [])
    #expect(try await run([.name, .link], [.name], [.name], [.name]) == ["dropped link 1"])
  }

  @Test func followsAFoldedFacetsCarrier() async throws {
    let folding = Fidelity([.summary]).folding([.steps], into: .summary)
    #expect(try await run([.steps], folding, [.summary], [.summary]) == ["approximated recipe.steps 1"])
    #expect(try await run([.steps], folding, [.summary], [.name]) == ["dropped recipe.steps 1"])
  }

  @Test func reportsTheWorstFateOnce() async throws {
    #expect(try await run([.name], Fidelity([]).approximating(.name), [.name], []) == ["dropped name 1"])
  }

  @Test func reportsAnInventionOnlyIfItHappensAndArrives() async throws {
    let inventing = Fidelity([.name]).inventing(.name)
    #expect(try await run([], inventing, [.name], [.name]) == ["invented name 1"])
    #expect(try await run([.name], inventing, [.name], [.name]) == [])
    #expect(try await run([], inventing, [.name], []) == [])
  }

  @Test func admitsWhatItCannotSee() async throws {
    let plugin = AdHocPlugin { $0.add(Writer<Int>(.pdf, keeps: [.name]) { _ in Data() }) }
    let resolver = try Resolver(plugins: [plugin])
    #expect(resolver.route(from: ItemProvider(1), to: .pdf)?.mayLose == [.unknown])
    #expect(
      try await resolver.data(from: ItemProvider(1), as: .pdf).report.description
        == "may have dropped details that Ferry cannot see")
  }

  @Test func predictsFromTheValueAndCanRefuse() async throws {
    let resolver = try Resolver()
    #expect(resolver.route(from: ItemProvider(Recipe.soup), to: .utf8PlainText)?.mayLose == [.steps])
    #expect(resolver.route(from: ItemProvider(Recipe(title: "Pie")), to: .utf8PlainText)?.mayLose == [])
    let error = await #expect(throws: TransferError.self) {
      try await resolver.data(
        from: ItemProvider(Recipe.soup), as: .utf8PlainText, options: TransferOptions(failsOnLoss: true))
    }
    #expect(error?.description == "refused to lose anything: dropped recipe.steps from 1 record")
  }

  @Test func sendsADeclinedRecordTheNextBestWay() async throws {
    let plugin = AdHocPlugin {
      $0.add(
        Converter(keeps: .everything) { (bag: First) in bag.facets.contains(.name) ? Second(facets: bag.facets) : nil })
      $0.add(Converter(keeps: .everything) { (bag: Second) in Third(facets: bag.facets) })
      $0.add(Converter(keeps: Fidelity([.link]).requiring(.link)) { (_: First) in Third(facets: [.link]) })
    }
    let bags = [[.name, .steps], [.link, .steps], [.steps]].map { First(facets: $0) }
    let loaded = try await Resolver(plugins: [plugin]).loadAll(Third.self, from: ItemProvider(bags))
    #expect(loaded.value.map(\.facets) == [[.name, .steps], [.link]])
    #expect(loaded.report.brief == ["skipped record 1", "dropped recipe.steps 1"])
    #expect(loaded.report.losses[0].examples.map(\.description) == ["record 3: it has no link"])
  }

  @Test func sumsManyLossesIntoFewLines() async throws {
    let plugin = AdHocPlugin { $0.add(Converter(keeps: [.name]) { (recipe: Recipe) in recipe.title }) }
    let item = ItemProvider(Array(repeating: Recipe.soup, count: 1000))
    let report = try await Resolver(plugins: [plugin]).loadAll(String.self, from: item).report
    #expect(report.description == "dropped recipe.steps from 1,000 records")
    #expect(report.losses[0].examples.count == 3 && report.recordsRead == 1000 && report.recordsWritten == 1000)
  }

  @Test func sharesAStatefulConverterAndALateTranscoderInAMerge() async throws {
    let plugin = AdHocPlugin {
      $0.add(
        Converter<Int, String>(keeps: .everything) { _, emit in
          var sum = 0
          return RecordSink(write: { sum += $0 }, finish: { try emit("\(sum)") })
        })
      $0.add(Transcoder(from: .utf8PlainText, to: .pdf, keeps: .everything) { Data("[".utf8) + $0 + Data("]".utf8) })
    }
    let items = [ItemProvider(1), ItemProvider(data: Data("text".utf8), type: .plainText), ItemProvider([2, 3])]
    #expect(try await Resolver(plugins: [plugin]).data(from: items, as: .pdf).value.text == "[text\n\n6\n]")
  }

  @Test func namesEveryRivalAtOnce() throws {
    let rival: (String, String) -> AdHocPlugin = { name, tag in
      AdHocPlugin(name) {
        $0.add(ContentType("org.example.a", extensions: [tag]))
        $0.add(Writer<Int>(.pdf, keeps: []) { _ in Data() })
      }
    }
    let error = #expect(throws: TransferError.self) { try Resolver(plugins: [rival("b", "x"), rival("a", "y")]) }
    #expect(
      error?.description == """
        Int -> com.adobe.pdf is handled more than once, by 'a' and 'b'; \
        org.example.a is declared differently by 'a' and 'b'
        """)
  }

  @Test func reportsTheKeysThatACodableTypeLacks() async throws {
    let json = #"{"title": "Soup", "steps": [], "photo": null, "by": {"name": "Ada"}}"#
    let loaded = try await Resolver().load(Recipe.self, from: ItemProvider(data: Data(json.utf8), type: .recipe))
    #expect(loaded.report[.dropped, .unknown]?.examples.map(\.detail) == ["Recipe has no 'by', 'by.name'"])
  }

  @Test func endsAStrictStreamBeforeTheFirstLoss() async throws {
    let resolver = try Resolver(plugins: [
      AdHocPlugin { $0.add(Converter(keeps: [.name]) { (recipe: Recipe) in recipe.title }) }
    ])
    let item = ItemProvider([Recipe(title: "Tea"), .soup, Recipe(title: "Toast")])
    var titles: [String] = []
    let error = await #expect(throws: TransferError.self) {
      for try await title in resolver.stream(String.self, from: item, options: TransferOptions(failsOnLoss: true)) {
        titles.append(title)
      }
    }
    #expect(titles == ["Tea"] && error?.code == .lossRefused)
  }
}
