import FerryBasics

/// One of the plugins that come with Ferry, or one that such a plugin needs.
package struct BundledPlugin: Plugin {
  private let plugin: any Plugin

  package init(_ plugin: any Plugin) { self.plugin = plugin }

  package var name: String { plugin.name }
  package var dependencies: [any Plugin] { plugin.dependencies.map(BundledPlugin.init) }

  package func register(in registry: inout Registry) { plugin.register(in: &registry) }
}

/// What a program's own plugins and a user's manifests have declared. It wins wherever a bundled plugin clashes with it.
struct PluginOverrides: Sendable {
  private let names: Set<String>
  private let types: [ContentType]
  private let ends: [Handler.Ends]
  private let envelopes: [ContentType]
  private let options: Set<String>
  private let edits: Set<String>
  private let detectors: [Detector]

  init(of plugins: [RegisteredPlugin]) {
    let registries = plugins.map(\.registry)
    names = Set(plugins.map(\.name))
    types = plugins.flatMap(\.types).filter { !$0.isReference }
    ends = registries.flatMap { $0.handlers + $0.ownHandlers.joined() }.map(\.ends)
    envelopes = registries.flatMap(\.envelopes).map(\.type)
    options = Set(registries.flatMap(\.options).map(\.name))
    edits = Set(registries.flatMap(\.edits).map(\.name))
    detectors = registries.flatMap(\.detectors).filter { !$0.isSecondChoice }
  }

  /// What remains of a bundled plugin, which is nothing if its name is taken.
  func rest(of bundled: RegisteredPlugin) -> RegisteredPlugin? {
    guard !names.contains(bundled.name) else { return nil }
    var plugin = bundled
    plugin.registry.options.removeAll { options.contains($0.name) }
    plugin.registry.edits.removeAll { edits.contains($0.name) }
    plugin.registry.envelopes.removeAll { envelopes.contains($0.type) }
    if !ends.isEmpty { plugin.registry.removeHandlers(where: isClaimed) }
    guard !types.isEmpty || !detectors.isEmpty else { return plugin }
    plugin.types = bundled.types.compactMap(rest)
    plugin.registry.detectors = bundled.registry.detectors.map(yielding)
    return plugin
  }

  private func isClaimed(_ handler: Handler) -> Bool {
    ends.contains { isSame($0.input, handler.input) && isSame($0.output, handler.output) }
  }

  private func isSame(_ own: Node, _ other: Node) -> Bool {
    guard let own = own.contentType, let other = other.contentType else { return own == other }
    return own == other || own.aliases.contains(other.identifier) || other.aliases.contains(own.identifier)
  }

  /// The declaration without the tags that own types have, or `nil` if one of those is this very type.
  private func rest(of type: ContentType) -> ContentType? {
    guard !types.contains(where: { $0 == type || $0.aliases.contains(type.identifier) }) else { return nil }
    guard !type.isReference else { return type }
    func isFree(_ tag: String, among tags: (ContentType) -> [String]) -> Bool {
      !types.contains { tags($0).contains { $0.asciiLowercased == tag.asciiLowercased } }
    }
    return ContentType(
      type.identifier, conformingTo: type.parents,
      extensions: type.extensions.filter { isFree($0, among: \.extensions) },
      mimeTypes: type.mimeTypes.filter { isFree($0, among: \.mimeTypes) },
      aliases: type.aliases.filter { isFree($0) { [$0.identifier] + $0.aliases } },
      shortName: type.shortName.flatMap { isFree($0) { [$0.shortName ?? ""] + $0.extensions } ? $0 : nil },
      displayName: type.displayName)
  }

  /// The detector, which says nothing of a file that an own plugin knows by its content or by its name.
  private func yielding(_ detector: Detector) -> Detector {
    guard !detector.isSecondChoice else { return detector }
    return Detector(detector.types) { sample in
      guard let type = try detector.detect(sample) else { return nil }
      if let named = sample.namedType, types.contains(named), sample.types.isKnownOnlyByName(named) { return nil }
      return detectors.contains { (try? $0.detect(sample)) != nil } ? nil : type
    }
  }
}
