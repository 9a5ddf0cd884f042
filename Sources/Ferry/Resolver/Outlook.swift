/// The most that can still arrive intact from each node, which keeps a search from paths that only look good so far.
struct Outlook {
  /// Stands for some ways to the end, none of which keeps other facets than these, or more weight.
  private struct Bound: Equatable {
    let facets: Bits
    let weight: Int

    func covers(_ other: Bound) -> Bool { other.weight <= weight && other.facets.isSubset(of: facets) }
  }

  private static let boundsPerNode: Int = 4

  private var bounds: [[Bound]]

  init(lastEdges: [Int], tail: [Int], in graph: Graph) {
    bounds = Array(repeating: [], count: graph.nodes.count)
    // By weight, so that the best ways come first and stay apart.
    var pending: [Int: [(node: Int, bound: Bound)]] = [:]
    func offer(_ later: Bound, before edge: Int) {
      let facets = later.facets & graph.edges[edge].effect.keeps
      var bound = Bound(facets: facets, weight: min(later.weight, graph.facets.weight(of: facets)))
      for node in graph.sources[edge] where !bounds[node].contains(where: { $0.covers(bound) }) {
        // Joining two bounds promises more than any one way keeps, which costs time but never a route.
        if bounds[node].count == Self.boundsPerNode, let last = bounds[node].popLast() {
          bound = Bound(facets: last.facets | bound.facets, weight: max(last.weight, bound.weight))
        }
        bounds[node].append(bound)
        pending[bound.weight, default: []].append((node, bound))
      }
    }
    let afterwards = tail.reduce(graph.facets.all) { $0 & graph.edges[$1].effect.keeps }
    for edge in lastEdges { offer(Bound(facets: afterwards, weight: .max), before: edge) }
    while let heaviest = pending.keys.max(), let batch = pending.removeValue(forKey: heaviest) {
      for (node, bound) in batch where bounds[node].contains(bound) {
        for edge in graph.incoming[node] { offer(bound, before: edge) }
      }
    }
  }

  func leadsThere(from node: Int) -> Bool { !bounds[node].isEmpty }

  /// A rank that no continuation of `path` can beat.
  func hope(for path: Path, at node: Int, in graph: Graph) -> Rank {
    var rank = path.rank
    (rank.keepsEverything, rank.intactWeight) = (false, 0)
    for bound in bounds[node] {
      let intact = bound.facets & path.arrival.intact
      rank.keepsEverything = rank.keepsEverything || intact.contains(0)
      rank.intactWeight = max(rank.intactWeight, min(bound.weight, graph.facets.weight(of: intact)))
    }
    if !graph.approximates { rank.arrivingWeight = rank.intactWeight }

    return rank
  }
}
