@_spi(Plugins) import FerryKit

/// Reads the lines of an iCalendar file as properties. Folds are undone first, since one may part a character's bytes.
struct CalendarLines {
  enum Line {
    case property(CalendarProperty)
    /// A line that is none, such as the rest of a text whose fold has lost its blank.
    case stray(String)
  }

  private static let headSlots: Int = 256

  /// Where the latest line starts.
  private(set) var number: Int = 0
  private var input: LineBuffer
  private var line: [UInt8] = []
  private let context: HandlerContext
  /// The heads that were read lately, each in the slot of its hash.
  private var heads: [CalendarProperty.Head?] = Array(repeating: nil, count: Self.headSlots)

  init(_ source: ByteSource, _ context: HandlerContext) throws {
    let isWide = Charset(sniffing: try source.peek(64)) != nil
    input = LineBuffer(isWide ? try source.decodingText(context) : source, limit: context.value(of: .valueSize))
    self.context = context
  }

  /// The next line that is not blank. With `skims`, only `BEGIN`, `END` and `UID` need be read.
  mutating func next(skims: Bool) throws -> Line? {
    if skims {
      try input.skipLines { $0.isASCIILetter && !$0.isOne(of: "BEUbeu") }
      number = input.linesRead
    }
    repeat {
      guard let start = try input.readUnfolded(into: &line) else { return nil }
      number = start
      if line.first?.isASCIILetter != true { trimStart() }
    } while line.isEmpty
    guard var property = try line.withUnsafeBufferPointer({ try Self.property(in: $0, at: number, &heads, context) })
    else { return .stray(try line.withUnsafeBufferPointer { try Self.text(of: $0, at: number, context) }) }
    if property.head.isQuotedPrintable { try decodeQuotedPrintable(in: &property) }
    return .property(property)
  }

  /// Files that were joined each bring their own mark, and some end in padding.
  private mutating func trimStart() {
    while line.starts(with: [UInt8].utf8ByteOrderMark) { line.removeFirst([UInt8].utf8ByteOrderMark.count) }
    line.removeFirst(line.prefix { $0 <= .space }.count)
  }

  private static func property(
    in line: UnsafeBufferPointer<UInt8>, at number: Int, _ heads: inout [CalendarProperty.Head?],
    _ context: HandlerContext
  ) throws -> CalendarProperty? {
    guard let colon = ContentLine.endOfHead(in: line) else { return nil }
    let start = UnsafeBufferPointer(rebasing: line[..<colon])
    let slot = Int(start.reduce(UInt8(0)) { $0 &* 31 &+ $1 })
    if heads[slot]?.spelling?.withUnsafeBufferPointer({ $0.hasBytes(of: start) }) != true {
      heads[slot] = CalendarProperty.Head(reading: try text(of: start, at: number, context))
    }
    guard let head = heads[slot] else { return nil }
    let value = try text(of: UnsafeBufferPointer(rebasing: line[(colon + 1)...]), at: number, context)
    return CalendarProperty(head: head, value: value)
  }

  private static func text(of bytes: UnsafeBufferPointer<UInt8>, at number: Int, _ context: HandlerContext) throws
    -> String
  {
    // Validating takes ten times as long as this.
    if bytes.reduce(0, |).isASCII { return String(decoding: bytes, as: UTF8.self) }
    if let text = String(validating: bytes, as: UTF8.self) { return text }
    return try Array(bytes).decodingText(label: context.value(of: .encoding)?.name, line: number, context)
  }

  /// Old programs spell texts as vCalendar 1.0 did.
  private mutating func decodeQuotedPrintable(in property: inout CalendarProperty) throws {
    var bytes = Array(property.value.utf8)
    while bytes.last == .equalsSign, try input.has(1), !input.buffer[input.position...].starts(with: "END:V".utf8) {
      bytes.removeLast()
      try input.appendPhysicalLine(to: &bytes)
    }
    let text = try bytes.decodingQuotedPrintable().decodingText(label: property["CHARSET"], line: number, context)
    property.value = text.lines.joined(separator: "\\n")
    property.parameters.removeAll { $0.isQuotedPrintable || $0.name == "CHARSET" }
    context.report(.repaired, .calendarStructure, "decoded \(property.name) from quoted-printable", line: number)
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Without an early way out, the loop takes many bytes at a step.
  fileprivate func hasBytes(of other: Self) -> Bool {
    guard count == other.count else { return false }
    var difference: UInt8 = 0
    for index in indices { difference |= self[index] ^ other[index] }
    return difference == 0
  }
}
