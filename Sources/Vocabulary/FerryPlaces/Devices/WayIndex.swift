/// Finds where a line comes nearest to a position, without looking at most of its points.
struct WayIndex {
  /// A place along the line: a point's index, and how much of the step to the next has been gone.
  struct Spot: Comparable {
    let index: Int
    var fraction: Double = 0

    static func < (left: Spot, right: Spot) -> Bool { (left.index, left.fraction) < (right.index, right.fraction) }
  }

  /// The box around a stretch of steps, with the numbers of its two halves.
  private struct Box {
    let steps: Range<Int>
    let low: SpacePoint
    let high: SpacePoint
    let halves: [Int]
  }

  private static let stepsPerLeaf: Int = 16

  private let points: [SpacePoint]
  /// The index that each has in the run, in which some may lack a position.
  private let indices: [Int]
  private var boxes: [Box] = []

  init(_ run: Points) {
    indices = run.coordinates.indices.filter { run.coordinates[$0] != nil }
    points = run.coordinates.compactMap { $0.map(SpacePoint.init) }
    if !points.isEmpty { _ = addBox(around: 0..<max(1, points.count - 1)) }
  }

  /// The nearest spot that is not before `start`, with its metres from the position. Of equals it is the first.
  func nearest(to position: Coordinate, from start: Int = 0) -> (spot: Spot, metres: Double)? {
    let target = SpacePoint(position)
    var best: (spot: Spot, metres: Double)?
    var pending = boxes.isEmpty ? [] : [boxes.count - 1]
    func gap(_ number: Int) -> Double {
      let nearest = target.clamped(lowerBound: boxes[number].low, upperBound: boxes[number].high)
      return (target - nearest).squaredLength.squareRoot()
    }
    while let number = pending.popLast() {
      let box = boxes[number]
      guard indices[min(box.steps.upperBound, points.count - 1)] >= start, gap(number) <= best?.metres ?? .infinity
      else { continue }
      guard box.halves.isEmpty else {
        pending += box.halves.sorted { gap($0) > gap($1) }
        continue
      }
      for step in box.steps where indices[step] >= min(start, indices[max(0, points.count - 2)]) {
        let found = nearest(to: target, onStep: step)
        if best.map({ (found.metres, found.spot) < ($0.metres, $0.spot) }) ?? true { best = found }
      }
    }
    return best
  }

  private func nearest(to target: SpacePoint, onStep step: Int) -> (spot: Spot, metres: Double) {
    let next = min(step + 1, points.count - 1)
    let (fraction, gap) = target.projection(from: points[step], to: points[next])
    // To the centimetre, so that the way out and the way back are equally near.
    let rounded = (gap.squaredLength.squareRoot() * 100).rounded() / 100
    guard fraction < 1 else { return (Spot(index: indices[next]), rounded) }
    return (Spot(index: indices[step], fraction: indices[next] == indices[step] + 1 ? fraction : 0), rounded)
  }

  private mutating func addBox(around steps: Range<Int>) -> Int {
    var halves: [Int] = []
    var corners = Array(
      points[steps.lowerBound...min(steps.upperBound, points.count - 1)].prefix(Self.stepsPerLeaf + 1))
    if steps.count > Self.stepsPerLeaf {
      let middle = steps.lowerBound + steps.count / 2
      halves = [addBox(around: steps.lowerBound..<middle), addBox(around: middle..<steps.upperBound)]
      corners = halves.flatMap { [boxes[$0].low, boxes[$0].high] }
    }
    // Distances are rounded, so a box must not seem further than what is in it.
    let margin = halves.isEmpty ? 0.01 : 0
    let low = corners.reduce(corners[0], pointwiseMin) - margin
    let high = corners.reduce(corners[0], pointwiseMax) + margin
    boxes.append(Box(steps: steps, low: low, high: high, halves: halves))
    return boxes.count - 1
  }
}
