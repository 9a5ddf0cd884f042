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

  private var input: LineBuffer
  /// The indentation of a pasted card's `BEGIN`, which its other lines are taken to share.
  private var margin: Int = 0

  init(_ source: ByteSource, limit: Int) {
    input = LineBuffer(source, limit: limit)
  }

  mutating func next() throws -> Bool {
    line.removeAll(keepingCapacity: true)
    while line.isEmpty {
      guard try input.has(1) else { return false }
      number = input.linesRead + 1
      try input.appendPhysicalLine(to: &line)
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
    while try input.has(margin + 12) || input.position < input.buffer.count {
      // The parameters may themselves be folded, so a no is not final.
      if margin == 0, let end = line.last, end != .equalsSign, end > .space, input.buffer[input.position] > .space {
        break
      }
      let last = line.lastIndex { $0 != .space && $0 != .tab } ?? 0
      let endsInEquals = last < line.count && line[last] == .equalsSign
      if endsInEquals && !isQuotedPrintable {
        isQuotedPrintable = line.prefix(4096).withUnsafeBufferPointer(\.declaresQuotedPrintable)
      }
      let indent = input.buffer[input.position...].prefix(margin + 1).prefix { $0 == .space || $0 == .tab }.count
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
        !Array(input.buffer[input.position...].dropFirst(min(indent, margin)).prefix(10).prefix { $0 >= .space })
          .spells(
            "END:VCARD")
      {
        line.removeLast(line.count - last)
        breaks.append(line.count)
        input.position += min(indent, margin)
      } else if indent > margin {
        input.position += margin + 1
      } else {
        break
      }
      try input.appendPhysicalLine(to: &line)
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
    _ = try input.has(16)
    let name = input.buffer[input.position...].prefix(15).prefix { $0.isASCIIUppercase }
    return name.endIndex < input.buffer.count && [.colon, .semicolon].contains(input.buffer[name.endIndex])
      && Header(String(decoding: name, as: UTF8.self))?.property.isStandard == true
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
    ContentLine.endOfHead(in: self).flatMap { Header(Bytes(rebasing: self[..<$0]).string) }?.isQuotedPrintable ?? false
  }
}
