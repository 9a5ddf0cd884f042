import FerryKit

/// What a message that no place holds is about, which decides whether it is still true of a recording that was cut.
enum MessageScope {
  /// The file, the device, its user or a plan, which a cut does not change.
  case setting
  /// The moment of its timestamp, or else that of the record before it.
  case moment
  /// The time from a start to an end.
  case span(ClosedRange<Date>)
  /// Anything else may sum up the whole recording, or tell where that started.
  case unknown

  /// The file and its creator, devices, profiles, zones, sports, workouts and their steps, courses, and apps' fields.
  private static let settings: Set<UInt16> = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 23, 26, 27, 31, 35, 49, 53, 131, 158, 188, 206, 207, 258, 259, 262, 264,
  ]
  /// Events, saved locations, the battery, the weather, and what sensors read between the records.
  private static let moments: Set<UInt16> = [
    21, 29, 78, 104, 128, 160, 164, 165, 208, 209, 227, 269, 285, 290, 297, 319, 371, 372,
  ]

  init(of message: Message) {
    let number = message.definition.number
    if Self.settings.contains(number) {
      self = .setting
    } else if Self.moments.contains(number) {
      self = .moment
    } else if number == Field.Length.message {
      self.init(of: message, from: Field.Summary.start, for: Field.Length.elapsed)
    } else if number == Field.ExerciseSet.message {
      self.init(of: message, from: Field.ExerciseSet.start, for: Field.ExerciseSet.duration)
    } else {
      self = .unknown
    }
  }

  private init(of message: Message, from start: Field, for duration: Field) {
    guard let start = message.date(start), let seconds = message[duration], seconds >= 0 else {
      self = .unknown
      return
    }
    self = .span(start...start + seconds)
  }
}
