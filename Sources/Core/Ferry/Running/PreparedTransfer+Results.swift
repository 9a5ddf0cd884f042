// Transfers whose whole result is handed over at the end.
extension PreparedTransfer {
  func onlyValue<Value: Sendable>(of file: String?) throws -> Loaded<Value> {
    var first: Value?
    let report = try deliver(.one) { first = first ?? $0 as? Value }
    guard report.recordsWritten <= 1 else {
      var error = TransferError(
        .tooManyRecords, "cannot load \(report.recordsWritten) records as one \(RecordType(Value.self).name)",
        advice: "use loadAll")
      error.location.file = file
      throw error
    }
    guard let first else { throw TransferError(nothingIn: report, became: "loaded", from: file) }
    return Loaded(value: first, report: try approved(report))
  }

  func allValues<Value: Sendable>() throws -> Loaded<[Value]> {
    var values: [Value] = []
    let report = try deliver(.all) { if let value = $0 as? Value { values.append(value) } }
    return Loaded(value: values, report: try approved(report))
  }

  func data() throws -> Loaded<Data> {
    var data = Data()
    let report = try write { _ in ByteSink(push: { data.append(contentsOf: $0) }) }
    return Loaded(value: data, report: report)
  }
}
