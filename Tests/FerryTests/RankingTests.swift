import TestSupport
import Testing

/// Compares the resolver's choice with a walk over every path, which shares no code with it.
struct RankingTests {
  enum Fate: Equatable {
    case kept, approximated, dropped
    case folded(into: Int)
  }

  struct Edge {
    let from: Int
    let to: Int
    let fates: [Fate]
    let keepsTheRest: Bool
    let invents: Set<Int>
    let isUnverified: Bool
  }

  static let facets: [Facet] = [1, 1, 2, 3].enumerated().map { Facet("f\($0)", weight: $1) }
  static let types: [ContentType] = (0..<7).map { ContentType("test.t\($0)", conformingTo: [.data]) }

  /// An unrelated step with so many facets that the numbers of the others no longer fit in a word.
  static let crowd: any Plugin = AdHocPlugin("crowd") {
    let fidelity = Fidelity((0..<125).map { Facet("a\($0)") })
    $0.add(Transcoder(from: .png, to: .jpeg, keeps: fidelity) { source, sink, _ in try source.copy(to: sink) })
  }

  static func graph(_ random: inout SeededGenerator) -> [Edge] {
    let density = Double.random(in: 0.2...0.7, using: &random)
    func chance(_ odds: Double) -> Bool { Double.random(in: 0..<1, using: &random) < odds }
    // The search takes short cuts in graphs that never fold, or never approximate.
    let approximating = chance(0.7) ? 0.3 : 0
    let folding = chance(0.6) ? 0.4 : 0
    return types.indices.flatMap { from in
      types.indices.filter { $0 != from && chance(density) }.map { to in
        let fates: [Fate] = facets.indices.map { facet in
          chance(0.65)
            ? .kept
            : chance(approximating)
              ? .approximated : chance(folding) ? .folded(into: (facet + (chance(0.5) ? 1 : 2)) % 4) : .dropped
        }
        return Edge(
          from: from, to: to, fates: fates, keepsTheRest: chance(0.5),
          invents: Set(facets.indices.filter { _ in chance(0.08) }),
          isUnverified: chance(0.15))
      }
    }
  }

  static func plugin(_ edge: Edge) -> any Plugin {
    var fidelity = edge.keepsTheRest ? .everything : Fidelity(facets)
    for (facet, fate) in zip(facets, edge.fates) {
      switch fate {
      case .kept: break
      case .approximated: fidelity = fidelity.approximating(facet)
      case .dropped: fidelity = fidelity.dropping(facet)
      case .folded(let carrier): fidelity = fidelity.folding([facet], into: facets[carrier])
      }
    }
    for facet in edge.invents { fidelity = fidelity.inventing(facets[facet]) }
    let transcoder = Transcoder(
      from: types[edge.from], to: types[edge.to], keeps: edge.isUnverified ? fidelity.unverified : fidelity
    ) {
      source, sink, _ in try source.copy(to: sink)
    }
    return AdHocPlugin("p\(edge.from)\(edge.to)") { $0.add(transcoder) }
  }

  /// Less is better.
  static func score(_ path: [Edge]) -> [Int] {
    var intact = 0
    var approximated = 0
    for facet in facets.indices {
      var place: Int? = facet
      var isExact: Bool = true
      for edge in path {
        guard let fate = place.map({ edge.fates[$0] }) else { break }
        isExact = isExact && fate == .kept
        if fate == .dropped { place = nil }
        if case .folded(let carrier) = fate { place = carrier }
      }
      if isExact { intact += facets[facet].weight } else if place != nil { approximated += facets[facet].weight }
    }
    let invented = Set(path.flatMap(\.invents)).count
    return [
      path.allSatisfy(\.keepsTheRest) ? 0 : 1, -intact, -approximated, invented, path.count(where: \.isUnverified),
      path.count,
    ]
      + path.map(\.to)
  }

  static func paths(from node: Int, after path: [Edge], in edges: [Edge]) -> [[Edge]] {
    guard node != types.count - 1 else { return [path] }
    // The source is a node of its own, so a path may pass its type again.
    return edges.filter { edge in edge.from == node && !path.contains { $0.to == edge.to } }
      .flatMap { paths(from: $0.to, after: path + [$0], in: edges) }
  }

  @Test(arguments: 0..<8)
  func choosesWhatBruteForceChooses(batch: Int) throws {
    for seed in batch * 60..<batch * 60 + 60 {
      var random = SeededGenerator(seed: seed)
      let edges = Self.graph(&random)
      let best = Self.paths(from: 0, after: [], in: edges).map { (Self.score($0), $0) }.min {
        $0.0.lexicographicallyPrecedes($1.0)
      }
      for others in [[], [Self.crowd]] {
        let resolver = try Resolver(plugins: (edges.map(Self.plugin) + others).shuffled(using: &random))
        let route = resolver.route(from: ItemProvider(data: Data(), type: Self.types[0]), to: Self.types[6])
        #expect(route?.steps.map(\.output) == best?.1.map { Self.types[$0.to].identifier }, "seed \(seed)")
      }
    }
  }

  @Test func ranksMoreFacetsThanFitInAWord() throws {
    let many = (0..<300).map { Facet("many\($0.description)") }
    let plugin = AdHocPlugin {
      for (from, to, kept) in [(0, 6, many.dropLast(2)), (0, 1, many[...]), (1, 6, many.dropFirst())] {
        $0.add(
          Transcoder(from: Self.types[from], to: Self.types[to], keeps: Fidelity(kept)) {
            try $0.copy(to: $1)
            _ = $2
          })
      }
    }
    #expect(
      try Resolver(plugins: [plugin]).routes(from: Self.types[0], to: Self.types[6]).map(\.steps.count) == [2, 1])
  }

  @Test func breaksTiesByTheReadersOrderAndThenTheProviders() throws {
    struct Picture: ItemReading {
      static var readers: [Reader<Picture>] { [.pdf, .image].map { Reader($0, keeps: [.image]) { _ in Picture() } } }
    }
    let source: ([ContentType]) throws -> ContentType? = { types in
      var item = ItemProvider()
      for type in types { item.offer(Data(), as: type) }
      return try Resolver().route(from: item, to: Picture.self)?.source
    }
    #expect(try source([.png, .pdf]) == .pdf)
    #expect(try source([.png, .jpeg]) == .png)
    #expect(try source([.jpeg, .png]) == .jpeg)
  }
}
