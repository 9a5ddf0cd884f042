import Ferry
import FerryBasics

extension String {
  /// "did you mean 'x'?" for the nearest of `candidates`, if one is near. Of equals, the first is taken.
  func suggestion(among candidates: [String]) -> String? {
    guard count <= 80 else { return nil }
    let scored = candidates.map { (name: $0, distance: asciiLowercased.distance(to: $0.asciiLowercased)) }
    // In a word of three letters, one that is missing or another makes another word.
    let mostMistakes = count <= 3 ? 0 : Swift.max(1, (count + 1) / 3)
    if count == 3, let turned = candidates.first(where: { $0.sorted() == asciiLowercased.sorted() }) {
      return "did you mean '\(turned)'?"
    }
    guard let best = scored.min(by: { $0.distance < $1.distance }), best.distance <= mostMistakes
    else { return candidates.first { $0.hasPrefix(asciiLowercased + "-") }.map { "did you mean '\($0)'?" } }
    return "did you mean '\(best.name)'?"
  }

  /// How many letters must be added, removed, changed or swapped with their neighbour.
  private func distance(to other: String) -> Int {
    let left = Array(self)
    let right = Array(other)
    var rows = [Array(0...right.count)]
    for i in left.indices {
      var row = [i + 1]
      for j in right.indices {
        var cost = Swift.min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (left[i] == right[j] ? 0 : 1))
        if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] {
          cost = Swift.min(cost, rows[i - 1][j - 1] + 1)
        }
        row.append(cost)
      }
      rows.append(row)
    }
    return rows[left.count][right.count]
  }
}
