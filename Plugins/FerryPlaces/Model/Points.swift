import FerryKit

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

  /// An entry for each point. It is `nil` for a sample that was taken without a fix, as indoors.
  public var coordinates: [Coordinate?]
  /// When each was recorded.
  public var times: Column<Date> = Column()
  /// What each is called.
  public var names: Column<String> = Column()
  /// All else that is said of single points, by name.
  public var properties: [String: Column<String>] = [:]

  @usableFromInline var readings: [Column<Double>] = Array(repeating: Column(), count: Reading.allCases.count)

  /// Makes a run of these positions.
  public init(_ coordinates: [Coordinate?] = []) { self.coordinates = coordinates }

  /// How many points there are.
  @inlinable public var count: Int { coordinates.count }

  /// The column of a reading.
  @inlinable public subscript(reading: Reading) -> Column<Double> {
    get { readings[reading.rawValue] }
    _modify { yield &readings[reading.rawValue] }
  }

  /// Adds a point, and returns its position in the columns.
  @discardableResult
  @inlinable public mutating func append(_ coordinate: Coordinate?) -> Int {
    coordinates.append(coordinate)
    return coordinates.count - 1
  }

  /// Makes room for so many points in the columns that are in use.
  mutating func reserveCapacity(_ count: Int) {
    coordinates.reserveCapacity(count)
    if !times.isEmpty { times.values.reserveCapacity(count) }
    for index in readings.indices where !readings[index].isEmpty { readings[index].values.reserveCapacity(count) }
  }

  /// The points at these positions, with all that they have.
  public func selecting(_ indices: some Sequence<Int>) -> Points {
    var result = Points()
    for old in indices {
      let new = result.append(coordinates[old])
      result.times[new] = times[old]
      result.names[new] = names[old]
      for reading in Reading.allCases { result[reading][new] = self[reading][old] }
      for (name, column) in properties where column[old] != nil {
        result.properties[name, default: Column()][new] = column[old]
      }
    }
    return result
  }
}

extension [Points] {
  /// The runs without the samples that have no position, which are reported, for a format that needs one.
  public func placed(reportingTo context: HandlerContext) -> [Points] {
    let missing = map { $0.coordinates.count { $0 == nil } }.reduce(0, +)
    guard missing > 0 else { return self }
    let series = RecordField.Series(count: missing, of: "sample", runs: { [] })
    let field = RecordField("points", .gpxPoints, .series(series), title: "samples without a position")
    context.report(.dropped, field, "\(missing) of \(map(\.count).reduce(0, +)) have none")
    return map { run in run.selecting(run.coordinates.indices.filter { run.coordinates[$0] != nil }) }
      .filter { $0.count > 0 }
  }
}
