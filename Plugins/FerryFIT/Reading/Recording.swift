import FerryKit

/// What the messages of an activity, a course or a list of locations come to.
struct Recording {
  /// What a message is to a leg's place.
  enum Role {
    /// It gave a value to the point with this index among all of the leg's.
    case sample(Int)
    case lap(Int)
    case session
    case child(Int)
  }

  /// There is at least one. The first has what the file says of all.
  private(set) var legs: [Leg] = []
  /// The saved locations, each with its own rest.
  private(set) var locations: [Place] = []
  private(set) var isCourse: Bool = false
  /// For each message that gave a place something, which leg that is. It is filled only if it is asked for.
  private(set) var roles: [(leg: Int, role: Role)?] = []
  private let developerFields: DeveloperFields
  /// When each leg after the first starts.
  private var laterStarts: [Date] = []

  init(_ messages: [Message], notesRoles: Bool = false) {
    developerFields = DeveloperFields(in: messages)
    if notesRoles { roles = Array(repeating: nil, count: messages.count) }
    isCourse = messages.first { $0.kind == .fileID }?[Field.FileID.type] == Profile.FileType.course.rawValue
    let timer = TimerEvents(in: messages)
    var others = makeLegs(of: messages)
    others += readRecordsAndLaps(in: messages, timer)
    let beats = HeartBeats(in: others.map { messages[$0] })
    for index in legs.indices {
      legs[index].finish(isCourse: isCourse, before: laterStarts.dropFirst(index).first, timer, beats)
    }
    readOthers(others.sorted(), in: messages)
    for index in legs.indices.dropFirst() {
      var activity = legs[0].place.activity
      activity.totals = legs[index].place.activity.totals
      activity.subsport = legs[index].place.activity.subsport
      activity.isLaterLeg = true
      legs[index].place.activity = activity
    }
  }

  /// Whether it is an activity or a course, and not only locations or a device's own data.
  var hasPlaces: Bool {
    legs.contains { !$0.place.shapes.isEmpty || !$0.place.laps.isEmpty || !$0.place.children.isEmpty }
  }

  /// Makes a leg for each session that says when it starts.
  ///
  /// - Returns: The positions of the sessions that get none.
  private mutating func makeLegs(of messages: [Message]) -> [Int] {
    let sessions = messages.indices.filter { messages[$0].kind == .session }
    var timed = sessions.compactMap { place in
      messages[place].date(Field.Summary.start).map { (place: place, start: $0) }
    }
    timed.sort { $0.start < $1.start }
    let chosen = timed.count > 1 && !isCourse ? timed.map(\.place) : Array(sessions.prefix(1))
    let hasOwnPower = messages.indices.contains { index in
      messages[index].definition.slot(of: Field.Record.power) != nil && messages[index].kind == .record
        && messages[index][Field.Record.power] != nil
    }
    let empty = Leg(
      samples: Samples(developerPower: hasOwnPower ? nil : developerFields), rest: MessageRest(developerFields))
    legs = Array(repeating: empty, count: max(1, chosen.count))
    for (index, place) in chosen.enumerated() {
      legs[index].session = messages[place]
      note(.session, of: index, at: place)
    }
    laterStarts = legs.dropFirst().compactMap(\.start)
    return Set(sessions).subtracting(chosen).sorted()
  }

  /// - Returns: The positions of the messages that are neither, nor sessions.
  private mutating func readRecordsAndLaps(in messages: [Message], _ timer: TimerEvents) -> [Int] {
    var others: [Int] = []
    var inlineStarts = timer.inlineStarts[...]
    var gatheredStarts = timer.gatheredStarts[...]
    var leg = 0
    for (place, message) in messages.enumerated() {
      switch message.kind {
      case .record:
        // A device may record on after a stop, so it is the next start that begins a segment.
        var isRestarted = false
        while inlineStarts.first.map({ $0 < place }) == true { isRestarted = inlineStarts.popFirst() != nil }
        while let start = gatheredStarts.first, start <= message.seconds ?? -1 {
          isRestarted = gatheredStarts.popFirst() != nil
        }
        if !laterStarts.isEmpty, let time = message.time { leg = self.leg(at: time) }
        legs[leg].add(message, isAfterPause: isRestarted && !isCourse)
        // Columns that grow touch twice the memory. Without other ends, a segment runs to the next start.
        if legs[leg].samples.isAtFirstPointOfRun, laterStarts.isEmpty, gatheredStarts.isEmpty {
          legs[leg].samples.reserveCapacity((inlineStarts.first ?? messages.count) - place)
        }
        if !roles.isEmpty { note(.sample(legs[leg].samples.count - 1), of: leg, at: place) }
      case .lap:
        // A lap may start a moment before its session.
        let owner = message.date(Field.Summary.start).map { self.leg(at: $0 + 1) } ?? leg
        note(.lap(legs[owner].laps.count), of: owner, at: place)
        legs[owner].laps.append(message)
      case .session: break
      default: others.append(place)
      }
    }
    return others
  }

  private func leg(at time: Date) -> Int {
    var undecided = laterStarts.indices
    while !undecided.isEmpty {
      let middle = undecided.lowerBound + undecided.count / 2
      undecided = laterStarts[middle] <= time ? (middle + 1)..<undecided.upperBound : undecided.lowerBound..<middle
    }
    return undecided.lowerBound
  }

  private mutating func note(_ role: Role, of leg: Int, at place: Int) {
    if !roles.isEmpty { roles[place] = (leg, role) }
  }

  private mutating func readOthers(_ places: [Int], in messages: [Message]) {
    let moments = knownMoments
    var untouched: [Message] = []
    for place in places {
      let message = messages[place]
      var claims = MessageClaims(message)
      switch message.kind {
      case .fileID: legs[0].place.takeFileID(from: &claims, among: moments)
      case .device: legs[0].place.takeDevice(from: &claims, among: moments)
      case .activity: legs[0].place.takeActivity(from: &claims)
      case .event where message.isTimerEvent: claims.takeTimerEvent(among: moments)
      case .sport where legs.count == 1 && hasPlaces:
        legs[0].takeSport(from: &claims, Field.Sport.sport, Field.Sport.subsport)
      case .course:
        legs[0].place.name = legs[0].place.name ?? claims.takeText(Field.Course.name)
        legs[0].takeSport(from: &claims, Field.Course.sport, nil)
      case .coursePoint:
        guard let point = claims.takeCoursePoint() else { break }
        note(.child(legs[0].place.children.count), of: 0, at: place)
        legs[0].place.children.append(point)
      case .location:
        locations.append(location(of: message))
        continue
      default:
        untouched.append(message)
        continue
      }
      legs[0].rest.add(claims.unclaimed, of: [message])
    }
    legs[0].rest.add(untouched)
  }

  /// The seconds at which a segment or a lap starts or ends, which other messages need not say again.
  private var knownMoments: Set<Double> {
    let runs = legs.flatMap(\.place.shapes).flatMap(\.runs)
    let ends = runs.flatMap { [$0.times[0], $0.times[$0.count - 1]] }
    let laps = legs.flatMap(\.place.laps).flatMap { lap in [lap.start, lap.start.map { $0 + (lap.duration ?? 0) }] }
    return Set((ends + laps).compactMap { $0.map(Profile.seconds) })
  }

  private func location(of message: Message) -> Place {
    var rest = MessageRest(developerFields)
    var point = rest.claim(message) { $0.takeLocation() }
    point.remember(FITPiece.location(message.standingAlone), holding: rest.fields)
    return point
  }
}

extension Leg {
  fileprivate mutating func add(_ record: Message, isAfterPause: Bool) {
    if isAfterPause { samples.pause() }
    samples.add(record, leaving: &rest)
  }
}
