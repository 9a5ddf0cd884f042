@_spi(Plugins) import FerryKit

/// What `--report` writes: a transfer's report, with what became of each file if there were folders or `--each`.
struct RunReport: Encodable {
  struct File: Encodable {
    let input: String
    var output: String?
    var report: TransferReport?
    var error: String?
  }

  private enum CodingKeys: String, CodingKey {
    case files, differences
    case passedOver = "passed-over"
  }

  private let report: TransferReport
  private let passedOver: [String]
  private let files: [File]?
  /// What verifying has found that the report does not name.
  var differences: RecordComparison?

  init(_ report: TransferReport, passedOver: PassedOver, files: [File]? = nil) {
    self.report = report
    self.passedOver = passedOver.paths
    self.files = files
  }

  func encode(to encoder: any Encoder) throws {
    try report.encode(to: encoder)
    var values = encoder.container(keyedBy: CodingKeys.self)
    try values.encodeIfPresent(files, forKey: .files)
    try values.encodeIfPresent(differences, forKey: .differences)
    if !passedOver.isEmpty { try values.encode(passedOver, forKey: .passedOver) }
  }
}

extension Encodable {
  /// The JSON, in which direction controls are escaped, so that they reach a program and not a terminal.
  func json() throws -> Data {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys, .withoutEscapingSlashes]
    let data = try encoder.encode(self)
    guard !data.allSatisfy(\.isASCII) else { return data }
    var text = ""
    for scalar in String(decoding: data, as: UTF8.self).unicodeScalars {
      let digits = String(scalar.value, radix: 16)
      text += scalar.properties.isBidiControl ? "\\u" + ("0" + digits).suffix(4) : String(scalar)
    }
    return Data(text.utf8)
  }
}
