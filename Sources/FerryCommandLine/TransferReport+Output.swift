import Ferry
import FerryBasics

extension TransferReport {
  /// A few lines for a person: each loss with its first example, unless that was just given.
  func summary(tool: String, headline: String? = nil) -> String {
    let head = headline ?? (recordsRead + recordsWritten == 0 ? "converted the input, but saw no records" : overview)
    var shown: Set<Loss.Example> = []
    let lines = losses.map { loss in
      "  \(loss)" + (loss.examples.first.flatMap { shown.insert($0).inserted ? " (\($0))" : nil } ?? "")
    }
    return (["\(tool): \(head)"] + lines.map { $0.lines.joined(separator: " ") }).joined(separator: "\n")
  }
}

/// The format of `--report`.
private struct ReportFile: Encodable {
  struct Entry: Encodable {
    let kind: String
    let facet: String
    let count: Int
    let examples: [String]
    let fields: [String]
    let description: String
  }

  let route: [String]
  let read: Int
  let written: Int
  let losses: [Entry]
}

extension OutputFile {
  /// Leaves only the commit to do.
  func write(_ report: TransferReport) throws {
    let losses = report.losses.map {
      ReportFile.Entry(
        kind: $0.kind.description, facet: $0.facet.name, count: $0.count, examples: $0.examples.map(\.description),
        fields: $0.fields, description: $0.description)
    }
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    let file = ReportFile(
      route: report.steps.map(\.description), read: report.recordsRead, written: report.recordsWritten, losses: losses)
    let sink = sink()
    try sink.write(encoder.encode(file) + [.lineFeed])
    try sink.close()
    try prepare()
  }
}
