/// Numbers the facets that a graph's edges mention. Number 0 stands for all that they do not.
final class FacetTable: Sendable {
  /// A ``Fidelity`` in those numbers.
  struct Effect: Sendable {
    var keeps: BitSet
    /// What is kept, exactly or not.
    var passes: BitSet
    var invents: BitSet
    var requires: BitSet
    var folds: [Int: Int] = [:]
    var isUnverified: Bool
  }

  let all: BitSet
  private let numbers: [Facet: Int]
  /// The numbered facets that are parts of others.
  let parts: [Facet]
  /// The facets that weigh more than 1, with their excess.
  private let heavy: [(number: Int, excess: Int)]

  /// Each part's number, with those of the facets that it is within, the nearest first.
  private let partNumbers: [(own: Int, wholes: [Int])]
  private let partsAndWholes: BitSet

  init(_ fidelities: [Fidelity]) {
    var weightOfFacet: [Facet: Int] = [:]
    var parts: [Facet] = []
    for fidelity in fidelities {
      fidelity.forEachFacet { facet in
        if facet.weight > weightOfFacet[facet] ?? 0 { weightOfFacet[facet] = facet.weight }
        if facet.whole != nil { parts.append(facet) }
      }
    }
    let weights = weightOfFacet.sorted { $0.key < $1.key }
    let numbers = Dictionary(uniqueKeysWithValues: zip(weights.map { $0.key }, 1...))
    self.numbers = numbers
    heavy = zip(1..., weights).filter { $1.value > 1 }.map { ($0, $1.value - 1) }
    all = BitSet(0...weights.count)
    self.parts = parts.withoutRepeats
    partNumbers = self.parts.map { part in
      let wholes = sequence(first: part, next: { $0.whole }).dropFirst()
      return (numbers[part] ?? 0, wholes.compactMap { numbers[$0] })
    }
    partsAndWholes = BitSet(partNumbers.flatMap { [$0.own] + $0.wholes })
  }

  func number(of facet: Facet) -> Int { numbers[facet] ?? facet.whole.map(number) ?? 0 }

  func weight(of facets: BitSet) -> Int {
    heavy.reduce(facets.count) { $0 + (facets.contains($1.number) ? $1.excess : 0) }
  }

  /// The weight of these among the first 128 facets, and of all the others.
  func weight(atMost low: UInt128) -> Int {
    let othersCount = max(0, numbers.count + 1 - BitSet.wordSize)
    return heavy.reduce(low.nonzeroBitCount + othersCount) { sum, facet in
      let counts = facet.number >= BitSet.wordSize || low >> facet.number & 1 == 1
      return counts ? sum + facet.excess : sum
    }
  }

  func weight(ofNumber number: Int) -> Int { 1 + (heavy.first { $0.number == number }?.excess ?? 0) }

  func effect(of fidelity: Fidelity) -> Effect {
    let rest = fidelity.keepsTheRest ? all : BitSet()
    var effect = Effect(
      keeps: rest, passes: rest, invents: BitSet(fidelity.invented.map(number)),
      requires: BitSet(fidelity.required.map(number)), isUnverified: fidelity.isUnverified)
    var stated: [(number: Int, fate: Fidelity.Fate)] = []
    for (facet, fate) in fidelity.fates {
      let own = number(of: facet)
      if partsAndWholes.contains(own) { stated.append((own, fate)) }
      note(fate, ofNumber: own, in: &effect)
    }
    guard !stated.isEmpty else { return effect }
    func fate(of number: Int?) -> Fidelity.Fate? { stated.first { $0.number == number }?.fate }

    // A part's fate depends on its whole's, so the parts come last.
    for (own, wholes) in partNumbers {
      let outermost = fate(of: wholes.last) ?? fidelity.fateOfTheRest
      let inherited = wholes.dropLast().reversed().reduce(outermost) { $0.passed(toPartWith: fate(of: $1)) }
      note(inherited.passed(toPartWith: fate(of: own)), ofNumber: own, in: &effect)
    }
    return effect
  }

  private func note(_ fate: Fidelity.Fate, ofNumber own: Int, in effect: inout Effect) {
    if fate == .kept { effect.keeps.insert(own) } else { effect.keeps.remove(own) }
    switch fate {
    case .kept, .atRisk, .approximated: effect.passes.insert(own)
    case .dropped, .folded: effect.passes.remove(own)
    }
    if case .folded(let carrier) = fate { effect.folds[own] = number(of: carrier) }
  }
}
