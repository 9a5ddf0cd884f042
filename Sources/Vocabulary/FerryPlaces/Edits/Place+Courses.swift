@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryKit

extension Place {
  /// The place with its track as a route, which FIT and TCX write as a course. Any other place stays as it is.
  ///
  /// The segments are joined, except across a hidden stretch, where a further route starts. A recording without positions
  /// gives none.
  public var courses: [Place] {
    let hasTrack = shapes.contains { if case .track = $0 { true } else { false } }
    guard hasTrack else { return shapes.isEmpty && !laps.isEmpty ? [] : [self] }
    var course = self
    course.activity = Activity()
    guard shapes.count == 1 else {
      course.shapes = shapes.flatMap { $0.isLine ? Self.ways(through: $0.runs).map(Shape.route) : [$0] }
      return [course]
    }
    // A course has no use for the efforts of the ride that it was made of.
    var lap = Lap(start: laps.first?.start)
    lap.duration = 0
    lap.distance = 0
    course.laps = laps.isEmpty ? [] : [lap]
    return course.parted(into: Self.ways(through: shapes[0].runs), as: Shape.route).map { part in
      var part = part
      if !part.laps.isEmpty { part.laps[0].start = part.lines.first?.firstTime }
      return part
    }
  }

  private static func ways(through runs: [Points]) -> [Points] {
    var groups: [[Points]] = []
    for run in runs {
      if groups.isEmpty || run.followsHiddenStretch.value { groups.append([]) }
      let fixes = run.coordinates.indices.filter { run.coordinates[$0]?.isFailedFix == false }
      groups[groups.count - 1].append(run.selecting(fixes))
    }
    return groups.map(Points.init(joining:)).filter { $0.count > 0 }
  }
}

extension Points {
  fileprivate init(joining runs: [Points]) {
    self = runs.reduce(into: Points()) { $0.append(contentsOf: $1) }
    origins.value = .selected(runs.flatMap { $0.originalIndices ?? [] })
  }
}
