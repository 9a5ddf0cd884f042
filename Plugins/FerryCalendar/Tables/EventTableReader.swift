@_spi(Plugins) import FerryKit

/// Reads an event from each row of a table. The rows of a series and of its changed occurrences become one.
enum EventTableReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (CalendarEvent) throws -> Void)
    throws
  {
    var table = try TableReader(source, context, wanting: "an event's date and its title", score: EventColumns.score)
    let columns = EventColumns(table.headings, firstRows: table.head.firstRows)
    let origin = OriginalRow.Table(table, type: context.type)
    let lengths = [columns[.hours], columns[.duration]].compactMap(\.self)
    try table.settle(TableSpelling.Columns(angles: lengths, dates: columns.dayColumns), usualOrder: columns.usualOrder)
    table.reportTitles(under: .eventOther)
    var reader = EventRowReader(columns, context)
    var series = SeriesRows(isNeeded: columns[.replacedStart] != nil)
    while let cells = try table.nextRow() {
      reader.spelling = table.spelling
      var event: CalendarEvent
      do {
        event = try reader.event(of: cells)
      } catch {
        guard !error.isAmbiguity else { throw TransferError(.invalidOption, error.reason, line: context.location.line) }
        var skipped = CalendarEvent(components: [])
        skipped.title = RowClaims(cells)[columns[.title]]
        context.skip(skipped, because: error.reason)
        continue
      }
      context.doubting {
        for zone in event.zones.values where !zone.isKnown { context.report(.approximated, .eventZone, zone.doubt) }
        for doubt in reader.doubts { context.report(.approximated, .time, doubt) }
      }
      event.remember(OriginalRow(cells, of: origin, spelling: table.spelling))
      if !series.holds(event, at: context.location.line) { try emit(event) }
    }
    for (event, line) in series.events {
      context.location.line = line
      try emit(event)
    }
  }
}

/// Holds series back until the table ends, since sorting may have parted them from their changed occurrences.
private struct SeriesRows {
  let isNeeded: Bool
  private(set) var events: [(event: CalendarEvent, line: Int?)] = []
  private var places: [String: Int] = [:]

  init(isNeeded: Bool) { self.isNeeded = isNeeded }

  mutating func holds(_ event: CalendarEvent, at line: Int?) -> Bool {
    guard isNeeded, event.main.isSeries || event.main.isOverride, let identifier = event.identifier else {
      return false
    }
    if let place = places[identifier] {
      events[place].event.components += event.components
      events[place].event.zones.merge(event.zones) { own, _ in own }
    } else {
      places[identifier] = events.count
      events.append((event, line))
    }
    return true
  }
}
