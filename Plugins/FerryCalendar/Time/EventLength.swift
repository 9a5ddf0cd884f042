@_spi(Plugins) import FerryKit

/// How long something lasts. Days move the calendar, so one of them may have 23 hours. Seconds simply pass.
struct EventLength: Hashable, CustomStringConvertible {
  /// No number in a length has more digits, so that no sum can overflow.
  private static let mostDigits: Int = 9

  var days: Int = 0
  var seconds: Int = 0

  init(days: Int = 0, seconds: Int = 0) {
    self.days = days
    self.seconds = seconds
  }

  /// Reads a value such as `P1DT12H` or `-PT15M`.
  init?(_ text: String) {
    var rest = text.trimmed.asciiUppercased.utf8[...]
    let sign = rest.first == .hyphen ? -1 : 1
    if rest.first == .hyphen || rest.first == .plus { rest = rest.dropFirst() }
    guard rest.popFirst() == UInt8(ascii: "P"), !rest.isEmpty else { return nil }
    while !rest.isEmpty {
      if rest.first == UInt8(ascii: "T") {
        rest = rest.dropFirst()
        continue
      }
      let digits = rest.prefix(while: \.isASCIIDigit)
      rest = rest.dropFirst(digits.count)
      guard digits.count <= Self.mostDigits, let number = Int(Substring(digits)), let unit = rest.popFirst() else {
        return nil
      }
      switch Unicode.Scalar(unit) {
      case "W": days = sign * number * 7
      case "D": days += sign * number
      case "H": seconds += sign * number * 3600
      case "M": seconds += sign * number * 60
      case "S": seconds += sign * number
      default: return nil
      }
    }
  }

  /// The time between two times.
  init(from start: EventTime, to end: EventTime) {
    if start.isDay, end.isDay {
      days = start.wallTime.day.distance(to: end.wallTime.day)
    } else if let first = start.date, let last = end.date {
      seconds = last.wholeSecondsSince1970 - first.wholeSecondsSince1970
    } else {
      seconds = end.wallTime.secondsSince1970 - start.wallTime.secondsSince1970
    }
  }

  /// Its seconds where each day has 24 hours.
  var nominalSeconds: Int { days * CalendarDay.secondsPerDay + seconds }

  func end(from start: EventTime) -> EventTime {
    let moved = WallTime(secondsSince1970: start.wallTime.secondsSince1970 + days * CalendarDay.secondsPerDay)
    return start.showing(moved).advanced(bySeconds: seconds)
  }

  var description: String {
    let (sign, rest) = (nominalSeconds < 0 ? "-" : "", abs(seconds))
    let clock = rest.isMultiple(of: 60) ? "T\(rest / 60)M" : "T\(rest)S"
    guard days != 0 else { return "\(sign)P\(clock)" }
    return "\(sign)P\(abs(days))D" + (rest == 0 ? "" : clock)
  }
}
