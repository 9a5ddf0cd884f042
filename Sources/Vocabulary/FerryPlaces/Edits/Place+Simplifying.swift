import FerryBasics

extension Place {
  /// The place with at most `count` points in its lines and areas, chosen to keep their shape.
  ///
  /// The ends of each segment and all named points stay, even if they are more. Laps and totals stay as they are.
  public func simplified(toPoints count: Int) -> Place { simplified(to: .count(count)) }

  /// The place without the points that are within `metres` of the line that remains. See ``simplified(toPoints:)``.
  public func simplified(within metres: Double) -> Place { simplified(to: .tolerance(metres)) }

  func simplified(to goal: LineThinner.Goal) -> Place {
    let runs = shapes.flatMap { shape in shape.runs.map { (points: $0, isRing: !shape.isLine) } }
    if case .count(let count) = goal, runs.map(\.points.count).reduce(0, +) <= count { return self }
    // Samples without a position have no part in the shape.
    let placed = runs.map { run in run.points.coordinates.indices.filter { run.points.coordinates[$0] != nil } }
    guard placed.contains(where: { !$0.isEmpty }) else { return self }
    var stays = thinner(of: runs, placed: placed).choice(for: goal)[...]
    var remaining = placed[...]
    var place = self
    for index in shapes.indices where !shapes[index].runs.isEmpty {
      place.shapes[index].changeRuns { runs in
        runs = runs.compactMap { run in
          guard let own = remaining.popFirst(), !own.isEmpty else { return nil }
          defer { stays = stays.dropFirst(own.count) }
          return run.selecting(zip(own, stays).lazy.filter(\.1).map(\.0))
        }
      }
    }
    return place
  }

  private func thinner(of runs: [(points: Points, isRing: Bool)], placed: [[Int]]) -> LineThinner {
    let turns = Set(children.compactMap(\.coordinate))
    var points: [SpacePoint] = []
    var pinned: [Int] = []
    var lastPoints: Set<Int> = []
    for ((run, isRing), indices) in zip(runs, placed) where !indices.isEmpty {
      let last = indices.count - 1
      // A ring needs three corners.
      let ends = isRing ? [0, last / 3, last * 2 / 3, last] : [0, last]
      for (number, index) in indices.enumerated() {
        guard let position = run.coordinates[index] else { continue }
        if ends.contains(number) || run.names[index] != nil || (!turns.isEmpty && turns.contains(position)) {
          pinned.append(points.count)
        }
        points.append(SpacePoint(position))
      }
      lastPoints.insert(points.count - 1)
    }
    return LineThinner(points, pinned: pinned, lastPoints: lastPoints)
  }
}
