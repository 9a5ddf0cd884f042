import FerryKit
import TestSupport
import Testing

/// A value of every container and scalar.
private struct Everything: Codable, CodableRecord, Equatable {
  enum Choice: Codable, Equatable {
    case none
    case some(Int?, label: String)
  }

  struct Inner: Codable, Equatable {
    var flag: Bool?
    var grid: [[Double?]]
  }

  var name: String
  var counts: [Int?]
  var texts: [String: String?]
  var byNumber: [Int: [Inner]]
  var inner: Inner?
  var choices: [Choice]
  var dates: [Date?]
  var bytes: Data?
  var links: [URL?]
  var small: Int8
  var large: UInt64
  var single: Float
  var unique: Set<Int>

  init(using random: inout some RandomNumberGenerator) {
    func pick<Value>(_ values: [Value]) -> Value { values[Int.random(in: values.indices, using: &random)] }
    func list<Value>(_ make: () -> Value) -> [Value] { (0..<pick([0, 1, 2, 3])).map { _ in make() } }
    func text() -> String { pick(["", " ", "a;b", "007", "=1", "x\r\ny", "\"", "null", "Ольга 🙂", "\u{0}"]) }
    func makeInner() -> Inner {
      Inner(
        flag: pick([nil, true, false]), grid: list { list { pick([nil, 0.1, -1e300, .leastNonzeroMagnitude, 3]) } })
    }

    name = text()
    counts = list { pick([nil, 0, .min, .max]) }
    texts = Dictionary(list { (text(), pick([nil, text()])) }) { first, _ in first }
    byNumber = Dictionary(list { (pick([-1, 0, 7]), list(makeInner)) }) { first, _ in first }
    inner = pick([nil, makeInner()])
    choices = list { pick([.none, .some(nil, label: text()), .some(4, label: text())]) }
    dates = list { pick([nil, .distantPast, .distantFuture, Date(timeIntervalSince1970: -0.25)]) }
    bytes = pick([nil, Data(), Data([0, 255])])
    links = list { pick([nil, URL(string: "https://example.org/a%20b?c=d")]) }
    small = pick([.min, 0, .max])
    large = pick([0, .max])
    single = pick([0.1, .greatestFiniteMagnitude, -2])
    unique = Set(list { pick([1, 2, 3]) })
  }
}

private struct Entry: Codable, CodableRecord, Equatable {
  var name: String
  var remark: String?
}

/// A linear congruential generator, so that each run has the same values.
private struct RepeatableGenerator: RandomNumberGenerator {
  var state: UInt64

  mutating func next() -> UInt64 {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return state
  }
}

/// A `CodableRecord` comes back as it was, or the report says what has changed.
struct CodableExactnessTests {
  private let resolver: Resolver
  private let values: [Everything]

  init() throws {
    resolver = try Resolver()
    var random = RepeatableGenerator(state: 1)
    values = (0..<200).map { _ in Everything(using: &random) }
  }

  private func load<Record: Sendable>(_: Record.Type, from data: Data, as type: ContentType) async throws -> [Record] {
    try await resolver.loadAll(Record.self, from: ItemProvider(data: data, type: type)).value
  }

  @Test func jsonComesBack() async throws {
    let file = try await resolver.data(from: ItemProvider(values), as: .json, options: .init(failsOnLoss: true))
    #expect(try await load(Everything.self, from: file.value, as: .json) == values)
  }

  @Test func whatFoundationEncodesIsRead() async throws {
    #expect(try await load(Everything.self, from: JSONEncoder().encode(values), as: .json) == values)
  }

  @Test func foundationDecodesWhatIsWritten() async throws {
    let decoder = JSONDecoder()
    decoder.dateDecodingStrategy = .custom { try #require(Timestamp(String(from: $0))).date }
    let file = try await resolver.data(from: ItemProvider(values), as: .json)
    #expect(try decoder.decode([Everything].self, from: file.value) == values)
  }

  @Test func aDateThatCannotBeSpelledIsRefused() async {
    var value = values[0]
    value.dates = [Date.distantPast - 400 * 86_400]
    await #expect(throws: TransferError.self) { try await resolver.data(from: ItemProvider(value), as: .json) }
  }

  @Test func noRowIsSkipped() async throws {
    let entries = [("a", "1"), ("b", "2"), ("Total", "3"), ("name", "remark")].map { Entry(name: $0, remark: $1) }
    let file = try await resolver.data(from: ItemProvider(entries), as: .commaSeparatedText)
    #expect(try await load(Entry.self, from: file.value, as: .commaSeparatedText) == entries)
  }

  @Test(arguments: [("", Loss.Kind.dropped), ("a\r\nb", .approximated)])
  func aTextThatATableChangesIsReported(_ remark: String, _ kind: Loss.Kind) async throws {
    let item = ItemProvider([Entry(name: "a", remark: remark)])
    #expect(try await resolver.data(from: item, as: .commaSeparatedText).report.losses.map(\.kind) == [kind])
  }
}

struct CodableTableSpellingTests {
  private struct Sale: CodableRecord, Equatable {
    var item: String
    var price: Double?
    var day: Date?
  }

  private func item(_ table: String) -> ItemProvider { ItemProvider(data: Data(table.utf8), type: .commaSeparatedText) }

  @Test func columnsAreSettledByTheirCells() async throws {
    let table = "item;price;day\nA;1.234;03/05/2024\nB;2,5;13/05/2024\n"
    let first = try await Resolver(plugins: []).loadAll(Sale.self, from: item(table)).value.first
    #expect(first == Sale(item: "A", price: 1234, day: Timestamp("2024-05-03T00:00:00Z")?.date))
  }

  @Test func whatNothingSettlesIsAnError() async throws {
    let error = await #expect(throws: TransferError.self) {
      try await Resolver(plugins: []).loadAll(Sale.self, from: item("item;price\nA;1,234\n"))
    }
    #expect(error?.message.contains("csv.decimals") == true)
  }

  @Test func aFilterKeepsTheOtherColumns() async throws {
    let kept = item("item,price,Shelf mark\nA,1,007\nB,2,x\n").filter(Sale.self) { $0.item == "A" }
    let result = try await Resolver(plugins: []).data(from: kept, as: .commaSeparatedText)
    #expect(String(decoding: result.value, as: UTF8.self).hasSuffix("Shelf mark\r\nA,1,,'007\r\n"))
    #expect(result.report.isLossless)
  }
}
