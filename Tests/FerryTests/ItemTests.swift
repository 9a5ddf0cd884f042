import Dispatch
import TestSupport
import Testing

struct ItemTests {
  let resolver: Resolver

  init() throws { resolver = try Resolver() }

  @Test func handsAValueOverWithoutEncoding() async throws {
    final class Token: Sendable {}
    let token = Token()
    let loaded = try await resolver.load(Token.self, from: ItemProvider(token))
    #expect(loaded.value === token)
    #expect(loaded.report.steps.isEmpty && loaded.report.isLossless)
  }

  @Test func passesOfferedBytesThrough() async throws {
    let item = ItemProvider(data: Data("{ \"title\": \"Soup\", \"steps\": [\"Boil\"] }".utf8), type: .recipe)
    #expect(try await resolver.data(from: item, as: .json).value.first == 123)
    #expect(try await resolver.data(from: item, as: .recipe).value.count == 38)
    let rewriting = try Resolver(plugins: [AdHocPlugin { $0.add(Recipe.self) }])
    #expect(
      try await rewriting.data(from: item, as: .recipe, options: TransferOptions(rewrites: true)).value == Recipe.json)
  }

  @Test func loadsOnlyTheBestRepresentation() async throws {
    let loads = Locked<[String]>([])
    var item = ItemProvider()
    for (type, data) in [(ContentType.utf8PlainText, Data("Soup".utf8)), (.recipe, Recipe.json), (.png, Data([1]))] {
      item.offer(type) {
        loads.withLock { $0.append(type.identifier) }
        return data
      }
    }
    #expect(resolver.canLoad(Recipe.self, from: item) && item.hasRepresentation(conformingTo: .image))
    #expect(loads.withLock(\.count) == 0)
    #expect(try await resolver.load(Recipe.self, from: item).value == .soup)
    #expect(loads.withLock(\.self) == ["org.example.recipe"])
  }

  @Test func fallsBackOnlyFromWhatIsUnavailable() async throws {
    var gone = ItemProvider(data: Data("Soup".utf8), type: .utf8PlainText)
    var corrupt = ItemProvider("Soup")
    gone.offer(.recipe) { throw TransferError(.unavailable, "the sender has quit") }
    let loaded = try await resolver.load(Recipe.self, from: gone)
    #expect(loaded.value == Recipe(title: "Soup"))
    #expect(loaded.report.losses.map(\.examples[0].detail) == ["org.example.recipe: the sender has quit"])
    corrupt.offer(Data("{\"title\": 1}".utf8), as: .recipe)
    let error = await #expect(throws: TransferError.self) { try await resolver.load(Recipe.self, from: corrupt) }
    #expect(error?.description == "cannot read the JSON: 'title' is not a string")
  }

  @Test func givesTheLoadersReasonWhenNothingIsLeft() async throws {
    let item = ItemProvider(contentsOf: URL(filePath: "/nowhere/a.recipe"), type: .recipe)
    let error = await #expect(throws: TransferError.self) { try await resolver.load(Recipe.self, from: item) }
    #expect(error?.description == "/nowhere/a.recipe: cannot read: no such file or directory")
  }

  @Test func hidesOwnProcessRepresentationsBeforePlanning() async throws {
    var item = ItemProvider("Soup")
    item.offer(Recipe.soup, visibility: .ownProcess)
    #expect(resolver.canLoad(.recipe, from: item))
    #expect(!resolver.availableTypes(for: item.forOtherProcesses).contains(.recipe))
  }

  @Test func offersNoTypeThatWouldDeclineTheValue() {
    #expect(ItemProvider(Recipe.soup).types == [.utf8PlainText, .recipe])
    #expect(resolver.availableTypes(for: ItemProvider(Recipe.soup)).prefix(2) == [.recipe, .utf8PlainText])
    #expect(!resolver.canLoad(.image, from: ItemProvider(Recipe.soup)))
    #expect(resolver.canLoad(.image, from: ItemProvider(Recipe(title: "Pie", photo: Data([1])))))
  }

  @Test func neverTakesTheFirstOfSeveral() async throws {
    let item = ItemProvider([Recipe.soup, Recipe(title: "Pie")])
    let error = await #expect(throws: TransferError.self) { try await resolver.load(Recipe.self, from: item) }
    #expect(error?.description == "cannot load 2 records as one Recipe; use loadAll")
    let full = await #expect(throws: TransferError.self) { try await resolver.data(from: item, as: .recipe) }
    #expect(full?.code == .tooManyRecords)
  }

  @Test func saysWhatCanBeReachedWhenThereIsNoRoute() async throws {
    let error = await #expect(throws: TransferError.self) { try await resolver.data(from: ItemProvider("x"), as: .pdf) }
    #expect(
      error?.description
        == "no route from String to com.adobe.pdf; it can be had as public.utf8-plain-text, public.plain-text, public.utf16-plain-text"
    )
  }

  @Test func opensAFileOfATypeThatNoPluginDeclares() async throws {
    let scratch = try Scratch()
    let item = try resolver.item(contentsOf: scratch.write(Recipe.json.text, to: "Lunch.recipe"))
    #expect(item.suggestedName == "Lunch")
    #expect(try await resolver.load(Recipe.self, from: item).value == .soup)
  }

  @Test func carriesStringsAndURLs() async throws {
    let url = try #require(URL(string: "https://example.org/a?b=c"))
    #expect(
      try await resolver.data(from: ItemProvider(url), as: .utf8PlainText).value.text == "https://example.org/a?b=c")
    let bytes = try await resolver.data(from: ItemProvider(url), as: .url).value
    #expect(try await resolver.load(URL.self, from: ItemProvider(data: bytes, type: .url)).value == url)
    #expect(try await resolver.data(from: ItemProvider("é"), as: .utf16PlainText).value == Data([0xFF, 0xFE, 0xE9, 0]))
    #expect(
      try await resolver.load(String.self, from: ItemProvider(data: Data([0xE9, 0]), type: .utf16PlainText)).value
        == "é")
    #expect(!resolver.canLoad(String.self, from: ItemProvider(data: Data(), type: .xml)))
  }

  @Test func lendsAFileForTheLengthOfAClosure() async throws {
    let item = ItemProvider(Recipe.soup, suggestedName: "../My/soup")
    let loaded = try await resolver.withFile(from: item, as: .json) { url in (url, try Data(contentsOf: url)) }
    #expect(loaded.value.0.lastPathComponent == "_My_soup.recipe")
    #expect(loaded.value.1 == Recipe.json)
    #expect(!FileManager.default.fileExists(atPath: loaded.value.0.deletingLastPathComponent().path))
  }

  @Test func reportsRisingProgress() async throws {
    let seen = Locked<[Double]>([])
    var item = ItemProvider()
    item.offer(.utf8PlainText) { progress in
      progress(0.5)
      return Data(repeating: 65, count: 200_000)
    }
    _ = try await resolver.load(
      String.self, from: item, options: TransferOptions { value in seen.withLock { $0.append(value) } })
    let values = seen.withLock(\.self)
    #expect(values.first == 0.25 && values.last == 1 && values.count == 6 && values == values.sorted())
  }

  @Test func cancelsWhetherOrNotTheProducerStops() async throws {
    let started = Promise<Void>()
    let release = DispatchSemaphore(value: 0)
    let stubborn = AdHocPlugin {
      $0.add(
        Writer<String>(.pdf, keeps: .everything) { _ in
          started.resolve(.success(()))
          release.wait()
          return Data()
        })
    }
    let scratch = try Scratch()
    let target = try scratch.write("old", to: "out")
    let task = Task { try await Resolver(plugins: [stubborn]).write([ItemProvider("x")], to: target, as: .pdf) }
    try await started.value()
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
    release.signal()
    #expect(try scratch.names() == ["out"] && scratch.read("out") == "old")
  }

  @Test func cancelsALoaderThatNeverAnswers() async throws {
    let started = Promise<Void>()
    let never = Promise<Data>()
    var item = ItemProvider()
    item.offer(.png) {
      started.resolve(.success(()))
      return try await Task { try await never.value() }.value
    }
    let task = Task { [item] in try await resolver.data(from: item, as: .png) }
    try await started.value()
    task.cancel()
    await #expect(throws: CancellationError.self) { try await task.value }
    never.resolve(.success(Data()))
  }

  @Test func streamsNoFasterThanValuesAreTaken() async throws {
    let stopped = Promise<Int>()
    let endless = AdHocPlugin {
      $0.add(
        Reader<Int>(.pdf, keeps: .everything) { _, _, emit in
          var count = 0
          defer { stopped.resolve(.success(count)) }
          while true {
            try emit(count)
            count += 1
          }
        })
    }
    var taken: [Int] = []
    for try await value in try Resolver(plugins: [endless]).stream(
      Int.self, from: ItemProvider(data: Data(), type: .pdf))
    {
      taken.append(value)
      if value == 99 { break }
    }
    #expect(taken == Array(0..<100))
    #expect(try await stopped.value() <= 120)
  }

  @Test func givesAStreamsReportAtItsEnd() async throws {
    let stream = resolver.stream(Recipe.self, from: ItemProvider(data: Data([1]), type: .png))
    #expect(stream.report == nil)
    #expect(try await stream.reduce(0) { count, _ in count + 1 } == 1)
    #expect(stream.report?.brief == ["invented name 1"])
  }

  @Test func offersSeveralRecordsLazily() async throws {
    var item = ItemProvider()
    item.offer([Recipe].self) { [.soup, .soup] }
    #expect(try await resolver.loadAll(Recipe.self, from: item).value == [.soup, .soup])
  }

  @Test func offersSeveralValuesAsNoTypeThatHoldsOne() {
    let types = resolver.availableTypes(for: ItemProvider([Recipe.soup, Recipe(title: "Pie", photo: Data([1]))]))
    #expect(types.contains(.png) && !types.contains(.recipe))
  }
}
