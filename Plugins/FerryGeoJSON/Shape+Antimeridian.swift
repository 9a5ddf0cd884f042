import FerryKit
@_spi(Plugins) import FerryPlaces

// GeoJSON draws an edge straight across the map, so RFC 7946 has one that takes the short way over 180° cut there.
extension Place.Shape {
  var crossesAntimeridian: Bool {
    runs.contains { run in (1..<max(1, run.count)).contains { run.crossing(before: $0) != nil } }
  }

  var cutAtAntimeridian: [Place.Shape] {
    guard crossesAntimeridian else { return [self] }
    guard case .polygon(let rings) = self else { return [.track(runs.flatMap(\.cutAtAntimeridian))] }
    let unrolled = rings.compactMap { Ring($0, near: rings[0].coordinates[0]?.longitude ?? 0) }
    // A ring round a pole has no two sides.
    guard unrolled.count == rings.count else { return [self] }
    let meridian: Double = unrolled[0].corners.contains { $0.east > 180 } ? 180 : -180
    return [true, false].compactMap { isWest in
      let parts = unrolled.map { $0.clipped(at: meridian, keepingWest: isWest) }
      return parts[0].count > 2 ? .polygon(parts.filter { $0.count > 2 }) : nil
    }
  }
}

/// A position whose longitude may run past 180°.
private struct Corner {
  let north: Double
  let east: Double
  let elevation: Double?

  /// Where the way to another comes to a meridian.
  func towards(_ other: Corner, until meridian: Double) -> Corner {
    let share = other.east == east ? 0 : (meridian - east) / (other.east - east)
    func between(_ start: Double, _ end: Double) -> Double { ((start + (end - start) * share) * 1e9).rounded() / 1e9 }
    return Corner(
      north: between(north, other.north), east: meridian,
      elevation: elevation.flatMap { start in other.elevation.map { between(start, $0) } })
  }
}

private struct Ring {
  private(set) var corners: [Corner] = []

  /// Takes each longitude the short way from the one before. It is `nil` if that leads once round the earth.
  init?(_ run: Points, near longitude: Double) {
    var east = longitude
    for case (let index, let position?) in run.coordinates.enumerated() {
      east = position.longitude + ((east - position.longitude) / 360).rounded() * 360
      corners.append(Corner(north: position.latitude, east: east, elevation: run[.elevation][index]))
    }
    guard let first = corners.first, abs(east - first.east) <= 180 else { return nil }
  }

  /// The part on one side of a meridian, by the method of Sutherland and Hodgman.
  func clipped(at meridian: Double, keepingWest: Bool) -> Points {
    func isKept(_ corner: Corner) -> Bool { keepingWest ? corner.east <= meridian : corner.east >= meridian }
    // The far side of the meridian is the other edge of the map.
    let turn = keepingWest == (meridian > 0) ? 0 : -2 * meridian
    var run = Points()
    func add(_ corner: Corner) {
      let position = Coordinate(latitude: corner.north, longitude: ((corner.east + turn) * 1e9).rounded() / 1e9)
      run[.elevation][run.append(position)] = corner.elevation
    }
    for (corner, next) in zip(corners, corners.dropFirst() + corners.prefix(1)) {
      if isKept(corner) { add(corner) }
      if isKept(corner) != isKept(next) { add(corner.towards(next, until: meridian)) }
    }
    return run
  }
}

extension Points {
  /// Where the step to a point crosses the antimeridian, with the longitude of the side that it comes from.
  fileprivate func crossing(before index: Int) -> Corner? {
    guard let start = coordinates[index - 1], let end = coordinates[index], abs(end.longitude - start.longitude) > 180,
      // The edge of a whole map runs from one side to the other.
      abs(start.longitude) < 180 || abs(end.longitude) < 180
    else { return nil }
    let meridian: Double = start.longitude > 0 ? 180 : -180
    let from = Corner(north: start.latitude, east: start.longitude, elevation: self[.elevation][index - 1])
    let to = Corner(north: end.latitude, east: end.longitude + 2 * meridian, elevation: self[.elevation][index])
    return from.towards(to, until: meridian)
  }

  fileprivate var cutAtAntimeridian: [Points] {
    var runs: [Points] = []
    var start = 0
    var entry: Corner?
    for end in 1...Swift.max(1, count) {
      let exit = end < count ? crossing(before: end) : nil
      guard exit != nil || end == count else { continue }
      // A crossing starts as a copy of its neighbour.
      var indices = Array(start..<end)
      if entry != nil { indices.insert(start, at: 0) }
      if exit != nil { indices.append(end - 1) }
      var run = selecting(indices)
      if let entry { run.replace(at: 0, with: entry, longitude: -entry.east) }
      if let exit { run.replace(at: run.count - 1, with: exit, longitude: exit.east) }
      runs.append(run)
      (start, entry) = (end, exit)
    }
    return runs
  }

  /// Makes a copy of a point one that has nothing but its position.
  private mutating func replace(at index: Int, with corner: Corner, longitude: Double) {
    coordinates[index] = Coordinate(latitude: corner.north, longitude: longitude)
    times[index] = nil
    names[index] = nil
    for reading in Reading.allCases { self[reading][index] = reading == .elevation ? corner.elevation : nil }
    for key in properties.keys { properties[key]?[index] = nil }
  }
}
