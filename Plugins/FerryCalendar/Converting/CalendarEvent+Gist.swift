@_spi(Plugins) import FerryKit

extension Converter<CalendarEvent, Gist> {
  /// An event without a position would only fill an address book with cards that are no people.
  static var toGist: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link]).risking(.time).folding(
      [.eventLocation], into: .summary)
    return Converter(keeps: fidelity) { event, context in
      let notes = [event.location, event.notes].compactMap(\.self).joined(separator: "\n")
      var gist = Gist(
        name: event.title, summary: notes.nonBlank, coordinate: event.coordinate, link: context.link(from: event.link))
      gist.time = Occurrence(of: event.main, in: event)?.gistTime(context)
      return gist
    }
    .declining("it is a header", when: \.isHeader)
    .declining("it has no position") { $0.coordinate == nil }
  }
}

extension Converter<Gist, CalendarEvent> {
  /// Its events are only written. Otherwise the way from a place to its text would lead through a calendar.
  static var fromGist: Self {
    Converter(keeps: Fidelity([.name, .summary, .coordinate, .link]).risking(.time).requiring(.time)) { gist, context in
      guard let (start, end) = gist.time?.eventTimes(context) else { return nil }
      var event = CalendarEvent(gist.name, start: start, end: end)
      event.notes = gist.summary
      event.coordinate = gist.coordinate
      event.link = gist.link?.absoluteString
      return event
    }
    .declining("it has no time") { $0.time == nil }
    .forOutputOnly
  }
}

extension Occurrence {
  fileprivate func gistTime(_ context: HandlerContext) -> Gist.Time {
    let zone = start.isDay ? nil : context.value(of: .zone)
    guard let first = zone.map(start.date(assuming:)) ?? start.date else {
      if !start.isDay {
        context.report(.approximated, .time, "it has no zone, so only its day stays (give one with the option zone)")
      } else if !hasUsualLength {
        context.report(.approximated, .time, "only its first day stays")
      }
      return .day(start.wallTime.day)
    }
    return .instant(first, until: hasUsualLength ? nil : end.date(assuming: zone ?? .gmt))
  }
}

extension Gist.Time {
  fileprivate func eventTimes(_ context: HandlerContext) -> (start: EventTime, end: EventTime?) {
    func time(_ date: Date) -> EventTime {
      let whole = Date(timeIntervalSince1970: Double(date.wholeSecondsSince1970))
      if whole != date { context.report(.approximated, .time, "calendars have whole seconds") }
      return .utc(whole)
    }

    switch self {
    case .day(let day): return (.day(day), .day(day.advanced(by: 1)))
    case .instant(let start, let end): return (time(start), end.flatMap { $0 > start ? time($0) : nil })
    }
  }
}
