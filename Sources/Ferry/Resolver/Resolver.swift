/// Finds the route that delivers the most of an item, runs it, and reports what was lost.
///
/// A resolver is immutable, and any number of tasks may use one at once.
public struct Resolver: Sendable {
  private final class Graphs: Sendable {
    /// A graph for each set of types whose handlers no plugin registered.
    let byExtraTypes: Locked<[Set<RecordType>: Graph]> = Locked([:])
  }

  package let catalog: Catalog
  private let graphs: Graphs = Graphs()

  /// Makes a resolver from plugins, whose order never matters.
  ///
  /// - Parameters:
  ///   - plugins: The plugins. Without any, `String`, `URL` and types with handlers of their own still travel.
  ///   - types: Further types to know, such as those of ``ContentType/declared(inInfoPlist:known:)``.
  /// - Throws: ``TransferError`` that lists every rival declaration, with the plugins that made it.
  public init(plugins: [any Plugin] = [], types: [ContentType] = []) throws {
    catalog = try Catalog(plugins: plugins, types: types)
  }

  /// The system's types and the plugins'.
  public var types: TypeTree { catalog.tree }

  /// The limits that the core and the plugins enforce.
  public var limits: [Limit] { catalog.limits }

  func planner(for items: [ItemProvider], to target: Node, passesThrough: Bool = true) -> Planner {
    var extra = Set(items.lazy.flatMap(\.representations).compactMap(\.node.recordType))
    if let type = target.recordType { extra.insert(type) }
    return Planner(
      graph: graph(adding: extra.subtracting(catalog.recordTypes)), tree: types,
      target: target.contentType.map { .bytes(types.canonical($0)) } ?? target, passesThrough: passesThrough)
  }

  private func graph(adding extra: Set<RecordType>) -> Graph {
    if let known = graphs.byExtraTypes.withLock({ $0[extra] }) { return known }
    let own = extra.flatMap(\.ownHandlers).map { handler in
      var handler = handler.resolved(in: types)
      handler.plugin = handler.ends.compactMap(\.recordType).first?.name ?? handler.plugin
      return handler
    }
    var taken: Set<[Node]> = []
    let built =
      own.isEmpty && !extra.isEmpty
      ? graph(adding: []) : Graph((catalog.handlers + own).filter { taken.insert($0.ends).inserted })
    graphs.byExtraTypes.withLock { $0[extra] = built }
    return built
  }
}
