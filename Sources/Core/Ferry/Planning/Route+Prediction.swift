extension Route {
  /// Predicts what `path` may lose.
  ///
  /// - Parameters:
  ///   - path: The steps.
  ///   - source: Where they start.
  ///   - held: What the source's values hold, if they are at hand.
  ///   - graph: The graph that the path is in.
  init(_ path: Path, from source: Node, holding held: Set<Facet>?, in graph: Graph) {
    let handlers = path.edges.map { graph.edges[$0].handler }
    let nodes = [source] + handlers.map(\.output)
    let number = graph.facets.number(of:)
    var atStake: Set<Facet> = []
    var absent: Set<Facet> = []
    var mayDropUnknown = handlers.contains { $0.fidelity.isUnverified }
    // Each record type adds what it can hold, as far as that can have come through: reading reveals facets.
    var taken = Path(in: graph)
    for (index, node) in nodes.enumerated() {
      if index > 0 { taken = taken.appending(path.edges[index - 1], in: graph) ?? taken }
      guard let type = node.recordType else { continue }
      let possible = type.possibleFacets == [.unknown] ? nil : type.possibleFacets
      let isJudgedByValues = index == 0 && held != nil
      // A type that does not say may hold whatever the next step speaks of.
      var revealed =
        possible ?? Set(handlers.dropFirst(index).first?.fidelity.fates.keys.filter { $0.whole == nil } ?? [])
      // A reader may put facets of its own format into a record type that knows nothing of them.
      if index > 0, handlers[index - 1].isReader { revealed.formUnion(handlers[index - 1].fidelity.keptWholes) }
      if index == 0, let held {
        absent = revealed.subtracting(held)
        revealed = held
      }
      atStake.formUnion(revealed.filter { taken.surviving.present.contains(number($0)) })
      if possible == nil, !isJudgedByValues, index < handlers.count, !handlers[index].needsNoAudit {
        mayDropUnknown = true
      }
    }
    atStake.subtract(absent)
    // A facet that may go whole stands for its parts.
    let parts = graph.facets.parts.filter { part in
      guard let whole = part.whole, atStake.contains(whole) else { return false }
      return path.surviving.present.contains(number(whole))
    }
    let doubtful = atStake.union(parts).filter { !path.surviving.intact.contains(number($0)) }
    let approximated = doubtful.filter { path.surviving.contains(number($0)) }
    var dropped = doubtful.subtracting(approximated)
    if mayDropUnknown { dropped.insert(.unknown) }
    self.init(
      source: source.contentType, target: nodes.last?.contentType, steps: handlers.map(\.step),
      mayDrop: dropped.sorted(), mayApproximate: approximated.sorted(),
      mayInvent: Set(handlers.flatMap(\.fidelity.invented)).sorted(),
      mayFail: handlers.contains(where: \.dependsOnContent),
      description: nodes.map(\.description).joined(separator: " -> "))
  }
}

extension Fidelity {
  fileprivate var keptWholes: [Facet] { fates.filter { $0.value == .kept && $0.key.whole == nil }.map(\.key) }
}
