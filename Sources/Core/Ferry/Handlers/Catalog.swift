import FerryBasics

/// What a list of plugins comes to, once their declarations are checked against one another.
package struct Catalog: Sendable {
  package let pluginNames: [String]
  package let handlers: [Handler]
  /// The types that each plugin unwraps and wraps.
  package let envelopeTypes: [String: [ContentType]]
  package let options: [OptionDeclaration]
  package let edits: [RecordEdit]
  let lenses: [RecordLens]
  let tree: TypeTree
  let envelopes: [ContentType: Envelope]
  let recordTypes: Set<RecordType>
  let limits: [Limit]
  let commonTypes: [(ContentType, String)]

  /// What stands for a plugin's name where the core has added something.
  package var coreName: String { Registry.coreName }

  init(plugins: [any Plugin], types: [ContentType]) throws {
    var declarations = Declarations(of: [CorePlugin(types: types)] + plugins)
    pluginNames = declarations.checkedNames()
    tree = declarations.checkedTree()
    envelopes = declarations.checkedEnvelopes(in: tree)
    handlers = declarations.checkedHandlers(in: tree)
    options = declarations.checkedOptions()
    edits = declarations.checkedEdits()
    guard declarations.problems.isEmpty else {
      throw TransferError(.invalidDeclaration, declarations.problems.sorted().joined(separator: "; "))
    }
    let entries = declarations.entries
    envelopeTypes = Dictionary(uniqueKeysWithValues: entries.map { ($0.name, $0.registry.envelopes.map(\.type)) })
    recordTypes = Set(entries.flatMap(\.registry.recordTypes))
    commonTypes = entries.flatMap(\.registry.commonTypes)
    lenses = entries.flatMap(\.registry.lenses)
    limits = entries.flatMap(\.registry.limits).withoutRepeats.sorted { $0.name < $1.name }
  }
}

/// What every resolver knows.
private struct CorePlugin: Plugin {
  let name: String = Registry.coreName
  let types: [ContentType]

  func register(in registry: inout Registry) {
    for type in types { registry.add(type) }
    for limit in [Limit.depth, .attributes, .valueSize, .recordValues, .linePoints, .bufferSize, .streamSize] {
      registry.add(limit)
    }
    registry.add(FormatOption.encoding)
    registry.add(RecordEdit.drop)
    registry.add(RecordEdit.keep)
    registry.add(String.self)
    registry.add(URL.self)
    registry.add(Converter(keeps: [.link, .name, .coordinate]) { (url: URL) in url.absoluteString })
  }
}
