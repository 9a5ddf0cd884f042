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
  /// Whether text with a structure, such as a table, must be read as its records, and may not go on as one string.
  var needsRecords: Bool = false
  private let startsAtStructuredText: Bool

  /// A search for the best path from `source`.
  init(from source: Node, lastEdges: [Int], tail: [Int] = [], in graph: Graph) {
    firstEdges = graph.edges(leaving: source)
    sourceNode = source.recordType == nil ? nil : graph.numbers[source]
    self.lastEdges = lastEdges
    self.tail = tail
    startsAtStructuredText = graph.isStructuredText(source)
  }

  private final class Candidate {
    let path: Path
    /// The best rank that the path can still end with.
    let bestRank: Rank
    let isComplete: Bool

    init(_ path: Path, bestRank: Rank, isComplete: Bool) {
      self.path = path
      self.bestRank = bestRank
      self.isComplete = isComplete
    }
  }

  /// Past this many paths at one node, the search stops telling them apart by the nodes that they passed.
  private static let exactPathsPerNode: Int = 24

  func run(in graph: Graph) -> [Path] {
    var empty = Path(in: graph)
    empty.hasMetStructure = startsAtStructuredText
    guard let start = empty.appending(prefix, in: graph) else { return [] }
    let isLast = BitSet(lastEdges)
    let targets = graph.targets
    let bounds = BestCaseBounds(for: self, in: graph)
    var settled = [[Path]](repeating: [], count: graph.nodes.count)
    var found: [Path] = []
    var queue = Heap<Candidate> { $0.bestRank == $1.bestRank ? $0.path.precedes($1.path) : $0.bestRank < $1.bestRank }

    func extend(_ path: Path, by numbers: [Int]) {
      for number in numbers where !excluded.contains(number) {
        if needsRecords, path.hasMetStructure, graph.edges[number].handler.readsUnstructured { continue }
        let target = targets[number]
        if isLast.contains(number) {
          if let whole = path.appending([number] + tail, in: graph) {
            queue.insert(Candidate(whole, bestRank: whole.rank, isComplete: true))
          }
        } else if target != sourceNode, !path.edges.contains(where: { targets[$0] == target }),
          let next = path.appending(number, in: graph),
          let bestRank = bounds.bestRank(for: next, at: target, in: graph),
          !isDominated(next, by: settled[target], in: graph)
        {
          queue.insert(Candidate(next, bestRank: bestRank, isComplete: false))
        }
      }
    }

    extend(start, by: firstEdges)
    while found.count < limit, let candidate = queue.removeFirst(), let last = candidate.path.edges.last {
      let path = candidate.path
      let node = graph.targets[last]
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
      guard rival.dominates(path) else { return false }
      guard comparesNodes else { return true }
      return rival.edges.allSatisfy { used in path.edges.contains { graph.targets[$0] == graph.targets[used] } }
    }
  }
}
