@_spi(Plugins) import FerryKit

/// How an event repeats, as RFC 5545 spells it: `FREQ=MONTHLY;BYDAY=-1FR;COUNT=10`.
public struct RecurrenceRule: Hashable, Sendable, CustomStringConvertible {
  /// The unit in which a rule steps.
  public enum Frequency: String, CaseIterable, Sendable {
    /// Seconds.
    case secondly
    /// Minutes.
    case minutely
    /// Hours.
    case hourly
    /// Days.
    case daily
    /// Weeks.
    case weekly
    /// Months.
    case monthly
    /// Years.
    case yearly
  }

  /// A part that lists numbers.
  enum Part: String, CaseIterable {
    case seconds = "BYSECOND"
    case minutes = "BYMINUTE"
    case hours = "BYHOUR"
    case daysOfMonth = "BYMONTHDAY"
    case daysOfYear = "BYYEARDAY"
    case weeks = "BYWEEKNO"
    case months = "BYMONTH"
    case positions = "BYSETPOS"

    /// A negative number counts from the end.
    fileprivate func allows(_ number: Int) -> Bool {
      switch self {
      case .seconds: (0...60).contains(number)
      case .minutes: (0...59).contains(number)
      case .hours: (0...23).contains(number)
      case .months: (1...12).contains(number)
      case .daysOfMonth: (1...31).contains(number.magnitude)
      case .weeks: (1...53).contains(number.magnitude)
      case .daysOfYear, .positions: (1...366).contains(number.magnitude)
      }
    }
  }

  /// A day of the week: each of them, or only the second or the last in a month or a year.
  struct Day: Hashable {
    let weekday: Weekday
    /// 0 for each.
    let ordinal: Int
  }

  /// More than any calendar has seconds in a century, and few enough that no product overflows.
  private static let largestNumber: Int = Int(Int32.max)

  /// The unit in which it steps.
  public let frequency: Frequency
  /// How many of those units one step has.
  public private(set) var interval: Int = 1
  /// How many occurrences it gives at most.
  public private(set) var count: Int?
  /// The latest time at which one may start.
  public private(set) var until: EventTime?
  /// The rule as it was given, in capitals and without blanks.
  public let description: String

  private(set) var lists: [Part: [Int]] = [:]
  private(set) var days: [Day] = []
  private(set) var firstWeekday: Weekday = .monday

  /// Makes a rule that only steps, for ever or so many times. Numbers below 1 count as 1.
  public init(_ frequency: Frequency, every interval: Int = 1, count: Int? = nil) {
    self.frequency = frequency
    self.interval = min(max(interval, 1), Self.largestNumber)
    self.count = count.map { max($0, 1) }
    let parts = [
      "FREQ=\(frequency.rawValue.asciiUppercased)", self.interval > 1 ? "INTERVAL=\(self.interval)" : nil,
      self.count.map { "COUNT=\($0)" },
    ]
    description = parts.compactMap(\.self).joined(separator: ";")
  }

  /// Reads a rule, unless it is ill-formed or counts in another calendar than the Gregorian.
  public init?(_ text: String) {
    let bare = String(decoding: text.utf8.filter { !$0.isBlank && $0 != .backslash }, as: UTF8.self).asciiUppercased
    // Some programs repeat the property's name, or put a word of their own before the first part.
    let items = String(bare.trimmingPrefix("RRULE:")).split(unescaped: .semicolon).filter { !$0.isEmpty }
      .drop { !$0.containsBytes(of: "=") }
    let pairs = items.compactMap { $0.parted(at: "=") }
    guard pairs.count == items.count, let stated = pairs.first(where: { $0.before == "FREQ" }),
      let frequency = Frequency(rawValue: stated.after.asciiLowercased)
    else { return nil }
    self.frequency = frequency
    description = items.joined(separator: ";")
    for (name, value) in pairs where !value.isEmpty {
      guard take(name, value) else { return nil }
    }
  }

  /// Its parts in one order, without those that go without saying for a series from `start`. Equal rules have equal texts.
  func comparableText(from start: EventTime?) -> String {
    var usual = ["INTERVAL=1", "WKST=MO"]
    if lists[.weeks] == nil, interval == 1 || days.count <= 1 { usual.append("WKST=\(firstWeekday.code)") }
    if let day = start?.wallTime.day {
      let (_, month, dayOfMonth) = day.components
      let namesOnlyDate = days.isEmpty && Set(lists.keys).isSubset(of: [.months, .daysOfMonth])
      switch frequency {
      case .weekly where lists[.daysOfMonth] == nil: usual.append("BYDAY=\(day.weekday.code)")
      case .monthly where namesOnlyDate: usual.append("BYMONTHDAY=\(dayOfMonth)")
      case .yearly
      where namesOnlyDate && lists[.months] == [month] && lists[.daysOfMonth] ?? [dayOfMonth] == [dayOfMonth]:
        usual += ["BYMONTH=\(month)", "BYMONTHDAY=\(dayOfMonth)"]
      default: break
      }
    }
    let parts = description.split(unescaped: .semicolon).filter { !usual.contains($0) }.sorted()
    return (parts.filter { $0.hasPrefix("FREQ") } + parts.filter { !$0.hasPrefix("FREQ") }).joined(separator: ";")
  }

  private mutating func take(_ name: String, _ value: String) -> Bool {
    switch name {
    case "FREQ": return true
    case "RSCALE": return value == "GREGORIAN"
    case "SKIP": return value == "OMIT"
    case "INTERVAL":
      interval = Int(value) ?? 0
      return (1...Self.largestNumber).contains(interval)
    case "COUNT":
      guard let number = Int(value) else { return false }
      // Some programs write 0 or -1 for a series without an end.
      count = number > 0 ? number : nil
      return true
    case "UNTIL":
      until = EventTime(value, in: nil)
      return until != nil
    case "WKST":
      guard let weekday = Weekday(code: value) else { return false }
      firstWeekday = weekday
      return true
    case "BYDAY":
      let items = value.split(separator: ",")
      let read = items.compactMap(Self.day)
      days = read.withoutRepeats
      return read.count == items.count
    default:
      guard let part = Part(rawValue: name) else { return name.hasPrefix("X-") }
      let items = value.split(separator: ",")
      let numbers = items.compactMap { Int($0) }.filter(part.allows)
      lists[part] = numbers.isEmpty ? nil : Set(numbers).sorted()
      return numbers.count == items.count
    }
  }

  private static func day(_ text: Substring) -> Day? {
    guard let weekday = Weekday(code: String(text.suffix(2))),
      let ordinal = text.count == 2 ? 0 : Int(text.dropLast(2)),
      ordinal == 0 || Part.weeks.allows(ordinal)
    else { return nil }
    return Day(weekday: weekday, ordinal: ordinal)
  }
}

enum Weekday: Int, CaseIterable {
  case monday, tuesday, wednesday, thursday, friday, saturday, sunday

  private static let codes: [String] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]

  init?(code: String) {
    guard let index = Self.codes.firstIndex(of: code) else { return nil }
    self.init(rawValue: index)
  }

  var code: String { Self.codes[rawValue] }
}

extension CalendarDay {
  var weekday: Weekday {
    // 1 January 1970 was a Thursday.
    Weekday(rawValue: ((daysSince1970 + Weekday.thursday.rawValue) % 7 + 7) % 7) ?? .monday
  }

  /// The latest day up to this one that is such a weekday.
  func startOfWeek(from first: Weekday) -> CalendarDay { advanced(by: -((weekday.rawValue - first.rawValue + 7) % 7)) }

  /// The first day of a month. Month 13 is the next January.
  init(firstOf month: Int, _ year: Int) { self.init(daysSince1970: Self.days(toFirstOf: month, year)) }
}
