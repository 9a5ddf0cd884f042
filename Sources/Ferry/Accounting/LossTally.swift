/// Sums losses by kind and facet, so that a million records make a few lines.
struct LossTally {
  private struct Key: Hashable {
    let kind: Loss.Kind
    let facet: Facet
  }

  let exampleLimit: Int
  private var sums: [Key: Loss] = [:]

  init(exampleLimit: Int) { self.exampleLimit = exampleLimit }

  mutating func add(_ kind: Loss.Kind, _ facet: Facet, example: () -> Loss.Example) {
    let limit = exampleLimit
    func count(_ loss: inout Loss) {
      loss.count += 1
      guard loss.examples.count < limit else { return }
      let example = example()
      if example != loss.examples.last, !example.description.isEmpty { loss.examples.append(example) }
    }
    count(&sums[Key(kind: kind, facet: facet), default: Loss(kind: kind, facet: facet, count: 0, examples: [])])
  }

  /// Adds many at once, of which only the first few have an example.
  mutating func add(_ kind: Loss.Kind, _ facet: Facet, count: Int, examples: [Loss.Example]) {
    for index in 0..<count {
      add(kind, facet) { index < examples.count ? examples[index] : Loss.Example(location: Location(), detail: "") }
    }
  }

  var isEmpty: Bool { sums.isEmpty }

  var losses: [Loss] {
    Loss.Kind.bySeverity.flatMap { kind in sums.values.filter { $0.kind == kind }.sorted { $0.facet < $1.facet } }
  }
}
