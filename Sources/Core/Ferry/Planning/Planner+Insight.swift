// The search for one representation's best paths, which heeds what is known of its content.
extension Planner {
  /// The best paths from bytes or values, with the search that found them and the type that they are read as.
  struct Finding {
    var source: Node
    var search: Search
    var paths: [Path]
  }

  func find(from source: Node, knowing insight: Insight, endingWith last: [Int], tail: [Int], limit: Int) -> Finding {
    /// Searches from `node` or, for a part, from the step that hands that over.
    func finding(from node: Node, after opener: Int?) -> Finding {
      var search = Search(from: node, lastEdges: last, tail: tail, in: graph)
      search.limit = limit
      search.prefix = opener.map { [$0] } ?? []
      // An archive's files can only be put together as records.
      if let opener, graph.edges[opener].handler.readsArchive {
        search.firstEdges.removeAll { !graph.edges[$0].handler.isReader }
      }
      return Finding(source: opener == nil ? node : source, search: search, paths: graph.paths(search))
    }

    let opener = insight.partType == nil ? nil : opener(of: source, unlessAmong: last)
    var best = finding(from: opener == nil ? source : .bytes(insight.partType ?? .data), after: opener)
    for type in insight.secondChoices where opener != nil || insight.partType == nil {
      var rival = finding(from: .bytes(type), after: opener)
      guard rival.paths.first?.rank.deliversFarMore(than: best.paths.first?.rank) == true else { continue }
      // That makes its writer no better a choice than another.
      if let rank = best.paths.first?.rank { rival.setRanks(to: rank) }
      best = rival
    }
    if best.paths.isEmpty, opener != nil { best = finding(from: source, after: nil) }
    return avoiding(insight.unlikelyRecords, in: best)
  }

  /// A way on which a table comes as its rows and not as one string, if there is such a way.
  func readingRecords(in found: Finding) -> Finding {
    let takesText = found.paths.first?.edges.contains { graph.edges[$0].handler.readsUnstructured }
    guard takesText == true else { return found }
    var other = found
    other.search.needsRecords = true
    other.paths = graph.paths(other.search)
    return other.paths.isEmpty ? found : other
  }

  /// The edge that hands over the parts of `source`, unless one step leads from there to the end.
  private func opener(of source: Node, unlessAmong last: [Int]) -> Int? {
    let leaving = graph.edges(leaving: source)
    return leaving.contains(where: last.contains) ? nil : leaving.first { graph.edges[$0].handler.opensInput }
  }

  /// A way past some types of record or, if there is none, the way through them as a last resort.
  private func avoiding(_ records: Set<Node>, in found: Finding) -> Finding {
    guard !records.isEmpty else { return found }
    var other = found
    other.search.excluded.formUnion(records.flatMap(graph.edges(entering:)))
    other.paths = graph.paths(other.search)
    guard other.paths.isEmpty else { return other }
    var last = found
    last.setRanks(to: Rank(keepsEverything: false))
    return last
  }
}

extension Planner.Finding {
  fileprivate mutating func setRanks(to rank: Rank) {
    for index in paths.indices { paths[index].rank = rank }
  }
}
