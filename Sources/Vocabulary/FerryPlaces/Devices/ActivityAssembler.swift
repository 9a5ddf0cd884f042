@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryKit

/// Turns places into the activities and courses of a device's format, and reports all that this changes.
///
/// A track with times is an activity. A route, or a track without times, is a course. Waypoints become points of the
/// first course, which therefore waits until ``finish()``. A writer only has to encode what it is handed.
@_spi(Plugins) public final class ActivityAssembler {
  /// A place with where it stood in its input.
  public typealias Located = (place: Place, location: Location)

  /// The longest wait between two legs of one event: if their file says that they are, if the sport changes, and otherwise.
  private static let longestStatedBreak: TimeInterval = 6 * 3600
  private static let longestTransition: TimeInterval = 20 * 60
  private static let longestBreak: TimeInterval = 60

  /// Gives a course a name that no other has, for a format that needs that. It gets one that fits.
  public var uniqueName: (String) -> String = { $0 }

  private let format: DeviceFormat
  private let context: HandlerContext
  private let write: ([DeviceActivity]) throws -> Void
  /// The activities that wait to see whether another leg follows.
  private var legs: [Located] = []
  private var waypoints: [Located] = []
  private var firstCourse: (activity: DeviceActivity, plotter: CoursePlotter?)?

  /// - Parameters:
  ///   - format: What the format can hold.
  ///   - context: Where to report.
  ///   - write: Encodes a course, an activity, or the legs of one event.
  public init(_ format: DeviceFormat, _ context: HandlerContext, write: @escaping ([DeviceActivity]) throws -> Void) {
    self.format = format
    self.context = context
    self.write = write
  }

  /// Whether the first course is waiting for waypoints. Whatever is handed over meanwhile belongs after it.
  public var holdsCourse: Bool { firstCourse != nil }

  /// Takes a place. One that is neither a line, nor a recording, nor a point is skipped.
  public func add(_ stored: Place) throws {
    let place = inOrderOfTime(stored)
    let located = (place, context.location)
    guard place.hasPoints || (place.coordinate == nil && place.recordedStart.flatMap(format.fit) != nil) else {
      guard place.coordinate != nil else { return context.skip(place, because: "it has no position") }
      return waypoints.append(located)
    }
    if format.hasOneClock, place.isRecording(within: format.times) {
      if legs.last.map({ Self.isLeg(place, after: $0.place) }) == false { try flush() }
      return legs.append(located)
    }
    try flush()
    var activity = DeviceActivity(place, fittedTo: format)
    guard !activity.isActivity else {
      report(located, as: activity)
      return try write([activity])
    }
    activity.details.name = activity.details.name.map(uniqueName)
    let plotter = plotOwnPoints(of: located, on: activity)
    guard firstCourse != nil else {
      firstCourse = (activity, plotter)
      return
    }
    activity.coursePoints = plotter?.points ?? []
    try write([activity])
  }

  /// Writes the activities that wait for a further leg, so that something else can follow them.
  public func flush() throws {
    guard !legs.isEmpty else { return }
    let activities = legs.indices.map { index in
      DeviceActivity(
        legs[index].place, fittedTo: format, nextStart: legs.dropFirst(index + 1).first?.place.period?.lowerBound)
    }
    for (leg, activity) in zip(legs, activities) { report(leg, as: activity) }
    legs = []
    try write(activities)
  }

  /// Writes all that waits.
  ///
  /// - Returns: The waypoints, if there was no course for them. Fit each with ``fitted(waypoint:)``, or skip it.
  public func finish() throws -> [Located] {
    try flush()
    guard var (course, plotter) = firstCourse.take() else { return waypoints }
    for waypoint in waypoints {
      plotter = plotter ?? CoursePlotter(on: course.segments[0], format)
      if let point = plotter?.add(waypoint.place, isInOrder: false) {
        report(waypoint, as: point, in: "a course point")
      }
    }
    course.coursePoints = plotter?.points ?? []
    try write([course])
    return []
  }

  /// A waypoint by itself as the format holds it. This reports the difference.
  public func fitted(waypoint: Located) -> Place {
    let point = waypoint.place.point(fittedTo: format.waypoint, format)
    report(waypoint, as: point, in: "a waypoint")
    return point
  }

  /// The place with a track that is stored newest first turned round, which is reported.
  private func inOrderOfTime(_ place: Place) -> Place {
    guard place.shapes.count == 1, case .track(let runs) = place.shapes[0], let first = runs.first?.firstTime,
      let last = runs.last?.lastTime, last < first, case let times = Array(place.sampleTimes),
      zip(times, times.dropFirst()).allSatisfy(>=)
    else { return place }
    var turned = place
    turned.shapes = [.track(runs.reversed().map { $0.selecting((0..<$0.count).reversed()) })]
    for facet in [Facet.gpxPoints, .coordinate] {
      context.report(.repaired, facet, "the track was stored newest first, and was turned round")
    }
    return turned
  }

  /// Puts a course's children and its named points on it, and reports on the whole.
  private func plotOwnPoints(of course: Located, on activity: DeviceActivity) -> CoursePlotter? {
    let named = course.place.namedPoints
    var line = course.place
    line.children = line.children.filter { $0.coordinate == nil }
    if !named.isEmpty {
      let series = RecordField.Series(count: named.count, of: "point", runs: { [] })
      context.report(
        .approximated, RecordField("points.name", .gpxPointNames, .series(series)), "they became course points")
      for index in line.shapes.indices {
        line.shapes[index].changeRuns { runs in
          for run in runs.indices { runs[run].names = Points.Column() }
        }
      }
    }
    report((line, course.location), as: activity)
    let children = course.place.children.filter { $0.coordinate != nil }
    guard !named.isEmpty || !children.isEmpty else { return nil }
    var plotter = CoursePlotter(on: activity.segments[0], format)
    for child in children {
      report((child, course.location), as: plotter.add(child, isInOrder: true), in: "a course point")
    }
    for (index, point) in named {
      // The course's own report has said what became of this point's position and time.
      var source = point
      let fitted = plotter.add(point, at: index, isInOrder: false)
      source.shapes = fitted.shapes
      source.time = fitted.time
      report((source, course.location), as: fitted, in: "a course point")
    }
    return plotter
  }

  private func report(_ source: Located, as activity: DeviceActivity) {
    let holder = activity.isActivity ? "an activity" : "a course"
    let runs = source.place.runs.filter { $0.count > 0 }
    guard runs.count > activity.segments.count, source.place.shapes.count == 1 else {
      return report(source, as: activity.place, in: holder)
    }
    // To join segments is to blur the line, and not to drop a part of it.
    let gaps = activity.isActivity ? "cannot tell a pause between two laps" : "has no gaps"
    let field = RecordField("segments", .gpxPoints, .number(Double(runs.count)))
    context.report(.approximated, field, "\(holder) in \(format.name) \(gaps), so its segments were joined")
    report((source.place.withOneRun, source.location), as: activity.place.withOneRun, in: holder)
  }

  private func report(_ source: Located, as fitted: Place, in holder: String) {
    guard source.place != fitted else { return }
    context.reportChanges(from: source.place, to: fitted, at: source.location) { format.reason(for: $0, in: holder) }
  }

  private static func isLeg(_ place: Place, after earlier: Place) -> Bool {
    guard let before = earlier.period, let own = place.period, own.lowerBound > before.lowerBound else { return false }
    let wait = own.lowerBound.timeIntervalSince(before.upperBound)
    guard wait >= -1 else { return false }
    if place.activity.isLaterLeg { return wait <= longestStatedBreak }
    // Legs are told apart by the times of their samples, so no second may have a sample of each.
    if let last = earlier.sampleTimes.max(), let first = place.sampleTimes.min(), first.timeIntervalSince(last) < 1 {
      return false
    }
    return wait <= (place[property: "type"] == earlier[property: "type"] ? longestBreak : longestTransition)
  }
}

@_spi(Plugins) extension DeviceFormat {
  /// Why fitting has changed a field of what a report calls `holder`, such as "an activity".
  func reason(for difference: FieldDifference, in holder: String) -> String {
    let field = difference.field
    switch difference.kind {
    case .added where field.facet == .gpxPointDistances:
      return "devices need them, so they were worked out from the positions"
    case .added where field.facet == .placeLaps: return "devices need one, so the whole is a lap"
    case .added where field.name == "zone": return "\(name) needs one, so it is UTC"
    case .added: return "\(name) needs that in \(holder)"
    // No format rounds a position by as much as a metre.
    case .changed where field.facet == .coordinate && difference.largest?.amount ?? 0 > 1:
      return "\(holder) stands where its line starts"
    case .changed: return "\(name) cannot hold them exactly"
    default: break
    }
    if case .text(let text) = field.value, field.name == "type" || field.name == "symbol" {
      return "\(holder) in \(name) has no '\(text.excerpt)'"
    }
    let hasScale =
      readings.keys.contains { $0.facet == field.facet } || field.facet == .gpxPointTimes
      || (activity.lapTotals.keys.contains { $0.facet == field.facet } && holder == "an activity"
        && field.name.hasPrefix("laps"))
    return hasScale ? "they are beyond what \(name) can hold" : "\(holder) in \(name) has no place for that"
  }
}

extension Place {
  /// From the start of its first lap or its first point to its last point.
  var period: ClosedRange<Date>? {
    let times = sampleTimes
    guard let start = [recordedStart, times.min()].compactMap(\.self).min() else { return nil }
    return start...([start, laps.last?.start, times.max()].compactMap(\.self).max() ?? start)
  }

  fileprivate var sampleTimes: some Sequence<Date> {
    runs.lazy.flatMap(\.times.values).compactMap(\.self)
  }

  fileprivate var withOneRun: Place {
    var place = self
    for index in shapes.indices {
      place.shapes[index].changeRuns { runs in
        runs = [runs.reduce(into: Points()) { $0.append(contentsOf: $1) }]
      }
    }
    return place
  }

  /// Whether it will be an activity in a format that has these times.
  fileprivate func isRecording(within times: ClosedRange<Date>) -> Bool {
    let isTrack = shapes.contains { if case .track = $0 { true } else { false } } || !hasPoints
    let hasTime = runs.contains { $0.times.values.contains { $0.map(times.contains) == true } }
    return isTrack && (hasTime || recordedStart.map(times.contains) == true)
  }
}
