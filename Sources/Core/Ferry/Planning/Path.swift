/// Steps through a graph, with what they leave.
struct Path: Sendable {
  /// Edges are numbered in the order of their names, so these also break the last tie.
  private(set) var edges: [Int] = []
  private(set) var surviving: SurvivingFacets
  var rank: Rank = Rank()
  /// Whether it has been at text with a structure, or at text that a converter made. No reader of prose may get those.
  var hasMetStructure: Bool = false

  /// Whether it ends with output, of which no further records may be made.
  private var isAtOutput: Bool = false

  init(in graph: Graph) {
    surviving = SurvivingFacets(everythingIn: graph.facets)
    weigh(graph.facets)
  }

  func appending(_ number: Int, in graph: Graph) -> Path? {
    let edge = graph.edges[number]
    if let last = edges.last, graph.isWayRound(last, then: number) { return nil }
    guard mayTake(edge.handler), let surviving = surviving.passing(edge.effect) else { return nil }
    var next = self
    next.isAtOutput = edge.handler.writesOnlyOutput || (isAtOutput && edge.handler.isWriter)
    next.hasMetStructure = hasMetStructure || edge.makesProse || graph.isStructuredText[graph.targets[number]]
    next.edges.append(number)
    next.surviving = surviving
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
      other.hasMetStructure || !hasMetStructure, other.isAtOutput || !isAtOutput, surviving.covers(other.surviving)
    else { return false }
    return rank.tieBreak < other.rank.tieBreak || !other.edges.lexicographicallyPrecedes(edges)
  }

  private func mayTake(_ handler: Handler) -> Bool {
    if hasMetStructure && handler.readsProse { return false }
    return !(isAtOutput && (handler.output.contentType == nil || handler.holdsParts))
  }

  private mutating func weigh(_ table: FacetTable) {
    rank.keepsEverything = surviving.intact.contains(0)
    rank.intactWeight = table.weight(of: surviving.intact)
    rank.arrivingWeight = surviving.riders.reduce(table.weight(of: surviving.present)) {
      $0 + table.weight(ofNumber: $1.facet)
    }
    rank.inventedCount = surviving.invented.count
  }
}
