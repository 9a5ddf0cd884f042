import FerryKit

/// What the arguments of `convert` ask for.
struct Request: Sendable {
  enum Mode {
    case merge, split, each
  }

  let session: Session
  let operands: [String]
  let output: String
  let mode: Mode
  let source: ContentType?
  let target: ContentType
  let sieve: Sieve
  let isUnique: Bool
  let edits: [String]
  let isDryRun: Bool
  let isQuiet: Bool
  let style: ReportStyle
  private(set) var options: TransferOptions
  /// What the run writes, which a folder among the inputs must not give back.
  private let products: [String]

  init(_ arguments: Arguments, _ session: Session) throws {
    self.session = session
    operands = arguments.operands
    output = arguments[.output] ?? "-"
    mode = try Self.mode(of: arguments)
    isUnique = arguments.has(.unique)
    isDryRun = arguments.has(.dryRun)
    isQuiet = arguments.has(.quiet)
    options = try session.options(from: arguments, of: "convert")
    let zone = options.value(of: .zone)
    sieve = try Sieve(arguments.values(of: .test).map { try FieldTest($0, zone: zone) }, options: options)
    edits = arguments.values(of: .edit)
    do {
      _ = try session.resolver.editing([], with: edits)
    } catch {
      throw UsageError("\(error)", command: "convert")
    }
    products = [arguments[.output], arguments[.report]].compactMap(\.self)

    options.rewrites = true
    options.failsOnLoss = arguments.has(.strict)
    options.verifies = arguments.has(.verify)
    options.salvages = arguments.has(.salvage)
    source = try arguments[.sourceType].map { try session.type(named: session.unwrapped($0).name) }
    let file = session.unwrapped(Self.fileThatNamesTheTarget(in: mode, output: output, inputs: operands) ?? "")
    let stated = arguments[.targetType].map(session.unwrapped)
    options.envelope = stated?.envelope ?? file.envelope
    guard let name = stated?.name ?? FileName(file.name).extension else {
      let alternative = mode == .merge ? ", or an output with an extension" : ""
      throw UsageError("say what to write: give --to TYPE\(alternative)", command: "convert")
    }
    target = try session.type(named: name)
    style = ReportStyle(
      isDryRun: isDryRun, isVerbose: arguments.has(.verbose), isOfPicture: target.conforms(to: .image),
      hasEdits: !edits.isEmpty)
  }

  var resolver: Resolver { session.resolver }
  var tests: [FieldTest] { sieve.tests }

  /// Whether the output is one of the inputs.
  var replacesInput: Bool { output != "-" && operands.contains { $0 != "-" && $0.isSameFile(as: output) } }

  /// The options of a run that only finds something out.
  var lenientOptions: TransferOptions {
    var lenient = options
    lenient.failsOnLoss = false
    lenient.verifies = false
    return lenient
  }

  /// The files that the operands stand for.
  func files() throws -> [InputFile] { try InputFile.all(in: operands, without: products) }

  /// A bar, if somebody is there to see one.
  func makeProgressBar() -> ProgressBar? {
    !isQuiet && session.console.isInteractive ? ProgressBar(session.console) : nil
  }

  /// The items after `--unique` and `--where`. Tests see merged records, so an older listing cannot pass one.
  func selected(_ items: [ItemProvider]) -> [ItemProvider] {
    let merged = isUnique ? items.unique() : items
    // Even without a test, the stage puts together what must stay in one file.
    guard !tests.isEmpty || mode == .split else { return merged }
    return merged.filterRecords { [sieve] in try sieve.passes($0) }
  }

  /// The items with all the stages that the flags ask for.
  func staged(_ items: [ItemProvider]) throws -> [ItemProvider] {
    guard !edits.isEmpty else { return selected(items) }
    let edited = try resolver.editing(selected(items), with: edits)
    // A cache goes through an edit apart from its children, and must find them again.
    return mode == .split ? edited.filterRecords { _ in true } : edited
  }

  /// The file whose extension says what to write when `--to` does not. The parts of a file are of its own format.
  private static func fileThatNamesTheTarget(in mode: Mode, output: String, inputs: [String]) -> String? {
    switch mode {
    case .merge: output
    case .split: Set(inputs.map { FileName($0).extension?.lowercased() }).count == 1 ? inputs.first : nil
    case .each: nil
    }
  }

  private static func mode(of arguments: Arguments) throws -> Mode {
    let output = arguments[.output] ?? "-"
    let needsFolder = output == "-" && !arguments.has(.dryRun)
    switch (arguments.has(.eachFile), arguments.has(.split)) {
    case (true, true):
      throw UsageError("give --each or --split, not both", command: "convert")
    case (true, false):
      try require(!needsFolder, "--each needs a folder: give one with -o")
      try require(!arguments.operands.contains("-"), "--each needs files, and standard input has no name")
      return .each
    case (false, true):
      try require(!needsFolder, "--split needs a folder: give one with -o")
      return .split
    case (false, false):
      try require(!output.hasSuffix("/"), "'\(output.excerpt)' is a folder: name a file, or use --each or --split")
      return .merge
    }
  }

  static func checkFiles(in arguments: Arguments) throws {
    try require(arguments.operands.count { $0 == "-" } <= 1, "standard input can be read only once")
    guard let report = arguments[.report], report != "/dev/null" else { return }
    let leavesStandardOutput = arguments.has(.dryRun) && arguments[.output] == nil
    var taken = arguments.operands.filter { $0 != "-" }
    if !leavesStandardOutput { taken.append(arguments[.output] ?? "-") }
    // A folder's file is an input too, unless it is the report of an earlier run.
    if report != "-", FileManager.default.fileExists(atPath: report), !ReportFile.isReport(at: report) {
      taken += ((try? InputFile.all(in: arguments.operands)) ?? []).map { $0.path == "-" ? "/dev/stdin" : $0.path }
    }
    try require(!taken.contains { $0.isSameFile(as: report) }, "the report needs a file of its own")
  }

  private static func require(_ condition: Bool, _ message: String) throws {
    if !condition { throw UsageError(message, command: "convert") }
  }
}
