@_spi(Plugins) import FerryKit

/// A transfer for each input, on all cores. One that fails stops no other.
struct Batch: Sendable {
  private typealias Job = (item: ItemProvider, output: String)

  /// How one file has fared.
  private enum Outcome: Sendable {
    /// There is no output if the tests have left no record.
    case converted(TransferReport, output: String?)
    case failed(TransferError)

    var output: String? { if case .converted(_, let output) = self { output } else { nil } }
    var recordCount: Int { if case .converted(let report, _) = self { report.recordsWritten } else { 0 } }

    var circlesThatHid: [Int] {
      let hidden =
        switch self {
        case .converted(let report, _): report.hidden
        case .failed(let error): error.report?.hidden ?? []
        }
      return hidden.indices.filter { hidden[$0].count > 0 }
    }
  }

  /// Keeps a file without records from appearing.
  private struct NothingLeft: Error {
    let report: TransferReport
  }

  let request: Request
  let reportFile: ReportFile?

  private var session: Session { request.session }
  /// A dry run need not name one.
  private var hasFolder: Bool { request.output != "-" }

  func run() async throws -> Int32 {
    let files = try request.files()
    var jobs: [(file: InputFile, item: ItemProvider)] = []
    var unopened: [(file: InputFile, outcome: Outcome)] = []
    var passedOver = PassedOver()
    for (file, opening) in zip(files, try await files.mapInParallel(open)) {
      switch opening {
      case .success(.item(let item)): jobs.append((file, item))
      case .success(.passedOver(let reason)): passedOver.add(file, because: reason)
      case .failure(let error): unopened.append((file, .failed(error)))
      }
    }
    guard !jobs.isEmpty || !unopened.isEmpty else { throw request.nothingToConvert(besides: passedOver) }
    try await request.checkFields(in: jobs.map(\.item))

    let (names, numbered) = OutputNames(for: request, besides: files).names(of: jobs.map(\.file))
    var notes = numbered.isEmpty ? [] : ["  numbered \(numbered.abridged), so that no other file is replaced"]
    let existing = Set(names.filter(FileManager.default.fileExists))
    // A dry run makes them too, to see that it could. They stay empty, and so go again.
    let folders = try OutputFolders(holding: hasFolder ? names : [])
    defer { folders.removeEmptyOnes() }
    let bar = request.makeProgressBar()
    defer { bar?.clear() }
    let outcomes = try await convert(Array(zip(jobs.map(\.item), names)), progress: bar?.show)
    let replacedCount = outcomes.count { $0.output.map(existing.contains) == true }
    if replacedCount > 0 {
      notes.append("  \(request.isDryRun ? "would replace" : "replaced") \(Noun("file").counting(replacedCount))")
    }
    let archives = zip(jobs, outcomes).filter { $0.item.isPlainArchive && $1.recordCount > 1 }.map(\.0.file.path)
    if !archives.isEmpty {
      notes.append("  made one file of all in \(archives.abridged); --split gives a file for each record")
    }
    return try conclude(unopened + zip(jobs, outcomes).map { ($0.file, $1) }, besides: passedOver, notes: notes)
  }

  @Sendable private func open(_ file: InputFile) async throws -> Result<Request.Opening, TransferError> {
    do {
      return .success(try await request.open(file, isNeeded: false))
    } catch let error as TransferError {
      return .failure(await request.explained(error, about: []))
    }
  }

  /// A circle that seems a mistake in one file is none if it has met something in another, so that file is tried again.
  private func convert(_ jobs: [Job], progress: (@Sendable (Double) -> Void)?) async throws -> [Outcome] {
    var outcomes = try await jobs.mapInParallel(progress: progress) { try await convert($0, trusting: []) }
    let trusted = Set(outcomes.flatMap(\.circlesThatHid))
    guard !trusted.isEmpty else { return outcomes }
    for case (let index, .failed(let error)) in outcomes.enumerated() where error.code == .mistakenCircle {
      outcomes[index] = try await convert(jobs[index], trusting: trusted)
    }
    return outcomes
  }

  private func convert(_ job: Job, trusting circles: Set<Int>) async throws -> Outcome {
    let items = try request.staged([job.item])
    do {
      let checkReplacing = try await request.checkOfReplacing(job.output, among: [job.item])
      var options = request.options
      options.trustedCircles = circles
      options.beforeCommit = { report in
        if report.recordsWritten == 0 && report.recordsFiltered > 0 { throw NothingLeft(report: report) }
        try checkReplacing(report)
      }
      let url = URL(argument: job.output, standard: job.output)
      guard !request.isDryRun else {
        if hasFolder { try Resolver.checkOutput(at: url, isFolder: false) }
        return .converted(
          try await session.resolver.rehearse(items, as: request.target, options: options), output: job.output)
      }
      return .converted(
        try await session.resolver.write(items, to: url, as: request.target, options: options), output: job.output)
    } catch let empty as NothingLeft {
      // A file that stands there would pass for the result, and has what was to be left out.
      let isInPlace = job.item.label?.isSameFile(as: job.output) == true
      guard hasFolder, isInPlace || !request.edits.isEmpty, FileManager.default.fileExists(atPath: job.output) else {
        return .converted(empty.report, output: nil)
      }
      let message = "nothing is left of it, so \(job.output) stays as it was"
      var error = TransferError(.noRecords, message, advice: "delete that file if it must not be shared")
      error.report = empty.report
      return .failed(error)
    } catch let error as TransferError {
      if let usage = error.usageError { throw usage }
      return .failed(await request.explained(error, about: [job.item]))
    }
  }

  private func conclude(
    _ results: [(file: InputFile, outcome: Outcome)], besides passedOver: PassedOver, notes: [String]
  ) throws
    -> Int32
  {
    var reports: [TransferReport] = []
    var entries: [RunReport.File] = []
    var failures: [TransferError] = []
    for (file, outcome) in results {
      switch outcome {
      case .converted(let report, let output):
        reports.append(report)
        entries.append(RunReport.File(input: file.path, output: output, report: report))
      case .failed(let error):
        failures.append(error)
        entries.append(
          RunReport.File(input: file.path, report: error.report, error: error.description(naming: file.path)))
      }
    }
    let total = TransferReport(adding: reports, besides: passedOver.losses, exampleLimit: request.options.exampleLimit)
    try reportFile?.write(RunReport(total, passedOver: passedOver, files: entries))
    try reportFile?.commit()

    let written = Noun("file").counting(entries.count { $0.output != nil })
    var lines = request.isQuiet ? total.warnings(tool: session.tool) : []
    if !request.isQuiet {
      if !reports.isEmpty {
        lines.append(total.summary(tool: session.tool, ending: " in \(written)", request.style))
        lines += request.sieve.explanation
      }
      lines += passedOver.lines + notes
    }
    if !failures.isEmpty {
      lines.append("\(session.tool): \(Noun("file").counting(failures.count)) failed")
      lines += entries.compactMap(\.error).map { "  " + $0 }
    }
    var statuses = failures.map(\.status)
    if request.options.failsOnLoss, !passedOver.losses.isEmpty {
      let files = passedOver.losses.compactMap(\.location.file).abridged
      let refusal = TransferError(.lossRefused, "--strict allows no loss, and \(files) could hold records")
      lines.append("\(session.tool): \(refusal)")
      statuses.append(refusal.status)
    }
    if !lines.isEmpty { session.console.warn(lines.joined(separator: "\n")) }
    return statuses.min() ?? 0
  }
}

extension TransferError {
  /// The description, with a file's name before it unless it has that.
  fileprivate func description(naming path: String) -> String {
    description.hasPrefix(path) ? description : "\(path): \(description)"
  }
}

extension ItemProvider {
  /// Whether it is a zip archive of files, and no format that only happens to be one.
  fileprivate var isPlainArchive: Bool {
    types.first.map { $0.conforms(to: .zip) && $0.preferredExtension == "zip" } ?? false
  }
}
