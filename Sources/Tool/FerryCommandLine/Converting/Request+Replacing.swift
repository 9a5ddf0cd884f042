@_spi(Plugins) import FerryKit

extension TransferError.Code {
  /// The output would take the place of an input, and lack something that this has.
  static let inputAtStake: Self = Self(rawValue: "inputAtStake")
}

// An input is replaced only if nothing of it is dropped or skipped, beyond what a filter or an edit takes with it.
extension Request {
  /// The check that a transfer's report must pass before its output appears at `path`.
  ///
  /// - Throws: Its refusal at once, where a report could not tell an edit's losses from others.
  func checkOfReplacing(_ path: String, among items: [ItemProvider]) async throws
    -> @Sendable (TransferReport) throws -> Void
  {
    let labels = items.compactMap(\.label).filter { path != "-" && $0.isSameFile(as: path) }
    let check: @Sendable (TransferReport) throws -> Void = { report in
      guard labels.contains(where: report.hasShortened) else { return }
      throw Self.refusal(toReplace: path, because: "the output would lack some of it", report: report)
    }
    guard !labels.isEmpty, !edits.isEmpty else { return check }
    // What else can go wrong, the transfer itself will say.
    let unedited = try? await resolver.rehearse(selected(items), as: target, options: lenientOptions)
    try unedited.map(check)
    return { _ in }
  }

  /// Throws if the output is a file of an input folder, which is not read, and has records that the new one would lack.
  ///
  /// The output of an earlier run passes, as long as its sources still have its records.
  func checkOutput(among files: [InputFile], madeOf items: [ItemProvider]) async throws {
    guard mode == .merge, files.contains(where: { $0.obstacle == .isOutput && $0.path.isSameFile(as: output) }),
      let old = try? session.item(at: output, options: options),
      resolver.readings(of: old).contains(where: \.isCertain),
      let new = try? await resolver.data(from: staged(items), as: target, options: lenientOptions).value,
      let lost = try? await resolver.compare([old], with: resolver.item(data: new, fileName: output)).missing,
      !lost.isEmpty
    else { return }
    let count = Noun.record.counting(lost.count)
    throw Self.refusal(toReplace: output, because: "the output would lack \(count) of it", report: nil)
  }

  private static func refusal(toReplace path: String, because reason: String, report: TransferReport?) -> TransferError
  {
    let message = "wrote nothing, because \(path) is an input and \(reason)"
    var error = TransferError(.inputAtStake, message, advice: "give the output another name")
    error.report = report
    return error
  }
}
