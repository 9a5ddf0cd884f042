@_spi(Plugins) import FerryPlaces

/// The numbers of the messages that Ferry understands.
enum MessageNumber: UInt16 {
  case fileID = 0
  case sport = 12
  case session = 18
  case lap = 19
  case record = 20
  case event = 21
  case device = 23
  case location = 29
  case course = 31
  case coursePoint = 32
  case activity = 34
  case heartBeats = 132
  case fieldDescription = 206
  case developer = 207
}

/// A field of a message. Its value is the stored number divided by the scale, less the offset.
struct Field {
  let number: UInt8
  let type: BaseType
  var scale: Double = 1
  var offset: Double = 0

  init(_ number: UInt8, _ type: BaseType = .unsigned8, scale: Double = 1, offset: Double = 0) {
    self.number = number
    self.type = type
    self.scale = scale
    self.offset = offset
  }

  /// The values that it can hold.
  var range: ClosedRange<Double> { type.range.lowerBound / scale - offset...type.range.upperBound / scale - offset }

  /// The number that is stored for a value.
  func stored(_ value: Double) -> Double { ((value + offset) * scale).rounded() }

  static let timestamp: Field = Field(253, .unsigned32)
  static let index: Field = Field(254, .unsigned16)

  enum FileID {
    static let type: Field = Field(0, .enumeration)
    static let manufacturer: Field = Field(1, .unsigned16)
    static let product: Field = Field(2, .unsigned16)
    static let serial: Field = Field(3, .nonzero32)
    static let created: Field = Field(4, .unsigned32)
    static let productName: Field = Field(8, .string)
  }

  enum Device {
    static let index: Field = Field(0)
    static let manufacturer: Field = Field(2, .unsigned16)
    static let serial: Field = Field(3, .nonzero32)
    static let product: Field = Field(4, .unsigned16)
    static let version: Field = Field(5, .unsigned16, scale: 100)
  }

  enum Record {
    /// Cycles, accumulated power in its two sizes, and calories, all since the start.
    static let runningTotals: [Field] = [19, 28, 29, 33].map { Field($0) }
    static let latitude: Field = Field(0, .signed32)
    static let longitude: Field = Field(1, .signed32)
    /// Twelve bits of speed, and twelve of a distance that rolls over.
    static let packedMotion: Field = Field(8, .byte)
    static let heartRate: Field = Field(3)
    static let power: Field = Field(7, .unsigned16)
    /// Where a reading has two fields, the later has the wider range, and supersedes the earlier.
    static let readings: [(reading: Points.Reading, field: Field)] = [
      (.elevation, Field(2, .unsigned16, scale: 5, offset: 500)), (.heartRate, heartRate), (.cadence, Field(4)),
      (.distance, Field(5, .unsigned32, scale: 100)), (.speed, Field(6, .unsigned16, scale: 1000)), (.power, power),
      (.temperature, Field(13, .signed8)), (.speed, Field(73, .unsigned32, scale: 1000)),
      (.elevation, Field(78, .unsigned32, scale: 5, offset: 500)),
    ]
  }

  /// What laps and sessions have under the same numbers.
  enum Summary {
    static let event: Field = Field(0, .enumeration)
    static let eventType: Field = Field(1, .enumeration)
    static let start: Field = Field(2, .unsigned32)
    static let startLatitude: Field = Field(3, .signed32)
    static let startLongitude: Field = Field(4, .signed32)
    static let elapsed: Field = Field(7, .unsigned32, scale: 1000)

    /// The totals of a lap or a session. Where one has two fields, the later supersedes the earlier.
    fileprivate static func totals(from first: UInt8, widerSpeeds wider: UInt8) -> [(
      total: Place.Lap.Total, field: Field
    )] {
      [
        (.duration, Field(8, .unsigned32, scale: 1000)), (.distance, Field(9, .unsigned32, scale: 100)),
        (.calories, Field(11, .unsigned16)), (.meanSpeed, Field(first, .unsigned16, scale: 1000)),
        (.topSpeed, Field(first + 1, .unsigned16, scale: 1000)), (.meanHeartRate, Field(first + 2)),
        (.topHeartRate, Field(first + 3)), (.meanCadence, Field(first + 4)), (.topCadence, Field(first + 5)),
        (.meanPower, Field(first + 6, .unsigned16)), (.topPower, Field(first + 7, .unsigned16)),
        (.climb, Field(first + 8, .unsigned16)), (.descent, Field(first + 9, .unsigned16)),
        (.meanSpeed, Field(wider, .unsigned32, scale: 1000)), (.topSpeed, Field(wider + 1, .unsigned32, scale: 1000)),
      ]
    }
  }

  enum Lap {
    static let totals: [(total: Place.Lap.Total, field: Field)] = Summary.totals(from: 13, widerSpeeds: 110)
    static let endLatitude: Field = Field(5, .signed32)
    static let endLongitude: Field = Field(6, .signed32)
    static let intensity: Field = Field(23, .enumeration)
    static let trigger: Field = Field(24, .enumeration)
    static let sport: Field = Field(25, .enumeration)
    static let subsport: Field = Field(39, .enumeration)
  }

  enum Session {
    static let totals: [(total: Place.Lap.Total, field: Field)] = Summary.totals(from: 14, widerSpeeds: 124)
    static let sport: Field = Field(5, .enumeration)
    static let subsport: Field = Field(6, .enumeration)
    static let firstLap: Field = Field(25, .unsigned16)
    static let lapCount: Field = Field(26, .unsigned16)
    /// What ended it, the length of the pool and its unit, the rider's threshold power, and the name of the sport's profile.
    static let settings: [Field] = [28, 44, 45, 46, 110].map { Field($0) }
    /// North, east, south and west.
    static let bounds: [Field] = (29...32).map { Field($0, .signed32) }
    static let endLatitude: Field = Field(38, .signed32)
    static let endLongitude: Field = Field(39, .signed32)
  }

  /// One length of a pool.
  enum Length {
    static let message: UInt16 = 101
    static let elapsed: Field = Field(3, .unsigned32, scale: 1000)
    /// The field of a lap that says which of them is its first.
    static let firstOfLap: Field = Field(35, .unsigned16)
  }
  enum ExerciseSet {
    static let message: UInt16 = 225
    static let duration: Field = Field(0, .unsigned32, scale: 1000)
    static let start: Field = Field(6, .unsigned32)
  }
  enum Sport {
    static let sport: Field = Field(0, .enumeration)
    static let subsport: Field = Field(1, .enumeration)
  }

  enum Event {
    static let kind: Field = Field(0, .enumeration)
    static let type: Field = Field(1, .enumeration)
  }

  enum Activity {
    static let timer: Field = Field(0, .unsigned32, scale: 1000)
    static let sessionCount: Field = Field(1, .unsigned16)
    /// Whether the legs were switched by hand, and the event and its type that every activity ends with.
    static let formalities: [Field] = (2...4).map { Field($0, .enumeration) }
    static let localTime: Field = Field(5, .unsigned32)
  }

  enum Course {
    static let sport: Field = Field(4, .enumeration)
    static let name: Field = Field(5, .string)
  }

  enum CoursePoint {
    static let time: Field = Field(1, .unsigned32)
    static let latitude: Field = Field(2, .signed32)
    static let longitude: Field = Field(3, .signed32)
    static let distance: Field = Field(4, .unsigned32, scale: 100)
    static let kind: Field = Field(5, .enumeration)
    static let name: Field = Field(6, .string)
  }

  enum Location {
    static let name: Field = Field(0, .string)
    static let latitude: Field = Field(1, .signed32)
    static let longitude: Field = Field(2, .signed32)
    static let elevation: Field = Field(4, .unsigned16, scale: 5, offset: 500)
    static let summary: Field = Field(6, .string)
  }

  enum HeartBeats {
    static let fraction: Field = Field(0, .unsigned16, scale: 32768)
    static let rates: Field = Field(6)
    static let ticks: Field = Field(9, .unsigned32)
    /// The lowest twelve bits of each.
    static let packedTicks: Field = Field(10, .byte)
  }

  enum Description {
    static let developer: Field = Field(0)
    static let number: Field = Field(1)
    static let type: Field = Field(2)
    static let name: Field = Field(3, .string)
    static let scale: Field = Field(6)
    static let offset: Field = Field(7, .signed8)
    static let nativeField: Field = Field(15)
  }
}
