import FerryBasics

extension TransferError {
  /// The error for a transfer that has lost something, and was told not to.
  package init(refusing report: TransferReport) {
    self.init(.lossRefused, "refused to lose anything: \(report)")
    self.report = report
  }

  /// The error for an output that differs from its input in ways that the report does not name.
  init(finding differences: RecordComparison, besides report: TransferReport) {
    let mostLines = 3
    let start = differences.lines.prefix(mostLines).map(\.trimmed).joined(separator: "; ")
    self.init(.verificationFailed, "the output differs from the input in ways that the report does not name: \(start)")
    self.differences = differences
    self.report = report
  }

  /// The error for a transfer in which no record arrived.
  package init(nothingIn report: TransferReport, became verb: String, from file: String? = nil) {
    let others = report.lines.filter { $0.kind == .dropped }.flatMap(\.titles).withoutRepeats
    let message =
      switch report.recordsRead {
      case 0: "the input holds no record that can be \(verb)" + (others.isEmpty ? "" : ", only \(others.abridged)")
      case 1: "the only record could not be \(verb)"
      case let count: "none of the \(count) records could be \(verb)"
      }
    let example = report[.skipped, .record]?.examples.first?.description
    self.init(.noRecords, message, advice: example ?? (report.recordsRead == 0 ? report.notes.first : nil))
    // An example names its own file.
    location.file = example == nil ? file : nil
    self.report = report
  }

  /// A decoding error that says which key is at fault.
  package init(_ error: DecodingError, reading format: String) {
    self.init(.malformed, "cannot read the \(format): \(Self.problem(error))")
  }

  private static func problem(_ error: DecodingError) -> String {
    switch error {
    case .keyNotFound(let key, let context):
      return "\(path(context.codingPath + [key])) is missing"
    case .valueNotFound(_, let context):
      return "\(path(context.codingPath)) is null"
    case .typeMismatch(let type, let context):
      return "\(path(context.codingPath)) is not \(kind(of: "\(type)"))"
    case .dataCorrupted(let context):
      let cause = context.underlyingError.map { "\($0)" } ?? context.debugDescription
      return context.codingPath.isEmpty ? cause : "\(path(context.codingPath)): \(cause)"
    @unknown default:
      return "\(error)"
    }
  }

  /// Coding keys as a message names them.
  package static func path(_ keys: [any CodingKey]) -> String {
    let steps = keys.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }.joined()
    return keys.isEmpty ? "the top level" : "'\(steps.drop { $0 == "." })'"
  }

  private static func kind(of type: String) -> String {
    let kinds = [
      "String": "a string", "Array": "an array", "Dictionary": "an object", "Bool": "true or false",
      "Int": "a whole number", "Double": "a number",
    ]
    return kinds[String(type.prefix { $0 != "<" })] ?? "of the type \(type)"
  }
}
