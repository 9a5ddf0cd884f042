@_spi(Plugins) import FerryKit

/// Gathers the lines of an iCalendar file into components, and mends the damage whose meaning is plain.
struct CalendarScanner {
  private let context: HandlerContext
  private let skims: Bool
  private let mostValues: Int
  private var isInCalendar: Bool = false
  private var hasCalendar: Bool = false
  /// The components that have begun and not ended, the outermost first, without the calendar.
  private var open: [(component: CalendarComponent, line: Int)] = []
  /// How many lines the outermost of those has.
  private var valueCount: Int = 0
  /// The calendar's latest property, which a stray line may yet continue.
  private var ownProperty: CalendarProperty?
  private var firstStray: (text: String, line: Int)?

  static func scan(_ source: ByteSource, skims: Bool, _ context: HandlerContext, _ take: (CalendarPart) throws -> Void)
    throws
  {
    var scanner = CalendarScanner(context: context, skims: skims, mostValues: context.value(of: .recordValues))
    var lines = try CalendarLines(source, context)
    while true {
      switch try lines.next(skims: scanner.isSkimming) {
      case .property(let property): try scanner.add(property, at: lines.number, take)
      case .stray(let text): try scanner.addStray(text, at: lines.number)
      case nil: return try scanner.finish(at: lines.number, take)
      }
    }
  }

  /// A zone is read whole in any case.
  private var isSkimming: Bool { skims && !open.isEmpty && open[0].component.name != CalendarComponent.zone }

  private mutating func add(_ property: consuming CalendarProperty, at line: Int, _ take: (CalendarPart) throws -> Void)
    throws
  {
    if let ownProperty = ownProperty.take() { try take(.property(ownProperty)) }
    if property.role == .begin || property.role == .close {
      let isEvent = property.value == CalendarComponent.event
      let name = isEvent ? property.value : property.value.trimmed.asciiUppercased
      return property.role == .begin ? try begin(name, at: line, take) : try end(name, at: line, take)
    }
    guard !open.isEmpty else {
      guard isInCalendar else { return try addStray("\(property.name):\(property.value)", at: line) }
      ownProperty = property
      return
    }
    try count(at: line)
    if property.role.isTime { mendTime(&property.value, at: line) }
    open[open.count - 1].component.properties.append(property)
  }

  private mutating func begin(_ name: String, at line: Int, _ take: (CalendarPart) throws -> Void) throws {
    guard name.isCalendarName else { return try addStray("BEGIN:\(name)", at: line) }
    let component = CalendarComponent(name)
    let isOutermost = component.isEntry || name == CalendarComponent.zone || name == CalendarComponent.calendar
    let parent = open.last?.component
    if isOutermost, let outer = open.first?.component,
      outer.isEntry || outer.name == CalendarComponent.zone || name == CalendarComponent.calendar
    {
      repaired("added the missing END:\(outer.name)", line)
      while !open.isEmpty { try close(take) }
    } else if parent?.name == name, name == CalendarComponent.alarm {
      repaired("added the missing END:\(name)", line)
      try close(take)
    }
    if !isInCalendar || name == CalendarComponent.calendar {
      if isInCalendar { repaired("added the missing END:VCALENDAR", line) }
      guard component.isEntry || isOutermost else { return try addStray("BEGIN:\(name)", at: line) }
      if name != CalendarComponent.calendar { repaired("added the missing BEGIN:VCALENDAR", line) }
      try startCalendar(at: line, take)
    }
    guard name != CalendarComponent.calendar else { return }
    if open.isEmpty { valueCount = 0 }
    try count(at: line)
    guard open.count < context.value(of: .depth) else {
      throw Limit.depth.error(at: context.value(of: .depth), line: line)
    }
    open.append((component, line))
    open[open.count - 1].component.properties.reserveCapacity(skims ? 1 : 12)
  }

  private mutating func end(_ name: String, at line: Int, _ take: (CalendarPart) throws -> Void) throws {
    guard open.last?.component.name != name else { return try close(take) }
    guard name.hasPrefix(CalendarComponent.calendar) || open.contains(where: { $0.component.name == name }) else {
      // The end of a file that was cut off may be the start of the right name.
      guard let inner = open.last?.component.name, !name.isEmpty, inner.hasPrefix(name) || name.hasPrefix(inner) else {
        return repaired("left out END:\(name.excerpt), which ends nothing", line)
      }
      repaired("took END:\(name.excerpt) for END:\(inner)", line)
      return try close(take)
    }
    while let inner = open.last?.component.name {
      if inner != name { repaired("added the missing END:\(inner)", line) }
      try close(take)
      if inner == name { return }
    }
    isInCalendar = false
    // A file that was joined to another may have had no last line break.
    if name.hasSuffix("BEGIN:VCALENDAR") { try startCalendar(at: line, take) }
  }

  private mutating func startCalendar(at line: Int, _ take: (CalendarPart) throws -> Void) throws {
    isInCalendar = true
    hasCalendar = true
    try take(.start(line: line))
  }

  private mutating func close(_ take: (CalendarPart) throws -> Void) throws {
    let (component, line) = open.removeLast()
    guard !open.isEmpty else { return try take(.component(component, line: line)) }
    open[open.count - 1].component.components.append(component)
  }

  /// A stray line continues the text before it, whose writer has not escaped a line break. Any other is kept as a comment.
  private mutating func addStray(_ text: String, at line: Int) throws {
    guard isInCalendar else {
      firstStray = firstStray ?? (text, line)
      return repaired("left out '\(text.excerpt)', which stands outside the calendar", line)
    }
    guard !isSkimming else { return }
    try count(at: line)
    var property = open.isEmpty ? ownProperty.take() : open[open.count - 1].component.properties.popLast()
    var added: [CalendarProperty] = []
    if property?.holdsText == true {
      property?.value += "\\n" + text
      try context.check(property?.value.utf8.count ?? 0, against: .valueSize)
      repaired("joined '\(text.excerpt)' to the text before it", line)
    } else if open.isEmpty {
      repaired("left out '\(text.excerpt)', which is no property", line)
    } else {
      added = [CalendarProperty("COMMENT", text: text)]
      repaired("put '\(text.excerpt)', which is no property, into a comment", line)
    }
    if open.isEmpty {
      ownProperty = property
    } else {
      open[open.count - 1].component.properties += (property.map { [$0] } ?? []) + added
    }
  }

  private mutating func finish(at line: Int, _ take: (CalendarPart) throws -> Void) throws {
    if let ownProperty { try take(.property(ownProperty)) }
    guard hasCalendar else {
      let advice = firstStray.map { "it starts with '\($0.text.excerpt)', not BEGIN:VCALENDAR" } ?? "it is empty"
      throw TransferError(.malformed, "the file holds no calendar", advice: advice)
    }
    guard let (component, start) = open.first else {
      if isInCalendar { repaired("added the missing END:VCALENDAR; the file may have been cut off", line) }
      return
    }
    let message = "the file ends inside the \(component.name) of line \(start)"
    try context.salvage(TransferError(.malformed, message, advice: "it may be an unfinished download", line: line))
  }

  /// Gives a time the spelling that other programs take.
  private func mendTime(_ text: inout String, at line: Int) {
    guard EventTime(standard: text, in: nil) == nil, let time = EventTime(text, in: nil) else { return }
    repaired("respelled the time '\(text.excerpt)'", line)
    text = time.spelling
  }

  private mutating func count(at line: Int) throws {
    valueCount += 1
    if valueCount > mostValues { throw Limit.recordValues.error(at: mostValues, line: line) }
  }

  private func repaired(_ detail: String, _ line: Int) {
    context.report(.repaired, .calendarStructure, detail, line: line)
  }
}

extension CalendarProperty {
  /// Whether its value is prose, which may have line breaks.
  fileprivate var holdsText: Bool {
    [.title, .notes, .formattedNotes, .location].contains(role) || name == "COMMENT" || name.hasPrefix("X-")
  }
}
