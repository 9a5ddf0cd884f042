@_spi(Plugins) import FerryKit

/// RFC 7265. A component is `[name, [properties], [components]]`, and a file is one calendar or an array of them.
enum JCal {
  private static let shape: String = "[name, [properties], [components]]"

  static func scan(_ source: ByteSource, skims: Bool, _ context: HandlerContext, _ take: (CalendarPart) throws -> Void)
    throws
  {
    var json = try JSONReader(source, format: "jCal", context)
    guard try json.enterArray(), try json.nextElement() else { throw noCalendar(at: json.line) }
    if try json.enterArray() {
      repeat {
        guard try json.nextElement() else { throw noCalendar(at: json.line) }
        try scanCalendar(&json, context, take)
      } while try json.nextElement() && json.enterArray()
    } else {
      try scanCalendar(&json, context, take)
    }
    try json.finish()
  }

  /// Reads from a calendar's name to its end, a component at a time.
  private static func scanCalendar(
    _ json: inout JSONReader, _ context: HandlerContext, _ take: (CalendarPart) throws -> Void
  )
    throws
  {
    let line = json.line
    guard try json.readValue().string?.asciiUppercased == CalendarComponent.calendar, try json.nextElement(),
      let entries = try json.readValue().elements
    else { throw noCalendar(at: line) }
    try take(.start(line: line))
    for property in properties(entries, at: line, context) { try take(.property(property)) }
    guard try json.nextElement() else { return }
    guard try json.enterArray() else { throw noCalendar(at: json.line) }
    while try json.nextElement() {
      let line = json.line
      if let component = try component(json.readValue(), at: line, context) {
        try take(.component(component, line: line))
      }
    }
    guard try !json.nextElement() else { throw noCalendar(at: json.line) }
  }

  private static func component(_ value: JSONValue, at line: Int, _ context: HandlerContext) throws
    -> CalendarComponent?
  {
    guard let parts = value.elements, (2...3).contains(parts.count), let name = parts[0].string, name.isCalendarName,
      name.asciiUppercased != CalendarComponent.calendar, let entries = parts[1].elements,
      let inner = parts.count == 3 ? parts[2].elements : []
    else {
      try context.salvage(TransferError(.malformed, "a component is not \(shape)", line: line))
      return nil
    }
    return CalendarComponent(
      name, properties: properties(entries, at: line, context),
      components: try inner.compactMap { try component($0, at: line, context) })
  }

  private static func properties(_ entries: [JSONValue], at line: Int, _ context: HandlerContext) -> [CalendarProperty]
  {
    zip(1..., entries).compactMap { position, entry in
      let property = JSONProperty(entry).flatMap(CalendarProperty.init)
      if property == nil {
        context.report(
          .dropped, .eventOther, "property \(position) is not [name, {parameters}, type, value]", line: line)
      }
      return property
    }
  }

  private static func noCalendar(at line: Int) -> TransferError {
    TransferError(
      .malformed, "this is no jCal", advice: "a calendar is [\"vcalendar\", [properties], [components]]", line: line)
  }
}

/// Spells a calendar as jCal, with a line for each property.
struct JSONSpelling: CalendarSpelling {
  private var isInArray: Bool = false

  /// Each component comes with the comma before it.
  func append(_ component: CalendarComponent, to bytes: inout [UInt8]) throws {
    bytes += ",\n".utf8
    try appendStart(of: component, to: &bytes)
    bytes += "]]".utf8
  }

  mutating func write(_ calendar: CalendarComponent, around body: ByteSource, isOnlyOne: Bool, to sink: ByteSink) throws
  {
    var bytes = Array((isOnlyOne ? "" : isInArray ? ",\n" : "[").utf8)
    isInArray = !isOnlyOne
    try appendStart(of: calendar, to: &bytes)
    bytes += (try body.read() ?? []).dropFirst(calendar.components.isEmpty ? 1 : 0)
    try sink.write(bytes)
    try body.copy(to: sink)
    try sink.write("]]")
  }

  func finish(_ sink: ByteSink) throws { try sink.write(isInArray ? "]\n" : "\n") }

  /// All but the brackets that end its components and itself.
  private func appendStart(of component: CalendarComponent, to bytes: inout [UInt8]) throws {
    try component.checkName()
    bytes += "[\"\(component.name.asciiLowercased)\",[".utf8
    for (index, property) in component.properties.enumerated() {
      _ = try property.checkedSpelling()
      bytes += (index == 0 ? "\n  " : ",\n  ").utf8
      bytes += property.json.entry.description.utf8
    }
    bytes += "\n],[".utf8
    for (index, inner) in component.components.enumerated() {
      if index > 0 { bytes += ",\n".utf8 }
      try appendStart(of: inner, to: &bytes)
      bytes += "]]".utf8
    }
  }
}
