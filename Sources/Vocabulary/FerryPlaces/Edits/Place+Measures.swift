import FerryBasics
@_spi(Plugins) import FerryKit

extension Place {
  /// The totals of its routes and tracks: the device's own, and otherwise what the points come to.
  ///
  /// It is `nil` for a point or an area. A fix at 0, 0 does not count, and a climb that is worked out is smoothed.
  @_spi(Plugins) public var measures: Lap? {
    guard !lines.isEmpty || !laps.isEmpty || activity.totals != nil else { return nil }
    let sum = Lap(summing: laps)
    var stated = activity.totals?.completed(by: sum) ?? sum
    // Formats that need a distance and a duration have 0 for none.
    if stated.distance == 0 { stated.distance = nil }
    if stated.duration == 0 { stated.duration = nil }
    return stated.completed(by: Lap(measuring: lines))
  }

  /// The `distance`, `duration` and `climb` of its `measures`.
  @_spi(Plugins) public var derivedFields: [RecordField] { measures?.derivedFields ?? [] }

  /// The runs of its routes and tracks.
  public var lines: [Points] { shapes.allSatisfy(\.isLine) ? runs : shapes.filter(\.isLine).flatMap(\.runs) }

  /// The runs of all its shapes. Those of a single shape are not copied.
  @_spi(Plugins) public var runs: [Points] { shapes.count == 1 ? shapes[0].runs : shapes.flatMap(\.runs) }
}

extension Place.Shape {
  /// Whether it is a route or a track.
  @_spi(Plugins) public var isLine: Bool {
    switch self {
    case .route, .track: true
    case .point, .polygon: false
    }
  }
}

extension Place.Lap {
  /// Its `distance`, `duration` and `climb`, as the fields that a line derives.
  @_spi(Plugins) public var derivedFields: [RecordField] {
    var fields: [RecordField] = []
    for total in [Total.distance, .duration, .climb] { fields.add(total.name, total.facet, number: self[total]) }
    return fields
  }

  /// What some runs of points come to, as finely as devices store it. The gaps between them do not count.
  init(measuring runs: [Points]) {
    self.init(start: runs.lazy.compactMap(\.firstTime).first)
    var gauge = WayGauge()
    for run in runs {
      for index in 0..<run.count {
        if let position = run.coordinates[index] { gauge.add(position: position) }
        if let time = run.times[index] { gauge.add(time: time) }
        if let elevation = run[.elevation][index] { gauge.add(elevation: elevation) }
      }
      gauge.pause()
    }
    let counted = runs.map { $0[.distance].present }.compactMap { values in
      values.first.map { (values.last ?? $0) - $0 }
    }
    let countedDistance = counted.reduce(0, +)
    // In a pool, the samples say nothing of the way.
    let showsWay = !counted.isEmpty || runs.contains { $0.coordinates.contains { $0 != nil } }
    if showsWay { distance = countedDistance > 0 ? countedDistance : gauge.distance }
    duration = gauge.duration
    climb = gauge.climb
    descent = gauge.descent
    (meanHeartRate, topHeartRate) = Self.meanAndTop(of: .heartRate, in: runs)
    (meanCadence, topCadence) = Self.meanAndTop(of: .cadence, in: runs)
    (meanPower, topPower) = Self.meanAndTop(of: .power, in: runs)
    (meanSpeed, topSpeed) = Self.meanAndTop(of: .speed, in: runs)
    if let distance, let duration, duration > 0 { meanSpeed = distance / duration }
    round()
  }

  /// Rounds each total to the steps in which devices store it, and takes out one that is no number.
  mutating func round() {
    let stepsPerUnit: [Total: Double] = [.duration: 1000, .distance: 100, .meanSpeed: 1000, .topSpeed: 1000]
    for total in Total.all {
      let steps = stepsPerUnit[total] ?? 1
      self[total] = self[total].map { ($0 * steps).rounded() / steps }.flatMap { $0.isFinite ? $0 : nil }
    }
  }

  private static func meanAndTop(of reading: Points.Reading, in runs: [Points]) -> (Double?, Double?) {
    let values = runs.flatMap { $0[reading].present }.filter { reading.isMeasured($0) }
    guard let top = values.max() else { return (nil, nil) }
    return (values.reduce(0, +) / Double(values.count), top)
  }
}

extension Points {
  /// The time of the first point that has one.
  @_spi(Plugins) public var firstTime: Date? { times.values.lazy.compactMap(\.self).first }

  /// The time of the last point that has one.
  @_spi(Plugins) public var lastTime: Date? { times.values.last ?? nil }

  /// The positions that are no failed fixes.
  var fixes: some Sequence<Coordinate> { coordinates.lazy.compactMap(\.self).filter { !$0.isFailedFix } }

  /// The points in a range. Unlike ``selecting(_:)``, it takes no longer for a long run than for a short one.
  @_spi(Plugins) public func slice(_ range: Range<Int>) -> Points {
    var bare = self
    bare.origins.value = .unknown
    var result = bare.selecting(range)
    switch origins.value {
    case .consecutive(let all) where all.count == count:
      result.origins.value = .consecutive(all.lowerBound + range.lowerBound..<all.lowerBound + range.upperBound)
    case .selected(let all) where all.count == count: result.origins.value = .selected(Array(all[range]))
    case .unknown, .consecutive, .selected: break
    }
    return result
  }
}
