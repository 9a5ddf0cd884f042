/// The final writer, started anew for each record. Each file also gets the headers that describe its record.
final class SplittingWriter {
  private unowned let step: RunningStep
  private let output: OutputChain
  private let run: TransferRun
  private let headers: HeaderShelf = HeaderShelf()
  /// The latest record's file, which stays open for the records that belong with it.
  private var writer: OpenHandler?

  init(_ step: RunningStep, into output: OutputChain, in run: TransferRun) {
    self.step = step
    self.output = output
    self.run = run
  }

  func take(_ record: TrackedRecord) throws -> Bool {
    if record.belongsWithPrevious, !step.handler.writesOneRecord, let writer { return try writer.write(record.value) }
    try finishFile()
    guard !record.isHeader else {
      headers.add(record, ofInput: run.input.number)
      return true
    }
    let sink = try output.open(named: record.account.recordName ?? record.detailed?.standInName ?? "")
    let writer = try step.handler.openWriter(into: sink, step.context)
    let steps = step.destination?.handlers ?? []
    for header in headers.describing(record, ofInput: run.input.number, madeBy: steps) {
      if try writer.write(header.record.value) { header.isUsed = true }
    }
    self.writer = writer
    let isTaken = try writer.write(record.value)
    if !record.hasCompanions { try finishFile() }
    return isTaken
  }

  func finish() throws {
    try finishFile()
    for header in headers.unused {
      for facet in header.faceted?.facets ?? [] {
        step.context.report(.dropped, facet, "no record that got a file comes after it", at: header.account.location)
      }
    }
    let isEmptyOnPurpose =
      run.account.hasFilteredAll || (run.account.recordsRead == 0 && !run.environment.options.rewrites)
    if run.account.recordsWritten == 0 && !isEmptyOnPurpose {
      throw TransferError(nothingIn: run.account.report, became: "written")
    }
  }

  private func finishFile() throws { try writer.take()?.finish() }
}
