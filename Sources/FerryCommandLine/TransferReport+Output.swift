import FerryKit

extension TransferReport {
  /// Whether each record has arrived as it was.
  var isUneventful: Bool { isLossless && recordsFiltered == 0 && recordsMerged == 0 }

  func overview(isDryRun: Bool) -> String {
    guard recordsRead + recordsWritten > 0 else { return "converted the input, but saw no records" }
    return isDryRun ? overview.replacing(" and wrote ", with: " and would write ") : overview
  }

  /// A few lines for a person: each loss with its first example, unless that was just given.
  func summary(tool: String, headline: String? = nil, isDryRun: Bool = false) -> String {
    let lines = isDryRun && isLossless ? ["nothing would be lost"] : losses.lines
    return (["\(tool): \(headline ?? overview(isDryRun: isDryRun))"] + lines.map { "  " + $0 }).joined(separator: "\n")
  }
}

extension [Loss] {
  /// Each loss with its first example, unless that was just given.
  var lines: [String] {
    var shown: Set<Loss.Example> = []
    return map { loss in
      let example = loss.examples.first.flatMap { shown.insert($0).inserted ? " (\($0))" : nil }
      return "\(loss)\(example ?? "")".lines.joined(separator: " ")
    }
  }
}
