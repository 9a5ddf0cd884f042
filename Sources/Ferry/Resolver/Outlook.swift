/// The most that can still arrive intact from each node, which keeps a search away from paths that only look good so far.
struct Outlook {
  private static let setsPerNode: Int = 3

  /// For each node, sets of facets. Whatever a way from there to the end keeps is within one of them.
  private var keepable: [[Bits]]

  init(lastEdges: [Int], tail: [Int], in graph: Graph) {
    keepable = Array(repeating: [], count: graph.nodes.count)
    var pending = Heap<(weight: Int, node: Int, keeps: Bits)> { $0.weight > $1.weight }
    func offer(_ keeps: Bits, before edge: Int) {
      let keeps = keeps & graph.edges[edge].effect.keeps
      for node in graph.sources[edge] where !keepable[node].contains(where: keeps.isSubset) {
        keepable[node].removeAll { $0.isSubset(of: keeps) }
        // A union promises more than any one way keeps, which costs time but never a route.
        let added = keepable[node].count < Self.setsPerNode ? keeps : keepable[node].removeLast() | keeps
        keepable[node].append(added)
        pending.insert((added.count, node, added))
      }
    }
    let afterwards = tail.reduce(graph.facets.all) { $0 & graph.edges[$1].effect.keeps }
    for edge in lastEdges { offer(afterwards, before: edge) }
    while let (_, node, keeps) = pending.removeFirst() {
      guard keepable[node].contains(keeps) else { continue }
      for edge in graph.incoming[node] { offer(keeps, before: edge) }
    }
  }

  func leadsThere(from node: Int) -> Bool { !keepable[node].isEmpty }

  /// A rank that no continuation of `path` can beat.
  func hope(for path: Path, at node: Int, _ table: FacetTable) -> Rank {
    var rank = path.rank
    (rank.keepsEverything, rank.intactWeight) = (false, 0)
    for keeps in keepable[node] {
      let intact = keeps & path.arrival.intact
      rank.keepsEverything = rank.keepsEverything || intact.contains(0)
      rank.intactWeight = max(rank.intactWeight, table.weight(of: intact))
    }
    return rank
  }
}
