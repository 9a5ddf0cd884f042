import FerryKit
@_spi(Plugins) import FerryPlaces

// What Ferry takes of the messages that are neither records, laps nor sessions.
extension Place {
  private static let largestZoneOffset: Double = 15 * 3600
  private static let secondsPerMinute: Double = 60

  mutating func takeFileID(from claims: inout MessageClaims, among moments: Set<Double>) {
    _ = claims.take(Field.FileID.type, Profile.FileType.init)
    claims.takeMoment(Field.FileID.created, among: moments)
    guard !activity.hasDevice else { return }
    activity.deviceName = Profile.deviceName(
      maker: claims.take(Field.FileID.manufacturer), product: claims.takeText(Field.FileID.productName))
    claims.take(Field.FileID.product, ifItIs: 0)
    activity.deviceModel = claims.take(Field.FileID.product) { $0 > 0 ? Int(exactly: $0) : nil }
    activity.deviceSerial = claims.take(Field.FileID.serial) { $0 > 0 ? Int(exactly: $0) : nil }
  }

  /// Takes the version of the device that made the file, and leaves its sensors.
  mutating func takeDevice(from claims: inout MessageClaims, among moments: Set<Double>) {
    guard claims.message[Field.Device.index] == Profile.creatorIndex else { return }
    activity.deviceVersion =
      activity.deviceVersion ?? claims.message[Field.Device.version].flatMap { $0 > 0 ? $0 : nil }
    claims.take(Field.Device.index, ifItIs: Profile.creatorIndex)
    claims.take(Field.Device.version, ifItIs: activity.deviceVersion)
    claims.take(Field.Device.manufacturer, ifItIs: Profile.parts(ofDeviceName: activity.deviceName).maker)
    claims.take(Field.Device.product, ifItIs: activity.deviceModel.map(Double.init))
    claims.take(Field.Device.serial, ifItIs: activity.deviceSerial.map(Double.init))
    claims.takeMoment(.timestamp, among: moments)
  }

  mutating func takeActivity(from claims: inout MessageClaims) {
    let utc = claims.message.seconds
    let offset = claims.take(Field.Activity.localTime) { local -> Int? in
      guard let utc, abs(local - utc) <= Self.largestZoneOffset else { return nil }
      return Int(((local - utc) / Self.secondsPerMinute).rounded() * Self.secondsPerMinute)
    }
    // A file must have a local time, so UTC is what one says that knows none.
    if let offset, offset != 0 { activity.zoneOffset = offset }
    claims.discard(
      [.timestamp, Field.Activity.timer, Field.Activity.sessionCount] + Field.Activity.formalities,
      because: "they only sum up the sessions")
  }
}

extension MessageClaims {
  /// Takes a time if the samples or the laps say it too.
  mutating func takeMoment(_ field: Field, among moments: Set<Double>) {
    _ = take(field) { seconds in
      stride(from: -Leg.tolerance, through: Leg.tolerance, by: 1).first { moments.contains(seconds + $0) }
    }
  }

  mutating func takeTimerEvent(among moments: Set<Double>) {
    discard([Field.Event.kind, Field.Event.type], because: "the segments say where the timer ran")
    takeMoment(.timestamp, among: moments)
  }

  /// `nil` for one without a position, of which nothing is taken.
  mutating func takeCoursePoint() -> Place? {
    guard let position = takePosition(Field.CoursePoint.latitude, Field.CoursePoint.longitude) else { return nil }
    var point = Place(name: takeText(Field.CoursePoint.name), shapes: [.point(position)])
    point.time = take(Field.CoursePoint.time, Profile.date)
    take(Field.CoursePoint.kind, ifItIs: 0)
    point.symbol = take(Field.CoursePoint.kind) { $0 > 0 ? CoursePointKind.allNames.element($0)?.nonBlank : nil }
    discard([.index], because: "it only counts the messages")
    return point
  }

  mutating func takeLocation() -> Place {
    var point = Place(name: takeText(Field.Location.name))
    if let position = takePosition(Field.Location.latitude, Field.Location.longitude) {
      point.shapes = [.point(position, elevation: take(Field.Location.elevation))]
    }
    point.summary = takeText(Field.Location.summary)
    point.time = take(.timestamp, Profile.date) ?? message.time
    discard([.index], because: "it only counts the messages")
    return point
  }
}
