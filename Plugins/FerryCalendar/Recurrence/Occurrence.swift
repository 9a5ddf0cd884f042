@_spi(Plugins) import FerryKit

/// One time at which an event takes place.
public struct Occurrence: Sendable {
  /// When it starts.
  public private(set) var start: EventTime
  /// The start that its series gave it, before it was moved. A single event has none.
  public internal(set) var originalStart: EventTime?

  /// The series or the override that says all else.
  let component: CalendarComponent
  private let zones: [String: EventZone]
  private let isInCancellation: Bool
  private(set) var length: EventLength = EventLength()
  /// A time in the zone of its end, which a flight has elsewhere than its start.
  private var endFrame: EventTime?
  /// Whether the file has its end before its start, so that the two were exchanged.
  private(set) var wasReversed: Bool = false

  /// The first occurrence of a component, unless that has no time. A to-do that has no start takes place when it is due.
  init?(of component: CalendarComponent, in event: CalendarEvent) {
    let statedEnd = (component.first(.end) ?? component.first(.due)).flatMap(event.time)
    guard let start = component.first(.start).map(event.time) ?? component.first(.due).flatMap(event.time) else {
      return nil
    }
    self.component = component
    self.start = start
    zones = event.zones
    isInCancellation = event.isInCancellation
    if let statedEnd {
      if start.isDay, !statedEnd.isDay { self.start = statedEnd.showing(start.wallTime) }
      setEnd(statedEnd)
    } else {
      length = component.first(.duration).flatMap { EventLength($0.value) } ?? length
    }
    guard length.nominalSeconds < 0 else { return }
    // People do start a task after it was due.
    guard !component.has(.due) || component.isSeries else {
      setEnd(self.start)
      return
    }
    self.start = length.end(from: self.start)
    length = EventLength(days: -length.days, seconds: -length.seconds)
    wasReversed = true
  }

  /// The first time after it.
  public var end: EventTime {
    // Some feeds end a day on itself.
    start.isDay && length.nominalSeconds == 0 ? EventLength(days: 1).end(from: start) : statedEnd
  }

  /// What it is called.
  public var title: String? { component[text: .title] }

  /// The occurrence as an event by itself, which has no rule, and an id of its own if it is one of a series.
  public var event: CalendarEvent {
    var event = CalendarEvent(components: [])
    event.zones = zones
    event.isInCancellation = isInCancellation
    var single = component
    single.properties.removeAll { $0.role.isOfRepetition || $0.role == .replacedStart }
    func set(_ role: CalendarProperty.Role, to time: EventTime) {
      guard let index = single.index(of: role) else { return single.properties.append(event.property(role, at: time)) }
      // Most times have the kind and the zone of the property that they replace.
      let old = single.properties[index]
      let spelling = time.spelling
      if old.head.zoneName == time.zone?.name, old.value.utf8.count == spelling.utf8.count {
        single.properties[index].value = spelling
      } else {
        single.properties[index] = event.property(role, at: time)
      }
    }

    let endRole: CalendarProperty.Role = single.name == CalendarComponent.toDo ? .due : .end
    if single.has(.start) { set(.start, to: start) }
    let ownLength = single.first(.duration).flatMap { EventLength($0.value) } ?? EventLength()
    if single.has(endRole) || length != ownLength {
      set(endRole, to: statedEnd)
      single.set(.duration, to: [])
    }
    if let originalStart, let index = single.index(of: .identifier) {
      single.properties[index].value = originalStart.spelling + "-" + single.properties[index].value
    }
    event.components = [single]
    return event
  }

  /// Whether it lasts as long as one without an end does.
  var hasUsualLength: Bool {
    length.nominalSeconds == 0 || (start.isDay && length.nominalSeconds == CalendarDay.secondsPerDay)
  }

  /// Another occurrence of the same series.
  func moved(to start: EventTime, until end: EventTime? = nil) -> Occurrence {
    var moved = self
    moved.start = start
    moved.originalStart = start
    if let end, EventLength(from: start, to: end).nominalSeconds >= 0 { moved.setEnd(end) }
    return moved
  }

  /// Whether some of it lies in a window.
  func touches(_ window: TimeWindow) -> Bool {
    func date(_ time: EventTime) -> Date { window.zone.map(time.date(assuming:)) ?? time.wallTime.date { _ in 0 } }

    let first = date(start)
    guard window.end.map({ first < $0 }) ?? true else { return false }
    return window.start.map { first >= $0 || date(end) > $0 } ?? true
  }

  private var statedEnd: EventTime {
    let end = length.end(from: start)
    guard let endFrame, case let there = end.expressed(like: endFrame), there.date == end.date else { return end }
    return there
  }

  private mutating func setEnd(_ end: EventTime) {
    length = EventLength(from: start, to: end)
    endFrame = end.zone != start.zone && end.date != nil && start.date != nil ? end : nil
  }
}
