@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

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
    var anchors: [Point]
    /// Which line it names, if any.
    let line: Int?
  }

  struct Dot {
    let point: Point
    let marker: Marker
  }

  struct Line {
    var runs: [[Point]]
    let isArea: Bool
    let isRoute: Bool
    let colour: String
    /// Metres along it and above the sea, at each point that has an elevation.
    let profile: [Point]
  }

  /// The projection has no room for the poles.
  private static let mostLatitude: Double = 85

  private(set) var dots: [Dot] = []
  private(set) var lines: [Line] = []
  private(set) var labels: [Label] = []
  private var colourCount: Int = 0

  /// How many metres one unit is at a height of the map.
  static func metresPerUnit(atY y: Double) -> Double { GreatCircle.earthRadius / cosh(y) }

  mutating func add(_ place: Place, from location: Location) {
    var anchors: [Point] = []
    let firstLine = lines.count
    for shape in place.shapes {
      if case .point(let coordinate, _) = shape {
        let dot = Self.project(coordinate)
        dots.append(Dot(point: dot, marker: Marker(of: place)))
        anchors.append(dot)
        continue
      }
      let runs = shape.runs.map(Self.project).filter { !$0.isEmpty }
      guard let longest = runs.max(by: { $0.count < $1.count }) else { continue }
      let isArea = if case .polygon = shape { true } else { false }
      let isRoute = if case .route = shape { true } else { false }
      // The shapes of one place share their colour.
      let own = (isArea ? place.colour(.fill) : nil) ?? place.colour(.stroke)
      let colour = own.map { "#" + $0 } ?? (lines.count > firstLine ? lines[firstLine].colour : nextColour())
      let profile = isArea ? [] : Self.profile(of: shape.runs)
      lines.append(Line(runs: runs, isArea: isArea, isRoute: isRoute, colour: colour, profile: profile))
      anchors += [4, 2, 6, 3, 5, 1, 7, 0].map { longest[longest.count * $0 / 8] }
    }
    let line = lines.count > firstLine ? firstLine : nil
    if let name = place.name { labels.append(Label(text: name, location: location, anchors: anchors, line: line)) }
  }

  /// Moves things by whole turns, so that the edge of the map falls into the widest gap, wherever the date line is.
  mutating func gather() {
    let turn = 2 * Double.pi
    let starts = (dots.map(\.point) + lines.flatMap { $0.runs.compactMap(\.first) }).map(\.x).sorted()
    let gaps = zip(starts, starts.dropFirst() + starts.prefix(1).map { $0 + turn })
    guard let (_, after) = gaps.max(by: { $0.1 - $0.0 < $1.1 - $1.0 }), after < .pi else { return }
    func shift(_ point: Point) -> Point { Point(point.x < after ? turn : 0, 0) }
    dots = dots.map { Dot(point: $0.point + shift($0.point), marker: $0.marker) }
    let lineShifts = lines.map { shift($0.runs[0][0]) }
    for index in lines.indices { lines[index].runs = lines[index].runs.map { run in run.map { $0 + shift(run[0]) } } }
    for index in labels.indices {
      let own = labels[index].line.map { lineShifts[$0] }
      labels[index].anchors = labels[index].anchors.map { $0 + (own ?? shift($0)) }
    }
  }

  private mutating func nextColour() -> String {
    colourCount += 1
    return Palette.colour(colourCount - 1)
  }

  private static func project(_ coordinate: Coordinate) -> Point {
    let latitude = min(max(coordinate.latitude, -mostLatitude), mostLatitude) * .pi / 180
    return Point(coordinate.longitude * .pi / 180, -asinh(tan(latitude)))
  }

  /// Each step takes the short way, also over the date line.
  private static func project(_ run: Points) -> [Point] {
    var points: [Point] = []
    for case let position? in run.coordinates {
      var point = project(position)
      if let last = points.last { point.x += ((last.x - point.x) / (2 * .pi)).rounded() * 2 * .pi }
      points.append(point)
    }
    return points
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
