import FerryKit

/// A point's values as FIT holds them. Making one reports what it has to round or cut.
struct Waypoint {
  let place: Place
  let position: Coordinate?
  let time: Date?
  private let location: Location
  private let context: HandlerContext

  init(_ place: Place, at location: Location, _ context: HandlerContext) {
    self.place = place
    self.location = location
    self.context = context
    position = place.coordinate
    time = place.time.flatMap { Profile.possibleTimes.contains($0) ? $0 : nil }
    if position?.isExactInFIT == false { report(.approximated, .coordinate, "rounded to a centimetre") }
    if place.shapes.count > 1 { report(.dropped, .coordinate, "a point has one position") }
    if time != place.time { report(.dropped, .gpxTime, "it is beyond what FIT can hold") }
    if time?.isExactInFIT == false { report(.approximated, .gpxTime, "FIT has whole seconds") }
    if place.name != place.name?.fittingFIT { report(.approximated, .name, "cut to what FIT holds") }
  }

  var elevation: Double? { if case .point(_, let elevation) = place.shapes.first { elevation } else { nil } }

  func report(_ kind: Loss.Kind, _ facet: Facet, _ detail: String) {
    context.report(kind, facet, (place.name.map { "'\($0.excerpt)': " } ?? "") + detail, at: location)
  }
}

// The messages that devices and services need, in the order in which they expect them.
extension MessageWriter {
  mutating func writeFileID(_ type: Profile.FileType, created: Date?) {
    write(
      .fileID,
      [
        (Field.FileID.type, .number(type.rawValue)),
        (Field.FileID.manufacturer, .number(Profile.developmentManufacturer)),
        (Field.FileID.product, .number(0)), (Field.FileID.created, .number(created?.secondsInFIT)),
      ])
  }

  mutating func writeActivity(_ outing: Outing, sport: Double) {
    writeFileID(.activity, created: outing.start)
    for run in outing.segments {
      writeTimer(.start, at: run.times[0])
      writeRecords(run)
      writeTimer(.stopAll, at: run.times[run.count - 1])
    }
    writeLaps(of: outing)
    let timer = outing.laps.compactMap(\.duration).reduce(0, +)
    let calories = outing.laps.compactMap(\.calories)
    write(
      .session,
      [
        (.timestamp, .number(outing.end.secondsInFIT)), (Field.Lap.start, .number(outing.start.secondsInFIT)),
        (Field.Lap.elapsed, .number(outing.end.timeIntervalSince(outing.start))), (Field.Lap.timer, .number(timer)),
        (Field.Lap.distance, .number(outing.distance)), (Field.Session.sport, .number(sport)),
        (Field.Lap.calories, .number(calories.isEmpty ? nil : calories.reduce(0, +))),
        (Field.Session.firstLap, .number(0)), (Field.Session.lapCount, .number(Double(outing.laps.count))),
      ])
    write(
      .activity,
      [
        (.timestamp, .number(outing.end.secondsInFIT)), (Field.Activity.timer, .number(timer)),
        (Field.Activity.sessionCount, .number(1)),
      ])
  }

  mutating func writeCourse(
    _ outing: Outing, of course: (place: Place, location: Location), waypoints: [(place: Place, location: Location)],
    _ context: HandlerContext
  ) {
    let name = course.place.name
    if name == nil { context.report(.invented, .name, "a course needs one", at: course.location) }
    if name != name?.fittingFIT { context.report(.approximated, .name, "cut to what FIT holds", at: course.location) }
    writeFileID(.course, created: outing.start)
    write(
      .course,
      [
        (Field.Course.name, .text(name ?? "Course")),
        (Field.Course.sport, .number(Profile.sport(ofType: course.place[property: "type"]))),
      ])
    writeLaps(of: outing)
    writeTimer(.start, at: outing.start)
    writeRecords(outing.segments[0])
    for (place, location) in course.place.children.map({ ($0, course.location) }) + waypoints {
      writeCoursePoint(Waypoint(place, at: location, context), on: outing)
    }
    writeTimer(.stopAndDisable, at: outing.end)
  }

  mutating func writeLocation(_ point: Waypoint, index: Int) {
    let field = Field.Location.elevation
    if let elevation = point.elevation, !field.range.contains(elevation) {
      point.report(.dropped, .gpxElevation, "it is beyond what FIT can hold")
    } else if let elevation = point.elevation, (elevation * field.scale).rounded() / field.scale != elevation {
      point.report(.approximated, .gpxElevation, "rounded to 0.2")
    }
    if point.place.symbol != nil { point.report(.dropped, .gpxSymbol, "each device numbers its own") }
    if point.place.summary != point.place.summary?.fittingFIT {
      point.report(.approximated, .summary, "cut to what FIT holds")
    }
    write(
      .location,
      Self.fields(of: point.position, Field.Location.latitude, Field.Location.longitude) + [
        (.index, .number(Double(index))), (.timestamp, .number(point.time?.secondsInFIT)),
        (Field.Location.name, .text(point.place.name)), (field, .number(point.elevation)),
        (Field.Location.summary, .text(point.place.summary)),
      ])
  }

  private mutating func writeCoursePoint(_ point: Waypoint, on outing: Outing) {
    guard let position = point.position else { return }
    let passage = outing.passage(near: position)
    let kind = CoursePointKind.number(of: point.place.symbol) { point.report(.dropped, .gpxSymbol, $0) }
    if point.time == nil { point.report(.invented, .gpxTime, "a course point needs one") }
    if point.elevation != nil { point.report(.dropped, .gpxElevation, "a course point has none") }
    if point.place.summary != nil { point.report(.dropped, .summary, "a course point has none") }
    if point.place.facets.contains(.fitMessages) {
      point.report(.dropped, .fitMessages, "a course point has no symbol")
    }
    write(
      .coursePoint,
      Self.fields(of: position, Field.CoursePoint.latitude, Field.CoursePoint.longitude) + [
        (Field.CoursePoint.time, .number((point.time ?? passage.time).secondsInFIT)),
        (Field.CoursePoint.distance, .number(passage.distance)), (Field.CoursePoint.kind, .number(Double(kind))),
        (Field.CoursePoint.name, .text(point.place.name)),
      ])
  }

  private mutating func writeLaps(of outing: Outing) {
    let runs = outing.laps.count == 1 ? outing.segments : []
    let positions = runs.lazy.flatMap(\.coordinates).compactMap { $0 }
    for (index, lap) in outing.laps.enumerated() {
      let start = lap.start ?? outing.start
      let end = outing.laps.dropFirst(index + 1).first?.start ?? outing.end
      let ends =
        Self.fields(of: positions.first, Field.Lap.startLatitude, Field.Lap.startLongitude)
        + Self.fields(of: positions.last, Field.Lap.endLatitude, Field.Lap.endLongitude)
      write(
        .lap,
        ends + [
          (.timestamp, .number(end.secondsInFIT)), (.index, .number(Double(index))),
          (Field.Lap.start, .number(start.secondsInFIT)),
          (Field.Lap.elapsed, .number(max(end.timeIntervalSince(start), lap.duration ?? 0))),
          (Field.Lap.timer, .number(lap.duration)), (Field.Lap.distance, .number(lap.distance)),
          (Field.Lap.calories, .number(lap.calories)), (Field.Lap.topSpeed, .number(lap.topSpeed)),
          (Field.Lap.meanHeartRate, .number(lap.meanHeartRate)), (Field.Lap.topHeartRate, .number(lap.topHeartRate)),
          (Field.Lap.intensity, .number(lap.isResting ? Profile.restIntensity : 0)),
        ])
    }
  }

  private mutating func writeRecords(_ run: Points) {
    // Older devices know only a reading's first field, so the wider one is used only where that is too narrow.
    let readings = Points.Reading.allCases.filter { !run[$0].isEmpty }.compactMap { reading in
      Field.Record.readings.first { candidate, field in
        let range = field.range
        return candidate == reading && (0..<run.count).allSatisfy { run[reading][$0].map(range.contains) ?? true }
      }
    }
    for index in 0..<run.count {
      start(.record)
      add(.timestamp, run.times[index]?.secondsInFIT)
      add(Field.Record.latitude, run.coordinates[index].map { Profile.semicircles($0.latitude) })
      add(Field.Record.longitude, run.coordinates[index].map { Profile.semicircles($0.longitude) })
      for (reading, field) in readings { add(field, run[reading][index]) }
      end()
    }
  }

  private mutating func writeTimer(_ event: Profile.TimerEvent, at time: Date?) {
    write(
      .event,
      [
        (.timestamp, .number(time?.secondsInFIT)), (Field.Event.kind, .number(Profile.timerEventKind)),
        (Field.Event.type, .number(event.rawValue)),
      ])
  }

  private static func fields(of position: Coordinate?, _ latitude: Field, _ longitude: Field) -> [(Field, Value)] {
    guard let position else { return [] }
    return [
      (latitude, .number(Profile.semicircles(position.latitude))),
      (longitude, .number(Profile.semicircles(position.longitude))),
    ]
  }
}
