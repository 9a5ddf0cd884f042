@_spi(Plugins) import FerryKit

/// Writes a row for each event, and one for each of its changed occurrences.
///
/// The events of one table are written in that table's own layout, for as long as none has changed.
final class EventTableWriter: OriginalWriter {
  let context: HandlerContext
  private let sink: ByteSink
  private var own: OwnEventRows?
  private var mirror: (rows: TableMirror, latest: OriginalRow)?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    self.sink = sink
    self.context = context
  }

  @Sendable static func open(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<CalendarEvent> {
    let writer = EventTableWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  /// An event shows each cell of its row, so hiding has seen them all. Only the headings have to be looked at.
  func screen(_ row: OriginalRow, asRead: CalendarEvent, for areas: [HiddenArea]) -> CalendarEvent? {
    areas.areMentioned(in: row.table.head.headings) ? nil : asRead
  }

  func write(_ row: OriginalRow, of _: CalendarEvent, editedFrom asRead: CalendarEvent?) throws -> OriginalOutcome {
    let isOfOtherTable = mirror.map { $0.latest.table !== row.table } ?? false
    guard asRead == nil, own == nil, context.type != .eventsCSV, !isOfOtherTable else { return .givenUp }
    let rows = try mirror?.rows ?? TableMirror(of: row.table.head, context)
    mirror = (rows, row)
    try rows.add(row.cells.map(\.guardedUnlessValue), for: row.cells)
    return .held
  }

  func writeAnew(_ event: CalendarEvent) throws { try ownRows().write(event) }

  private func ownRows() throws -> OwnEventRows {
    if let own { return own }
    let own = try OwnEventRows(sink, context)
    self.own = own
    guard let (rows, latest) = mirror.take() else { return own }
    releaseHeld(areWritten: false)
    var reader = EventRowReader(EventColumns(latest.table.headings, firstRows: latest.table.head.firstRows), context)
    // The latest row knows the most of how the table is spelled.
    reader.spelling = latest.spelling
    try rows.replay { cells in try own.write(reader.event(of: cells)) }
    return own
  }

  private func finish() throws {
    guard let (rows, latest) = mirror else { return try ownRows().finish() }
    try sink.write([UInt8].utf8ByteOrderMark)
    try rows.write(below: [latest.table.head.headings], to: sink)
  }
}

/// Ferry's own layout. Each event's rows are read back, and what then differs is reported.
private final class OwnEventRows {
  private static let written: [EventColumn] = Array(EventColumn.allCases.prefix { $0 != .home })
  private static let headings: [String] = written.map(\.heading)
  private static let ranks: [String: Int] = Dictionary(uniqueKeysWithValues: zip(headings, 0...))

  private let table: TableWriter
  private let context: HandlerContext
  private let zone: EventZone?
  private var reader: EventRowReader

  init(_ sink: ByteSink, _ context: HandlerContext) throws {
    self.context = context
    table = try TableWriter(sink, context)
    zone = context.value(of: .zone).map(EventZone.init)
    reader = EventRowReader(EventColumns(Self.headings, firstRows: []), context)
    for column in Self.written.prefix(while: { $0 != .hours }) { _ = table.column(column.heading) }
  }

  func write(_ given: CalendarEvent) throws {
    var event = given.withCancellationStated
    let current = event.versions.current
    // The rows of a series find each other by their id.
    if current.count > 1, event.identifier == nil {
      event.identifier = "series-\(context.location.record ?? 0)" + CalendarWriter.idSuffix
    }
    let frame = event.start
    var fitted = CalendarEvent(components: [])
    for index in current {
      let cells = EventCells(of: event.components[index], in: event, frame: frame, shownIn: zone, context).cells
      let row = Self.written.map { cells[$0] ?? "" }
      guard var read = try? reader.event(of: row) else { continue }
      let further = event.components[index].all(.column)
      read.components[0].properties += further
      fitted.components += read.components
      fitted.zones.merge(read.zones) { own, _ in own }
      try add(row, further)
    }
    guard !fitted.components.isEmpty else { return context.skip(event, because: "it has no date") }
    context.reportChanges(from: event, to: fitted)
  }

  func finish() throws { try table.finish { Self.ranks[$0] ?? Self.ranks.count } }

  private func add(_ row: [String], _ further: [CalendarProperty]) throws {
    var placed: [String] = []
    func place(_ text: String, at column: Int) {
      placed += repeatElement("", count: max(0, column + 1 - placed.count))
      placed[column] = text
    }

    for index in row.indices where !row[index].isEmpty {
      let isValue = [.startDay, .startClock, .endDay, .endClock, .hours, .due].contains(Self.written[index])
      place(isValue ? row[index] : row[index].guarded, at: table.column(Self.headings[index]))
    }
    var counts: [String: Int] = [:]
    for cell in further {
      // A cell that could not be read as what its heading says must not stand for Ferry's own column.
      let isTaken = EventColumn.meanings[HeadingWords(cell.heading).key] != nil
      let heading = isTaken ? "\(cell.heading) text" : cell.heading
      place(cell.text.guardedUnlessValue, at: table.column(heading, occurrence: counts[heading, default: 0]))
      counts[heading, default: 0] += 1
    }
    try table.add(placed)
  }
}
