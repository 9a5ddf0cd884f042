/// A question to a graph: the best paths from here to there.
///
/// Shortest-path search would be wrong, because losses overlap: of two ways to a node, the worse may win once a later
/// step has dropped what made the other better. So this goes best first over paths, and keeps at each node every path
/// that no other dominates.
struct Search: Hashable, Sendable {
  /// The edges that may be taken first.
  var firstEdges: [Int]
  /// The source, if it is a record type. Source bytes are a node of their own, which a path may meet again.
  var sourceNode: Int?
  /// The steps that were already taken.
  var prefix: [Int] = []
  /// A path ends with one of these edges, and then with all of `tail`.
  var lastEdges: [Int]
  var tail: [Int] = []
  var excluded: Set<Int> = []
  var limit: Int = 1

  private final class Candidate {
    let path: Path
    /// The best rank that the path can still end with.
    let hope: Rank
    let isComplete: Bool

    init(_ path: Path, hope: Rank, isComplete: Bool) {
      (self.path, self.hope, self.isComplete) = (path, hope, isComplete)
    }
  }

  /// Past this many paths at one node, the search stops telling them apart by the nodes that they passed.
  private static let exactPathsPerNode: Int = 24

  func run(in graph: Graph) -> [Path] {
    guard let start = Path(in: graph).appending(prefix, in: graph) else { return [] }
    let (isLast, targets) = (Bits(lastEdges), graph.targets)
    let outlook = Outlook(for: self, in: graph)
    var settled = [[Path]](repeating: [], count: graph.nodes.count)
    var found: [Path] = []
    var queue = Heap<Candidate> { $0.hope == $1.hope ? $0.path.precedes($1.path) : $0.hope < $1.hope }

    func extend(_ path: Path, by numbers: [Int]) {
      for number in numbers where !excluded.contains(number) {
        let target = targets[number]
        if isLast.contains(number) {
          if let whole = path.appending([number] + tail, in: graph) {
            queue.insert(Candidate(whole, hope: whole.rank, isComplete: true))
          }
        } else if target != sourceNode, !path.edges.contains(where: { targets[$0] == target }),
          let next = path.appending(number, in: graph), let hope = outlook.hope(for: next, at: target, in: graph),
          !isDominated(next, by: settled[target], in: graph)
        {
          queue.insert(Candidate(next, hope: hope, isComplete: false))
        }
      }
    }

    extend(start, by: firstEdges)
    while found.count < limit, let candidate = queue.removeFirst(), let last = candidate.path.edges.last {
      let (path, node) = (candidate.path, graph.targets[last])
      if candidate.isComplete {
        let rivals = found.filter { $0.edges.last.map { graph.targets[$0] } == node }
        if !rivals.contains(where: { $0.dominates(path) }) { found.append(path) }
      } else if !isDominated(path, by: settled[node], in: graph) {
        settled[node].append(path)
        extend(path, by: graph.outgoing[node])
      }
    }
    return found
  }

  /// A better path may have used up a node that the worse one can still pass. That matters only where going round
  /// in a circle could help, which takes a step that folds.
  private func isDominated(_ path: Path, by rivals: [Path], in graph: Graph) -> Bool {
    let comparesNodes = graph.hasFolds && rivals.count < Self.exactPathsPerNode
    return rivals.contains { rival in
      rival.dominates(path)
        && (!comparesNodes
          || rival.edges.allSatisfy { used in path.edges.contains { graph.targets[$0] == graph.targets[used] }
          })
    }
  }
}
