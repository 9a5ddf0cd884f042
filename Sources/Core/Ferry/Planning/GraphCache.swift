/// A catalog's graph, and one for each set of record types that bring handlers which no plugin registered.
final class GraphCache: Sendable {
  let catalog: Catalog
  private let byExtraTypes: Locked<[Set<RecordType>: Graph]> = Locked([:])

  /// The record types whose handlers are the same in every transfer.
  private let settledTypes: Set<RecordType>

  init(_ catalog: Catalog) {
    self.catalog = catalog
    settledTypes = catalog.recordTypes.subtracting(
      catalog.handlers.filter(\.readsSubtypesIfAskedFor).compactMap(\.output.recordType))
  }

  func planner(for items: [ItemProvider], to target: Node, passesThrough: Bool = true) -> Planner {
    // Loops, because the generic types of a lazy chain take a twentieth of the tool's start-up to make.
    var recordTypes: Set<RecordType> = []
    func add(_ type: RecordType?) {
      if let type { recordTypes.insert(type) }
    }

    add(target.recordType)
    for item in items {
      for representation in item.representations { add(representation.node.recordType) }
      for stage in item.stages {
        add(stage.input)
        add(stage.output)
      }
    }
    let graph = graph(adding: recordTypes.subtracting(settledTypes))
    let target = target.contentType.map { .bytes(catalog.tree.canonical($0)) } ?? target
    return Planner(graph: graph, tree: catalog.tree, target: target, passesThrough: passesThrough)
  }

  private func graph(adding extra: Set<RecordType>) -> Graph {
    if let known = byExtraTypes.withLock({ $0[extra] }) { return known }
    let built = build(adding: extra)
    byExtraTypes.withLock { $0[extra] = built }
    return built
  }

  private func build(adding extra: Set<RecordType>) -> Graph {
    let own = extra.flatMap(\.ownHandlers).map { handler in
      var handler = handler
      handler.resolve(in: catalog.tree)
      handler.plugin = (handler.input.recordType ?? handler.output.recordType)?.name ?? handler.plugin
      return handler
    }
    if own.isEmpty { return extra.isEmpty ? Graph(catalog.handlers) : graph(adding: []) }
    // A plugin's handler wins over a type's own between the same two ends.
    var taken: Set<Handler.Ends> = []
    var handlers = (catalog.handlers + own).filter { taken.insert($0.ends).inserted }
    for index in handlers.indices where handlers[index].readsSubtypesIfAskedFor {
      let isAskedFor = handlers[index].output.recordType.map(extra.contains) == true
      handlers[index].readsOnlyInputOfItsType = !isAskedFor
    }
    return Graph(handlers)
  }
}
