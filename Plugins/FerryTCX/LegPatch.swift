@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// An activity or a course as its file had it, in which an edit of its place replaces only what has changed.
struct LegPatch {
  private static let readingPaths: [Points.Reading: [String]] = [
    .elevation: ["AltitudeMeters"], .distance: ["DistanceMeters"], .heartRate: ["HeartRateBpm/Value"],
    .cadence: ["Cadence", "Extensions/TPX/RunCadence"], .speed: ["Extensions/TPX/Speed"],
    .power: ["Extensions/TPX/Watts"],
  ]
  private static let totalPaths: [Place.Lap.Total: [String]] = [
    .duration: ["TotalTimeSeconds"], .distance: ["DistanceMeters"], .topSpeed: ["MaximumSpeed"],
    .calories: ["Calories"],
    .meanHeartRate: ["AverageHeartRateBpm/Value"], .topHeartRate: ["MaximumHeartRateBpm/Value"],
    .meanCadence: ["Cadence", "Extensions/LX/AvgRunCadence"], .meanSpeed: ["Extensions/LX/AvgSpeed"],
    .topCadence: ["Extensions/LX/MaxBikeCadence", "Extensions/LX/MaxRunCadence"],
    .meanPower: ["Extensions/LX/AvgWatts"],
    .topPower: ["Extensions/LX/MaxWatts"],
  ]
  private static let requiredTotals: Set<Place.Lap.Total> = [.duration, .distance, .calories]
  /// What else a lap may sum up, and no sample says.
  private static let otherTotals: [String] = ["Extensions/LX/Steps", "BeginAltitudeMeters", "EndAltitudeMeters"]

  private let old: Place
  private let new: Place
  private let points: PointOrigins
  private let keys: UniqueKeys
  private let context: HandlerContext
  private var pointCount: Int = 0
  private var lapCount: Int = 0
  /// The tracks of a lap that has gone, whose points at its edge go to the lap beside it.
  private var strayTracks: [Markup.Element] = []

  /// - Returns: `nil` if the element cannot become the place, as an activity cannot a course.
  init?(editedTo new: Place, keys: UniqueKeys, _ context: HandlerContext) {
    guard let old = new.original.asRead, let points = PointOrigins(of: old, editedTo: new) else {
      return nil
    }
    self.old = old
    self.new = new
    self.points = points
    self.keys = keys
    self.context = context
  }

  mutating func patch(_ leg: inout Markup.Element) {
    guard leg.name.local != "Transition" else {
      _ = patch(lap: &leg)
      return
    }
    leg.changeChildren(named: "Lap") { patch(lap: &$0) }
    if !strayTracks.isEmpty, let index = leg.children.lastIndex(where: { $0.element?.name.local == "Lap" }),
      var lap = leg.children[index].element
    {
      adoptStrays(into: &lap, first: false)
      leg.children[index] = .element(lap)
    }
    leg.changeChildren(named: "Track") { patch(track: &$0) }
    patchCoursePoints(of: &leg)
    patchDetails(of: &leg)
  }

  private func patchDetails(of leg: inout Markup.Element) {
    let isCourse = leg.name.local == "Course"
    if isCourse, new.name != old.name, let name = new.name.flatMap(DeviceFormat.tcx.course.name) {
      leg.set(keys.name(ofCourse: name), at: ["Name"])
    }
    // Where there is no room for a name, the notes are the next best place.
    let notes = new.summary ?? (isCourse ? nil : new.name)
    if notes != old.summary { leg.set(notes, at: ["Notes"]) }
    if !isCourse, new[property: "type"] != old[property: "type"] {
      let sport = new[property: "type"].map(DeviceActivity.sport)
      leg[attribute: "Sport"] = TCX.sports.first { $0.value == sport }?.key ?? "Other"
    }
    guard leg.child("Id") != nil, let start = new.laps.first?.start, start != old.laps.first?.start else { return }
    leg.set(keys.id(ofActivityAt: start, zoneOffset: new.activity.zoneOffset), at: ["Id"])
  }

  /// - Returns: `false` if the lap has gone.
  private mutating func patch(lap element: inout Markup.Element) -> Bool {
    let origin = lapCount
    lapCount += 1
    element.changeChildren(named: "Track") { patch(track: &$0) }
    guard let index = new.laps.firstIndex(where: { $0.originalIndex == origin }), origin < old.laps.count else {
      strayTracks += element.elements.filter { $0.name.local == "Track" }
      return false
    }
    adoptStrays(into: &element, first: true)
    let (before, lap) = (old.laps[origin], new.laps[index])
    if lap.start != before.start { element[attribute: "StartTime"] = lap.start.map(Timestamp.exactText) }
    if lap.isResting != before.isResting { element.set(lap.isResting ? "Resting" : "Active", at: ["Intensity"]) }
    if lap.trigger != before.trigger {
      element.set(TCX.triggers.first { $0.value == lap.trigger }?.key ?? "Manual", at: ["TriggerMethod"])
    }
    for (total, paths) in Self.totalPaths where lap[total] != before[total] {
      let value = lap[total].flatMap { DeviceFormat.tcx.activity.lapTotals[total]?.fit($0) }
      element.set(value ?? (Self.requiredTotals.contains(total) ? 0 : nil), at: paths)
    }
    if lap.duration != before.duration {
      follow(cut: &element, isFirst: index == 0, isLast: index == new.laps.count - 1)
    }
    return true
  }

  private func follow(cut lap: inout Markup.Element, isFirst: Bool, isLast: Bool) {
    let positions = new.runs.lazy.flatMap(\.coordinates).compactMap(\.self)
    if isFirst, lap.child("BeginPosition") != nil { lap.set(positions.first, at: "BeginPosition") }
    if isLast, lap.child("EndPosition") != nil { lap.set(positions.last, at: "EndPosition") }
    let whole = lap
    lap.set(String?.none, at: Self.otherTotals)
    guard lap != whole else { return }
    let field = RecordField("lap", about: TCX.topic(of: "Lap", at: "Lap"), .text(""))
    context.report(.dropped, field, "they were of a stretch that has been cut")
  }

  private mutating func adoptStrays(into lap: inout Markup.Element, first: Bool) {
    guard let stray = strayTracks.first else { return }
    let points = strayTracks.flatMap(\.children)
    strayTracks = []
    let tracks = lap.children.indices.filter { lap.children[$0].element?.name.local == "Track" }
    guard let index = first ? tracks.first : tracks.last, var track = lap.children[index].element else {
      return lap.insert(Markup.Element(stray.name, children: points))
    }
    track.children.insert(contentsOf: points, at: first ? 0 : track.children.count)
    lap.children[index] = .element(track)
  }

  /// - Returns: `false` if all its points have gone.
  private mutating func patch(track: inout Markup.Element) -> Bool {
    let hadPoints = track.child("Trackpoint") != nil
    track.changeChildren(named: "Trackpoint") { point in
      defer { pointCount += 1 }
      guard let change = points[pointCount] else { return false }
      if change.time.new != change.time.old { point.set(change.time.new.map(Timestamp.exactText), at: ["Time"]) }
      if change.position.new != change.position.old { point.set(change.position.new, at: "Position") }
      for (reading, paths) in Self.readingPaths where change[reading].new != change[reading].old {
        point.set(change[reading].new.flatMap { DeviceFormat.tcx.readings[reading]?.fit($0) }, at: paths)
      }
      return true
    }
    return !hadPoints || track.child("Trackpoint") != nil
  }

  private func patchCoursePoints(of course: inout Markup.Element) {
    let children = Dictionary(zip(new.children.compactMap(\.originalIndex), new.children)) { first, _ in first }
    var origin = 0
    course.changeChildren(named: "CoursePoint") { element in
      // One without a position was not read as a child.
      guard element.child("Position") != nil, origin < old.children.count else { return true }
      defer { origin += 1 }
      guard let point = children[origin] else { return false }
      let before = old.children[origin]
      if point.name != before.name, let name = point.name.flatMap(DeviceFormat.tcx.coursePoint.name) {
        element.set(name, at: ["Name"])
      }
      if point.summary != before.summary { element.set(point.summary, at: ["Notes"]) }
      if point.time != before.time { element.set(point.time.map(Timestamp.exactText), at: ["Time"]) }
      if point.coordinate != before.coordinate { element.set(point.coordinate, at: "Position") }
      if point.symbol != before.symbol {
        element.set(CoursePointKind.names.first { $0 == point.symbol } ?? CoursePointKind.names[0], at: ["PointType"])
      }
      return true
    }
  }
}
