@_spi(Plugins) import FerryKit

extension RecordEdit {
  static var expand: RecordEdit {
    RecordEdit(
      "expand", help: "Make an event of each occurrence on these days, both included",
      example: "2025-01-01..2025-12-31",
      parse: days
    ) { (event: CalendarEvent, days, context) in
      try event.expanded(in: TimeWindow(days, in: context.value(of: .zone)), context)
    }
  }

  @Sendable private static func days(_ text: String) -> ClosedRange<CalendarDay>? {
    let (before, after) = text.parted(at: "..") ?? (text, text)
    guard let first = CalendarDay(before.trimmed), let last = CalendarDay(after.trimmed), first <= last else {
      return nil
    }
    return first...last
  }
}

@_spi(Plugins) extension CalendarEvent: TimedRecord {
  /// Whether one of its occurrences touches the window. A series whose rule Ferry cannot follow may, once it has started.
  public func takesPlace(in window: TimeWindow, _ context: HandlerContext) throws -> Bool {
    var window = window
    if unknownRule != nil { window.start = nil }
    var search = try OccurrenceSearch(of: self, in: window, work: RuleWork(limit: context.value(of: .ruleSteps)))
    return try search.next() != nil
  }

  fileprivate func expanded(in window: TimeWindow, _ context: HandlerContext) throws -> [CalendarEvent] {
    if let unknownRule {
      guard try takesPlace(in: window, context) else { return [] }
      context.report(
        .approximated, .eventRule, "Ferry cannot follow '\(unknownRule.excerpt)', so the series stays whole")
      return [self]
    }
    var search = try OccurrenceSearch(of: self, in: window, work: RuleWork(limit: context.value(of: .ruleSteps)))
    let mostOccurrences = context.value(of: .occurrences)
    var found: [Occurrence] = []
    while let occurrence = try search.next() {
      guard found.count < mostOccurrences else { throw Limit.occurrences.error(at: mostOccurrences) }
      found.append(occurrence)
    }
    if found.contains(where: \.wasReversed) { context.report(.repaired, .time, Self.reversalRepair) }
    let isSingle =
      components.count == 1 && !main.properties.contains { $0.role.isOfRepetition || $0.role == .replacedStart }
    if isSingle, found.first?.wasReversed == false { return [self] }
    reportUnreadTimes(context)
    return found.map(\.event)
  }

  static let reversalRepair: String = "its end was before its start, so the two were exchanged"

  /// A rule that is ill-formed, or of another calendar.
  private var unknownRule: String? {
    let rules = main.properties.filter { $0.role == .rule || $0.role == .exceptionRule }
    return rules.first { !$0.value.isEmpty && RecurrenceRule($0.value) == nil }?.value
  }

  private func reportUnreadTimes(_ context: HandlerContext) {
    for property in components.flatMap(\.properties) where !property.value.isEmpty {
      let isList = property.role == .exceptions || property.role == .extraDates
      guard isList || property.role.isTime else { continue }
      let items = property.value.split(unescaped: .comma).count { !$0.isEmpty }
      guard periods(in: property).count < items else { continue }
      context.report(
        .dropped, isList ? .eventChanges : .time, "\(property.name) '\(property.value.excerpt)' is no time")
    }
  }
}
