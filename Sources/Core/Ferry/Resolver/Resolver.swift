/// Finds the route that delivers the most of an item, runs it, and reports what was lost.
///
/// A resolver is immutable, and any number of tasks may use one at once.
public struct Resolver: Sendable {
  let graphs: GraphCache

  /// Makes a resolver from plugins, whose order never matters.
  ///
  /// - Parameters:
  ///   - plugins: The plugins. Without any, `String`, `URL` and types with handlers of their own still travel.
  ///   - types: Further types to know, such as those of ``ContentType/declared(inInfoPlist:known:)``.
  /// - Throws: ``TransferError`` that lists every rival declaration, with the plugins that made it.
  public init(plugins: [any Plugin] = [], types: [ContentType] = []) throws {
    graphs = GraphCache(try Catalog(plugins: plugins, types: types))
  }

  /// The system's types and the plugins'.
  public var types: TypeTree { catalog.tree }

  /// The limits that the core and the plugins enforce.
  package var limits: [Limit] { catalog.limits }

  package var catalog: Catalog { graphs.catalog }
}
