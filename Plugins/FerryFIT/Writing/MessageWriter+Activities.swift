@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

// The messages that devices and services need, in the order in which they expect them. All values have been fitted.
extension MessageWriter {
  mutating func writeFileID(_ type: Profile.FileType, created: Date?, by device: Place.Activity = Place.Activity()) {
    let (maker, productName) = Profile.parts(ofDeviceName: device.deviceName)
    write(
      .fileID,
      [
        (Field.FileID.type, .number(type.rawValue)), (Field.FileID.manufacturer, .number(maker)),
        (Field.FileID.product, .number(Double(device.deviceModel ?? 0))),
        (Field.FileID.serial, .number(device.deviceSerial.map(Double.init))), (Field.FileID.created, .time(created)),
        (Field.FileID.productName, .text(productName)),
      ])
    guard let version = device.deviceVersion else { return }
    write(
      .device,
      [
        (.timestamp, .time(created)), (Field.Device.index, .number(Profile.creatorIndex)),
        (Field.Device.manufacturer, .number(maker)), (Field.Device.version, .number(version)),
      ])
  }

  /// Writes the legs of one event, each as a session.
  mutating func writeActivity(_ legs: [DeviceActivity]) {
    guard let first = legs.first, let last = legs.last else { return }
    writeFileID(.activity, created: first.start, by: first.details.activity)
    var lapCount = 0
    for (index, leg) in legs.enumerated() {
      for run in leg.segments {
        writeTimer(.start, at: run.times[0])
        writeRecords(run)
        writeTimer(.stopAll, at: run.times[run.count - 1])
      }
      writeLaps(of: leg, numberedFrom: lapCount)
      writeSession(leg, index: index, firstLap: lapCount)
      lapCount += leg.laps.count
    }
    let end = last.endOfLastLap
    write(
      .activity,
      [
        (.timestamp, .time(end)), (Field.Activity.timer, .number(legs.compactMap(\.totals.duration).reduce(0, +))),
        (Field.Activity.sessionCount, .number(Double(legs.count))),
        (Field.Activity.localTime, .time(end + Double(first.details.activity.zoneOffset ?? 0))),
      ])
  }

  mutating func writeCourse(_ course: DeviceActivity) {
    writeFileID(.course, created: course.start)
    write(
      .course, [(Field.Course.name, .text(course.details.name)), (Field.Course.sport, .number(course.sportNumber))])
    writeLaps(of: course, numberedFrom: 0)
    writeTimer(.start, at: course.start)
    for run in course.segments { writeRecords(run) }
    for point in course.coursePoints {
      let kind = point.place.symbol.flatMap(CoursePointKind.allNames.firstIndex) ?? 0
      write(
        .coursePoint,
        Self.fields(of: point.place.coordinate, Field.CoursePoint.latitude, Field.CoursePoint.longitude) + [
          (Field.CoursePoint.time, .time(point.place.time)), (Field.CoursePoint.distance, .number(point.distance)),
          (Field.CoursePoint.kind, .number(Double(kind))), (Field.CoursePoint.name, .text(point.place.name)),
        ])
    }
    writeTimer(.stopAndDisable, at: course.end)
  }

  mutating func writeLocation(_ point: Place, index: Int) {
    var elevation: Double?
    if case .point(_, let height) = point.shapes.first { elevation = height }
    write(
      .location,
      Self.fields(of: point.coordinate, Field.Location.latitude, Field.Location.longitude) + [
        (.index, .number(Double(index))), (.timestamp, .time(point.time)), (Field.Location.name, .text(point.name)),
        (Field.Location.elevation, .number(elevation)), (Field.Location.summary, .text(point.summary)),
      ])
  }

  private mutating func writeSession(_ leg: DeviceActivity, index: Int, firstLap: Int) {
    let elapsed = leg.laps.indices.map(leg.elapsedTime).reduce(0, +)
    write(
      .session,
      [
        (.timestamp, .time(leg.endOfLastLap)), (.index, .number(Double(index))),
        (Field.Summary.start, .time(leg.laps[0].start)), (Field.Summary.elapsed, .number(elapsed)),
        (Field.Session.sport, .number(leg.sportNumber)),
        (Field.Session.subsport, .number(Profile.number(ofSubsport: leg.details.activity.subsport))),
        (Field.Session.firstLap, .number(Double(firstLap))), (Field.Session.lapCount, .number(Double(leg.laps.count))),
      ] + Self.fields(of: leg.totals, Field.Session.totals))
  }

  private mutating func writeLaps(of activity: DeviceActivity, numberedFrom first: Int) {
    let runs = activity.laps.count == 1 ? activity.segments : []
    let positions = runs.lazy.flatMap(\.coordinates).compactMap { $0 }
    for (index, lap) in activity.laps.enumerated() {
      let elapsed = activity.elapsedTime(ofLap: index)
      let ends =
        Self.fields(of: positions.first, Field.Summary.startLatitude, Field.Summary.startLongitude)
        + Self.fields(of: positions.last, Field.Lap.endLatitude, Field.Lap.endLongitude)
      write(
        .lap,
        ends + [
          (.timestamp, .time(lap.start.map { $0 + elapsed })), (.index, .number(Double(first + index))),
          (Field.Summary.start, .time(lap.start)), (Field.Summary.elapsed, .number(elapsed)),
          (Field.Lap.intensity, .number(lap.intensityNumber)), (Field.Lap.trigger, .number(lap.triggerNumber)),
        ] + Self.fields(of: lap, Field.Lap.totals))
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
      add(.timestamp, run.times[index].map(Profile.seconds))
      add(Field.Record.latitude, run.coordinates[index].map { Profile.semicircles($0.latitude) })
      add(Field.Record.longitude, run.coordinates[index].map { Profile.semicircles($0.longitude) })
      for (reading, field) in readings { add(field, run[reading][index]) }
      end()
    }
  }

  mutating func writeTimer(_ event: Profile.TimerEvent, at time: Date?) {
    write(
      .event,
      [
        (.timestamp, .time(time)), (Field.Event.kind, .number(Profile.timerEventKind)),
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

  /// Each total in the first of its fields that is wide enough.
  private static func fields(of lap: Place.Lap, _ totals: [(total: Place.Lap.Total, field: Field)]) -> [(Field, Value)]
  {
    var written: Set<Place.Lap.Total> = []
    return totals.compactMap { total, field in
      guard let value = lap[total], field.range.contains(value), written.insert(total).inserted else { return nil }
      return (field, .number(value))
    }
  }
}

extension MessageWriter.Value {
  fileprivate static func time(_ date: Date?) -> Self { .number(date.map(Profile.seconds)) }
}

extension DeviceActivity {
  fileprivate var sportNumber: Double { Profile.number(ofSport: details[property: "type"]) ?? 0 }

  fileprivate var endOfLastLap: Date { (laps.last?.start ?? start) + elapsedTime(ofLap: laps.count - 1) }
}

extension Place.Lap {
  var intensityNumber: Double {
    let exact = Profile.intensities.firstIndex { $0.isResting == isResting && $0.phase == phase }
    return Double(exact ?? (isResting ? 1 : 0))
  }

  var triggerNumber: Double? { trigger.flatMap { Profile.triggers.firstIndex(of: $0) }.map(Double.init) }
}
