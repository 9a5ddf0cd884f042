@_spi(Plugins) import FerryKit

extension Converter<CalendarEvent, String> {
  /// An entry of an agenda: what, when, where, and the notes.
  static var textForm: Self {
    let fidelity = Fidelity([
      .name, .summary, .coordinate, .link, .time, .eventZone, .eventLocation, .eventRule, .eventColumns,
    ])
    return Converter(keeps: fidelity.approximating(.eventChanges, because: "text has only their times and titles")) {
      event, context in
      let main = event.main
      var lines: [String?] = [event.title, event.isCancelled ? "Cancelled" : nil]
      lines.append(event.timeText(in: context.value(of: .zone)))
      lines += main.all(.due).map { "Due: \(event.time(of: $0)?.shownText ?? $0.value)" }
      lines += main.all(.rule).map { "Repeats: \($0.value)" }
      lines += event.linesOfChanges.map(Optional.some)
      lines += [event.location, event.coordinate?.description, event.link]
      lines += main.all(.column).map { "\($0.heading): \($0.text)" }
      lines.append(event.notes)
      let text = lines.compactMap { $0?.trimmed.nonBlank }.joined(separator: "\n")
      if text != text.printable { context.report(.approximated, .summary, "control characters became spaces") }
      return text.printable.nonBlank.map { $0 + "\n" }
    }
    .declining("it is a header", when: \.isHeader)
  }
}

extension CalendarEvent {
  /// A line for each occurrence that its rule does not tell rightly.
  fileprivate var linesOfChanges: [String] {
    let frame = start
    func shown(_ time: EventTime) -> String {
      (time.isDay ? time : time.naming(occurrenceLike: frame ?? time)).clockText
    }

    var lines = exceptions.map { "Not on: \(shown($0))" }
    lines += main.all(.extraDates).flatMap(periods).map { "Also on: \(shown($0.start))" }
    for index in versions.current.dropFirst() {
      var single = CalendarEvent(components: [components[index]])
      single.zones = zones
      let original = single.main.first(.replacedStart).flatMap(time).map(shown)
      let now = [single.timeText(in: nil), single.title].compactMap(\.self).joined(separator: ", ")
      lines.append(original.map { single.isCancelled ? "Not on: \($0)" : "Instead of \($0): \(now)" } ?? "Also: \(now)")
    }
    return lines
  }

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
