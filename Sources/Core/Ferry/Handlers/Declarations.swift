@_spi(Plugins) import FerryBasics

/// A plugin, once it has said what it brings.
struct RegisteredPlugin {
  let name: String
  var registry: Registry = Registry()
  /// The types that it declares or names, and that the system lacks.
  var types: [ContentType]

  init(_ plugin: any Plugin) {
    name = plugin.name
    plugin.register(in: &registry)
    types = registry.declaredTypes.filter(TypeTree.system.isNews)
  }
}

/// What each plugin registered. Each check gathers the problems that it finds, so that one error can list them all.
struct Declarations {
  /// In the order of their names, so that the order of the plugins cannot matter.
  let entries: [RegisteredPlugin]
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
    let own = all.filter { !($0 is BundledPlugin) }.map(RegisteredPlugin.init)
    let bundled = all.filter { $0 is BundledPlugin }.map(RegisteredPlugin.init)
    entries = (own + bundled.compactMap(PluginOverrides(of: own).rest)).sorted { $0.name < $1.name }
  }

  mutating func checkedNames() -> [String] {
    let names = entries.map(\.name)
    let repeated = zip(names, names.dropFirst()).filter(==).map(\.0)
    problems += repeated.withoutRepeats.map { "two plugins are named '\($0)'" }
    return names
  }

  mutating func checkedTree() -> TypeTree {
    let claims = entries.flatMap { entry in entry.types.map { (plugin: entry.name, type: $0) } }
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
    tree.advice = entries.reduce(into: [:]) { $0.merge($1.registry.advice) { first, _ in first } }
    tree.databases = entries.flatMap(\.registry.databases)
    return tree
  }

  mutating func checkedEnvelopes(in tree: TypeTree) -> [ContentType: Envelope] {
    var envelopes: [ContentType: Envelope] = [:]
    var owners: [ContentType: [String]] = [:]
    for (name, registry) in entries.map({ ($0.name, $0.registry) }) {
      for envelope in registry.envelopes {
        envelopes[tree.canonical(envelope.type)] = envelope
        owners[tree.canonical(envelope.type), default: []].append(name)
      }
    }
    for (type, names) in owners where names.count > 1 { problems.append("\(type) is unwrapped by \(Self.list(names))") }
    return envelopes
  }

  mutating func checkedHandlers(in tree: TypeTree) -> [Handler] {
    var handlers: [Handler] = []
    var rivals: [Handler.Ends: [Int]] = [:]
    var recordTypes: Set<RecordType> = []
    for (name, registry) in entries.map({ ($0.name, $0.registry) }) {
      // Several plugins may add one record type, whose own handlers then belong to the first.
      let own = zip(registry.recordTypes, registry.ownHandlers).filter { recordTypes.insert($0.0).inserted }
      for var handler in own.flatMap(\.1) + registry.handlers {
        handler.resolve(in: tree)
        handler.plugin = name
        rivals[handler.ends, default: []].append(handlers.count)
        handlers.append(handler)
      }
    }
    for indices in rivals.values where indices.count > 1 {
      let names = Self.list(indices.map { handlers[$0].plugin })
      problems.append("\(handlers[indices[0]].step) is handled more than once, by \(names)")
    }
    return handlers
  }

  /// Several plugins may add one option, if they agree on what it takes.
  mutating func checkedOptions() -> [OptionDeclaration] {
    var options: [OptionDeclaration] = []
    for (name, registry) in entries.map({ ($0.name, $0.registry) }) {
      for option in registry.options {
        let index = options.firstIndex { $0.name == option.name } ?? options.count
        if index == options.count { options.append(option) }
        options[index].plugins.append(name)
        if options[index].values != option.values {
          problems.append("the option '\(option.name)' is declared differently by '\(name)' and another plugin")
        }
      }
    }
    return options.sorted { $0.name < $1.name }
  }

  mutating func checkedEdits() -> [RecordEdit] {
    var edits: [(edit: RecordEdit, plugin: String)] = []
    for (name, registry) in entries.map({ ($0.name, $0.registry) }) {
      for edit in registry.edits {
        guard let rival = edits.first(where: { $0.edit.name == edit.name }) else {
          edits.append((edit, name))
          continue
        }
        problems.append("the edit '\(edit.name)' is added by \(Self.list([rival.plugin, name]))")
      }
    }
    return edits.map(\.edit).sorted { $0.name < $1.name }
  }

  private static func list(_ names: [String]) -> String {
    names.withoutRepeats.map { "'\($0)'" }.joined(separator: " and ")
  }
}
