/// What has become of each point that a place was read with, for a writer that patches its original.
@_spi(Plugins) public struct PointOrigins: Sendable {
  /// A point before and after an edit.
  public struct Change: Sendable {
    fileprivate let old: (run: Points, index: Int)
    fileprivate let new: (run: Points, index: Int)

    /// Where it was, and where it is.
    public var position: (old: Coordinate?, new: Coordinate?) {
      (old.run.coordinates[old.index], new.run.coordinates[new.index])
    }
    /// When it was, and when it is.
    public var time: (old: Date?, new: Date?) { (old.run.times[old.index], new.run.times[new.index]) }

    /// What a reading was, and what it is.
    public subscript(reading: Points.Reading) -> (old: Double?, new: Double?) {
      (old.run[reading][old.index], new.run[reading][new.index])
    }
  }

  private typealias Position = (run: Int, index: Int)

  private let oldRuns: [Points]
  private let newRuns: [Points]
  private let sources: [Position]
  private var results: [Position?]
  private let keptCount: Int

  /// Follows the points of a place through an edit.
  ///
  /// - Returns: `nil` if the place has become another kind of shape, or if points, laps or children were added or put in
  ///   another order. It then has to be written anew.
  public init?(of old: Place, editedTo new: Place) {
    func rise(_ origins: [Int?]) -> Bool {
      !origins.contains(nil) && zip(origins, origins.dropFirst()).allSatisfy { $0 ?? 0 < $1 ?? 0 }
    }
    func kinds(of place: Place) -> [Bool] { place.shapes.map { if case .track = $0 { true } else { false } } }
    let (before, after) = (old.runs, new.runs)
    let origins = after.flatMap { $0.originalIndices ?? [] }
    keptCount = origins.count
    oldRuns = before
    newRuns = after
    sources = Self.positions(in: before)
    results = Array(repeating: nil, count: sources.count)
    let positions = Self.positions(in: after)
    guard kinds(of: old) == kinds(of: new), new.shapes.allSatisfy(\.isLine), origins.count == positions.count,
      rise(origins), origins.last ?? -1 < sources.count, rise(new.laps.map(\.originalIndex)),
      rise(new.children.map(\.originalIndex))
    else { return nil }
    for (origin, position) in zip(origins, positions) { results[origin] = position }
  }

  /// The point that was read at this position among all of the place's, unless it has gone.
  public subscript(origin: Int) -> Change? {
    guard results.indices.contains(origin), let result = results[origin] else { return nil }
    return Change(old: (oldRuns[sources[origin].run], sources[origin].index), new: (newRuns[result.run], result.index))
  }

  /// Whether any point has gone.
  public var hasLostPoints: Bool { keptCount < sources.count }

  /// The metres that were cut off before the first point that stays.
  public var lostDistance: Double {
    let first = results.indices.lazy.compactMap { self[$0]?[.distance] }.first { $0.old != nil }
    return (first?.old ?? 0) - (first?.new ?? 0)
  }

  private static func positions(in runs: [Points]) -> [Position] {
    runs.indices.flatMap { run in (0..<runs[run].count).lazy.map { (run, $0) } }
  }
}
