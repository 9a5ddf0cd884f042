@_exported import Ferry
import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// The `ferry` commands over any list of plugins.
///
/// ```swift
/// await CommandLineTool(name: "recipes", plugins: Resolver.standardPlugins + [RecipePlugin()]).main()
/// ```
public struct CommandLineTool: Sendable {
  let name: String
  private let version: String
  private let plugins: [any Plugin]
  private let warnings: [String]
  package var console: Console = .standard

  /// Makes a tool that calls itself `name`, and prints `warnings` before each command.
  public init(name: String = "ferry", version: String = "0.4.0", plugins: [any Plugin], warnings: [String] = []) {
    self.name = name
    self.version = version
    self.plugins = plugins
    self.warnings = warnings
  }

  /// Runs the process's arguments, and exits with their status. A signal ends a conversion cleanly.
  public func main() async -> Never {
    // These would kill the process before it could clean up. Ignored, they make the write fail.
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
    // Swift would mend such a name into that of another file.
    let words = UnsafeBufferPointer(start: CommandLine.unsafeArgv, count: Int(CommandLine.argc)).compactMap(\.self)
    if let odd = words.dropFirst().first(where: { String(validatingCString: $0) == nil }) {
      console.warn("\(name): '\(String(cString: odd))' is not UTF-8; rename the file, or use - and a redirection")
      exit(2)
    }
    exit(await run(Array(CommandLine.arguments.dropFirst()), ownsProcess: true))
  }

  /// Runs one command.
  ///
  /// - Returns: 0 when done; 1 for bad input, no route or an I/O error; 2 for wrong usage; 3 for a loss under `--strict`,
  ///   or a difference.
  public func run(_ arguments: [String]) async -> Int32 { await run(arguments, ownsProcess: false) }

  private func run(_ arguments: [String], ownsProcess: Bool) async -> Int32 {
    do {
      switch try Invocation(arguments) {
      case .version:
        try console.print("\(name) \(version)")
      case .help(let command):
        let options = command?.takesFormatOptions == true ? try Resolver(plugins: plugins).catalog.options : []
        try console.print(command?.help(tool: name, formatOptions: options) ?? Command.overview(tool: name))
      case .manual(let kind):
        try console.print(Manual(tool: name, version: version, resolver: Resolver(plugins: plugins)).text(kind))
      case .run(let command, let arguments):
        for warning in warnings { console.warn("\(name): \(warning)") }
        let session = Session(
          tool: name, resolver: try Resolver(plugins: plugins), console: console, isInterruptible: ownsProcess)
        let status = try await command.run(session, arguments)
        // Taking the resolver apart would only cost time.
        if ownsProcess { withExtendedLifetime(session) { exit(status) } }
        return status
      }
      return 0
    } catch let error as UsageError {
      console.warn("\(name): \(error.message)")
      console.warn("Try '\([name, error.command, "--help"].compactMap(\.self).joined(separator: " "))'.")
      return 2
    } catch {
      console.warn("\(name): \(error is CancellationError ? "interrupted" : "\(error)")")
      return 1
    }
  }
}

/// What a command works with.
struct Session: Sendable {
  let tool: String
  let resolver: Resolver
  let console: Console
  let isInterruptible: Bool

  /// The type that the user means by `name`.
  func type(named name: String) throws -> ContentType {
    if let type = resolver.types.type(named: name) { return type }
    let names = resolver.handledTypes.flatMap { $0.names + [$0.identifier] + $0.mimeTypes }
    throw UsageError(
      "unknown type '\(name.excerpt)'; " + (name.suggestion(among: names) ?? "'\(tool) formats' lists them"))
  }

  /// The item that a path, or `-`, stands for.
  func item(at path: String, type: ContentType? = nil, options: TransferOptions = TransferOptions()) throws
    -> ItemProvider
  {
    try resolver.item(contentsOf: URL(argument: path, standard: "/dev/stdin"), type: type, options: options)
  }
}

extension ContentType {
  /// The short ways to call the type.
  var names: [String] { [shortName].compactMap(\.self) + extensions }
}

extension URL {
  /// The file that an argument names, or `standard` for `-`.
  init(argument path: String, standard: String) {
    // The shell has had its chance to expand a tilde.
    var path = path.hasPrefix("~") ? "./" + path : path
    if path == "-" { path = standard }
    #if os(Linux)
      // A URL cannot spell a current folder whose name is not UTF-8.
      if !path.hasPrefix("/"), FileManager.default.currentDirectoryPath.unicodeScalars.contains("\u{FFFD}") {
        self.init(filePath: path, relativeTo: URL(filePath: "/proc/self/cwd/"))
        return
      }
    #endif
    self.init(filePath: path)
  }
}
