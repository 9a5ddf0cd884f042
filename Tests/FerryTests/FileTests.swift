import TestSupport
import Testing

struct FileTests {
  let resolver: Resolver
  let scratch: Scratch

  init() throws {
    resolver = try Resolver()
    scratch = try Scratch()
  }

  @Test func replacesThroughALinkAndKeepsTheMode() async throws {
    let target = try scratch.write("old", to: "real.txt")
    try FileManager.default.setAttributes([.posixPermissions: 0o640], ofItemAtPath: target.path)
    try FileManager.default.createSymbolicLink(atPath: scratch["link.txt"].path, withDestinationPath: "real.txt")
    try await resolver.write([ItemProvider("new")], to: scratch["link.txt"], as: .plainText)
    #expect(try scratch.read("real.txt") == "new" && scratch.names() == ["link.txt", "real.txt"])
    #expect(try FileManager.default.attributesOfItem(atPath: target.path)[.posixPermissions] as? UInt == 0o640)
  }

  @Test(.enabled(if: FileManager.default.fileExists(atPath: "/dev/full")))
  func saysThatADeviceIsFull() async throws {
    let error = await #expect(throws: TransferError.self) {
      try await resolver.write([ItemProvider("x")], to: URL(filePath: "/dev/full"), as: .plainText)
    }
    #expect(error?.description == "/dev/full: cannot write: no space left on device")
  }

  @Test func splitsUnderNamesThatHarmNothing() async throws {
    try scratch.write("mine", to: "Pie.recipe")
    let recipes = ["Pie", "pie", "../../etc/passwd", "", ".hidden\u{1B}"].map { Recipe(title: $0) }
    let files = try await resolver.split([ItemProvider(recipes)], into: scratch.url, as: .recipe).value
    #expect(
      files.map(\.lastPathComponent)
        == ["Pie 2", "pie 3", "_.._etc_passwd", "record", "hidden_"].map { $0 + ".recipe" })
    #expect(try scratch.read("Pie.recipe") == "mine" && scratch.names().count == 6)
  }

  @Test func leavesNothingOfAFailedSplit() async throws {
    await #expect(throws: TransferError.self) {
      try await resolver.split(
        [ItemProvider(Recipe.soup)], into: scratch["parts"], as: .utf8PlainText,
        options: TransferOptions(failsOnLoss: true))
    }
    #expect(try scratch.names().isEmpty)
  }

  @Test func takesAnEnvelopeOffAndPutsItOn() async throws {
    let wrapped = ContentType("test.wrapped", conformingTo: [.data], extensions: ["wr"])
    let plugin = AdHocPlugin {
      $0.add(Detector(wrapped, magic: [0, 7]))
      $0.add(
        Envelope(wrapped) { source, context in
          try ByteSource(source.readAll(context).dropFirst(2))
        } wrap: { sink, _ in
          try sink.write([0, 7])
          return ByteSink(push: sink.write)
        })
    }
    let resolver = try Resolver(plugins: [plugin])
    let data = try await resolver.data(
      from: ItemProvider("a,b"), as: .plainText, options: TransferOptions(envelope: wrapped)
    ).value
    #expect(data == Data([0, 7, 97, 44, 98]))
    let item = try resolver.item(data: data, fileName: "table.csv.wr")
    #expect(item.types == [.commaSeparatedText] && item.suggestedName == "table")
    #expect(try await resolver.load(String.self, from: item).value == "a,b")
  }

  @Test func refusesAWholeBufferPastItsLimit() async throws {
    let item = ItemProvider(data: Recipe.json, type: .recipe)
    let error = await #expect(throws: TransferError.self) {
      try await resolver.load(Recipe.self, from: item, options: TransferOptions(limits: [.bufferSize: 8]))
    }
    #expect(
      error?.description
        == "the input has more than 8 bytes to hold in memory; if it is sound, raise the limit 'buffer-size'")
  }
}

struct FileURLTests {
  @Test(arguments: ["file://elsewhere.invalid/etc/passwd", "file:///etc/passwd%00.txt"])
  func refusesWhatIsNoFileHere(_ text: String) throws {
    let url = try #require(URL(string: text))
    let error = #expect(throws: TransferError.self) { try Resolver().item(contentsOf: url) }
    #expect(error?.description == "\(text) is no file of this computer")
  }

  @Test(arguments: ["file://localhost", "file:", "file://\(ProcessInfo.processInfo.hostName)"])
  func opensALocalFile(_ start: String) async throws {
    let scratch = try Scratch()
    let url = try #require(URL(string: start + scratch.write("Oak", to: "a b.txt").path(percentEncoded: true)))
    #expect(try await Resolver().load(String.self, from: Resolver().item(contentsOf: url)).value == "Oak")
  }
}
