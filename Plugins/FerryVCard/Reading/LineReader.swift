@_spi(Plugins) import FerryKit

/// Splits bytes into content lines, undoing folds and quoted-printable's soft breaks.
struct LineReader {
  /// Writers break quoted-printable at about 75 bytes, so a soft break on a line shorter than this is suspect.
  private static let shortLine: Int = 60

  /// The current line, until the next is read.
  private(set) var line: [UInt8] = []
  /// Where it starts in the file.
  private(set) var number: Int = 0

  /// Whether it ends in a soft break that was not followed.
  private(set) var hasStrayBreak: Bool = false

  /// Whether its soft breaks were followed by folds, whose blanks were taken out.
  private(set) var hasFoldedBreaks: Bool = false

  private let source: ByteSource
  private let limit: Int
  private var buffer: [UInt8] = []
  private var position: Int = 0
  private var isAtEnd: Bool = false
  private var linesRead: Int = 0
  /// The indentation of a pasted card's `BEGIN`, which its other lines are taken to share.
  private var margin: Int = 0

  init(_ source: ByteSource, limit: Int) {
    self.source = source
    self.limit = limit
  }

  mutating func next() throws -> Bool {
    line.removeAll(keepingCapacity: true)
    while line.isEmpty {
      guard try has(1) else { return false }
      number = linesRead + 1
      try appendPhysicalLine()
    }
    if line[0] <= .space, let start = line.firstIndex(where: { $0 > .space }) {
      line.removeFirst(start)
      if line.spells("BEGIN:VCARD") { margin = start }
    }
    var isQuotedPrintable = false
    var physicalStart = 0
    hasStrayBreak = false
    hasFoldedBreaks = false
    // Where the line goes on after each soft break.
    var breaks: [Int] = []
    while try has(margin + 12) || position < buffer.count {
      // The parameters may themselves be folded, so a no is not final.
      if margin == 0, let end = line.last, end != .equalsSign, end > .space, buffer[position] > .space { break }
      let last = line.lastIndex { $0 != .space && $0 != .tab } ?? 0
      let endsInEquals = last < line.count && line[last] == .equalsSign
      if endsInEquals && !isQuotedPrintable {
        isQuotedPrintable = line.prefix(4096).withUnsafeBufferPointer(\.declaresQuotedPrintable)
      }
      let indent = buffer[position...].prefix(margin + 1).prefix { $0 == .space || $0 == .tab }.count
      if endsInEquals, isQuotedPrintable, line.count - physicalStart < Self.shortLine,
        !line[..<last].suffix(3).elementsEqual("=0A".utf8), try isPropertyNext()
      {
        // A soft break on so short a line continues nothing.
        hasStrayBreak = true
        break
      }
      physicalStart = line.count
      // Samsung breaks its encoded labels as it does values.
      if endsInEquals, indent == 0, !line.prefix(4096).contains(.colon),
        line.prefix(4096).firstRange(of: Array("X-CUSTOM(".utf8)) != nil
      {
        line.removeLast(line.count - last)
      } else if endsInEquals, isQuotedPrintable,
        !Array(buffer[position...].dropFirst(min(indent, margin)).prefix(10).prefix { $0 >= .space }).spells(
          "END:VCARD")
      {
        line.removeLast(line.count - last)
        breaks.append(line.count)
        position += min(indent, margin)
      } else if indent > margin {
        position += margin + 1
      } else {
        break
      }
      try appendPhysicalLine()
    }
    if !breaks.isEmpty { unfold(after: breaks) }
    return true
  }

  /// A blank after a soft break is text, unless one follows every break or parts the bytes of a character.
  private mutating func unfold(after breaks: [Int]) {
    let blanks = breaks.filter { $0 < line.count && (line[$0] == .space || line[$0] == .tab) }
    let partsCharacter = blanks.contains { blank in
      Array(line[(blank + 1)...].prefix("=B3".count)).decodingQuotedPrintable().first?.continuesUTF8Character == true
    }
    guard blanks.count == breaks.count, blanks.count > 1 || partsCharacter else { return }
    let unwanted = Set(blanks)
    line = line.indices.filter { !unwanted.contains($0) }.map { line[$0] }
    hasFoldedBreaks = true
  }

  private mutating func isPropertyNext() throws -> Bool {
    _ = try has(16)
    let name = buffer[position...].prefix(15).prefix { $0.isASCIIUppercase }
    return name.endIndex < buffer.count && [.colon, .semicolon].contains(buffer[name.endIndex])
      && Header(String(decoding: name, as: UTF8.self))?.property.isStandard == true
  }

  /// A line ends at LF, or at a CR that no LF follows. iPhones have written CR CR LF.
  private mutating func appendPhysicalLine() throws {
    while try has(1) {
      let end = Self.append(buffer, from: position, to: &line)
      position = end
      guard line.count <= limit else { throw Limit.valueSize.error(at: limit, line: number) }
      if end < buffer.count { break }
    }
    linesRead += 1
    guard try has(4) || position < buffer.count else { return }
    var end = position
    while end < buffer.count && end < position + 3 && buffer[end] == .carriageReturn { end += 1 }
    position = end < buffer.count && buffer[end] == .lineFeed ? end + 1 : position + 1
  }

  /// Appends up to the next line end, and returns where that is.
  private static func append(_ buffer: [UInt8], from start: Int, to line: inout [UInt8]) -> Int {
    buffer.withUnsafeBufferPointer { bytes in
      let end = bytes.firstIndex(ofAny: .lineFeed, .carriageReturn, from: start) ?? bytes.count
      line += Bytes(rebasing: bytes[start..<end])
      return end
    }
  }

  @inline(__always) private mutating func has(_ count: Int) throws -> Bool {
    try position + count <= buffer.count || refill(count)
  }

  private mutating func refill(_ count: Int) throws -> Bool {
    while position + count > buffer.count && !isAtEnd {
      let chunk = try source.read()
      buffer = buffer[position...] + (chunk ?? [])
      position = 0
      isAtEnd = chunk == nil
    }
    return position + count <= buffer.count
  }
}

extension [UInt8] {
  /// Whether this is `word` but for case, blanks and padding.
  func spells(_ word: StaticString) -> Bool {
    guard count >= word.utf8CodeUnitCount, count < 4096,
      self[0].asciiLowercased == word.utf8Start.pointee.asciiLowercased
    else {
      return false
    }
    return word.withUTF8Buffer {
      lazy.filter { $0 > .space }.elementsEqual($0) { $0.asciiLowercased == $1.asciiLowercased }
    }
  }
}

extension Bytes {
  fileprivate var declaresQuotedPrintable: Bool {
    Header.end(in: self).flatMap { Header(Bytes(rebasing: self[..<$0]).string) }?.isQuotedPrintable ?? false
  }
}
