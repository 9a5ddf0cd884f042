import TestSupport
import Testing

struct OptionTests {
  enum Case: String, CaseIterable {
    case upper, lower
  }

  static let letters: FormatOption<Case> = FormatOption("test.case", default: .lower, help: "The case")
  static let shouts: FormatOption<Bool> = FormatOption("test.shout", default: false, help: "Whether to shout")

  private func output(_ change: (inout TransferOptions) -> Void) async throws -> String {
    let plugin = AdHocPlugin { registry in
      registry.add(Self.letters)
      registry.add(Self.shouts)
      registry.add(
        Writer<Int>(.pdf, keeps: .everything) { sink, context in
          RecordSink { _ in try sink.write("\(context.value(of: Self.letters)) \(context.value(of: Self.shouts))") }
        })
    }
    var options = TransferOptions()
    change(&options)
    return try await Resolver(plugins: [plugin]).data(from: ItemProvider(1), as: .pdf, options: options).value.text
  }

  @Test func reachesAHandler() async throws {
    #expect(try await output { _ in } == "lower false")
    #expect(try await output { $0.set(Self.letters, to: .upper) } == "upper false")
    #expect(try await output { $0.set("test.case", to: "UPPER") } == "upper false")
    #expect(try await output { $0.set("test.shout", to: "true") } == "lower true")
  }

  @Test(arguments: [
    ("test.cas", "upper", "there is no option 'test.cas'; the options are encoding, test.case, test.shout"),
    ("test.case", "title", "the option 'test.case' cannot be 'title'; it takes one of upper, lower"),
    ("test.shout", "", "the option 'test.shout' cannot be ''; it takes true or false"),
  ])
  func listsTheRightOnes(name: String, value: String, message: String) async {
    let error = await #expect(throws: TransferError.self) { try await output { $0.set(name, to: value) } }
    #expect(error?.code == .invalidOption)
    #expect(error?.description == message)
  }

  @Test func refusesRivalDeclarations() {
    let other = AdHocPlugin("b") { $0.add(FormatOption("test.case", default: true, help: "")) }
    let error = #expect(throws: TransferError.self) {
      try Resolver(plugins: [AdHocPlugin("a") { $0.add(Self.letters) }, other])
    }
    #expect(error?.description == "the option 'test.case' is declared differently by 'b' and another plugin")
  }

  @Test(arguments: [([0xCB, 0xE5, 0xF1], "Лес"), (Array("\u{FEFF}Лес".utf8), "Лес")] as [([UInt8], String)])
  func readsTextInTheStatedEncodingUnlessItHasAMark(bytes: [UInt8], text: String) async throws {
    var options = TransferOptions()
    options.set("encoding", to: "windows-1251")
    let item = ItemProvider(data: Data(bytes), type: .plainText)
    let loaded = try await Resolver().load(String.self, from: item, options: options)
    #expect(loaded.value == text)
    #expect(loaded.report.isLossless)
  }
}
