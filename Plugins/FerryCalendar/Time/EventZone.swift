@_spi(Plugins) import FerryKit

/// A time zone as a calendar knows it: a name, and the rules that its file or the system has for that.
public final class EventZone: Hashable, Sendable {
  private enum Rules: Equatable {
    case system(TimeZone)
    case defined(ZoneRules)
    case unknown
  }

  /// What its calendar calls it.
  public let name: String
  /// Its `VTIMEZONE`, if its file has one.
  let definition: CalendarComponent?
  private let rules: Rules

  /// Makes the zone that the system knows.
  public convenience init(_ zone: TimeZone) { self.init(zone.identifier, nil, .system(zone)) }

  /// Finds the rules for a name.
  ///
  /// A file's definition is mostly that of a few years. So the system's rules are taken for a name that it knows, unless the
  /// definition contradicts them.
  convenience init(named name: String, definition: CalendarComponent? = nil) {
    let parts = definition.map(ZonePart.all) ?? []
    if let zone = TimeZone(calendarName: name), parts.isEmpty || zone.hasHad(ZonePart.finalOffsets(of: parts)) {
      self.init(name, definition, .system(zone))
    } else {
      self.init(name, definition, ZoneRules(parts).map(Rules.defined) ?? .unknown)
    }
  }

  private init(_ name: String, _ definition: CalendarComponent?, _ rules: Rules) {
    self.name = name
    self.definition = definition
    self.rules = rules
  }

  /// The system's zone, unless only the file has rules for it, or nobody has.
  public var timeZone: TimeZone? { if case .system(let zone) = rules { zone } else { nil } }

  /// Whether it has rules. A time in a zone that has none is like a floating one.
  var isKnown: Bool { rules != .unknown }

  /// Whether the names and the rules are equal.
  public static func == (left: EventZone, right: EventZone) -> Bool {
    left === right || (left.name == right.name && left.rules == right.rules)
  }

  /// Hashes the name.
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }

  /// The name by which other programs know it.
  var usualName: String { timeZone?.identifier ?? name }

  /// Whether the two give the same instants, whatever they are called.
  func hasSameRules(as other: EventZone) -> Bool { self === other || rules == other.rules }

  /// The same rules under another name.
  func renamed(_ name: String) -> EventZone {
    var renamed = definition
    renamed?.changeProperties { if $0.name == "TZID" { $0.text = name } }
    return EventZone(name, renamed, rules)
  }

  /// The seconds by which it is east of UTC at an instant.
  func offset(at date: Date) -> Int? {
    switch rules {
    case .system(let zone): zone.secondsFromGMT(for: date)
    case .defined(let rules): rules.offset(at: date.wholeSecondsSince1970)
    case .unknown: nil
    }
  }

  func date(at time: WallTime) -> Date? { isKnown ? time.date { offset(at: $0) ?? 0 } : nil }

  func wallTime(at date: Date) -> WallTime? {
    offset(at: date).map { WallTime(secondsSince1970: date.wholeSecondsSince1970 + $0) }
  }
}

extension TimeZone {
  /// The years of which a program may have written a zone's rules down, the likeliest first.
  private static var yearsOfCalendars: some Sequence<Int> { (1990...2030).reversed() }

  /// Whether these were its offsets in the winter and the summer of some year.
  fileprivate func hasHad(_ offsets: Set<Int>) -> Bool {
    Self.yearsOfCalendars.contains { year in
      let days = [1, 7].map { CalendarDay(daysSince1970: CalendarDay.days(toFirstOf: $0, year)) }
      return Set(days.map { secondsFromGMT(for: WallTime($0).date(in: .gmt)) }) == offsets
    }
  }
}
