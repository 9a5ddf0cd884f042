@_spi(Plugins) import Ferry
import FerryBasics

/// A run of points, in columns, so that what no point has takes no room.
public struct Points: Hashable, Sendable {
  /// A value for some of the points, under their positions in the run.
  public struct Column<Value: Hashable & Sendable>: Hashable, Sendable {
    /// It ends with its last value.
    @usableFromInline var values: [Value?] = []

    /// Makes a column without values.
    @inlinable public init() {}

    /// Whether no point has a value.
    @inlinable public var isEmpty: Bool { values.isEmpty }

    /// How many points have a value.
    @inlinable public var count: Int { values.count { $0 != nil } }

    /// The values that there are, in order.
    @inlinable public var present: [Value] { values.compactMap { $0 } }

    /// The value of a point.
    @inlinable public subscript(index: Int) -> Value? {
      get { index < values.count ? values[index] : nil }
      set {
        if index < values.count {
          values[index] = newValue
          while case .some(nil) = values.last { values.removeLast() }
        } else if newValue != nil {
          while values.count < index { values.append(nil) }
          values.append(newValue)
        }
      }
    }
  }

  /// A number that is measured at each point.
  public enum Reading: Int, CaseIterable, Sendable {
    /// Metres above sea level.
    case elevation
    /// Beats per minute.
    case heartRate
    /// Revolutions or strides per minute.
    case cadence
    /// Watts.
    case power
    /// Degrees Celsius.
    case temperature
    /// Metres per second.
    case speed
    /// Metres from the start, as the device counted them.
    case distance
  }

  /// Which of its place's points each was when that was read.
  enum Origins {
    case unknown
    case consecutive(Range<Int>)
    case selected([Int])
  }

  /// An entry for each point. It is `nil` for a sample that was taken without a fix, as indoors.
  public var coordinates: [Coordinate?]
  /// When each was recorded.
  public var times: Column<Date> = Column()
  /// What each is called.
  public var names: Column<String> = Column()
  /// All else that is said of single points, by name.
  public var properties: [String: Column<String>] = [:]

  @usableFromInline var readings: [Column<Double>] = Array(repeating: Column(), count: Reading.allCases.count)

  var origins: Uncompared<Origins> = Uncompared(.unknown)
  /// Whether a stretch before it has been hidden, so that no line may be drawn to it.
  var followsHiddenStretch: Uncompared<Bool> = Uncompared(false)

  /// Makes a run of these positions.
  public init(_ coordinates: [Coordinate?] = []) { self.coordinates = coordinates }

  /// How many points there are.
  @inlinable public var count: Int { coordinates.count }

  /// The column of a reading.
  @inlinable public subscript(reading: Reading) -> Column<Double> {
    get { readings[reading.rawValue] }
    _modify { yield &readings[reading.rawValue] }
  }

  /// One point's reading, without a copy of its column.
  @_spi(Plugins) public subscript(reading: Reading, at index: Int) -> Double? {
    readings.withUnsafeBufferPointer { $0[reading.rawValue][index] }
  }

  /// Adds a point, and returns its position in the columns.
  @discardableResult
  @inlinable public mutating func append(_ coordinate: Coordinate?) -> Int {
    coordinates.append(coordinate)
    return coordinates.count - 1
  }

  /// Makes room for so many points in the columns that are in use.
  @_spi(Plugins) public mutating func reserveCapacity(_ count: Int) {
    coordinates.reserveCapacity(count)
    if !times.isEmpty { times.values.reserveCapacity(count) }
    for index in readings.indices where !readings[index].isEmpty { readings[index].values.reserveCapacity(count) }
  }

  /// The points at these positions, with all that they have.
  @_spi(Plugins) public func selecting(_ indices: some Sequence<Int>) -> Points {
    let indices = Array(indices)
    func selected<Value>(_ column: Column<Value>) -> Column<Value> {
      var result = Column<Value>()
      guard !column.isEmpty else { return result }
      for (new, old) in indices.enumerated() { result[new] = column[old] }
      return result
    }
    var result = Points(indices.map { coordinates[$0] })
    result.followsHiddenStretch = followsHiddenStretch
    result.times = selected(times)
    result.names = selected(names)
    result.readings = readings.map(selected)
    result.properties = properties.mapValues(selected).filter { !$0.value.isEmpty }
    if let known = originalIndices { result.origins.value = .selected(indices.map { known[$0] }) }
    return result
  }

  /// Which of its place's points each was when that was read, unless points have been added or removed by other means
  /// than ``selecting(_:)``.
  @_spi(Plugins) public var originalIndices: [Int]? {
    switch origins.value {
    case .consecutive(let range) where range.count == count: Array(range)
    case .selected(let indices) where indices.count == count: indices
    case .unknown, .consecutive, .selected: nil
    }
  }

  /// Adds the points of another run.
  mutating func append(contentsOf other: Points) {
    let start = count
    coordinates += other.coordinates
    for (index, time) in other.times.values.enumerated() { times[start + index] = time }
    for (index, name) in other.names.values.enumerated() { names[start + index] = name }
    for reading in Reading.allCases {
      for (index, value) in other[reading].values.enumerated() { self[reading][start + index] = value }
    }
    for (name, column) in other.properties {
      for (index, value) in column.values.enumerated() { properties[name, default: Column()][start + index] = value }
    }
    origins.value = .unknown
  }
}

extension [Points] {
  /// Where the point with an original index stands among the runs of a place as it was read.
  @_spi(Plugins) public func position(ofOriginal origin: Int) -> (run: Int, index: Int)? {
    // A line that is cut into many parts is searched for each of them.
    var undecided = indices
    while !undecided.isEmpty {
      let run = undecided.lowerBound + undecided.count / 2
      guard case .consecutive(let range) = self[run].origins.value else { return nil }
      if range.contains(origin) { return (run, origin - range.lowerBound) }
      undecided = origin < range.lowerBound ? undecided.lowerBound..<run : (run + 1)..<undecided.upperBound
    }
    return nil
  }

  /// The runs without the samples that have no position, which are reported, for a format that needs one.
  @_spi(Plugins) public func placed(reportingTo context: HandlerContext) -> [Points] {
    let missing = map { $0.coordinates.count { $0 == nil } }.reduce(0, +)
    guard missing > 0 else { return self }
    let series = RecordField.Series(count: missing, of: "sample", runs: { [] })
    let field = RecordField("points", .gpxPoints, .series(series), title: "samples without a position")
    context.report(.dropped, field, "\(missing) of \(map(\.count).reduce(0, +)) have none")
    return map { run in run.selecting(run.coordinates.indices.filter { run.coordinates[$0] != nil }) }
      .filter { $0.count > 0 }
  }
}
