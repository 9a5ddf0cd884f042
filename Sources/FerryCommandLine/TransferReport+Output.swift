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

extension OutputFile {
  /// Leaves only the commit to do.
  func write(_ report: TransferReport) throws {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    let sink = sink()
    try sink.write(encoder.encode(report) + [.lineFeed])
    try sink.close()
    try prepare()
  }
}
