import FerryBasics

/// Puts points on a course: where they are along the way, in its order and on its clock.
struct CoursePlotter {
  /// How many metres further than at its nearest the way may be from a point, where its time or its turn says it is.
  private static let slack: Double = 50

  private let run: Points
  private let way: WayIndex
  private let format: DeviceFormat
  private var plotted: [(spot: WayIndex.Spot, point: DeviceActivity.CoursePoint)] = []
  /// Where the latest of the course's own points lay.
  private var reached: Int = 0

  init(on run: Points, _ format: DeviceFormat) {
    self.run = run
    self.format = format
    way = WayIndex(run)
  }

  /// The points, in the order of the way.
  var points: [DeviceActivity.CoursePoint] { plotted.sorted { $0.spot < $1.spot }.map(\.point) }

  /// Adds a point, and gives it as it will read back.
  ///
  /// - Parameters:
  ///   - place: A point with a position.
  ///   - index: Which point of the way it is, if that is known.
  ///   - isInOrder: Whether it comes after the one before, which settles where it is on a way that passes it twice.
  mutating func add(_ place: Place, at index: Int? = nil, isInOrder: Bool) -> Place {
    var point = place.point(fittedTo: format.coursePoint, format)
    point.symbol = place.symbol.flatMap { CoursePointKind.fit($0, amongFirst: format.coursePointKindCount) }
    guard let position = point.coordinate else { return point }
    let nearest = way.nearest(to: position)
    var spot = index.map { WayIndex.Spot(index: $0) } ?? nearest?.spot ?? WayIndex.Spot(index: 0)
    let limit = (nearest?.metres ?? .infinity) + Self.slack
    if index == nil, let timed = point.time.flatMap(self.spot(at:)), gap(from: position, to: timed) <= limit {
      spot = timed
    } else {
      if index == nil, isInOrder, let later = way.nearest(to: position, from: reached), later.metres <= limit {
        spot = later.spot
      }
      let seconds = value(at: spot) { run.times[$0]?.timeIntervalSinceReferenceDate }
      let isBetween = spot.fraction > 0
      point.time = seconds.flatMap {
        format.fit(Date(timeIntervalSinceReferenceDate: isBetween ? max($0.rounded(.down), time(spot.index)) : $0))
      }
    }
    if isInOrder { reached = spot.index }
    let distance = value(at: spot) { run[.distance][$0] } ?? 0
    plotted.append((spot, DeviceActivity.CoursePoint(place: point, distance: distance)))
    return point
  }

  private func time(_ index: Int) -> Double { run.times[index]?.timeIntervalSinceReferenceDate ?? 0 }

  /// Where the way is at a time, unless that is outside the course.
  private func spot(at date: Date) -> WayIndex.Spot? {
    let wanted = date.timeIntervalSinceReferenceDate
    guard wanted >= time(0), wanted <= time(run.count - 1) else { return nil }
    var undecided = 0..<run.count
    while undecided.count > 1 {
      let middle = undecided.lowerBound + undecided.count / 2
      undecided = time(middle) <= wanted ? middle..<undecided.upperBound : undecided.lowerBound..<middle
    }
    let index = undecided.lowerBound
    guard index + 1 < run.count, time(index + 1) > time(index) else { return WayIndex.Spot(index: index) }
    return WayIndex.Spot(index: index, fraction: (wanted - time(index)) / (time(index + 1) - time(index)))
  }

  private func gap(from position: Coordinate, to spot: WayIndex.Spot) -> Double {
    guard let start = run.coordinates[spot.index].map(SpacePoint.init) else { return .infinity }
    let end = run.coordinates.dropFirst(spot.index + 1).first?.map(SpacePoint.init) ?? start
    return SpacePoint(position).projection(from: start, to: end).gap.squaredLength.squareRoot()
  }

  private func value(at spot: WayIndex.Spot, _ column: (Int) -> Double?) -> Double? {
    guard let start = column(spot.index) else { return nil }
    guard spot.fraction > 0, let end = column(spot.index + 1) else { return start }
    return start + (end - start) * spot.fraction
  }
}

extension Place {
  /// The place as one point, with what there is room for.
  func point(fittedTo room: DeviceFormat.Room, _ format: DeviceFormat) -> Place {
    var point = texts(fittedTo: room)
    point.time = time.flatMap(format.fit)
    guard let position = coordinate else { return point }
    var height: Double?
    if case .point(_, let elevation?) = shapes.first { height = room.elevation?.fit(elevation) }
    point.shapes = [.point(format.position(position), elevation: height)]
    return point
  }

  /// The points of its lines that have a name and a position, each with its index among all.
  var namedPoints: [(index: Int, place: Place)] {
    var found: [(index: Int, place: Place)] = []
    var offset = 0
    for run in runs {
      for case (let index, let name?) in run.names.values.enumerated() {
        guard let position = run.coordinates[index] else { continue }
        var point = Place(name: name, shapes: [.point(position)])
        point.symbol = run.properties["symbol"]?[index].flatMap { CoursePointKind.fit($0, amongFirst: .max) }
        point.time = run.times[index]
        found.append((offset + index, point))
      }
      offset += run.count
    }
    return found
  }
}
