/// How good a route is. Less is better, and no further step improves it.
struct Rank: Comparable, Sendable {
  var keepsEverything: Bool = true
  var intactWeight: Int = 0
  /// The weight of what arrives at all, which among equals in intact weight orders by what is approximated.
  var arrivingWeight: Int = 0
  var inventedCount: Int = 0
  var unverifiedSteps: Int = 0
  var steps: Int = 0
  var readerOrder: Int = 0
  var providerOrder: Int = 0
  var writerOrder: Int = 0

  static func < (left: Rank, right: Rank) -> Bool {
    if left.keepsEverything != right.keepsEverything { return left.keepsEverything }
    if left.intactWeight != right.intactWeight { return left.intactWeight > right.intactWeight }
    if left.arrivingWeight != right.arrivingWeight { return left.arrivingWeight > right.arrivingWeight }
    if left.inventedCount != right.inventedCount { return left.inventedCount < right.inventedCount }
    if left.unverifiedSteps != right.unverifiedSteps { return left.unverifiedSteps < right.unverifiedSteps }
    return left.tieBreak < right.tieBreak
  }

  /// Whether a route delivers so much more than another that its records must be the kind which the target is made for.
  func deliversFarMore(than other: Rank?) -> Bool { intactWeight > 2 * (other?.intactWeight ?? 0) }

  var tieBreak: (Int, Int, Int, Int) { (steps, readerOrder, providerOrder, writerOrder) }
}
