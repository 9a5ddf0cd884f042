/// What one handler made of its input, without a resolver around it.
package struct Trial {
  package var records: [any Sendable] = []
  package var data: Data = Data()
  /// The facets that the handler itself reported on.
  package var reported: Set<Facet> = []

  package init(records: [any Sendable] = [], data: Data = Data(), reported: Set<Facet> = []) {
    self.records = records
    self.data = data
    self.reported = reported
  }
}

extension Handler {
  package var takesManyRecords: Bool {
    input.recordType != nil && !writesOneRecord
  }

  /// Runs the handler by itself.
  ///
  /// - Parameters:
  ///   - input: The bytes or the records, whichever it takes.
  ///   - chunkSize: How many bytes it gets at a time.
  ///   - beforeTransfer: Called whenever bytes or a record pass in or out. What it throws goes to the handler.
  /// - Returns: `nil` if it declines a record.
  package func trial(_ input: Trial, chunkSize: Int = .max, beforeTransfer: @escaping () throws -> Void = {}) throws
    -> Trial?
  {
    let context = HandlerContext(type: self.input.contentType ?? output.contentType ?? .item)
    context.fidelity = fidelity
    // An archive's other entries are none of this handler's making.
    context.entryReader = { _, _, _ in true }
    var result = Trial()
    var rest = input.data
    let source = ByteSource {
      try beforeTransfer()
      defer { rest = rest.dropFirst(chunkSize) }
      return rest.isEmpty ? nil : Array(rest.prefix(chunkSize))
    }
    let sink = ByteSink(push: {
      try beforeTransfer()
      result.data += $0
    })
    sink.gathers = false
    func emit(_ record: any Sendable) throws {
      try beforeTransfer()
      if TrackedRecord.isContent(record) { result.records.append(record) }
    }
    guard input.records.allSatisfy({ refusal?.reason($0) == nil }) else { return nil }
    var step: OpenHandler?
    switch action {
    case .read(let read): try read(source, context, emit)
    case .transcode(let transcode): try transcode(source, sink, context)
    case .write(_, let open): step = try open(sink, context)
    case .convert(let open): step = try open(context, emit)
    }
    guard try step.map({ try input.records.allSatisfy($0.write) }) ?? true else { return nil }
    try step?.finish()
    result.reported = input.reported.union(context.account.transfer.report.losses.map(\.facet))
    return result
  }
}
