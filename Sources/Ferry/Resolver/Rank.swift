/// How good a route is. Less is better, and no further step improves it.
struct Rank: Comparable, Sendable {
  var keepsEverything: Bool = true
  var intactWeight: Int = 0
  /// The weight of what arrives at all, which among equals in intact weight orders by what is approximated.
  var arrivingWeight: Int = 0
  var inventedCount: Int = 0
  var unverifiedSteps: Int = 0
  var steps: Int = 0
  var readerOrder: Int = 0
  var providerOrder: Int = 0
  var writerOrder: Int = 0

  static func < (left: Rank, right: Rank) -> Bool {
    if left.keepsEverything != right.keepsEverything { return left.keepsEverything }
    if left.intactWeight != right.intactWeight { return left.intactWeight > right.intactWeight }
    if left.arrivingWeight != right.arrivingWeight { return left.arrivingWeight > right.arrivingWeight }
    if left.inventedCount != right.inventedCount { return left.inventedCount < right.inventedCount }
    if left.unverifiedSteps != right.unverifiedSteps { return left.unverifiedSteps < right.unverifiedSteps }
    return left.tieBreak < right.tieBreak
  }

  var tieBreak: (Int, Int, Int, Int) { (steps, readerOrder, providerOrder, writerOrder) }
}

/// Steps through a graph, with what they leave.
struct Path: Sendable {
  /// Edges are numbered in the order of their names, so these also break the last tie.
  private(set) var edges: [Int] = []
  private(set) var arrival: Arrival
  var rank: Rank = Rank()

  init(in graph: Graph) {
    arrival = Arrival(everythingIn: graph.facets)
    weigh(graph.facets)
  }

  func appending(_ number: Int, in graph: Graph) -> Path? {
    let edge = graph.edges[number]
    guard let arrival = arrival.passing(edge.effect) else { return nil }
    var next = self
    next.edges.append(number)
    next.arrival = arrival
    next.weigh(graph.facets)
    next.rank.steps += 1
    next.rank.unverifiedSteps += edge.effect.isUnverified ? 1 : 0
    next.rank.readerOrder += edge.readerOrder
    next.rank.writerOrder += edge.writerOrder
    return next
  }

  func appending(_ numbers: [Int], in graph: Graph) -> Path? {
    numbers.reduce(self) { $0?.appending($1, in: graph) }
  }

  func precedes(_ other: Path) -> Bool {
    rank == other.rank ? edges.lexicographicallyPrecedes(other.edges) : rank < other.rank
  }

  /// Whether this precedes `other` after any further steps.
  func dominates(_ other: Path) -> Bool {
    guard rank.unverifiedSteps <= other.rank.unverifiedSteps, rank.tieBreak <= other.rank.tieBreak,
      arrival.covers(other.arrival)
    else { return false }
    return rank.tieBreak < other.rank.tieBreak || !other.edges.lexicographicallyPrecedes(edges)
  }

  private mutating func weigh(_ table: FacetTable) {
    rank.keepsEverything = arrival.intact.contains(0)
    rank.intactWeight = table.weight(of: arrival.intact)
    rank.arrivingWeight = arrival.riders.reduce(table.weight(of: arrival.present)) {
      $0 + table.weight(ofNumber: $1.facet)
    }
    rank.inventedCount = arrival.invented.count
  }
}
