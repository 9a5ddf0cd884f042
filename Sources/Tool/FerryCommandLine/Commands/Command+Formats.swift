import FerryKit

extension Command {
  static let formats: Command = Command(
    name: "formats", operands: "", operandCount: 0...0,
    summary: "List the formats, with their names for --to and --from, their options and the edits",
    examples: [("formats", "What can it read and write?")]
  ) { session, _ in
    let resolver = session.resolver
    let rows = resolver.handledTypes.compactMap(resolver.row).sorted { $0[0] < $1[0] }
    let table = ([["Names", "Format", "Read", "Write", "Options"]] + rows).alignedLines
    let envelopes = resolver.catalog.envelopeTypes.values.joined().compactMap(\.preferredExtension).sorted()
    let wrapping = envelopes.map { "Any of them is read and written compressed too, as in --to NAME.\($0).\n" }.joined()
    let options = resolver.catalog.options.map { [$0.name, $0.meaning] }.alignedLines
    var lines = table + ["", wrapping + "Names for --option:"] + options
    let edits = resolver.catalog.edits.map { [$0.usage, $0.help] }.alignedLines
    if !edits.isEmpty { lines += ["", "Edits for --edit:"] + edits }
    try session.console.print(lines.joined(separator: "\n"))
    return 0
  }
}

extension Resolver {
  fileprivate func row(for type: ContentType) -> [String]? {
    guard !type.names.isEmpty else { return nil }
    let isRead = !readings(of: ItemProvider(data: Data(), type: type)).isEmpty
    let writers = catalog.handlers.filter { $0.output == .bytes(type) }
    guard isRead || !writers.isEmpty else { return nil }
    let plugins = Set(catalog.handlers.filter { $0.input == .bytes(type) }.map(\.plugin) + writers.map(\.plugin))
    let options = catalog.options.filter { !plugins.isDisjoint(with: $0.plugins) && concerns($0, type) }
    return [
      type.names.withoutRepeats.joined(separator: " "), type.nameForPeople, isRead ? "yes" : "-",
      writers.isEmpty ? "-" : "yes", options.map(\.name).joined(separator: " "),
    ]
  }

  /// An option whose name starts with that of a type is for its kinds and its siblings. One without a dot is for all.
  private func concerns(_ option: OptionDeclaration, _ type: ContentType) -> Bool {
    guard option.name.contains(".") else { return !option.plugins.contains(catalog.coreName) }
    guard let named = types.type(named: String(option.name.prefix { $0 != "." })) else { return true }
    return type.conforms(to: named) || type.parents == named.parents
  }
}
