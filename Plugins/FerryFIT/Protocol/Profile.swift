import FerryPlaces

/// The numbers of the messages that Ferry understands.
enum MessageNumber: UInt16 {
  case fileID = 0
  case session = 18
  case lap = 19
  case record = 20
  case event = 21
  case location = 29
  case course = 31
  case coursePoint = 32
  case activity = 34
  case fieldDescription = 206
}

/// How the bytes of a field are to be read.
enum BaseType: UInt8 {
  case enumeration = 0x00
  case signed8 = 0x01
  case unsigned8 = 0x02
  case string = 0x07
  case signed16 = 0x83
  case unsigned16 = 0x84
  case signed32 = 0x85
  case unsigned32 = 0x86

  var size: Int {
    switch self {
    case .enumeration, .signed8, .unsigned8, .string: 1
    case .signed16, .unsigned16: 2
    case .signed32, .unsigned32: 4
    }
  }

  var isSigned: Bool { self == .signed8 || self == .signed16 || self == .signed32 }

  /// The value that stands for none, which is the largest.
  var absent: Int { (1 << (size * 8 - (isSigned ? 1 : 0))) - 1 }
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
  var range: ClosedRange<Double> {
    (type.isSigned ? Double(-type.absent - 1) : 0) / scale - offset...Double(type.absent - 1) / scale - offset
  }

  static let timestamp: Field = Field(253, .unsigned32)
  static let index: Field = Field(254, .unsigned16)

  enum FileID {
    static let type: Field = Field(0, .enumeration)
    static let manufacturer: Field = Field(1, .unsigned16)
    static let product: Field = Field(2, .unsigned16)
    static let created: Field = Field(4, .unsigned32)
  }

  enum Record {
    static let latitude: Field = Field(0, .signed32)
    static let longitude: Field = Field(1, .signed32)
    /// Where a reading has two fields, the later has the wider range, and supersedes the earlier.
    static let readings: [(reading: Points.Reading, field: Field)] = [
      (.elevation, Field(2, .unsigned16, scale: 5, offset: 500)), (.heartRate, Field(3)), (.cadence, Field(4)),
      (.distance, Field(5, .unsigned32, scale: 100)), (.speed, Field(6, .unsigned16, scale: 1000)),
      (.power, Field(7, .unsigned16)), (.temperature, Field(13, .signed8)),
      (.speed, Field(73, .unsigned32, scale: 1000)), (.elevation, Field(78, .unsigned32, scale: 5, offset: 500)),
    ]
  }

  /// A session has the fields up to the calories under the same numbers.
  enum Lap {
    static let start: Field = Field(2, .unsigned32)
    static let startLatitude: Field = Field(3, .signed32)
    static let startLongitude: Field = Field(4, .signed32)
    static let elapsed: Field = Field(7, .unsigned32, scale: 1000)
    static let timer: Field = Field(8, .unsigned32, scale: 1000)
    static let distance: Field = Field(9, .unsigned32, scale: 100)
    static let calories: Field = Field(11, .unsigned16)
    static let endLatitude: Field = Field(5, .signed32)
    static let endLongitude: Field = Field(6, .signed32)
    static let topSpeed: Field = Field(14, .unsigned16, scale: 1000)
    static let meanHeartRate: Field = Field(15)
    static let topHeartRate: Field = Field(16)
    static let intensity: Field = Field(23, .enumeration)
  }

  enum Session {
    static let sport: Field = Field(5, .enumeration)
    static let firstLap: Field = Field(25, .unsigned16)
    static let lapCount: Field = Field(26, .unsigned16)
  }

  enum Event {
    static let kind: Field = Field(0, .enumeration)
    static let type: Field = Field(1, .enumeration)
  }

  enum Activity {
    static let timer: Field = Field(0, .unsigned32, scale: 1000)
    static let sessionCount: Field = Field(1, .unsigned16)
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

  enum Description {
    static let developer: Field = Field(0)
    static let number: Field = Field(1)
    static let name: Field = Field(3, .string)
  }
}

/// The values of enumerations, and the units of times and angles.
enum Profile {
  enum FileType: Double {
    case activity = 4
    case course = 6
    case locations = 8
  }

  enum TimerEvent: Double {
    case start = 0
    case stop = 1
    case stopAll = 4
    case stopAndDisable = 9
  }

  static let timerEventKind: Double = 0
  static let restIntensity: Double = 1
  static let developmentManufacturer: Double = 255
  static let sports: [Double: String] = [1: "running", 2: "cycling", 5: "swimming", 11: "walking", 17: "hiking"]

  /// The last day of 1989.
  static let epoch: Date = Date(timeIntervalSince1970: 631_065_600)
  /// Smaller numbers are the seconds since a device was switched on.
  static let possibleTimes: ClosedRange<Date> = epoch + 0x1000_0000...epoch + 0xFFFF_FFFE

  private static let semicirclesPerDegree: Double = 0x8000_0000 / 180

  static func semicircles(_ degrees: Double) -> Double {
    // 180° east does not fit, and is the same meridian as 180° west.
    let count = (degrees * semicirclesPerDegree).rounded()
    return count > Field.Record.longitude.range.upperBound ? Field.Record.longitude.range.lowerBound : count
  }

  /// The angle with the fewest decimals that is stored as this number.
  static func degrees(_ count: Double) -> Double {
    let exact = count / semicirclesPerDegree
    let short = (exact * 1e7).rounded() / 1e7
    return semicircles(short) == count ? short : (exact * 1e8).rounded() / 1e8
  }
}
