/// The final writer at work on one output, which fails rather than leave that empty or overfull.
final class SingleFileWriter {
  private let writer: OpenHandler
  private let hasRoomForOne: Bool
  private let type: ContentType?
  private let handler: Handler
  private let run: TransferRun
  /// How many records it was offered, with any headers.
  private var offerCount: Int = 0

  init(_ step: RunningStep, into output: OutputChain, in run: TransferRun) throws {
    writer = try step.handler.openWriter(into: output.open(named: nil), step.context)
    hasRoomForOne = step.handler.writesOneRecord
    type = output.type
    handler = step.handler
    self.run = run
  }

  var worker: RunningStep.Worker { RunningStep.Worker(take: take, finish: finish) }

  private func take(_ record: TrackedRecord) throws -> Bool {
    offerCount += 1
    // The records that do not fit are only counted, so that the error can say how many there are.
    if hasRoomForOne && offerCount > 1 { return true }
    // A trial only asks whether anything arrives.
    if run.isTrial && !hasRoomForOne && !record.isHeader { throw CancellationError() }
    return try writer.write(record.value)
  }

  /// Whether the output has what the input had besides records. Only the format's own plugin can write that back.
  private var hasCarriedHeader: Bool {
    guard offerCount > 0 else { return false }
    return handler.fidelity.keepsTheRest || run.account.report.steps.first?.plugin == handler.plugin
  }

  private func finish() throws {
    if hasRoomForOne && offerCount > 1 {
      throw TransferError(
        .tooManyRecords, "cannot write \(offerCount) records as one \(type?.displayName ?? "")",
        advice: "split them into a file for each")
    }
    // A file of which nothing arrives is more likely a failed download, or a file of something else, than a wish for an
    // empty output. A caller that does not ask for a rewrite has an empty list of its own, and means it.
    let isEmptyInput = run.account.recordsRead == 0 && (hasCarriedHeader || !run.environment.options.rewrites)
    let isEmptyOnPurpose = isEmptyInput || run.account.hasFilteredAll
    guard run.account.recordsWritten > 0 || (isEmptyOnPurpose && !hasRoomForOne) else {
      throw TransferError(nothingIn: run.account.report, became: "written")
    }
    if !run.isTrial { try writer.finish() }
  }
}
