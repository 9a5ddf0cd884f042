import Ferry

/// One converter's command, which runs without a shell on files in a folder of its own.
struct Command: Sendable {
  private let words: [String]
  private let timeout: Double
  private let target: ContentType

  init(_ converter: Manifest.ConverterEntry, folder: URL) {
    let program = converter.command[0]
    // A relative path is the manifest's, wherever the user happens to stand.
    words =
      [program.contains("/") && !program.hasPrefix("/") ? folder.path + "/" + program : program]
      + converter.command.dropFirst()
    timeout = converter.timeout ?? 60
    target = ContentType(converter.to)
  }

  @Sendable func run(_ source: ByteSource, _ sink: ByteSink, _ context: HandlerContext) throws {
    let folder = FileManager.default.temporaryDirectory.appending(component: "ferry-\(UUID().uuidString)").path
    let process = ChildProcess()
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
    let (input, output, log, program) = (
      path("input", context.type), path("output", target), "\(folder)/log", "'\(words[0].excerpt)'"
    )
    let file = ByteSink(push: try OpenFile(creating: input, label: input).write)
    try source.copy(to: file)
    try file.close()
    let (namesInput, namesOutput) = (
      words.contains { $0.contains("{input}") }, words.contains { $0.contains("{output}") }
    )
    try process.start(
      words.map { $0.replacing("{input}", with: input).replacing("{output}", with: output) },
      input: namesInput ? "/dev/null" : input,
      output: namesOutput ? "/dev/null" : output, error: log)
    guard let ending = try process.wait(for: .seconds(timeout), checking: context.checkCancellation) else {
      throw TransferError(
        .commandFailed, "\(program) was stopped after \(timeout) seconds",
        advice: "if it needs longer, raise \"timeout\" in its manifest")
    }
    let said = try OpenFile(reading: log, label: log).tail
    guard ending == .exited(0) else {
      throw TransferError(.commandFailed, "\(program) \(ending)", advice: said.map { "it said: \($0)" })
    }
    // Opening a pipe would wait for ever.
    let kind = try? FileManager.default.attributesOfItem(atPath: URL(filePath: output).resolvingSymlinksInPath().path)
    guard kind?[.type] as? FileAttributeType == .typeRegular,
      let result = try? OpenFile(reading: output, label: output),
      result.regularSize ?? 0 > 0
    else {
      throw TransferError(.commandFailed, "\(program) wrote nothing", advice: said.map { "it said: \($0)" })
    }
    try result.source().copy(to: sink)
  }
}

extension TransferError.Code {
  /// A manifest's command is missing, has failed, or has run out of time.
  public static let commandFailed: TransferError.Code = TransferError.Code(rawValue: "commandFailed")
}

extension OpenFile {
  /// The last lines, on one.
  fileprivate var tail: String? {
    get throws {
      let bytes = try read(at: max(0, (regularSize ?? 0) - 1000)) ?? []
      return String(decoding: bytes, as: UTF8.self).printable.lines.compactMap(\.trimmed.nonBlank).joined(
        separator: " / "
      ).nonBlank
    }
  }
}
