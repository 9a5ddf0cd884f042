extension RecordField {
  /// A run of values, which are made only when they are needed.
  public struct Series: Hashable, Sendable {
    /// How many values there are.
    public let count: Int
    /// What each value belongs to, such as "point".
    package let unit: Noun
    /// Whether the order of the values says something. That of an area's corners does not.
    package var isOrdered: Bool = true
    /// Set if its values belong to the rows of a table, as a reading does to a point.
    private(set) var rows: (count: Int, filled: @Sendable () -> [Int])?
    private let makeHashes: @Sendable () -> [Int]
    private var makeRuns: (@Sendable () -> [[Value]])?

    /// Makes a series of `count` values of any type, of which others can see only whether they are equal.
    @_spi(Plugins) public init<Element: Hashable & Sendable>(
      count: Int, of unit: Noun, values: @escaping @Sendable () -> [Element]
    ) {
      self.count = count
      self.unit = unit
      makeHashes = { values().map(\.hashValue) }
    }

    /// Makes a series of numbers, times or positions that others can look at, in runs such as a track's segments.
    @_spi(Plugins) public init(count: Int, of unit: Noun, runs: @escaping @Sendable () -> [[Value]]) {
      self.init(count: count, of: unit, values: { Array(runs().joined()) })
      makeRuns = runs
    }

    /// The same series as a column beside the record's others of its unit, so that a value is compared at its own point.
    ///
    /// - Parameters:
    ///   - count: How many points, or other things, the record has.
    ///   - filled: Gives the index of the thing that each value belongs to. It is asked only if some have none.
    @_spi(Plugins) public func inRows(_ count: Int, filled: @escaping @Sendable () -> [Int]) -> Series {
      var series = self
      series.rows = (count, filled)
      return series
    }

    /// The values, which are made on each access, or none if the series shows only its digest.
    package var runs: [[Value]] { makeRuns?() ?? [] }

    fileprivate mutating func keepRuns() {
      let made = Locked<[[Value]]?>(nil)
      makeRuns = { [makeRuns] in
        made.withLock { made in
          made = made ?? makeRuns?()
          return made ?? []
        }
      }
    }

    /// A number that is equal for equal values, within one run of a program.
    var digest: Int { makeHashes().hashValue }

    /// Whether it shows only which of its values are equal.
    var isOpaque: Bool { makeRuns == nil }

    /// The values in one run. Those of an opaque series are stood in for by their hashes.
    var comparableValues: [Value] {
      guard let runs = makeRuns?() else { return makeHashes().map { .text(String($0, radix: 36)) } }
      return runs.count == 1 ? runs[0] : Array(runs.joined())
    }

    /// Whether the counts and the digests are equal.
    public static func == (left: Series, right: Series) -> Bool {
      left.count == right.count && left.digest == right.digest
    }

    /// Hashes the count.
    public func hash(into hasher: inout Hasher) { hasher.combine(count) }
  }
}

extension RecordField {
  /// The same field, for code that looks at a series' values several times. They are made at most once.
  package var withRunsAtHand: RecordField {
    guard case .series(var series) = value, !series.isOpaque else { return self }
    series.keepRuns()
    return holding(.series(series))
  }
}
