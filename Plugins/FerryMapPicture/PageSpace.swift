/// Which parts of a map are covered already, in cells of a few pixels.
struct PageSpace {
  typealias Point = Drawing.Point

  /// A rectangle on the page.
  struct Box {
    let low: Point
    let high: Point
  }

  private static let cellSize: Double = 3

  private let size: Point
  private let columnCount: Int
  private var isCovered: [Bool]

  init(size: Point) {
    self.size = size
    columnCount = Int(size.x / Self.cellSize) + 1
    isCovered = Array(repeating: false, count: columnCount * (Int(size.y / Self.cellSize) + 1))
  }

  /// Whether a box is on the page, and nothing is in it.
  func isFree(_ box: Box) -> Bool {
    all(box.low .> 0) && all(box.high .< size) && !cells(of: box).contains { isCovered[$0] }
  }

  mutating func cover(_ box: Box) {
    for cell in cells(of: box) { isCovered[cell] = true }
  }

  mutating func cover(line points: [Point]) {
    for (start, end) in zip(points, points.dropFirst()) {
      let way = end - start
      let stepCount = Int(min(size.x, max(abs(way.x), abs(way.y)) / Self.cellSize)) + 1
      for step in 0...stepCount { isCovered[cell(at: start + way * Double(step) / Double(stepCount))] = true }
    }
  }

  private func cell(at point: Point) -> Int {
    let inside = point.clamped(lowerBound: .zero, upperBound: size) / Self.cellSize
    return Int(inside.y) * columnCount + Int(inside.x)
  }

  private func cells(of box: Box) -> some Sequence<Int> {
    let (first, last) = (cell(at: box.low), cell(at: box.high))
    let width = last % columnCount - first % columnCount
    return stride(from: first, through: last, by: columnCount).lazy.flatMap { $0...$0 + width }
  }
}
