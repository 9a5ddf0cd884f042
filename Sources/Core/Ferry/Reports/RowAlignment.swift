@_spi(Plugins) import FerryBasics

/// Finds which rows of one table stand for which of another, as the points of two tracks do, in linear time.
///
/// It goes by their times where those agree with the positions, and otherwise by the positions alone.
struct RowAlignment {
  /// What the rows of one table are known by.
  struct Side {
    let count: Int
    /// For each row, or empty if none has one.
    var spots: [Spot?] = []
    var seconds: [Double?] = []
  }

  /// A position, in metres on a plane that is true enough nearby.
  struct Spot {
    fileprivate let north: Double
    fileprivate let east: Double

    init?(_ value: RecordField.Value?) {
      guard case .position(let latitude, let longitude) = value else { return nil }
      north = latitude * GreatCircle.metresPerDegree
      east = longitude * GreatCircle.metresPerDegree
    }
  }

  private struct Cell: Hashable {
    static let size: Double = 10
    var row: Int
    var column: Int

    init(_ spot: Spot) {
      row = Int(exactly: (spot.north / Self.size).rounded()) ?? 0
      column = Int(exactly: (spot.east / Self.size).rounded()) ?? 0
    }
  }

  /// Rounding moves no point further, in metres.
  private static let near: Double = 1
  /// Points of one time that are further apart are not the same.
  private static let far: Double = 25
  /// So many rows ahead are looked at for a better partner, before the map is asked.
  private static let mostStepsAhead: Int = 8
  private static let mostStepsToNearest: Int = 64

  /// The row of the second table for each of the first.
  private(set) var partners: [Int?]
  private let sides: [Side]
  /// The rows of each side in each cell of the map, the last first. They are made when they are first needed.
  private var maps: [[Cell: [Int]]] = []

  init(_ old: Side, _ new: Side) {
    sides = [old, new]
    partners = (0..<old.count).map { $0 < new.count ? $0 : nil }
    let inOrder = partners
    let faultsInOrder = faultCount
    guard faultsInOrder > 0 else { return }
    partners = Array(repeating: nil, count: old.count)
    pairByTimes()
    pairGaps()
    // Where all has moved, a search finds partners only by chance.
    if old.count == new.count, faultCount * 2 >= faultsInOrder { partners = inOrder }
  }

  /// How many rows have no partner, or one that is elsewhere.
  private var faultCount: Int {
    var count = sides[0].count + sides[1].count
    for case (let row, let partner?) in partners.enumerated() {
      let isAlike = hasSpots ? distance(row, partner) <= Self.near : (lag(row, partner).map(abs) ?? 0) < 1
      count -= isAlike ? 2 : 1
    }
    return count
  }

  private var hasSpots: Bool { !sides[0].spots.isEmpty && !sides[1].spots.isEmpty }

  private func distance(_ old: Int, _ new: Int) -> Double {
    guard hasSpots, old < sides[0].count, new < sides[1].count else { return .infinity }
    switch (sides[0].spots[old], sides[1].spots[new]) {
    case (let own?, let other?):
      let (north, east) = (own.north - other.north, own.east - other.east)
      return (north * north + east * east).squareRoot()
    case (nil, nil): return 0
    default: return .infinity
    }
  }

  /// By how many seconds the second row is later.
  private func lag(_ old: Int, _ new: Int) -> Double? {
    guard old < sides[0].seconds.count, new < sides[1].seconds.count, let own = sides[0].seconds[old] else {
      return nil
    }
    return sides[1].seconds[new].map { $0 - own }
  }

  /// Pairs rows that are less than a second apart, since formats round to that, unless the positions speak against it.
  private mutating func pairByTimes() {
    guard !sides[0].seconds.isEmpty, !sides[1].seconds.isEmpty else { return }
    var pairs: [(old: Int, new: Int)] = []
    var (old, new) = (0, 0)
    while old < sides[0].count, new < sides[1].count {
      guard let lag = lag(old, new) else {
        if sides[0].seconds[old] == nil { old += 1 } else { new += 1 }
        continue
      }
      if lag >= 1 || (lag > 0 && self.lag(old + 1, new) == 0) {
        old += 1
      } else if lag <= -1 || (lag < 0 && self.lag(old, new + 1) == 0) {
        new += 1
      } else {
        pairs.append((old, new))
        (old, new) = (old + 1, new + 1)
      }
    }
    let agreeing = hasSpots ? pairs.count { distance($0.old, $0.new) <= Self.far } : pairs.count
    guard agreeing * 2 > min(sides[0].count, sides[1].count) else { return }
    for pair in pairs { partners[pair.old] = pair.new }
  }

  /// Pairs the rows between those that have partners.
  private mutating func pairGaps() {
    var start = (old: 0, new: 0)
    let hasPairs = partners.contains { $0 != nil }
    for row in 0...sides[0].count {
      guard let partner = row < sides[0].count ? partners[row] : sides[1].count else { continue }
      if hasPairs, row - start.old == partner - start.new {
        for (old, new) in zip(start.old..<row, start.new..<partner) { partners[old] = new }
      } else if hasSpots {
        pairByPositions(start.old..<row, start.new..<partner)
      } else if !hasPairs {
        for (old, new) in zip(start.old..<row, start.new..<partner) { partners[old] = new }
      }
      start = (row + 1, partner + 1)
    }
  }

  private mutating func pairByPositions(_ olds: Range<Int>, _ news: Range<Int>) {
    var (old, new) = (olds.lowerBound, news.lowerBound)
    while old < olds.upperBound, new < news.upperBound {
      if let better = betterPair(than: (old, new), before: (olds.upperBound, news.upperBound)) { (old, new) = better }
      partners[old] = new
      (old, new) = (old + 1, new + 1)
    }
  }

  /// A pair for which one side passes over some rows, if that is clearly nearer.
  private mutating func betterPair(than pair: (old: Int, new: Int), before end: (old: Int, new: Int))
    -> (old: Int, new: Int)?
  {
    let own = distance(pair.old, pair.new)
    guard own > 0 else { return nil }
    // If the next rows are as near as any that could be reached, only this one has moved.
    var least = min(own / 2, distance(pair.old + 1, pair.new + 1))
    var best: (old: Int, new: Int)?
    for step in 1...Self.mostStepsAhead {
      for other in [(old: pair.old + step, new: pair.new), (old: pair.old, new: pair.new + step)]
      where other.old < end.old && other.new < end.new && distance(other.old, other.new) < least {
        least = distance(other.old, other.new)
        best = other
      }
    }
    guard least > Self.near else { return best }
    let onMap = [
      row(ofSide: 0, after: pair.old, near: pair.new).map { (old: $0, new: pair.new) },
      row(ofSide: 1, after: pair.new, near: pair.old).map { (old: pair.old, new: $0) },
    ]
    let fitting = onMap.compactMap(\.self).filter {
      $0.old < end.old && $0.new < end.new && distance($0.old, $0.new) <= Self.near
    }
    return fitting.min { $0.old + $0.new < $1.old + $1.new } ?? best
  }

  /// The next row of one side that passes a row of the other.
  private mutating func row(ofSide side: Int, after start: Int, near otherRow: Int) -> Int? {
    guard let spot = sides[1 - side].spots[otherRow] else { return nil }
    if maps.isEmpty { maps = sides.map(Self.map) }
    var first: Int?
    for (down, across) in [-1, 0, 1].flatMap({ down in [-1, 0, 1].map { (down, $0) } }) {
      var cell = Cell(spot)
      cell.row += down
      cell.column += across
      while let next = maps[side][cell]?.last, next <= start { maps[side][cell]?.removeLast() }
      if let next = maps[side][cell]?.last { first = min(first ?? next, next) }
    }
    guard let first else { return nil }
    let passing = first..<min(first + Self.mostStepsToNearest, sides[side].count)
    func gap(_ row: Int) -> Double { side == 0 ? distance(row, otherRow) : distance(otherRow, row) }
    return passing.min { gap($0) < gap($1) }
  }

  private static func map(of side: Side) -> [Cell: [Int]] {
    var map: [Cell: [Int]] = [:]
    for case (let row, let spot?) in side.spots.enumerated().reversed() { map[Cell(spot), default: []].append(row) }
    return map
  }
}
