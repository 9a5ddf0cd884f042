@_spi(Plugins) import FerryKit

/// How a report is put into words.
struct ReportStyle: Sendable {
  var isDryRun: Bool = false
  /// Whether every field of every loss is listed.
  var isVerbose: Bool = false
  /// Whether the output is a picture, of which nobody expects more than what can be seen.
  var isOfPicture: Bool = false
  /// Whether edits were asked for. That they meet nothing is worth a word.
  var hasEdits: Bool = false
}

extension TransferReport {
  private static let pointerToVerbose: String = "(-v lists them)"

  /// Whether each record has arrived as it was, and there is nothing else to tell.
  var isUneventful: Bool {
    isLossless && recordsFiltered == 0 && recordsMerged == 0 && recordsEdited == 0 && verified == nil && notes.isEmpty
  }

  func overview(isDryRun: Bool) -> String {
    guard recordsRead + recordsWritten > 0 else {
      return hasReadRecords
        ? "the input has no records" : "converted the file as a whole, so its records were not counted"
    }
    return isDryRun ? overview.replacing(" and wrote ", with: " and would write ") : overview
  }

  /// A few lines for a person, with what matters first. They start with a `failure`, or have `ending` after the counts.
  func summary(tool: String, failure: String? = nil, ending: String = "", _ style: ReportStyle) -> String {
    var lines =
      style.isVerbose
      ? losses.flatMap(\.fullLines) : briefLines(isOfPicture: style.isOfPicture, whenAbridged: Self.pointerToVerbose)
    if style.isDryRun && isLossless { lines = ["nothing would be lost"] }
    if style.isVerbose { lines += merges.map(\.line) }
    if style.hasEdits, recordsEdited == 0, recordsFiltered == 0, hidden.isEmpty {
      lines.append("the edits found nothing to change")
    }
    lines += notes
    if let verified {
      let counts = "\(Noun.record.counting(verified.records)) with \(Noun("value").counting(verified.values))"
      // Ferry has read both sides, so this says nothing of what its reader would miss.
      let exception = isLossless ? "" : ", but for what is said above"
      lines.append("verified \(counts): Ferry reads the same from the output as from the input\(exception)")
    }
    let head = failure.map { [$0] } ?? hidden.map(\.description) + [overview(isDryRun: style.isDryRun) + ending]
    return "\(tool): " + (head + lines).map { $0.lines.joined(separator: " ") }.joined(separator: "\n  ")
  }

  /// A line for each circle that has hidden nothing. Even a quiet run says that, since its output looks safe.
  func warnings(tool: String) -> [String] { hidden.filter { $0.count == 0 }.map { "\(tool): \($0)" } }
}

extension Loss {
  /// The loss with all that is known of it.
  fileprivate var fullLines: [String] {
    let names = fields.isEmpty ? [] : ["fields: " + fields.joined(separator: ", ")]
    return [unabridged] + (names + examples.map { "at \($0)" }).map { "  " + $0 }
  }
}

extension TransferReport.Merge {
  fileprivate var line: String {
    "merged '\(name?.excerpt ?? "")' from " + locations.map(\.description).joined(separator: "; ")
  }
}
