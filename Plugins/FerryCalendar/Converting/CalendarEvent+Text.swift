@_spi(Plugins) import FerryKit

extension Converter<CalendarEvent, String> {
  /// An entry of an agenda: what, when, where, and the notes.
  static var textForm: Self {
    let fidelity = Fidelity([
      .name, .summary, .coordinate, .link, .time, .eventZone, .eventLocation, .eventRule, .eventColumns,
    ])
    return Converter(keeps: fidelity) { event, context in
      let main = event.main
      let lines =
        [event.title, event.timeText(in: context.value(of: .zone))]
        + main.all(.due).map { "Due: \(event.time(of: $0)?.shownText ?? $0.value)" }
        + main.all(.rule).map { "Repeats: \($0.value)" }
        + [event.location, event.coordinate?.description, event.link]
        + main.all(.column).map { "\($0.heading): \($0.text)" } + [event.notes]
      let text = lines.compactMap { $0?.trimmed.nonBlank }.joined(separator: "\n")
      if text != text.printable { context.report(.approximated, .summary, "control characters became spaces") }
      return text.printable.nonBlank.map { $0 + "\n" }
    }
    .declining("it is a header", when: \.isHeader)
  }
}

extension CalendarEvent {
  /// `2024-05-01 09:00 to 10:00 Europe/Berlin`, or `2024-05-01 to 2024-05-03` with the last day.
  fileprivate func timeText(in shownZone: TimeZone?) -> String? {
    guard main.has(.start), let first = Occurrence(of: main, in: self) else { return main.first(.start)?.value }
    let zone = main.isSeries ? nil : shownZone.map(EventZone.init)
    let (start, end) = (first.start.shown(in: zone), first.end.shown(in: zone))
    guard !first.hasUsualLength else { return start.shownText }
    guard !end.isDay else { return "\(start) to \(end.wallTime.day.advanced(by: -1))" }
    guard start.zoneText == end.zoneText else { return "\(start.shownText) to \(end.shownText)" }
    let isOfOneDay = start.wallTime.day == end.wallTime.day
    let last = isOfOneDay ? end.wallTime.shortClockText : end.clockText
    return ["\(start.clockText) to \(last)", start.zoneText].compactMap(\.self).joined(separator: " ")
  }
}

extension EventTime {
  /// The same instant by the clocks of a zone. A time that is no instant stays as it is.
  func shown(in zone: EventZone?) -> EventTime {
    guard let zone, date != nil else { return self }
    return expressed(like: .zoned(wallTime, zone))
  }

  /// `2024-05-01` or `2024-05-01 09:00`.
  var clockText: String { isDay ? description : "\(wallTime.day) \(wallTime.shortClockText)" }

  /// What people call its zone.
  var zoneText: String? {
    if case .utc = self { return "UTC" }
    return zone.map { $0.timeZone == .gmt ? "UTC" : $0.usualName }
  }

  var shownText: String { [clockText, zoneText].compactMap(\.self).joined(separator: " ") }
}

extension WallTime {
  /// `09:30`, with seconds only if it has any.
  var shortClockText: String { secondsOfDay.isMultiple(of: 60) ? String(clockText.dropLast(":00".count)) : clockText }
}
