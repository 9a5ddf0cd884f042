@_spi(Plugins) import FerryKit

/// The cells that Ferry's own layout has for one component.
struct EventCells {
  private(set) var cells: [EventColumn: String] = [:]
  private let event: CalendarEvent
  /// The start of the series.
  private let frame: EventTime?

  /// - Parameters:
  ///   - component: The component.
  ///   - event: The event that it is of.
  ///   - frame: The start of that.
  ///   - zone: The zone that the user wants the times in. A series keeps its own, by whose clocks it repeats.
  ///   - context: Where a repair is reported.
  init(
    of component: CalendarComponent, in event: CalendarEvent, frame: EventTime?, shownIn zone: EventZone?,
    _ context: HandlerContext
  ) {
    self.event = event
    self.frame = frame
    let single = CalendarEvent(components: [component])
    cells[.title] = single.title
    cells[.location] = single.location
    cells[.notes] = single.notes
    cells[.link] = single.link
    cells[.identifier] = single.identifier
    cells[.position] = single.coordinate?.description
    cells[.status] = component[text: .status]?.asciiLowercased
    cells[.privacy] = component[text: .privacy]?.asciiLowercased
    cells[.organizer] = single.organizer?.cell
    cells[.attendees] = Self.list(single.attendees.map(\.cell))
    cells[.categories] = Self.list(single.categories)
    cells[.reminder] = Self.list(component.components.compactMap(\.secondsBeforeStart).map { String($0 / 60) })
    if component.name != CalendarComponent.event {
      cells[.kind] = EventRowReader.kinds.first { $0.value == component.name }?.key ?? component.name
    }
    guard let first = Occurrence(of: component, in: event) else { return }
    if first.wasReversed { context.report(.repaired, .time, CalendarEvent.reversalRepair) }
    addTimes(of: first, shownIn: component.isSeries ? nil : zone)
    if zone != nil, !first.start.isDay { cells[.zone] = cells[.zone] ?? EventRowReader.floatingZone }
  }

  private mutating func addTimes(of first: Occurrence, shownIn zone: EventZone?) {
    let component = first.component
    let start = Self.nameable(first.start, in: zone)
    cells[.zone] = start.zoneText
    cells[.due] = component.first(.due).flatMap(event.time).map { Self.text(of: $0, beside: start) }
    guard component.has(.start) else { return }
    cells[.startDay] = start.wallTime.day.description
    cells[.startClock] = start.isDay ? nil : start.wallTime.shortClockText
    if !component.has(.due) { addEnd(of: first, after: start, shownIn: zone) }
    cells[.rule] = component.all(.rule).map(\.value).joined(separator: "\n")
    let frame = component.isOverride ? frame ?? start : first.start
    for (column, role) in [
      (EventColumn.exceptions, CalendarProperty.Role.exceptions), (.extraDates, .extraDates),
      (.replacedStart, .replacedStart),
    ] {
      let times = component.all(role).flatMap(event.periods).map {
        $0.start.isDay ? $0.start : $0.start.naming(occurrenceLike: frame)
      }
      cells[column] = Self.list(times.map { Self.text(of: $0, beside: start) })
    }
  }

  private mutating func addEnd(of first: Occurrence, after start: EventTime, shownIn zone: EventZone?) {
    guard !first.end.isDay else {
      cells[.endDay] = first.end.wallTime.day.advanced(by: -1).description
      return
    }
    guard !first.hasUsualLength else { return }
    let end = Self.nameable(first.end.zone == nil ? first.end.shown(in: zone ?? first.start.zone) : first.end, in: zone)
    cells[.endDay] = end.wallTime.day.description
    cells[.endClock] = end.wallTime.shortClockText
    cells[.endZone] = end.zoneText == start.zoneText ? nil : end.zoneText
    // What was called off must not count in a sum of hours.
    guard !first.component.isCancelled else { return }
    let hours = Double(EventLength(from: first.start, to: first.end).nominalSeconds) / 3600
    cells[.hours] = ((hours * 10_000).rounded() / 10_000).shortDecimalText
  }

  /// The time in a zone that a cell can name. One that only its file defines becomes its offset.
  private static func nameable(_ time: EventTime, in zone: EventZone?) -> EventTime {
    let shown = time.shown(in: zone)
    guard let date = time.date, let own = shown.zone, own.timeZone == nil || shown.date != date else { return shown }
    guard let offset = own.offset(at: date), let fixed = TimeZone(secondsFromGMT: offset) else { return .utc(date) }
    return time.shown(in: EventZone(fixed))
  }

  /// A time by the clock of the row's start, or in UTC where that cannot show it.
  private static func text(of time: EventTime, beside start: EventTime) -> String {
    guard let date = time.date, case let shown = time.expressed(like: start) else { return time.clockText }
    return shown.date == date ? shown.clockText : EventTime.utc(date).shownText
  }

  private static func list(_ items: [String]) -> String? { items.isEmpty ? nil : items.joined(separator: "; ") }
}
