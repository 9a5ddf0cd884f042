@_spi(Plugins) import FerryKit

/// What people call the things in a file that Ferry does not interpret. It only chooses words: what it lacks is reported
/// all the same.
enum Glossary {
  private typealias Entry = (name: String, title: String, role: RecordField.Topic.Role)

  private static let messages: [UInt16: Entry] = [
    0: ("file", "the file's date and number", .fileDetail), 2: ("settings", "settings", .fileDetail),
    3: ("user", "the user's profile", .fileDetail), 7: ("zones", "training zones", .fileDetail),
    12: ("sport", "sport settings", .fileDetail), 18: ("session", "further totals", .fileDetail),
    19: ("lap", "further totals", .fileDetail), 21: ("event", "events", .fileDetail),
    23: ("device", "sensors and their batteries", .fileDetail), 26: ("workout", "a workout", .content),
    27: ("step", "a workout", .content), 29: ("location", "the device's symbols", .content),
    30: ("scale", "weights", .measurement), 31: ("course", "details of the course", .fileDetail),
    32: ("course-point", "details of course points", .fileDetail), 34: ("activity", "further totals", .fileDetail),
    49: ("creator", "the software's version", .fileDetail), 51: ("pressure", "blood pressures", .measurement),
    55: ("monitoring", "all-day monitoring", .measurement), 78: ("hrv", "heart rate variability", .measurement),
    101: ("length", "pool lengths", .measurement), 104: ("battery", "battery levels", .fileDetail),
    128: ("weather", "the weather", .content), 132: ("beats", "single heartbeats", .measurement),
    142: ("segment", "efforts on segments", .content), 150: ("segment-point", "the points of a segment", .content),
    160: ("gps", "further GPS readings", .measurement), 164: ("gyroscope", "motion sensors' readings", .measurement),
    165: ("accelerometer", "motion sensors' readings", .measurement),
    206: ("developer-field", "the apps that added fields", .fileDetail),
    207: ("developer", "the apps that added fields", .fileDetail),
    208: ("magnetometer", "motion sensors' readings", .measurement), 209: ("barometer", "air pressures", .measurement),
    211: ("resting", "resting heart rates", .measurement), 216: ("time-in-zone", "times in zones", .fileDetail),
    225: ("set", "sets of exercises", .measurement), 227: ("stress", "stress levels", .measurement),
    268: ("dive", "the dive's summary", .content), 269: ("oxygen", "blood oxygen", .measurement),
    275: ("sleep", "sleep stages", .measurement), 285: ("jump", "jumps", .measurement),
    290: ("intervals", "heart rate variability", .measurement), 297: ("respiration", "breathing rates", .measurement),
    312: ("split", "splits", .content), 319: ("tank", "tank pressures", .measurement),
    371: ("hrv-value", "heart rate variability", .measurement),
    372: ("raw-beats", "heart rate variability", .measurement),
  ]

  private static let readings: [(numbers: [UInt8], title: String)] = [
    ([0, 1], "impossible positions"), ([2, 78], "second elevations"), ([6, 73, 17], "second speeds"),
    ([8], "packed speeds and distances"), ([9], "grades"), ([10], "resistances"), ([12, 87], "stroke lengths"),
    ([18, 19], "counts of strokes"), ([28, 29], "accumulated power"), ([30], "left-right balance"),
    ([31], "GPS accuracy"),
    ([32], "vertical speeds"), ([33], "calories at each point"), ([39, 40, 41, 83, 84, 85], "running dynamics"),
    ([42], "the kind of movement"), ([43, 44, 45, 46, 47, 67, 68, 69, 70, 71, 72], "pedalling dynamics"),
    ([52, 53], "fractions of cadence"), ([54, 55, 56, 57, 58, 59], "muscle oxygen"), ([91], "pressures"),
    ([81, 82, 117, 118, 119, 120], "the e-bike's readings"), ([92], "depths"),
    ([93, 94, 95, 96, 97, 98, 123, 124, 125, 126, 127, 129], "dive readings"), ([99, 108], "breathing rates"),
    ([114, 115], "grit and flow"), ([116], "stress levels"), ([139], "core temperatures"),
    ([253], "times since the device was switched on"),
  ]

  /// What a file is that holds no places, by its type.
  private static let fileKinds: [Double: String] = [
    1: "a description of a device", 2: "a device's settings", 3: "sport settings", 5: "a workout",
    7: "a training schedule",
    9: "a scale's readings", 10: "lifetime totals", 11: "goals", 14: "blood pressures", 15: "all-day monitoring",
    28: "all-day monitoring", 32: "all-day monitoring", 34: "a segment", 35: "a list of segments",
  ]

  static func name(ofMessage number: UInt16) -> String {
    number == MessageNumber.record.rawValue ? "record" : messages[number]?.name ?? "message-\(number)"
  }

  /// The topics have the names by which reports have always listed them.
  static func topic(ofField field: UInt8, in message: UInt16, developer: String?, first: Message) -> RecordField.Topic {
    func topic(_ name: String, _ title: String, _ role: RecordField.Topic.Role) -> RecordField.Topic {
      RecordField.Topic(name, .fitMessages, title: title, role: role)
    }
    let kind = MessageNumber(rawValue: message)
    if let developer {
      let role: RecordField.Topic.Role = kind == .record ? .measurement : .fileDetail
      return topic(
        "developer.\(developer)", "an app's '\(developer.excerpt)'\(kind == .record ? "" : " in total")", role)
    }
    if kind == .record {
      let title = readings.first { $0.numbers.contains(field) }?.title ?? "readings that only the device's maker knows"
      return topic(field == Field.timestamp.number ? "uptime" : "record.\(field)", title, .measurement)
    }
    if kind == .fileID, field == Field.FileID.type.number {
      return topic("file", first[Field.FileID.type].flatMap { fileKinds[$0] } ?? "a device's own data", .content)
    }
    let entry = messages[message] ?? ("", "the maker's own messages", .fileDetail)
    let isNamed = kind == .event || kind == .location || kind == .coursePoint
    return topic(isNamed ? entry.name : "message.\(message)", entry.title, entry.role)
  }
}
