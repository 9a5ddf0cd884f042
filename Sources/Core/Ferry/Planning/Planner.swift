import FerryBasics

/// A path from one of an item's representations.
struct Plan: Sendable {
  /// The representation's position in its item.
  let index: Int
  let source: Node
  let path: Path
  /// The edges that the item's values are known to be declined by.
  var excluded: Set<Int> = []
  /// Whether text with a structure must be read as its records, on other ways from the source too.
  var needsRecords: Bool = false
  /// The type of the stage at which the path ends, unless it goes all the way.
  var stageType: RecordType?
  /// What is known of the steps between the reader and the destination, if the path ends at a stage.
  var onward: [Fidelity]?
}

/// Chooses routes for items. It loads nothing.
struct Planner: Sendable {
  /// Which writers may end a route. A type's own come first, so that its versions do not compete.
  private enum Writers: CaseIterable {
    case ofTarget, ofSubtypes
  }

  let graph: Graph
  let tree: TypeTree
  let target: Node
  /// Whether bytes of the requested type are handed over as they are.
  let passesThrough: Bool
  /// Whether each record gets an output of its own.
  var splits: Bool = false

  /// The item's plans, best first, with at most `limit` from each representation.
  func plans(for item: ItemProvider, limit: Int = 1) -> [Plan] {
    for writers in Writers.allCases {
      let plans = plans(for: item, endingWith: lastEdges(writers), tail: [], direct: true, limit: limit)
      if !plans.isEmpty { return plans }
    }
    return []
  }

  /// A plan for each item. If `sharingWriter`, they all end with one writer and the transcoders after it.
  func plans(for items: [ItemProvider], sharingWriter: Bool) throws -> (plans: [Plan], tail: [Int]) {
    guard sharingWriter else {
      let plans = try items.map { item in
        guard let plan = self.plans(for: item).first else { throw noRoute(from: item) }
        return plan
      }
      guard target.contentType != nil else { return (plans, []) }
      let edges = plans.first?.path.edges ?? []
      let writer = edges.lastIndex { graph.edges[$0].handler.isWriter }
      return (plans, Array(edges[(writer ?? 0)...]))
    }
    for writers in Writers.allCases {
      let choices = tails(endingWith: lastEdges(writers)).compactMap { tail in choice(for: items, tail: tail) }
      // The item that fares worst decides, then the next worst.
      if let best = choices.min(by: { $0.ranks.lexicographicallyPrecedes($1.ranks) }) { return (best.plans, best.tail) }
    }
    if let stranded = items.first(where: { plans(for: $0).isEmpty }) { throw noRoute(from: stranded) }
    throw TransferError(
      .noRoute, "the inputs cannot be merged into one \(target.contentType?.displayName ?? "result")",
      advice: "convert each file by itself")
  }

  func route(_ plan: Plan, of item: ItemProvider) -> Route {
    let records = item.representations[plan.index].values?.compactMap { $0 as? any FacetedRecord }
    let held = records.flatMap { $0.isEmpty ? nil : $0.reduce(into: Set<Facet>()) { $0.formUnion($1.facets) } }
    return Route(plan.path, from: plan.source, holding: held, in: graph)
  }

  /// The types that the item can be had as, best first.
  func availableTypes(for item: ItemProvider, where isWanted: (ContentType) -> Bool = { _ in true }) -> [ContentType] {
    let offered = item.representations.compactMap { source(of: $0).contentType }
    let ranked = (offered + graph.writableTypes).withoutRepeats.filter(isWanted).compactMap { type in
      let planner = Planner(graph: graph, tree: tree, target: .bytes(type), passesThrough: true)
      return planner.plans(for: item).first.flatMap { overfills($0, of: item) ? nil : (type: type, rank: $0.path.rank) }
    }
    // The sort is stable, so what is offered stays ahead of its own ancestors.
    return ranked.sorted { $0.rank < $1.rank }.map(\.type)
  }

  func noRoute(from item: ItemProvider) -> TransferError {
    let offered = item.representations.map { source(of: $0).description }.joined(separator: ", ")
    let sources = item.representations.map(source(of:))
    if let error = refusal(of: item, holding: sources) { return error }
    let reachable = availableTypes(for: item).filter { type in
      !sources.contains { $0.contentType?.conforms(to: type) == true }
    }
    let alternatives =
      reachable.isEmpty
      ? "no plugin can make anything else of it"
      : "it can be had as \(reachable.map(\.identifier).joined(separator: ", "))"
    var error = TransferError(
      .noRoute, "no route from \(offered.isEmpty ? "an empty item" : offered) to \(target)",
      advice: item.adviceOnMistakenOffer ?? item.types.lazy.compactMap { tree.advice[$0] }.first ?? alternatives)
    error.location.file = item.label
    return error
  }

  /// The error for text with a structure that no plugin reads, which names the format.
  private func refusal(of item: ItemProvider, holding sources: [Node]) -> TransferError? {
    guard sources.count == 1, let type = sources[0].contentType, graph.isStructuredText(sources[0]) else { return nil }
    let handlers = graph.edges(leaving: sources[0]).map { graph.edges[$0].handler }
    guard handlers.allSatisfy(\.readsUnstructured) else { return nil }
    var error = TransferError(.noRoute, "this is \(type.displayName.withArticle), which no plugin can read")
    error.location.file = item.label
    return error
  }

  /// Whether several of the item's values would reach a writer that holds one.
  private func overfills(_ plan: Plan, of item: ItemProvider) -> Bool {
    guard let values = item.representations[plan.index].values, let last = plan.path.edges.last,
      graph.edges[last].handler.writesOneRecord,
      !plan.path.edges.contains(where: { graph.edges[$0].handler.isReader })
    else { return false }
    let arriving = values.lazy.filter {
      TrackedRecord.isContent($0) && graph.edge(on: plan.path, decliningAllOf: [$0]) == nil
    }
    return arriving.prefix(2).count > 1
  }

  private func source(of representation: Representation) -> Node {
    guard let type = representation.node.contentType.map(tree.canonical) else { return representation.node }
    // A type that no plugin declares was unknown to detection, but the file's name may narrow the answer now.
    guard let tag = representation.unknownExtension else { return .bytes(type) }
    var general = type
    if type.isDynamic { general = .data } else if type.conforms(to: .plainText) { general = .text }
    let named = graph.nodes.lazy.compactMap(\.contentType).first {
      $0.extensions.contains(tag) && $0.conforms(to: general)
    }
    return .bytes(named ?? type)
  }

  /// The edges that may end a route.
  private func lastEdges(_ writers: Writers) -> [Int] {
    guard writers == .ofSubtypes else { return graph.edges(entering: target) }
    guard let type = target.contentType else { return [] }
    let subtypes = graph.writableTypes.filter { $0 != type && $0.conforms(to: type) }
    let edges = subtypes.flatMap { graph.edges(entering: .bytes($0)) }
    // Who asks for a contact's image wants the photo, and no map that is drawn in its place.
    let hasOwnWriter = !graph.edges(entering: target).isEmpty
    return hasOwnWriter ? edges.filter { !graph.edges[$0].handler.writesOnlyOutput } : edges
  }

  private func plans(for item: ItemProvider, endingWith last: [Int], tail: [Int], direct: Bool, limit: Int) -> [Plan] {
    var plans: [Plan] = []
    for (index, representation) in item.representations.enumerated() {
      var source = source(of: representation)
      var search = Search(from: source, lastEdges: last, tail: tail, in: graph)
      var paths = [Path(in: graph)]
      if !direct || !isAtTarget(source) {
        var found = find(from: source, knowing: representation.insight, endingWith: last, tail: tail, limit: limit)
        if looksAtEachRecord(of: item) { found = readingRecords(in: found) }
        source = found.source
        search = found.search
        paths = found.paths
      }
      if let values = representation.values {
        while let best = paths.first, let declining = graph.edge(on: best, decliningAllOf: values) {
          search.excluded.insert(declining)
          paths = graph.paths(search)
        }
        paths = paths.prefix(1) + paths.dropFirst().filter { graph.edge(on: $0, decliningAllOf: values) == nil }
      }
      for var path in paths {
        if direct && !passesThrough { path = graph.rewriting(path, from: source) }
        path.rank.providerOrder = index
        plans.append(
          Plan(index: index, source: source, path: path, excluded: search.excluded, needsRecords: search.needsRecords))
      }
    }
    return plans.sorted { $0.path.precedes($1.path) }
  }

  /// Whether the records of an item are filtered, merged or split on their way to bytes, whatever their type.
  private func looksAtEachRecord(of item: ItemProvider) -> Bool {
    target.contentType != nil && (splits || item.stages.contains { $0.input == nil })
  }

  private func isAtTarget(_ source: Node) -> Bool {
    guard let wanted = target.contentType else { return source == target }
    return passesThrough && source.contentType?.conforms(to: wanted) == true
  }

  /// Each writer that leads to one of `last`, with the fewest transcoders between.
  private func tails(endingWith last: [Int]) -> [[Int]] {
    var tails = last.map { [$0] }
    var seen = Set(last)
    var index = 0
    while index < tails.count {
      let tail = tails[index]
      index += 1
      guard let input = graph.edges[tail[0]].handler.input.contentType else { continue }
      let feeding = graph.writableTypes.filter { $0.conforms(to: input) }.flatMap { graph.edges(entering: .bytes($0)) }
      tails += feeding.filter { seen.insert($0).inserted }.map { [$0] + tail }
    }
    return tails.filter { graph.edges[$0[0]].handler.isWriter }
  }

  private func choice(for items: [ItemProvider], tail: [Int]) -> (plans: [Plan], tail: [Int], ranks: [Rank])? {
    var chosen: [Plan] = []
    for item in items {
      let rest = Array(tail.dropFirst())
      if let plan = plans(for: item, endingWith: [tail[0]], tail: rest, direct: false, limit: 1).first {
        chosen.append(plan)
      } else {
        // In a merge, a value that a step declines is skipped and reported like any other record.
        guard items.count > 1,
          let plan = plans(for: item.hidingValues, endingWith: [tail[0]], tail: rest, direct: false, limit: 1).first
        else { return nil }
        chosen.append(plan)
      }
    }
    return (chosen, tail, chosen.map(\.path.rank).sorted(by: >))
  }
}
