@_spi(Plugins) import FerryKit

/// What GPX's schemas allow as the text of an element or an attribute.
enum ValueKind {
  case text, decimal, latitude, longitude, degrees, count, station, fix, time

  private static let fixes: [String] = ["none", "2d", "3d", "dgps", "pps"]
  private static let lastStation: Double = 1023

  /// Whether GPX 1.0 allows the spelling. That 1.1 lets no angle reach its bound is the writer's concern.
  @inline(__always) func admits(_ text: String) -> Bool {
    switch self {
    case .text: true
    case .decimal: text.isDecimal
    case .latitude: Self.isAngle(text, upTo: 90)
    case .longitude: Self.isAngle(text, upTo: 180)
    case .degrees: text.decimalValue.map((0...360).contains) ?? false
    case .count: Self.isCount(text)
    case .station: Self.isCount(text) && text.decimalValue ?? .infinity <= Self.lastStation
    case .fix: Self.fixes.contains(text)
    case .time: Self.isTime(text)
    }
  }

  /// The spelling that GPX allows for text that has only one meaning.
  func mending(_ text: String) -> String? {
    let mended: String? =
      switch self {
      case .text: nil
      case .fix: text.asciiLowercased
      case .time: Timestamp.mending(text)
      case .count, .station: text.mendedDecimal?.decimalValue.flatMap(Int.init(exactly:)).map(String.init)
      case .decimal, .latitude, .longitude, .degrees: text.mendedDecimal
      }
    guard let mended, mended != text else { return nil }
    // A number that is out of range is still better off as a number.
    let hasBecomeNumber = mended.isDecimal && !text.isDecimal
    return admits(mended) || hasBecomeNumber ? mended : nil
  }

  private static func isCount(_ text: String) -> Bool {
    text.isDecimal && !text.utf8.contains { $0 == .period || $0 == .hyphen }
  }

  private static func isAngle(_ text: String, upTo bound: Int) -> Bool {
    guard text.isDecimal else { return false }
    // The whole degrees settle it for nearly every point, at a fraction of what parsing the number costs.
    let degrees = text.withBytes { bytes in
      var degrees = 0
      for byte in bytes {
        guard byte != .period, degrees <= bound else { break }
        if byte.isASCIIDigit { degrees = degrees * 10 + Int(byte - UInt8(ascii: "0")) }
      }
      return degrees
    }
    return degrees < bound || text.decimalValue.map(abs) == Double(bound)
  }

  /// XML Schema has no year 0 and no leap second.
  private static func isTime(_ text: String) -> Bool {
    let tensOfSeconds = "2024-03-09T14:05:".utf8.count
    return Timestamp(text) != nil
      && text.withBytes { $0[tensOfSeconds] != UInt8(ascii: "6") && !$0.starts(with: "0000".utf8) }
  }
}

extension Field {
  var kind: ValueKind {
    switch self {
    case .ele, .speed, .geoidheight, .hdop, .vdop, .pdop, .ageofdgpsdata: .decimal
    case .course, .magvar: .degrees
    case .number, .sat: .count
    case .dgpsid: .station
    case .fix: .fix
    case .time: .time
    default: .text
    }
  }
}
