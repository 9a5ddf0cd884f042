import FerryBasics

/// What each plugin registered. Each check gathers the problems that it finds, so that one error can list them all.
struct Declarations {
  /// In the order of their names, so that the order of the plugins cannot matter.
  let entries: [(name: String, registry: Registry)]
  private(set) var problems: [String] = []

  init(of plugins: [any Plugin]) {
    var all = plugins
    var index = 0
    while index < all.count {
      for needed in all[index].dependencies where !all.contains(where: { $0.name == needed.name }) {
        all.append(needed)
      }
      index += 1
    }
    entries = all.sorted { $0.name < $1.name }.map { plugin in
      var registry = Registry()
      plugin.register(in: &registry)
      return (plugin.name, registry)
    }
  }

  mutating func checkedNames() -> [String] {
    let names = entries.map(\.name)
    let repeated = zip(names, names.dropFirst()).filter(==).map(\.0)
    problems += repeated.withoutRepeats.map { "two plugins are named '\($0)'" }
    return names
  }

  mutating func checkedTree() -> TypeTree {
    let claims = entries.flatMap { entry in
      entry.registry.declaredTypes.filter(TypeTree.system.isNews).map { (plugin: entry.name, type: $0) }
    }
    var agreed: [ContentType] = []
    for (type, claims) in Dictionary(grouping: claims, by: \.type) {
      let full = claims.filter { !$0.type.isReference }
      if let first = full.first, full.contains(where: { !$0.type.declaresTheSame(as: first.type) }) {
        problems.append("\(type) is declared differently by \(Self.list(full.map(\.plugin)))")
      } else {
        agreed.append(full.first?.type ?? type)
      }
    }
    var tree = TypeTree.system
    do {
      // Parents go in by name, so that each is linked to the declaration that was agreed on.
      tree = try TypeTree(agreed.map { $0.withParents($0.parents.map { ContentType($0.identifier) }) })
    } catch {
      problems.append("\(error)")
    }
    tree.detectors += entries.flatMap(\.registry.detectors)
    tree.databases = entries.flatMap(\.registry.databases)
    return tree
  }

  mutating func checkedEnvelopes(in tree: TypeTree) -> [ContentType: Envelope] {
    var envelopes: [ContentType: Envelope] = [:]
    var owners: [ContentType: [String]] = [:]
    for (name, registry) in entries {
      for envelope in registry.envelopes {
        envelopes[tree.canonical(envelope.type)] = envelope
        owners[tree.canonical(envelope.type), default: []].append(name)
      }
    }
    for (type, names) in owners where names.count > 1 { problems.append("\(type) is unwrapped by \(Self.list(names))") }
    return envelopes
  }

  mutating func checkedHandlers(in tree: TypeTree) -> [Handler] {
    var claims: [(handler: Handler, replaces: Bool)] = []
    var recordTypes: Set<RecordType> = []
    for (name, registry) in entries {
      // Several plugins may add one record type, whose own handlers then belong to the first.
      let own = zip(registry.recordTypes, registry.ownHandlers).flatMap { recordTypes.insert($0).inserted ? $1 : [] }
      for (list, replaces) in [(own + registry.handlers, false), (registry.replacements, true)] {
        for var handler in list.map({ $0.resolved(in: tree) }) {
          handler.plugin = name
          claims.append((handler, replaces))
        }
      }
    }
    return Dictionary(grouping: claims, by: \.handler.ends).values.compactMap { rivals in
      let isReplaced = rivals.contains(where: \.replaces)
      let winners = rivals.filter { $0.replaces == isReplaced }.map(\.handler)
      if winners.count > 1 {
        let names = Self.list(winners.map(\.plugin))
        let problem =
          isReplaced
          ? "replaced more than once, by \(names)"
          : "handled more than once, by \(names) (only one may add it; another may replace it)"
        problems.append("\(winners[0].step) is \(problem)")
      }
      return winners.first
    }
  }

  /// Several plugins may add one option, if they agree on what it takes.
  mutating func checkedOptions() -> [OptionDeclaration] {
    var options: [OptionDeclaration] = []
    for (name, registry) in entries {
      for option in registry.options {
        guard let known = options.first(where: { $0.name == option.name }) else {
          options.append(option)
          continue
        }
        if known.values != option.values {
          problems.append("the option '\(option.name)' is declared differently by '\(name)' and another plugin")
        }
      }
    }
    return options.sorted { $0.name < $1.name }
  }

  private static func list(_ names: [String]) -> String {
    names.withoutRepeats.map { "'\($0)'" }.joined(separator: " and ")
  }
}
