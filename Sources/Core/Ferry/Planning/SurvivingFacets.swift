/// What is left of a source that held everything, after some steps.
struct SurvivingFacets: Sendable {
  /// A facet that was folded into another.
  struct Rider: Hashable {
    let facet: Int
    let carrier: Int
  }

  private(set) var intact: BitSet
  /// What stands in its own place, exactly or not.
  private(set) var present: BitSet
  private(set) var invented: BitSet = BitSet()
  private(set) var riders: [Rider] = []

  init(everythingIn table: FacetTable) {
    intact = table.all
    present = table.all
  }

  /// What is left after one more step, or `nil` if that step requires what is gone.
  func passing(_ effect: FacetTable.Effect) -> SurvivingFacets? {
    guard effect.requires.isSubset(of: present) else { return nil }
    var next = self
    next.intact = intact & effect.keeps
    next.present = present & effect.passes
    next.invented = invented | effect.invents
    guard !riders.isEmpty || !effect.folds.isEmpty else { return next }
    next.riders = riders.compactMap { rider in
      if effect.passes.contains(rider.carrier) { return rider }
      return effect.folds[rider.carrier].map { Rider(facet: rider.facet, carrier: $0) }
    }
    for (facet, carrier) in effect.folds where present.contains(facet) {
      next.riders.append(Rider(facet: facet, carrier: carrier))
    }
    return next
  }

  /// Whether this ends at least as well as `other`, whatever steps follow.
  func covers(_ other: SurvivingFacets) -> Bool {
    other.intact.isSubset(of: intact) && other.present.isSubset(of: present) && invented.isSubset(of: other.invented)
      && other.riders.allSatisfy(riders.contains)
  }

  /// Whether a facet is there at all, in its own place or inside another.
  func contains(_ number: Int) -> Bool { present.contains(number) || riders.contains { $0.facet == number } }
}
