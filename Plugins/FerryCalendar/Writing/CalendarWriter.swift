@_spi(Plugins) import FerryKit

/// How one syntax spells a calendar.
protocol CalendarSpelling {
  /// Adds a component that stands directly in a calendar.
  func append(_ component: CalendarComponent, to bytes: inout [UInt8]) throws
  /// Writes a calendar: its properties and zones, and then the components that were appended.
  mutating func write(_ calendar: CalendarComponent, around body: ByteSource, isOnlyOne: Bool, to sink: ByteSink) throws
  mutating func finish(_ sink: ByteSink) throws
}

/// Puts events into a calendar, with the ids and the zones that they need.
///
/// Zones and a calendar's properties stand before its events, and are known only after the last. So the events wait on disk.
struct CalendarWriter {
  /// What ends an id that Ferry has made.
  static let idSuffix: String = "@ferry.invalid"
  /// The time of export that an event must have. A true one would make each output differ from the last.
  static let stamp: String = "19700101T000000Z"
  private static let chunkSize: Int = 1 << 16

  private let sink: ByteSink
  private let context: HandlerContext
  private var spelling: any CalendarSpelling
  private var calendar: CalendarDraft = CalendarDraft()
  private var spool: Spool = Spool()
  private var bytes: [UInt8] = []
  private var hasWrittenCalendar: Bool = false
  private var identifiers: MadeIdentifiers = MadeIdentifiers()

  static func open(_ spelling: some CalendarSpelling, _ sink: ByteSink, _ context: HandlerContext) -> RecordSink<
    CalendarEvent
  > {
    var writer = CalendarWriter(sink: sink, context: context, spelling: spelling)
    return RecordSink { event in
      try event.isHeader ? writer.add(header: event) : writer.add(event)
    } finish: {
      try writer.writeCalendar(isLast: true)
      try writer.spelling.finish(sink)
    }
  }

  private mutating func add(header: CalendarEvent) throws {
    // A file of several calendars stays one. But Exchange reads only the first, so none is made by merging.
    if header.followsCalendar, calendar.hasHeader, !context.isMerging { try writeCalendar(isLast: false) }
    calendar.add(header: header.main, at: context.location)
  }

  private mutating func add(_ given: CalendarEvent) throws {
    // Times in an unknown zone are written as they were. What is in doubt about a table's cell stays so.
    if given.original.isEmpty, given.zones.values.contains(where: { !$0.isKnown }) { context.dismissDoubts() }
    let isInOwnCalendar = !context.isMerging && calendar.isCancellation
    var event = calendar.adopting(isInOwnCalendar ? given : given.withCancellationStated, context)
    // What has no time of export is new to a calendar, and may come from cells that hold any character.
    if !event.main.has(.stamp) { event.replaceControls(context) }
    let identifier =
      event.components.contains { !$0.has(.identifier) } ? event.identifier ?? identifiers.next(for: event) : nil
    for var component in event.components {
      if component.has(.column) { component.foldColumns(context) }
      if component.isEntry {
        if let identifier { component[text: .identifier] = identifier }
        if !component.has(.stamp) { component[text: .stamp] = Self.stamp }
      }
      try spelling.append(component, to: &bytes)
    }
    if bytes.count >= Self.chunkSize { try flush() }
  }

  private mutating func flush() throws {
    try spool.write(bytes)
    bytes.removeAll(keepingCapacity: true)
  }

  private mutating func writeCalendar(isLast: Bool) throws {
    try flush()
    let head = calendar.finished(context)
    try spelling.write(head, around: spool.source(), isOnlyOne: isLast && !hasWrittenCalendar, to: sink)
    hasWrittenCalendar = true
    calendar = CalendarDraft()
    spool = Spool()
  }
}

/// Makes ids that are the same each time, so that importing a file again does not double its events.
private struct MadeIdentifiers {
  /// How often each has been given, since a table may have one row twice.
  private var counts: [UInt64: Int] = [:]

  mutating func next(for event: CalendarEvent) -> String {
    let parts = [event.title, event.start?.comparableText, event.location, event.title == nil ? event.notes : nil]
    let hash = parts.map { $0?.asRead ?? "" }.joined(separator: "\n").stableHash
    counts[hash, default: 0] += 1
    let repetition = counts[hash] == 1 ? "" : "-\(counts[hash, default: 0])"
    return String(hash, radix: 16) + repetition + CalendarWriter.idSuffix
  }
}

extension String {
  /// The text as people read it, who do not see which blanks it has or how its accents are encoded.
  fileprivate var asRead: String {
    let plain = containsByte { !$0.isASCII } ? String(map(\.withoutAccent)) : self
    return plain.unicodeScalars.split(whereSeparator: \.isSpace).map(String.init).joined(separator: " ")
  }

  /// FNV-1a, which unlike `Hasher` is the same in every run.
  fileprivate var stableHash: UInt64 {
    let (basis, prime): (UInt64, UInt64) = (0xCBF2_9CE4_8422_2325, 0x100_0000_01B3)
    return utf8.reduce(basis) { ($0 ^ UInt64($1)) &* prime }
  }
}

extension CalendarEvent {
  /// iCalendar has no spelling for control characters.
  fileprivate mutating func replaceControls(_ context: HandlerContext) {
    guard components.contains(where: { $0.properties.contains { $0.value.printable != $0.value } }) else { return }
    for field in fields {
      guard case .text(let text) = field.value, text.printable != text else { continue }
      context.report(.approximated, field, "control characters became spaces")
    }
    for index in components.indices {
      components[index].properties = components[index].properties.map {
        CalendarProperty(head: $0.head, value: $0.value.printable)
      }
    }
  }
}

extension CalendarComponent {
  /// Puts a table's further cells where a calendar's app shows them.
  fileprivate mutating func foldColumns(_ context: HandlerContext) {
    let cells = all(.column)
    for cell in cells {
      let field = RecordField(cell.heading, .eventColumns, .text(cell.text), title: "'\(cell.heading.excerpt)'")
      context.report(.approximated, field, "put into the descriptions")
    }
    let lines = (self[text: .notes].map { [$0] } ?? []) + cells.map { "\($0.heading): \($0.text)" }
    set(.column, to: [])
    self[text: .notes] = lines.joined(separator: "\n")
  }
}
