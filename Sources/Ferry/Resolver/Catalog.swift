/// What a list of plugins comes to, once their declarations are checked against one another.
package struct Catalog: Sendable {
  package let pluginNames: [String]
  package let handlers: [Handler]
  /// The types that each plugin unwraps and wraps.
  package let envelopeTypes: [String: [ContentType]]
  let tree: TypeTree
  let envelopes: [ContentType: Envelope]
  let recordTypes: Set<RecordType>
  let limits: [Limit]

  private typealias Entry = (name: String, registry: Registry)

  init(plugins: [any Plugin], types: [ContentType]) throws {
    var problems: [String] = []
    var all = [CorePlugin(types: types)] + plugins
    var index = 0
    while index < all.count {
      for needed in all[index].dependencies where !all.contains(where: { $0.name == needed.name }) {
        all.append(needed)
      }
      index += 1
    }
    let entries: [Entry] = all.sorted { $0.name < $1.name }.map { plugin in
      var registry = Registry()
      plugin.register(in: &registry)
      return (plugin.name, registry)
    }
    pluginNames = entries.map(\.name)
    problems += Dictionary(grouping: pluginNames, by: \.self).filter { $1.count > 1 }.map {
      "two plugins are named '\($0.key)'"
    }

    let declared = entries.flatMap { entry in
      entry.registry.declaredTypes.filter(TypeTree.system.isNews).map { (entry.name, $0) }
    }
    var agreed: [ContentType] = []
    for (type, claims) in Dictionary(grouping: declared, by: \.1) {
      let full = claims.filter { !$0.1.isReference }
      if let first = full.first, full.contains(where: { !$0.1.declaresTheSame(as: first.1) }) {
        problems.append("\(type) is declared differently by \(Self.list(full.map(\.0)))")
      } else {
        agreed.append(full.first?.1 ?? type)
      }
    }
    var tree = TypeTree.system
    do {
      tree = try TypeTree(agreed.map { $0.withParents($0.parents.map { ContentType($0.identifier) }) })
    } catch let error as TransferError {
      problems.append(error.description)
    }
    tree.detectors += entries.flatMap(\.registry.detectors)
    self.tree = tree

    let wrappers = entries.flatMap { entry in entry.registry.envelopes.map { (entry.name, $0) } }
    let wrappersByType = Dictionary(grouping: wrappers) { tree.canonical($0.1.type) }
    problems += wrappersByType.filter { $1.count > 1 }.map { "\($0) is unwrapped by \(Self.list($1.map(\.0)))" }
    envelopes = wrappersByType.compactMapValues(\.first?.1)
    envelopeTypes = Dictionary(grouping: wrappers, by: \.0).mapValues { $0.map(\.1.type) }
    recordTypes = Set(entries.flatMap(\.registry.recordTypes))
    limits = entries.flatMap(\.registry.limits).uniqued().sorted { $0.name < $1.name }
    handlers = Self.handlers(of: entries, in: tree, problems: &problems)
    guard problems.isEmpty else {
      throw TransferError(.invalidDeclaration, problems.sorted().joined(separator: "; "))
    }
  }

  private static func handlers(of entries: [Entry], in tree: TypeTree, problems: inout [String]) -> [Handler] {
    var claims: [(handler: Handler, replaces: Bool)] = []
    var added: Set<RecordType> = []
    for (name, registry) in entries {
      let own = zip(registry.recordTypes, registry.ownHandlers).flatMap { added.insert($0).inserted ? $1 : [] }
      for (list, replaces) in [(own + registry.handlers, false), (registry.replacements, true)] {
        for var handler in list.map({ $0.resolved(in: tree) }) {
          handler.plugin = name
          claims.append((handler, replaces))
        }
      }
    }
    return Dictionary(grouping: claims, by: \.handler.ends).values.compactMap { rivals in
      let winners = rivals.contains(where: \.replaces) ? rivals.filter(\.replaces) : rivals
      if winners.count > 1 {
        let names = list(winners.map(\.handler.plugin))
        let verb = winners[0].replaces ? "replaced" : "handled"
        let advice = winners[0].replaces ? "" : " (only one may add it; another may replace it)"
        problems.append("\(winners[0].handler.step) is \(verb) more than once, by \(names)\(advice)")
      }
      return winners.first?.handler
    }
  }

  private static func list(_ names: [String]) -> String { names.uniqued().map { "'\($0)'" }.joined(separator: " and ") }
}

/// What every resolver knows.
private struct CorePlugin: Plugin {
  let name: String = Registry.coreName
  let types: [ContentType]

  func register(in registry: inout Registry) {
    for type in types { registry.add(type) }
    for limit in [Limit.depth, .attributes, .valueSize, .bufferSize] { registry.add(limit) }
    registry.add(String.self)
    registry.add(URL.self)
    registry.add(Converter(keeps: [.link]) { (url: URL) in url.absoluteString })
  }
}
