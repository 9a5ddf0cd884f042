@_spi(Plugins) import FerryKit

/// Spells a calendar as iCalendar.
struct LineSpelling: CalendarSpelling {
  func append(_ component: CalendarComponent, to bytes: inout [UInt8]) throws {
    try appendStart(of: component, to: &bytes)
    appendLine("END:", component.name, to: &bytes)
  }

  func write(_ calendar: CalendarComponent, around body: ByteSource, isOnlyOne: Bool, to sink: ByteSink) throws {
    var bytes: [UInt8] = []
    try appendStart(of: calendar, to: &bytes)
    try sink.write(bytes)
    try body.copy(to: sink)
    try sink.write("END:\(calendar.name)\r\n")
  }

  func finish(_ sink: ByteSink) {}

  private func appendStart(of component: CalendarComponent, to bytes: inout [UInt8]) throws {
    try component.checkName()
    appendLine("BEGIN:", component.name, to: &bytes)
    // This runs for every line, and an index copies no property.
    for index in component.properties.indices { try append(component.properties[index], to: &bytes) }
    for inner in component.components { try append(inner, to: &bytes) }
  }

  private func appendLine(_ start: StaticString, _ name: String, to bytes: inout [UInt8]) {
    start.withUTF8Buffer { bytes += $0 }
    name.withBytes { bytes += $0 }
    bytes.append(.carriageReturn)
    bytes.append(.lineFeed)
  }

  private func append(_ property: borrowing CalendarProperty, to bytes: inout [UInt8]) throws {
    let start = bytes.count
    try property.checkedSpelling().withUnsafeBufferPointer { bytes += $0 }
    bytes.append(.colon)
    let isOneLine = property.value.withBytes { value in
      guard value.firstIndex(ofAny: .lineFeed, .carriageReturn, from: 0) == nil else { return false }
      bytes += value
      return true
    }
    // A line break in a value would start a property of its own.
    if !isOneLine { bytes += property.value.lines.joined(separator: "\\n").utf8 }
    ContentLine.endLine(from: start, in: &bytes)
  }
}

extension CalendarComponent {
  func checkName() throws {
    guard name.isCalendarName else { throw TransferError(badName: name) }
  }
}

extension CalendarProperty {
  /// What stands before its colon.
  func checkedSpelling() throws -> [UInt8] {
    guard let spelling = head.spelling, role != .begin, role != .close else {
      throw TransferError(badName: parameters.first { !$0.name.isCalendarName }?.name ?? name)
    }
    return spelling
  }
}

extension TransferError {
  fileprivate init(badName name: String) {
    self.init(
      .malformed, "nothing in a calendar can be called '\(name.excerpt)'", advice: "use ASCII letters, digits and '-'")
  }
}
