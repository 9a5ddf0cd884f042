@_spi(Plugins) import FerryKit

/// When an event starts or ends. Calendars have four kinds of time, and none turns into another unasked.
public enum EventTime: Hashable, Sendable, CustomStringConvertible {
  /// A whole day, in no zone.
  case day(CalendarDay)
  /// What the clock shows, wherever one is.
  case floating(WallTime)
  /// An instant, to the second.
  case utc(Date)
  /// What the clocks of a zone show.
  case zoned(WallTime, EventZone)

  /// What the clock shows: midnight for a day, and the time in UTC for an instant.
  public var wallTime: WallTime {
    switch self {
    case .day(let day): WallTime(day)
    case .floating(let time), .zoned(let time, _): time
    case .utc(let date): WallTime(secondsSince1970: date.wholeSecondsSince1970)
    }
  }

  /// The instant, unless it is a day, a floating time, or in a zone that nobody has defined.
  public var date: Date? {
    switch self {
    case .day, .floating: nil
    case .utc(let date): date
    case .zoned(let time, let zone): zone.date(at: time)
    }
  }

  /// The instant, where a time that is none by itself is taken as one in `zone`.
  public func date(assuming zone: TimeZone) -> Date { date ?? wallTime.date(in: zone) }

  /// `2024-05-01`, `2024-05-01T09:00:00`, `2024-05-01T07:00:00Z` or `2024-05-01T09:00:00 Europe/Berlin`.
  public var description: String {
    switch self {
    case .day(let day): day.description
    case .floating(let time): time.description
    case .utc: "\(wallTime)Z"
    case .zoned(let time, let zone): "\(time) \(zone.name)"
    }
  }
}

// Spellings.
extension EventTime {
  private static let dayLength: Int = "20240501".utf8.count
  private static let clockLength: Int = "20240501T090000".utf8.count

  /// Reads a value by its shape. It takes the separators and the offsets that some programs write, too.
  init?(_ text: String, in zone: EventZone?) {
    guard let time = Self(standard: text, in: zone) ?? Self(mending: text, in: zone) else { return nil }
    self = time
  }

  /// Reads a value as RFC 5545 spells it.
  init?(standard text: String, in zone: EventZone?) {
    guard let time = text.withBytes({ Self.time(in: $0, zone) }) else { return nil }
    self = time
  }

  private init?(mending text: String, in zone: EventZone?) {
    var basic = DateSpelling.basic(text.trimmed.asciiUppercased.replacing(" ", with: "T"), type: "date-time")
    if basic.utf8.count == Self.dayLength + 1, basic.hasSuffix("T") || basic.hasSuffix("Z") { basic.removeLast() }
    if let day = Self(standard: basic, in: nil), day.isDay {
      self = day
      return
    }
    guard let (day, rest) = basic.parted(at: "T") else { return nil }
    let clock = rest.prefix(while: \.isNumber)
    let full = day + "T" + clock + (clock.count == "0900".count ? "00" : "") + rest.dropFirst(clock.count)
    let extended = DateSpelling.extended(full, type: "date-time")
    guard let stamp = Timestamp(Timestamp.mending(extended) ?? extended) else { return nil }
    let shown = WallTime(stamp.date, in: .gmt)
    self = stamp.hasZone ? .utc(shown.date(in: .gmt)) : zone.map { .zoned(shown, $0) } ?? .floating(shown)
  }

  private static func time(in bytes: UnsafeBufferPointer<UInt8>, _ zone: EventZone?) -> EventTime? {
    func number(_ range: Range<Int>) -> Int? {
      var value = 0
      for index in range {
        guard bytes[index].isASCIIDigit else { return nil }
        value = value * 10 + Int(bytes[index] - UInt8(ascii: "0"))
      }
      return value
    }

    guard bytes.count >= dayLength, let year = number(0..<4), let month = number(4..<6), let ofMonth = number(6..<8),
      let day = CalendarDay(year: year, month: month, day: ofMonth)
    else { return nil }
    guard bytes.count > dayLength else { return .day(day) }
    let isUTC = bytes.count == clockLength + 1 && bytes.last == UInt8(ascii: "Z")
    guard isUTC || bytes.count == clockLength, bytes[dayLength] == UInt8(ascii: "T"),
      let hour = number(9..<11), let minute = number(11..<13), let second = number(13..<15),
      hour < 24, minute < 60, second <= 60
    else { return nil }
    let time = WallTime(day, hour: hour, minute: minute, second: second)
    guard !isUTC else { return .utc(Date(timeIntervalSince1970: Double(time.secondsSince1970))) }
    return zone.map { .zoned(time, $0) } ?? .floating(time)
  }

  /// The value in a line. A time outside the years that can be spelled is the nearest inside.
  var spelling: String {
    let time = min(max(wallTime, .earliest), .latest)
    let (year, month, day) = time.day.components
    let date = (year * 10_000 + month * 100 + day).zeroPadded(to: Self.dayLength)
    guard !isDay else { return date }
    let seconds = time.secondsOfDay
    let clock = (seconds / 3600 * 10_000 + seconds / 60 % 60 * 100 + seconds % 60).zeroPadded(to: 6)
    if case .utc = self { return date + "T" + clock + "Z" }
    return date + "T" + clock
  }

  /// A text that is the same for the same instant in any zone.
  var comparableText: String {
    date.map { EventTime.utc($0).description } ?? (isDay ? description : wallTime.description)
  }
}

// Arithmetic.
extension EventTime {
  /// From this hour in UTC on, it is midnight of the next day somewhere.
  private static let firstEasternMidnight: Int = 11 * 3600

  var isDay: Bool { if case .day = self { true } else { false } }

  var zone: EventZone? { if case .zoned(_, let zone) = self { zone } else { nil } }

  /// Seconds by which times of one kind are ordered: those of the instant, or else those of the clock.
  var order: Int { date?.wholeSecondsSince1970 ?? wallTime.secondsSince1970 }

  /// A time of the same kind and in the same zone, at which the clock shows another time.
  func showing(_ time: WallTime) -> EventTime {
    switch self {
    case .day: .day(time.day)
    case .floating: .floating(time)
    case .utc: .utc(Date(timeIntervalSince1970: Double(time.secondsSince1970)))
    case .zoned(_, let zone): .zoned(time, zone)
    }
  }

  /// The same time in the kind and the zone of another. If either is no instant, the clock stays as it is.
  func expressed(like other: EventTime) -> EventTime {
    guard let date, zone == nil || zone != other.zone else { return other.showing(wallTime) }
    if case .utc = other { return .utc(date) }
    return other.showing(other.zone?.wallTime(at: date) ?? wallTime)
  }

  /// The start of the occurrence that this time stands for, in a series that starts at `frame`.
  ///
  /// Programs name an occurrence by a time of another kind than their series has.
  func naming(occurrenceLike frame: EventTime) -> EventTime {
    if isDay { return frame.showing(WallTime(wallTime.day, second: frame.wallTime.secondsOfDay)) }
    guard frame.isDay, case .utc = self else { return expressed(like: frame) }
    // Exchange gives a day as the instant of its midnight, and does not say where.
    let seconds = wallTime.secondsOfDay
    let isEveOfDay = seconds >= Self.firstEasternMidnight && seconds.isMultiple(of: 30 * 60)
    return .day(wallTime.day.advanced(by: isEveOfDay ? 1 : 0))
  }

  /// The time after so many seconds have passed, whatever the clocks do meanwhile.
  func advanced(bySeconds seconds: Int) -> EventTime {
    guard seconds != 0 else { return self }
    let shown = zone.flatMap { zone in date.flatMap { zone.wallTime(at: $0 + Double(seconds)) } }
    let plain = WallTime(secondsSince1970: wallTime.secondsSince1970 + seconds)
    guard let shown, let date else { return isDay && plain.secondsOfDay != 0 ? .floating(plain) : showing(plain) }
    // The clocks cannot name the second pass of an hour that comes twice.
    let later = date + Double(seconds)
    return showing(shown).date == later ? showing(shown) : .utc(later)
  }
}

extension WallTime {
  /// The first and the last time that a calendar can spell.
  static let earliest: WallTime = WallTime(CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: 1, 0)))
  static let latest: WallTime = WallTime(
    CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: 1, CalendarDay.years.upperBound + 1)), second: -1)
}
