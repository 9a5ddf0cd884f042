/// Chooses the points that keep the shape of some lines best, by the method of Ramer, Douglas and Peucker.
struct LineThinner {
  enum Goal: Sendable {
    /// No point that is left out is further than so many metres from the line.
    case tolerance(Double)
    /// There are so many points in all.
    case count(Int)
  }

  /// A stretch between two points that stay.
  private struct Span {
    let first: Int
    let last: Int
    let depth: Int
    /// The weight of the point that has made it, which none within it may exceed.
    let ceiling: Double
  }

  /// A line that goes round and round would lose only a little to each cut, which takes quadratic time. Past this depth,
  /// a stretch is cut in its middle.
  private static let deepestBestCut: Int = 40

  private let points: [SpacePoint]
  private let pinned: [Int]
  private let lastPoints: Set<Int>

  /// - Parameters:
  ///   - points: The points of all lines.
  ///   - pinned: Those that must stay, in order, with the ends of each line among them.
  ///   - lastPoints: The last point of each line.
  init(_ points: [SpacePoint], pinned: [Int], lastPoints: Set<Int>) {
    self.points = points
    self.pinned = pinned
    self.lastPoints = lastPoints
  }

  /// Whether each point stays.
  func choice(for goal: Goal) -> [Bool] {
    var stays = [Bool](repeating: false, count: points.count)
    for index in pinned { stays[index] = true }
    switch goal {
    case .tolerance(let metres):
      for cut in cuts(heavierThan: metres * metres) { stays[cut.index] = true }
    case .count(let count):
      // The sort is stable, so among equals a cut comes before those within it.
      let heaviest = cuts(heavierThan: -1).sorted { $0.weight > $1.weight }
      for cut in heaviest.prefix(max(0, count - pinned.count)) { stays[cut.index] = true }
    }
    return stays
  }

  /// The points at which stretches are cut, each with the square of the error that it mends.
  private func cuts(heavierThan least: Double) -> [(index: Int, weight: Double)] {
    var cuts: [(index: Int, weight: Double)] = []
    var spans = zip(pinned, pinned.dropFirst()).filter { !lastPoints.contains($0.0) }.map {
      Span(first: $0, last: $1, depth: 0, ceiling: .infinity)
    }
    while !spans.isEmpty {
      var inner: [Span] = []
      for span in spans where span.last - span.first > 1 {
        let (index, error) = cut(in: span)
        guard error > least else { continue }
        let weight = min(error, span.ceiling)
        cuts.append((index, weight))
        inner.append(Span(first: span.first, last: index, depth: span.depth + 1, ceiling: weight))
        inner.append(Span(first: index, last: span.last, depth: span.depth + 1, ceiling: weight))
      }
      spans = inner
    }
    return cuts
  }

  private func cut(in span: Span) -> (index: Int, error: Double) {
    let middle = (span.first + span.last) / 2
    let (start, end) = (points[span.first], points[span.last])
    var farthest = (index: middle, error: 0.0)
    for index in span.first + 1..<span.last {
      let error = points[index].squaredDistance(toWayFrom: start, to: end)
      if error > farthest.error { farthest = (index, error) }
    }
    return span.depth < Self.deepestBestCut ? farthest : (middle, farthest.error)
  }
}
