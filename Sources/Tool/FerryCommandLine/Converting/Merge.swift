import FerryKit

/// One transfer of all the inputs, into one file or a file for each record.
struct Merge: Sendable {
  let request: Request
  let reportFile: ReportFile?

  private var session: Session { request.session }

  func run() async throws -> Int32 {
    var items: [ItemProvider] = []
    var passedOver = PassedOver()
    let files = try request.files()
    for file in files {
      switch try await request.open(file, isNeeded: file.isNamed) {
      case .item(let item): items.append(item)
      case .passedOver(let reason): passedOver.add(file, because: reason)
      }
    }
    guard !items.isEmpty else { throw request.nothingToConvert(besides: passedOver) }
    try await request.checkFields(in: items)
    do {
      try await request.checkOutput(among: files, madeOf: items)
      let report = try await transfer(items, besides: passedOver)
      try reportFile?.commit()
      let isNews = request.isDryRun || request.style.hasEdits || !report.isUneventful || !passedOver.isEmpty
      if isNews && !request.isQuiet {
        let summary = report.summary(tool: session.tool, request.style)
        session.console.warn(([summary] + request.sieve.explanation + passedOver.lines).joined(separator: "\n"))
      }
      if request.isQuiet { report.warnings(tool: session.tool).forEach(session.console.warn) }
      return 0
    } catch let error as TransferError {
      return try conclude(after: await request.explained(error, about: items), besides: passedOver)
    }
  }

  private func transfer(_ items: [ItemProvider], besides passedOver: PassedOver) async throws -> TransferReport {
    let bar = request.makeProgressBar()
    defer { bar?.clear() }
    var options = request.options
    options.unreadFiles = passedOver.losses
    if let bar { options.progress = { bar.show($0) } }
    let checkReplacing = try await request.checkOfReplacing(request.output, among: items)
    options.beforeCommit = { report in
      if report.recordsWritten == 0 && report.recordsFiltered > 0 && request.replacesInput {
        let headline = "\(request.output) would be left empty, so it stays as it is"
        throw TransferError(.noRecords, ([headline] + request.sieve.explanation).joined(separator: "\n"))
      }
      try checkReplacing(report)
      try reportFile?.write(RunReport(report, passedOver: passedOver))
    }
    let staged = try request.staged(items)
    let splits = request.mode == .split
    let url = URL(argument: request.output, standard: "/dev/stdout")
    guard !request.isDryRun else {
      if request.output != "-" { try Resolver.checkOutput(at: url, isFolder: splits) }
      return try await session.resolver.rehearse(staged, as: request.target, splits: splits, options: options)
    }
    guard splits else { return try await session.resolver.write(staged, to: url, as: request.target, options: options) }
    return try await session.resolver.split(staged, into: url, as: request.target, options: options).report
  }

  /// Tells what had been lost when the transfer failed, if that was why.
  private func conclude(after error: TransferError, besides passedOver: PassedOver) throws -> Int32 {
    if let usage = error.usageError { throw usage }
    guard var report = error.report else {
      guard error.code == .inputAtStake else { throw error }
      session.console.warn("\(session.tool): \(error)")
      return error.status
    }
    report.recordsWritten = 0
    var json = RunReport(report, passedOver: passedOver)
    json.differences = error.differences
    try reportFile?.write(json)
    try reportFile?.commit()
    switch error.code {
    case .lossRefused:
      let headline = "wrote nothing, because --strict allows no loss"
      session.console.warn(report.summary(tool: session.tool, failure: headline, request.style))
    case .inputAtStake:
      session.console.warn(report.summary(tool: session.tool, failure: error.description, request.style))
    case .verificationFailed:
      session.console.warn("\(session.tool): wrote nothing, because \(error.withAllDifferences)")
    default:
      guard report.losses.contains(where: { $0.kind != .skipped }) else { throw error }
      session.console.warn(report.summary(tool: session.tool, failure: error.message, request.style))
    }
    return error.status
  }
}
