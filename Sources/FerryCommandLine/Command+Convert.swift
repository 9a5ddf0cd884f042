import Ferry
import FerryBasics

extension Command {
  static let convert: Command = Command(
    name: "convert", operands: "INPUT...", operandCount: 1...Int.max,
    summary: "Convert, repair or merge files, and report what was lost",
    options: [
      Option(long: "output", short: "o", value: "OUTPUT", help: "The file to write; standard output if absent or -"),
      Option(long: "from", value: "TYPE", help: "The type of the inputs, instead of detecting it"),
      Option(long: "to", value: "TYPE", help: "The type to write, instead of going by OUTPUT's extension"),
      Option(long: "split", help: "Write a file for each record into the folder OUTPUT"),
      Option(long: "strict", help: "Fail, and write nothing, if anything would be lost or repaired"),
      Option(long: "salvage", help: "Keep what is whole in a damaged file, and report the rest"),
      Option(long: "report", value: "FILE", help: "Also write the report as JSON"),
      Option(
        long: "limit", value: "NAME=N", help: "Raise a limit that an error named; N may end in K, M or G",
        isRepeatable: true),
      Option(long: "option", value: "NAME=VALUE", help: "Change how a format is read or written", isRepeatable: true),
      Option(long: "quiet", short: "q", help: "Print only errors"),
    ],
    details: """
      TYPE is an identifier, an extension, a MIME type or a short name such as gpx10.
      An INPUT of - is standard input. Several inputs, of any mix of types, are merged.
      OUTPUT is replaced only when all went well, so it may be one of the inputs.
      """,
    examples: [
      ("convert trip.gpx -o trip.txt", "Places to paste into a note"),
      ("convert broken.gpx -o broken.gpx", "Repair a file"),
      ("convert a.gpx b.txt -o all.gpx", "Merge"),
      ("convert trip.gpx --to gpx10 --strict", "Change the version, if that loses nothing"),
      ("convert trip.gpx --split --to gpx -o parts", "A file for each waypoint, route and track"),
    ],
    run: { try await Conversion(session: $0, arguments: $1).run() })
}

private struct Conversion {
  private let session: Session
  private let arguments: Arguments
  private let output: String
  private let source: ContentType?
  private let target: ContentType
  private var options: TransferOptions

  init(session: Session, arguments: Arguments) throws {
    self.session = session
    self.arguments = arguments
    output = arguments["output"] ?? "-"
    func require(_ condition: Bool, _ message: String) throws {
      if !condition { throw UsageError(message, command: "convert") }
    }
    let splits = arguments["split"] != nil
    try require(!splits || output != "-", "--split needs a folder: give one with -o")
    try require(splits || !output.hasSuffix("/"), "'\(output.excerpt)' is a folder: name a file, or use --split")
    try require(arguments.operands.count { $0 == "-" } <= 1, "standard input can be read only once")
    if let report = arguments["report"] {
      let taken = [output] + arguments.operands.filter { $0 != "-" }
      let resolved: (String) -> URL = {
        URL(argument: $0, standard: "/dev/stdout").absoluteURL.resolvingSymlinksInPath()
      }
      try require(
        report == "/dev/null" || !taken.map(resolved).contains(resolved(report)), "the report needs a file of its own")
    }
    options = TransferOptions(failsOnLoss: arguments["strict"] != nil, rewrites: true)
    options.salvages = arguments["salvage"] != nil
    options.limits = try Dictionary((arguments.options["limit"] ?? []).map(session.limit)) { $1 }
    try session.set(arguments.options["option"] ?? [], in: &options)
    source = try arguments["from"].map { try session.type(named: session.unwrapped($0).name) }
    let file = session.unwrapped(splits ? "" : output)
    let stated = arguments["to"].map(session.unwrapped)
    options.envelope = stated?.envelope ?? file.envelope
    guard let name = stated?.name ?? FileName(file.name).extension else {
      throw UsageError(
        "say what to write: give --to TYPE" + (splits ? "" : ", or an output with an extension"), command: "convert")
    }
    target = try session.type(named: name)
  }

  func run() async throws -> Int32 {
    let items = try arguments.operands.map { try session.item(at: $0, type: source, options: self.options) }
    let bar = arguments["quiet"] == nil && session.console.isInteractive ? ProgressBar(session.console) : nil
    var options = self.options
    if let bar { options.progress = { bar.show($0) } }
    return try await interruptibly(session.isInterruptible) { [options] in
      // Opened first, so that a report that cannot be written stops the run before it replaces anything.
      let reportFile = try arguments["report"].map { try OutputFile(URL(argument: $0, standard: "/dev/stdout")) }
      defer { reportFile?.discard() }
      var options = options
      options.beforeCommit = { try reportFile?.write($0) }
      do {
        let report = try await transfer(items, options, bar)
        try reportFile?.commit()
        if arguments["quiet"] == nil && !report.isLossless { session.console.warn(report.summary(tool: session.tool)) }
        return 0
      } catch var error as TransferError {
        if error.code == .tooManyRecords { error.advice = "use --split to write a file for each" }
        if error.code == .noRoute, source == nil, items.contains(where: \.isOfVagueType) {
          error.advice = "if it is in a format that '\(session.tool) types' lists, name that with --from"
        }
        if error.code == .limitExceeded { error.advice = error.advice.map { $0 + " with --limit" } }
        if error.isSalvageable {
          error.isSalvageable = false
          error.advice = [error.advice, "--salvage keeps what is whole"].compactMap(\.self).joined(separator: "; ")
        }
        guard var report = error.report else { throw error }
        report.recordsWritten = 0
        try reportFile?.write(report)
        try reportFile?.commit()
        guard error.code == .lossRefused else {
          guard report.losses.contains(where: { $0.kind != .skipped }) else { throw error }
          session.console.warn(report.summary(tool: session.tool, headline: error.message))
          return 1
        }
        session.console.warn(
          report.summary(tool: session.tool, headline: "wrote nothing, because --strict allows no loss"))
        return 3
      }
    }
  }

  private func transfer(_ items: [ItemProvider], _ options: TransferOptions, _ bar: ProgressBar?) async throws
    -> TransferReport
  {
    defer { bar?.clear() }
    let url = URL(argument: output, standard: "/dev/stdout")
    guard arguments["split"] == nil else {
      return try await session.resolver.split(items, into: url, as: target, options: options).report
    }
    return try await session.resolver.write(items, to: url, as: target, options: options)
  }
}

extension ItemProvider {
  fileprivate var isOfVagueType: Bool { types.contains { [.data, .xml, .json].contains($0) || $0.isDynamic } }
}

extension Session {
  /// A name such as `ride.gpx.gz` or `gpx.gz` without the extension of its envelope.
  fileprivate func unwrapped(_ name: String) -> (name: String, envelope: ContentType?) {
    let file = FileName(name)
    let outer = file.extension.map(resolver.types.type(extension:))
    guard let outer, resolver.catalog.envelopeTypes.values.joined().contains(outer) else { return (name, nil) }
    return (file.stem, outer)
  }

  /// Sets each `NAME=VALUE`, and checks it before any file is touched.
  fileprivate func set(_ settings: [String], in options: inout TransferOptions) throws {
    for setting in settings {
      let name = setting.prefix { $0 != "=" }
      options.set(String(name), to: String(setting.dropFirst(name.count + 1)))
    }
    do {
      try resolver.catalog.options.validate(options)
    } catch {
      throw UsageError("\(error)", command: "convert")
    }
  }

  fileprivate func limit(_ setting: String) throws -> (Limit, Int) {
    let name = String(setting.prefix { $0 != "=" })
    guard let limit = resolver.limits.first(where: { $0.name == name }) else {
      let names = resolver.limits.map(\.name)
      throw UsageError(
        "unknown limit '\(name.excerpt)'; "
          + (name.suggestion(among: names) ?? "there are \(names.joined(separator: ", "))"),
        command: "convert")
    }
    let text = setting.dropFirst(name.count + 1).asciiUppercased
    let shift = ["K": 10, "M": 20, "G": 30][text.suffix(1)] ?? 0
    guard let number = Int(text.dropLast(shift > 0 ? 1 : 0)), number > 0, number <= Int.max >> (shift + 2) else {
      throw UsageError("--limit needs a positive number, as in \(name)=\(limit.defaultValue * 2)", command: "convert")
    }
    return (limit, number << shift)
  }
}
