// Routes avoid a special kind of record, such as a cache, unless the target needs it. Each record may still turn off to it.
extension Graph {
  /// The best paths that convert nothing to a special kind only to convert it further, if there are such.
  func pathsPastSpecialKinds(_ search: Search) -> [Path]? {
    let isTurningOff = search.firstEdges.count == 1 && edges[search.firstEdges[0]].handler.narrows
    guard !isTurningOff else { return nil }
    var general = search
    for kind in edges.indices.filter({ edges[$0].handler.narrows }).map({ targets[$0] }) {
      let isWanted = search.lastEdges.contains { last in
        targets[last] == kind || (edges[last].handler.isWriter && sources[last].contains(kind))
      }
      if !isWanted { general.excluded.formUnion(incoming[kind].filter { edges[$0].handler.isConverter }) }
    }
    guard general != search, case let paths = general.run(in: self), !paths.isEmpty else { return nil }
    return paths
  }

  /// The way by a special kind that a record tries before it takes the `planned` converter.
  ///
  /// - Parameters:
  ///   - node: Where the record stands.
  ///   - planned: The rest of its best route.
  ///   - search: What has found that route, with the edges that led to `node` as its prefix.
  func wayBySpecialKind(from node: Node, besides planned: ArraySlice<Int>, _ search: Search) -> ArraySlice<Int>? {
    guard let next = planned.first.map({ edges[$0].handler }), next.isConverter, !next.narrows,
      let turn = edges(leaving: node).first(where: { edges[$0].handler.narrows })
    else { return nil }
    var search = search
    search.firstEdges = [turn]
    guard let way = paths(search).first?.edges.dropFirst(search.prefix.count) else { return nil }
    let kind = edges[turn].handler.output.recordType?.type as? any FacetedRecord.Type
    let facets = kind?.possibleFacets ?? []
    return worth(of: facets, after: way) > worth(of: facets, after: planned) ? way : nil
  }

  /// Whether two converters in a row lead from a special kind to a type for which that has a converter of its own.
  ///
  /// That one knows the kind best, although the others may declare more, such as paths, of which a cache has none.
  func isWayRound(_ first: Int, then second: Int) -> Bool {
    guard edges[first].handler.isConverter, edges[second].handler.isConverter, let kind = sources[first].first,
      incoming[kind].contains(where: { edges[$0].handler.narrows })
    else { return false }
    return outgoing[kind].contains { targets[$0] == targets[second] }
  }

  /// Each facet counts twice if it arrives intact, and once if it arrives at all.
  private func worth(of facets: Set<Facet>, after way: ArraySlice<Int>) -> Int {
    func worth(of facet: Facet) -> Int {
      var carrier = facet
      var worth = 2 * facet.weight
      for number in way {
        switch edges[number].handler.fidelity.fate(of: carrier) {
        case .kept, .atRisk: continue
        case .dropped: return 0
        case .folded(let other): carrier = other
        case .approximated: break
        }
        worth = facet.weight
      }
      return worth
    }
    return facets.map(worth).reduce(0, +)
  }
}
