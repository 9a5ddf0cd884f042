import FerryKit

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// What a map shows, in the Mercator projection: x grows to the east and y to the south, both in radians.
struct Drawing {
  typealias Point = SIMD2<Double>

  struct Label {
    let text: String
    let location: Location
    /// The places beside which it may stand, the best first.
    let anchors: [Point]
  }

  struct Line {
    let runs: [[Point]]
    let isArea: Bool
    let isRoute: Bool
    /// Metres along it and above the sea, at each point that has an elevation.
    let profile: [Point]
  }

  /// The projection has no room for the poles.
  private static let mostLatitude: Double = 85
  private static let earthRadius: Double = 6_371_008.8

  private(set) var dots: [Point] = []
  private(set) var lines: [Line] = []
  private(set) var labels: [Label] = []
  /// Each longitude is taken within half a turn of the first, so that a map can lie across the date line.
  private var firstLongitude: Double?

  /// How many metres one unit is at a height of the map.
  static func metresPerUnit(atY y: Double) -> Double { earthRadius / cosh(y) }

  mutating func add(_ place: Place, from location: Location) {
    var anchors: [Point] = []
    for shape in place.shapes {
      if case .point(let coordinate, _) = shape {
        let dot = project(coordinate)
        dots.append(dot)
        anchors.append(dot)
        continue
      }
      let runs = shape.runs.map { $0.coordinates.compactMap { $0.map { project($0) } } }.filter { !$0.isEmpty }
      guard let longest = runs.max(by: { $0.count < $1.count }) else { continue }
      let isArea = if case .polygon = shape { true } else { false }
      let isRoute = if case .route = shape { true } else { false }
      lines.append(
        Line(runs: runs, isArea: isArea, isRoute: isRoute, profile: isArea ? [] : Self.profile(of: shape.runs)))
      anchors += [2, 1, 3, 0].map { longest[longest.count * $0 / 4] }
    }
    if let name = place.name { labels.append(Label(text: name, location: location, anchors: anchors)) }
  }

  private mutating func project(_ coordinate: Coordinate) -> Point {
    let first = firstLongitude ?? coordinate.longitude
    firstLongitude = first
    let latitude = min(max(coordinate.latitude, -Self.mostLatitude), Self.mostLatitude) * .pi / 180
    return Point((coordinate.longitude - first).remainder(dividingBy: 360) * .pi / 180, -asinh(tan(latitude)))
  }

  private static func profile(of runs: [Points]) -> [Point] {
    var profile: [Point] = []
    var distance = 0.0
    for run in runs {
      var previous: Coordinate?
      for case (let index, let coordinate?) in run.coordinates.enumerated() {
        distance += previous?.distance(to: coordinate) ?? 0
        previous = coordinate
        if let elevation = run[.elevation][index] { profile.append(Point(distance, elevation)) }
      }
    }
    return profile.count > 1 && distance > 0 ? profile : []
  }
}

extension Double {
  /// The largest of 1, 2 and 5 times a power of ten that is no larger than this, which must be positive.
  var roundStep: Double {
    let power = pow(10, log10(self).rounded(.down))
    return power * ([5, 2].first { $0 * power <= self } ?? 1)
  }
}
