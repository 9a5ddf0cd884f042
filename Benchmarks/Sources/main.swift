// Measures what a command line cannot: planning in a large graph, and a load within the process.
import FerryStandard

/// 1,000 types and 5,000 transcoders, each of which keeps everything or most of 16 facets.
struct LargePlugin: Plugin {
  static let types: [ContentType] = (0..<1000).map { ContentType("bench.t\($0)", conformingTo: [.data]) }
  let name: String = "large"

  func register(in registry: inout Registry) {
    var state: UInt64 = 1
    func random(_ bound: Int) -> Int {
      state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
      return Int(state >> 33) % bound
    }
    let facets = (0..<16).map { Facet("bench.f\($0)") }
    for from in Self.types.indices {
      for band in 0..<5 {
        let to = (from + 1 + band * 199 + random(199)) % Self.types.count
        let fidelity = random(4) == 0 ? .everything : Fidelity(facets.filter { _ in random(8) > 0 })
        registry.add(
          Transcoder(from: Self.types[from], to: Self.types[to], keeps: fidelity) { source, sink, _ in
            try source.copy(to: sink)
          })
      }
    }
  }
}

func measure(_ title: String, times count: Int, _ body: (Int) async throws -> Void) async rethrows {
  var times: [Duration] = []
  for index in 0..<count { times.append(try await ContinuousClock().measure { try await body(index) }) }
  let milliseconds = times.sorted().map { ($0 / .microseconds(1)).rounded() / 1000 }
  print("| \(title) | \(milliseconds[count / 2]) ms | \(count > 1 ? "\(milliseconds[count * 99 / 100]) ms" : "") |")
}

let large: Resolver = try Resolver(plugins: [LargePlugin()])
let items: [ItemProvider] = LargePlugin.types.map { ItemProvider(data: Data(), type: $0) }
var found: Int = 0

print("| Work | Median | 99th percentile |\n|---|---|---|")
await measure("The first question to a resolver of 1,000 types and 5,000 handlers", times: 1) { _ in
  _ = large.canLoad(.png, from: items[0])
}
for title in ["Planning a new route in it", "Planning it again"] {
  await measure(title, times: 200) {
    found += large.route(from: items[$0], to: LargePlugin.types[999 - $0]) == nil ? 0 : 1
  }
}
precondition(found > 380, "only \(found) of 400 routes were found")

let cache: ItemProvider = ItemProvider(
  Geocache(name: "Old Oak", summary: "By the gate", coordinate: Coordinate(latitude: 1.5, longitude: 2.5)))
try await measure("A planned load of a `Geocache` as a `Contact`", times: 2000) { _ in
  let contact = try await Resolver.standard.load(Contact.self, from: cache).value
  precondition(contact.formattedName == "Old Oak")
}

let card: String = "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ana Ruiz\r\nN:Ruiz;Ana;;;\r\nTEL:555 0100\r\nEND:VCARD\r\n"
let book: ItemProvider = try Resolver.standard.item(data: Data(String(repeating: card, count: 1000).utf8))
try await measure("A rewrite of 1,000 cards", times: 100) { _ in
  _ = try await Resolver.standard.data(from: book, as: .vCard, options: TransferOptions(rewrites: true))
}
for header in ["*/*", "text/csv", "application/json", "application/gpx+xml, text/html"] {
  await measure("`bestType` of those for `\(header)`", times: 100) { _ in
    _ = Resolver.standard.bestType(for: book, accepting: header)
  }
}
