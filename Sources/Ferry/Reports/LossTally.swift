/// Sums losses by kind and facet, so that a million records make a few lines.
struct LossTally: Sendable {
  private struct Key: Hashable {
    let kind: Loss.Kind
    let facet: Facet
  }

  let exampleLimit: Int
  private var sums: [Key: LossSum] = [:]

  init(exampleLimit: Int) { self.exampleLimit = exampleLimit }

  /// Adds one loss.
  ///
  /// - Parameters:
  ///   - kind: What happened.
  ///   - facet: What it happened to.
  ///   - fields: The fields that it happened to, as far as they are known.
  ///   - record: The kind of the record that held them, or `nil` for a loss at a place in the input.
  ///   - file: The file that the record is a header of. All the headers of one file count once.
  ///   - example: Where it happened, which is asked only for the first few.
  mutating func add(
    _ kind: Loss.Kind, _ facet: Facet, fields: [RecordField] = [], from record: Noun? = nil,
    headerOf file: Location? = nil,
    example: () -> Loss.Example
  ) {
    sums[Key(kind: kind, facet: facet), default: LossSum(kind, facet, exampleLimit: exampleLimit)]
      .add(fields, from: record, headerOf: file, example: example)
  }

  /// Adds many at once, of which only the first few have an example.
  mutating func add(_ kind: Loss.Kind, _ facet: Facet, count: Int, examples: [Loss.Example]) {
    for index in 0..<count {
      add(kind, facet) { index < examples.count ? examples[index] : Loss.Example(location: Location(), detail: "") }
    }
  }

  /// Adds the losses of another transfer.
  mutating func add(_ other: LossTally) {
    for (key, sum) in other.sums {
      sums[key, default: LossSum(key.kind, key.facet, exampleLimit: exampleLimit)].add(sum)
    }
  }

  var isEmpty: Bool { sums.isEmpty }

  var losses: [Loss] {
    Loss.Kind.bySeverity.flatMap { kind in
      sums.filter { $0.key.kind == kind }.map(\.value.loss).sorted { $0.facet < $1.facet }
    }
  }
}
