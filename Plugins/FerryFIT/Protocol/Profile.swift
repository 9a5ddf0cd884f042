import FerryKit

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
  static let creatorIndex: Double = 0
  static let developmentManufacturer: Double = 255
  /// What each intensity says of a lap, in the order of their numbers.
  static let intensities: [(isResting: Bool, phase: String?)] = [
    (false, nil), (true, nil), (false, "warm-up"), (false, "cool-down"), (true, "recovery"), (false, "interval"),
    (false, "other"),
  ]
  /// In the order of their numbers. A lap that a button or the session's end has ended has none.
  static let triggers: [String?] = [nil, "time", "distance", "position", "position", "position", "position", nil]

  /// The last day of 1989.
  static let epoch: Date = Date(timeIntervalSince1970: 631_065_600)
  /// Smaller numbers are the seconds since a device was switched on.
  static let possibleTimes: ClosedRange<Date> = epoch + 0x1000_0000...epoch + 0xFFFF_FFFE

  private static let semicirclesPerDegree: Double = 0x8000_0000 / 180
  private static let semicircleRange: ClosedRange<Double> = Field.Record.longitude.range

  static func date(_ seconds: Double) -> Date? {
    let date = epoch + seconds
    return possibleTimes.contains(date) ? date : nil
  }

  static func seconds(of date: Date) -> Double { date.timeIntervalSince(epoch).rounded(.down) }

  static func position(north: Double, east: Double) -> Coordinate? {
    Coordinate(latitude: degrees(north), longitude: degrees(east))
  }

  static func semicircles(_ degrees: Double) -> Double {
    // 180° east does not fit, and is the same meridian as 180° west.
    let count = (degrees * semicirclesPerDegree).rounded()
    return count > semicircleRange.upperBound ? semicircleRange.lowerBound : count
  }

  /// The angle with the fewest decimals that is stored as this number.
  static func degrees(_ count: Double) -> Double {
    let exact = count / semicirclesPerDegree
    let short = (exact * 1e7).rounded() / 1e7
    return semicircles(short) == count ? short : (exact * 1e8).rounded() / 1e8
  }
}
