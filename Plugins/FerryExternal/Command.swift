@_spi(Plugins) import FerryKit

/// One converter's command, which runs without a shell on files in a folder of its own.
struct Command: Sendable {
  private static let defaultTimeout: Double = 60
  /// How much of the end of its standard error a message quotes.
  private static let quotedSize: Int = 1000

  private let words: [String]
  private let timeout: Double
  private let target: ContentType

  init(_ converter: Manifest.ConverterEntry, folder: URL) {
    let program = converter.command[0]
    // A relative path is the manifest's, wherever the user happens to stand.
    // A bare name is looked for on the PATH, as a shell would.
    let isBesideManifest = program.contains("/") && !program.hasPrefix("/")
    words = [isBesideManifest ? folder.path + "/" + program : program] + converter.command.dropFirst()
    timeout = converter.timeout ?? Self.defaultTimeout
    target = ContentType(converter.to)
  }

  @Sendable func run(_ source: ByteSource, _ sink: ByteSink, _ context: HandlerContext) throws {
    let folder = FileManager.default.temporaryDirectory.appending(component: "ferry-\(UUID().uuidString)").path
    let process = ChildProcess(statusFile: "\(folder)/status")
    let cleanUp: @Sendable () -> Void = {
      process.stop()
      try? FileManager.default.removeItem(atPath: folder)
    }
    defer { cleanUp() }
    try context.withCancellationHandler {
      try FileManager.default.createDirectory(
        atPath: folder, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
      try convert(source, sink, in: folder, process, context)
    } onCancel: {
      cleanUp()
    }
  }

  private func convert(
    _ source: ByteSource, _ sink: ByteSink, in folder: String, _ process: ChildProcess, _ context: HandlerContext
  ) throws {
    // Many programs go by a file's extension.
    func path(_ name: String, _ type: ContentType) -> String {
      "\(folder)/\(name)"
        + (context.types.type(identifier: type.identifier)?.preferredExtension.map { "." + $0.filter { $0 != "/" } }
          ?? "")
    }
    let input = path("input", context.type)
    let output = path("output", target)
    let log = "\(folder)/log"
    let program = "'\(words[0].excerpt)'"
    let file = try ByteSink(creating: URL(filePath: input))
    try source.copy(to: file)
    try file.close()
    let namesInput = words.contains { $0.contains("{input}") }
    let namesOutput = words.contains { $0.contains("{output}") }
    try process.start(
      words.map { $0.replacing("{input}", with: input).replacing("{output}", with: output) },
      input: namesInput ? "/dev/null" : input,
      output: namesOutput ? "/dev/null" : output, error: log)
    guard let ending = try process.wait(for: .seconds(timeout), checking: context.checkCancellation) else {
      throw TransferError(
        .commandFailed, "\(program) was stopped after \(timeout) seconds",
        advice: "if it needs longer, raise \"timeout\" in its manifest")
    }
    let said = try Self.lastLines(of: ByteSource(contentsOf: URL(filePath: log)))
    guard ending == .exited(0) else {
      throw TransferError(.commandFailed, "\(program) \(ending)", advice: said.map { "it said: \($0)" })
    }
    // Opening a pipe would wait for ever.
    let kind = try? FileManager.default.attributesOfItem(atPath: URL(filePath: output).resolvingSymlinksInPath().path)
    guard kind?[.type] as? FileAttributeType == .typeRegular,
      let result = try? ByteSource(contentsOf: URL(filePath: output)), try !result.peek(1).isEmpty
    else {
      throw TransferError(.commandFailed, "\(program) wrote nothing", advice: said.map { "it said: \($0)" })
    }
    try result.copy(to: sink)
  }

  /// The end of a log, on one line.
  private static func lastLines(of log: ByteSource) throws -> String? {
    var end: [UInt8] = []
    while let chunk = try log.read() { end = (end + chunk).suffix(quotedSize) }
    let lines = String(decoding: end, as: UTF8.self).printable.lines.compactMap(\.trimmed.nonBlank)
    return lines.joined(separator: " / ").nonBlank
  }
}

extension TransferError.Code {
  /// A manifest's command is missing, has failed, or has run out of time.
  public static let commandFailed: TransferError.Code = TransferError.Code(rawValue: "commandFailed")
}
