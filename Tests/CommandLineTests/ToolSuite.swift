import FerryCommandLine
import FerryStandard
import TestSupport

/// Tests that run the tool in a folder of their own.
protocol ToolSuite {
  var scratch: Scratch { get }
}

extension ToolSuite {
  /// Runs a command in which `@` stands for the scratch folder, as it does in what comes back.
  func ferry(_ line: String, adding plugins: [any Plugin] = []) async -> (status: Int32, output: String, error: String)
  {
    let output = Locked("")
    let error = Locked("")
    let folder = scratch.url.path + "/"
    var tool = CommandLineTool(plugins: Resolver.standardPlugins + plugins)
    tool.console = Console(
      output: { text in output.withLock { $0 += text } }, error: { text in error.withLock { $0 += text } })
    let status = await tool.run(line.split(separator: " ").map { $0.replacing("@", with: folder) }.map(String.init))
    return (
      status, output.withLock(\.self).replacing(folder, with: "@"), error.withLock(\.self).replacing(folder, with: "@")
    )
  }

  /// Puts a copy of a fixture into the folder.
  func copy(_ path: String, to name: String) throws {
    try FileManager.default.createDirectory(
      at: scratch[name].deletingLastPathComponent(), withIntermediateDirectories: true)
    try FileManager.default.copyItem(at: fixture(path), to: scratch[name])
  }

  /// The names of the records in a file.
  func names(in file: String) async throws -> [String] {
    let resolver = Resolver.standard
    return try await resolver.loadAll(Gist.self, from: resolver.item(contentsOf: scratch[file])).value.compactMap(
      \.name)
  }
}
