import FerryKit

/// What the messages of an activity, a course or a list of locations come to.
struct Recording {
  /// What people call the messages that Ferry does not interpret.
  private static let messageTitles: [UInt16: String] = [
    3: "the user's profile", 12: "sport settings", 23: "devices", 26: "workouts", 27: "workouts", 49: "devices",
    55: "monitoring data", 78: "heart rate variability", 101: "pool lengths", 132: "heart rates that a strap stored",
  ]
  private static let recordFieldTitles: [UInt8: String] = [
    8: "packed speeds and distances", 9: "grades", 30: "left-right balance", 31: "GPS accuracy", 33: "calories",
    39: "running dynamics", 40: "running dynamics", 41: "running dynamics", 53: "fractions of cadence",
  ]
  private static let knownLapFields: [Field] = [
    .timestamp, .index, Field.Lap.start, Field.Lap.elapsed, Field.Lap.timer, Field.Lap.distance, Field.Lap.calories,
    Field.Lap.startLatitude, Field.Lap.startLongitude, Field.Lap.endLatitude, Field.Lap.endLongitude,
    Field.Lap.topSpeed,
    Field.Lap.meanHeartRate, Field.Lap.topHeartRate, Field.Lap.intensity,
  ]
  private static let knownLocationFields: [Field] = [
    .timestamp, .index, Field.Location.name, Field.Location.latitude, Field.Location.longitude,
    Field.Location.elevation,
    Field.Location.summary,
  ]

  /// What the place has no room for.
  private(set) var rest: [RecordField] = []
  private(set) var locations: [Place] = []
  /// The messages that are neither records nor locations, each after its definition.
  private(set) var otherMessages: [UInt8] = []

  /// Whether two records of one second became one point.
  private(set) var hasJoinedRecords: Bool = false

  private var details: Place = Place()
  private var isCourse: Bool = false
  private var sports: [String] = []
  private var segments: [Points] = []
  private var isPaused: Bool = true
  private var developerNames: [[UInt8]: String] = [:]
  /// The latest definition of records, with its readings and the fields that have not shown a value yet.
  private var layout:
    (definition: Definition, readings: [(reading: Points.Reading, field: Field)], unseen: [Definition.Slot])?

  /// The activity or the course, unless there is none.
  var place: Place? {
    guard !segments.isEmpty || !details.laps.isEmpty || !details.children.isEmpty else { return nil }
    var place = details
    if !segments.isEmpty { place.shapes = [isCourse ? .route(segments[0]) : .track(segments)] }
    place[property: "type"] = sports.withoutRepeats.joined(separator: ", ").nonBlank
    place.children += locations
    return place
  }

  mutating func add(_ message: Message) {
    let number = MessageNumber(rawValue: message.definition.number)
    if number == .record { return addRecord(message) }
    if number == .location { return addLocation(message) }
    if segments.isEmpty { otherMessages += message.standingAlone }
    noteDeveloperFields(of: message.definition)
    switch number {
    case .fileID:
      isCourse = message[Field.FileID.type] == Profile.FileType.course.rawValue
      if message[Field.FileID.manufacturer] ?? Profile.developmentManufacturer != Profile.developmentManufacturer {
        rest.note("device", .fitMessages, title: "devices")
      }
    case .course:
      details.name = message.text(Field.Course.name)
      addSport(message[Field.Course.sport])
    case .session:
      addSport(message[Field.Session.sport])
      // What Ferry writes of a session only sums up its laps.
      noteFields(
        of: message, besides: Self.knownLapFields + [Field.Session.firstLap, Field.Session.lapCount], "further sums")
    case .lap: addLap(message)
    case .event: addEvent(message)
    case .coursePoint: addCoursePoint(message)
    case .fieldDescription:
      let key = [Field.Description.developer, Field.Description.number].map { UInt8(exactly: message[$0] ?? 0) ?? 0 }
      developerNames[key] = message.text(Field.Description.name)
    case .activity, .record, .location: break
    case nil:
      let number = message.definition.number
      rest.note("message.\(number)", .fitMessages, title: Self.messageTitles[number] ?? "messages of other kinds")
    }
  }

  private mutating func addRecord(_ message: Message) {
    if layout?.definition !== message.definition { takeLayout(of: message.definition) }
    let position = message.position(Field.Record.latitude, Field.Record.longitude)
    let time = message.time
    if segments.isEmpty || (isPaused && !isCourse) { segments.append(Points()) }
    isPaused = false
    let run = segments.count - 1
    let last = segments[run].count - 1
    // Some apps spread one second over two records.
    let completesLast =
      last >= 0 && time != nil && segments[run].times[last] == time
      && (position == nil) != (segments[run].coordinates[last] == nil)
      && (layout?.readings ?? []).allSatisfy { message[$0.field] == nil || segments[run][$0.reading][last] == nil }
    hasJoinedRecords = hasJoinedRecords || completesLast
    let index = completesLast ? last : segments[run].append(position)
    if let position { segments[run].coordinates[index] = position }
    segments[run].times[index] = time
    if time == nil && message.seconds != nil {
      rest.note("uptime", .fitMessages, title: "times since the device was switched on")
    }
    for (reading, field) in layout?.readings ?? [] {
      if let value = message[field] { segments[run][reading][index] = value }
    }
    for slot in layout?.unseen ?? [] where message.hasValue(in: slot) {
      layout?.unseen.removeAll { $0.number == slot.number }
      rest.note("record.\(slot.number)", .fitMessages, title: Self.recordFieldTitles[slot.number] ?? "other readings")
    }
  }

  private mutating func takeLayout(of definition: Definition) {
    let readings = Field.Record.readings.filter { definition.slot(of: $0.field) != nil }
    let known = [Field.timestamp, Field.Record.latitude, Field.Record.longitude] + readings.map(\.field)
    layout = (definition, readings, definition.slots.filter { slot in !known.contains { $0.number == slot.number } })
    noteDeveloperFields(of: definition)
  }

  private mutating func addLap(_ message: Message) {
    var lap = Place.Lap(start: message.date(Field.Lap.start))
    lap.duration = message[Field.Lap.timer] ?? message[Field.Lap.elapsed]
    lap.distance = message[Field.Lap.distance]
    lap.calories = message[Field.Lap.calories]
    lap.topSpeed = message[Field.Lap.topSpeed]
    lap.meanHeartRate = message[Field.Lap.meanHeartRate]
    lap.topHeartRate = message[Field.Lap.topHeartRate]
    lap.isResting = message[Field.Lap.intensity] == Profile.restIntensity
    details.laps.append(lap)
    noteFields(of: message, besides: Self.knownLapFields, "further sums")
  }

  private mutating func addEvent(_ message: Message) {
    guard message[Field.Event.kind] == Profile.timerEventKind else {
      return rest.note("event", .fitMessages, title: "events")
    }
    // A device may record on after a stop, so it is the next start that begins a segment.
    if message[Field.Event.type] == Profile.TimerEvent.start.rawValue { isPaused = true }
  }

  private mutating func addCoursePoint(_ message: Message) {
    guard let position = message.position(Field.CoursePoint.latitude, Field.CoursePoint.longitude) else {
      return rest.note("course-point", .fitMessages, title: "course points without a position")
    }
    var point = Place(name: message.text(Field.CoursePoint.name), shapes: [.point(position)])
    point.time = message.date(Field.CoursePoint.time)
    if let kind = message[Field.CoursePoint.kind].map(Int.init), kind > 0 {
      point.symbol = kind < CoursePointKind.names.count ? CoursePointKind.names[kind] : nil
      if point.symbol == nil { rest.note("course-point.type", .fitMessages, title: "rare kinds of course points") }
    }
    details.children.append(point)
  }

  private mutating func addLocation(_ message: Message) {
    let position = message.position(Field.Location.latitude, Field.Location.longitude)
    var point = Place(name: message.text(Field.Location.name))
    point.shapes = position.map { [.point($0, elevation: message[Field.Location.elevation])] } ?? []
    point.summary = message.text(Field.Location.summary)
    point.time = message.time
    var fields: [RecordField] = []
    if message.hasFields(besides: Self.knownLocationFields) {
      fields.note("location", .fitMessages, title: "the device's symbols")
    }
    point.remember(FITPiece.location(message.standingAlone), holding: fields)
    locations.append(point)
  }

  private mutating func addSport(_ number: Double?) {
    guard let number, number != 0 else { return }
    guard let sport = Profile.sports[number] else { return rest.note("sport", .fitMessages, title: "a rare sport") }
    sports.append(sport)
  }

  private mutating func noteFields(of message: Message, besides known: [Field], _ title: String) {
    if message.hasFields(besides: known) {
      rest.note("message.\(message.definition.number)", .fitMessages, title: title)
    }
  }

  private mutating func noteDeveloperFields(of definition: Definition) {
    for key in definition.developerFields {
      let name = developerNames[key] ?? "\(key[1])"
      rest.note("developer.\(name)", .fitMessages, title: "the developer field '\(name.excerpt)'")
    }
  }
}

extension Message {
  /// The message as local type 0, after a definition of its own.
  fileprivate var standingAlone: [UInt8] {
    let hasDeveloperCount = definition.bytes.count > 5 + 3 * definition.slots.count
    return [MessageHeader.isDefinition | (hasDeveloperCount ? MessageHeader.hasDeveloperFields : 0)] + definition.bytes
      + [0] + bytes
  }

  fileprivate func hasFields(besides known: [Field]) -> Bool {
    definition.slots.contains { slot in !known.contains { $0.number == slot.number } && hasValue(in: slot) }
  }
}
