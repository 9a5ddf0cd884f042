extension Graph {
  /// The edge at which the last of `values` would be declined on `path`, or `nil` if one of them gets through.
  ///
  /// Converters run only as far as a later step has a condition, and nothing is ever encoded.
  func edge(on path: Path, decliningAllOf values: [any Sendable]) -> Int? {
    let visible = path.edges.prefix { edges[$0].handler.input.recordType != nil }
    guard let end = visible.lastIndex(where: { edges[$0].handler.refusal != nil }) else { return nil }
    var furthest: Int?
    for value in values {
      guard let stop = position(declining: value, on: visible[...end]) else { return nil }
      furthest = max(furthest ?? stop, stop)
    }
    return furthest.map { path.edges[$0] }
  }

  private func position(declining value: any Sendable, on numbers: ArraySlice<Int>) -> Int? {
    var records = [value]
    for (position, number) in zip(numbers.indices, numbers) {
      let handler = edges[number].handler
      records = records.filter { TrackedRecord.isContent($0) && handler.refusal?.reason($0) == nil }
      if records.isEmpty { return position }
      guard position < numbers.endIndex - 1, case .convert(let open) = handler.action else { break }
      var outputs: [any Sendable] = []
      do {
        let step = try open(HandlerContext()) { outputs.append($0) }
        let accepted = try records.count(where: step.write)
        try step.finish()
        if accepted == 0 { return position }
      } catch {
        // Not a refusal: the run will meet the same error, and report it.
        return nil
      }
      if outputs.isEmpty { return nil }
      records = outputs
    }
    return nil
  }
}
