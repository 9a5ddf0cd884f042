/// The most that can still arrive intact from each node, which keeps a search from paths that only look good so far.
///
/// It is found backwards from the end, best ways first. It follows the first 128 facets, and takes the rest as kept.
struct BestCaseBounds {
  /// Stands for some ways to the end, none of which keeps other facets than these, or more weight.
  private struct Bound {
    let facets: UInt128
    let weight: Int

    func covers(_ other: Bound) -> Bool { other.weight <= weight && other.facets & ~facets == 0 }
    func joining(_ other: Bound) -> Bound { Bound(facets: facets | other.facets, weight: max(weight, other.weight)) }
  }

  private static let boundsPerNode: Int = 32

  private var bounds: [[Bound]]
  /// Stands for the ways that were not followed, because a better one had reached the start.
  private var unexplored: Bound?

  init(for search: Search, in graph: Graph) {
    bounds = Array(repeating: [], count: graph.nodes.count)
    let stopsEarly = search.limit == 1 && search.prefix.isEmpty
    let isFirst = BitSet(stopsEarly ? search.firstEdges.filter { !search.excluded.contains($0) } : [])
    let keeps = graph.keptFacets
    let table = graph.facets
    func way(_ later: Bound, before edge: Int) -> (edge: Int, bound: Bound) {
      let facets = later.facets & keeps[edge]
      let weight = facets == later.facets ? later.weight : min(later.weight, table.weight(atMost: facets))
      return (edge, Bound(facets: facets, weight: weight))
    }
    let afterwards = search.tail.reduce(table.all.low) { $0 & keeps[$1] }
    var pending = search.lastEdges.map {
      way(Bound(facets: afterwards, weight: table.weight(atMost: afterwards)), before: $0)
    }
    var hasReachedStart = false
    while !hasReachedStart, let heaviest = pending.lazy.map({ $0.bound.weight }).max() {
      var batch = pending.filter { $0.bound.weight == heaviest }
      pending.removeAll { $0.bound.weight == heaviest }
      while let (edge, bound) = batch.popLast() {
        hasReachedStart = hasReachedStart || isFirst.contains(edge)
        for node in graph.sources[edge] {
          guard let added = add(bound, at: node) else { continue }
          for earlier in graph.incoming[node] {
            let next = way(added, before: earlier)
            if next.bound.weight >= heaviest { batch.append(next) } else { pending.append(next) }
          }
        }
      }
    }
    unexplored = pending.reduce(nil) { $0?.joining($1.bound) ?? $1.bound }
  }

  /// A rank that no continuation of `path` can beat, or `nil` if there is none.
  func bestRank(for path: Path, at node: Int, in graph: Graph) -> Rank? {
    guard unexplored != nil || !bounds[node].isEmpty else { return nil }
    var rank = path.rank
    rank.keepsEverything = false
    rank.intactWeight = 0
    func consider(_ bound: Bound) {
      let intact = bound.facets & path.surviving.intact.low
      rank.keepsEverything = rank.keepsEverything || intact & 1 == 1
      rank.intactWeight = max(rank.intactWeight, min(bound.weight, graph.facets.weight(atMost: intact)))
    }
    bounds[node].forEach(consider)
    unexplored.map(consider)
    rank.intactWeight = min(rank.intactWeight, path.rank.intactWeight)
    if !graph.approximates { rank.arrivingWeight = rank.intactWeight }
    return rank
  }

  /// The bound as it was added, unless it says nothing new.
  private mutating func add(_ bound: Bound, at node: Int) -> Bound? {
    guard !bounds[node].contains(where: { $0.covers(bound) }) else { return nil }
    // Joining two bounds promises more than any one way keeps, which costs time but never a route.
    let added = bounds[node].count == Self.boundsPerNode ? bounds[node].removeLast().joining(bound) : bound
    bounds[node].append(added)
    return added
  }
}
