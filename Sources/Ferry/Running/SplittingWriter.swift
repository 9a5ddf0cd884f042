/// The final writer, started anew for each record. Each file also gets the headers that describe its record.
final class SplittingWriter {
  /// Where a record came from. One input may be an archive of several files.
  private struct Source: Equatable {
    let input: Int
    let file: String?
  }

  private unowned let step: RunningStep
  private let output: OutputChain
  private let run: TransferRun
  private var source: Source?
  /// The headers of the current source, and those that converters have made up.
  private var headers: [(record: TrackedRecord, isUsed: Bool)] = []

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
    let source = Source(input: run.input.number, file: record.account.location.file)
    if source != self.source { forgetHeaders { $0.role == .inputHeader } }
    self.source = source
    guard !record.isHeader else {
      headers.append((record, false))
      return true
    }
    let sink = try output.open(named: record.account.recordName ?? "")
    let writer = try step.handler.openWriter(into: sink, step.context)
    for index in headers.indices where describesCurrentRecord(headers[index].record) {
      if try writer.write(headers[index].record.value) { headers[index].isUsed = true }
    }
    self.writer = writer
    let isTaken = try writer.write(record.value)
    if !record.hasCompanions { try finishFile() }
    return isTaken
  }

  private func finishFile() throws { try writer.take()?.finish() }

  func finish() throws {
    try finishFile()
    forgetHeaders { _ in true }
    let isEmptyOnPurpose =
      run.account.hasFilteredAll || (run.account.recordsRead == 0 && !run.environment.options.rewrites)
    if run.account.recordsWritten == 0 && !isEmptyOnPurpose {
      throw TransferError(nothingIn: run.account.report, became: "written")
    }
  }

  private func describesCurrentRecord(_ header: TrackedRecord) -> Bool {
    guard case .stepHeader(let maker) = header.role else { return true }
    return step.destination?.handlers.contains { $0.step == maker } ?? false
  }

  /// Lets go of headers, and reports those that came too late for any file.
  private func forgetHeaders(where condition: (TrackedRecord) -> Bool) {
    for (header, isUsed) in headers where condition(header) && !isUsed {
      for facet in header.faceted?.facets ?? [] {
        step.context.report(
          .dropped, facet, "it stands at the end of the file, after the records were parted",
          at: header.account.location)
      }
    }
    headers.removeAll { condition($0.record) }
  }
}
