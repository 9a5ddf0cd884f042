@_exported import Ferry
import FerryKit

/// A plugin that a JSON manifest describes, whose converters are programs in any language.
///
/// Loading a manifest lets it run commands, so no resolver has these unless you add them.
public struct ExternalPlugin: Plugin {
  /// The manifest's name.
  public var name: String { manifest.name }

  private let manifest: Manifest
  private let url: URL

  /// Reads a manifest.
  ///
  /// - Throws: `TransferError` that says what is wrong with it.
  public init(manifest url: URL) throws {
    self.url = url
    manifest = try Manifest(contentsOf: url)
  }

  /// The folders in `FERRY_PLUGIN_PATH`, and then `ferry/plugins` under the XDG config folder.
  ///
  /// Only absolute paths count, so the current folder is never searched.
  public static func searchPath(environment: [String: String] = ProcessInfo.processInfo.environment) -> [URL] {
    let configuration = [environment["XDG_CONFIG_HOME"], environment["HOME"].map { $0 + "/.config" }].compactMap(\.self)
      .first { $0.hasPrefix("/") }
    let listed = environment["FERRY_PLUGIN_PATH"]?.split(separator: ":").map(String.init) ?? []
    return (listed + [configuration.map { $0 + "/ferry/plugins" }].compactMap(\.self)).filter { $0.hasPrefix("/") }
      .withoutRepeats
      .map { URL(filePath: $0, directoryHint: .isDirectory) }
  }

  /// Reads every `.json` file in `folders`. A bad manifest is left out, and does not disable the others.
  ///
  /// - Parameters:
  ///   - folders: Where to look. Of two manifests that contradict each other, the earlier is taken.
  ///   - others: The plugins that these will be used with.
  /// - Returns: Plugins that make a valid resolver together with `others`, and an error for each that was left out.
  public static func discover(in folders: [URL] = searchPath(), alongside others: [any Plugin]) -> (
    plugins: [ExternalPlugin], problems: [TransferError]
  ) {
    var pending: [ExternalPlugin] = []
    var plugins: [ExternalPlugin] = []
    var problems: [TransferError] = []
    // Mostly there is no such folder, and making the error for that takes longer than a small conversion.
    for folder in folders where FileManager.default.fileExists(atPath: folder.path) {
      let names = (try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []
      for name in names.sorted() where name.asciiLowercased.hasSuffix(".json") && !name.hasPrefix(".") {
        let url = folder.appending(component: name)
        do { pending.append(try ExternalPlugin(manifest: url)) } catch { problems.append(problem(error, in: url)) }
      }
    }
    // One manifest may use a type that a later one declares.
    while !pending.isEmpty {
      var failures: [(plugin: ExternalPlugin, error: any Error)] = []
      for plugin in pending {
        do {
          _ = try Resolver(plugins: others + plugins + [plugin])
          try plugin.checkTypes(among: Resolver(plugins: others + plugins))
          plugins.append(plugin)
        } catch {
          failures.append((plugin, error))
        }
      }
      if failures.count == pending.count { return (plugins, problems + failures.map { problem($1, in: $0.url) }) }
      pending = failures.map(\.plugin)
    }
    return (plugins, problems)
  }

  /// Adds the manifest's types, and a transcoder for each of its converters.
  public func register(in registry: inout Registry) {
    for type in manifest.types ?? [] { registry.add(type.contentType) }
    for converter in manifest.converters ?? [] {
      let command = Command(converter, folder: url.deletingLastPathComponent())
      registry.add(
        Transcoder(
          from: ContentType(converter.from), to: ContentType(converter.to), keeps: converter.keeps.fidelity.unverified,
          stream: command.run))
    }
  }

  private func checkTypes(among others: Resolver) throws {
    let known = others.types
    let declared = Set((manifest.types ?? []).map(\.contentType))
    let used =
      (manifest.converters ?? []).flatMap { [$0.from, $0.to] } + (manifest.types ?? []).flatMap { $0.conformsTo ?? [] }
    if let unknown = used.first(where: { !declared.contains(ContentType($0)) && known.type(identifier: $0) == nil }) {
      throw TransferError(
        .invalidDeclaration, "no type has the identifier '\(unknown.excerpt)'", advice: "declare it under \"types\"")
    }
  }

  private static func problem(_ error: any Error, in url: URL) -> TransferError {
    var problem = error as? TransferError ?? TransferError(.io, "\(error)")
    problem.location.file = url.path
    return problem
  }
}
