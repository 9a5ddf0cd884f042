@_spi(Plugins) import FerryBasics

/// The syntax of `NAME;PARAMETER=a,b:value`, which vCard and iCalendar share.
@_spi(Plugins) public enum ContentLine {
  /// How many bytes a line has at most before it is folded.
  @inlinable public static var width: Int { 75 }

  /// Where the first colon outside quotes stands. A quote that is never closed is an ordinary character.
  public static func endOfHead(in line: UnsafeBufferPointer<UInt8>) -> Int? {
    var start = 0
    while let index = line.firstIndex(ofAny: .colon, .quote, from: start) {
      if line[index] == .colon { return index }
      start = index + 1
      if let close = line.firstIndex(of: .quote, from: start), line[close...].contains(.colon) { start = close + 1 }
    }
    return nil
  }

  /// Adds a parameter's value, with the quotation marks and the escapes that it needs.
  public static func append(parameterValue value: String, to line: inout [UInt8]) {
    guard !value.utf8.allSatisfy(\.isNameByte) else {
      line += value.utf8
      return
    }
    let isQuoted = value.utf8.contains { $0 == .colon || $0 == .semicolon || $0 == .comma } || value.trimmed != value
    if isQuoted { line.append(.quote) }
    for byte in value.lines.joined(separator: "\n").utf8 {
      switch byte {  // RFC 6868
      case .lineFeed: line += "^n".utf8
      case .quote: line += "^'".utf8
      case .caret: line += "^^".utf8
      default: line.append(byte)
      }
    }
    if isQuoted { line.append(.quote) }
  }

  /// Ends the line that starts at an index, and folds it if it is long.
  @inlinable public static func endLine(from start: Int, in bytes: inout [UInt8]) {
    guard bytes.count - start <= width else {
      let line = Array(bytes[start...])
      bytes.removeLast(line.count)
      return fold(line, into: &bytes)
    }
    bytes.append(.carriageReturn)
    bytes.append(.lineFeed)
  }

  /// Writes a line, broken at 75 octets, but never inside a character or in its first `headSize` bytes.
  public static func fold(_ line: [UInt8], after headSize: Int = 0, into bytes: inout [UInt8]) {
    var start = 0
    var room = max(width, headSize)
    while line.count - start > room {
      var end = start + room
      while line[end].continuesUTF8Character { end -= 1 }
      bytes += line[start..<end]
      bytes += "\r\n ".utf8
      start = end
      room = width - 1
    }
    line.withUnsafeBufferPointer { bytes += UnsafeBufferPointer(rebasing: $0[start...]) }
    bytes.append(.carriageReturn)
    bytes.append(.lineFeed)
  }
}

extension [UInt8] {
  /// An `=` that starts no byte stays as it is, but for a last one.
  @_spi(Plugins) public func decodingQuotedPrintable() -> [UInt8] {
    var result: [UInt8] = []
    var index: Int = 0
    while index < count {
      if self[index] == .equalsSign, index + 2 < count, let high = self[index + 1].hexDigitValue,
        let low = self[index + 2].hexDigitValue
      {
        result.append(high << 4 | low)
        index += 3
      } else {
        if self[index] != .equalsSign || index + 1 < count { result.append(self[index]) }
        index += 1
      }
    }
    return result
  }
}

extension String {
  /// The pieces between the separators that stand outside quotation marks.
  @_spi(Plugins) public func split(outsideQuotes separator: UInt8) -> [String] {
    withBytes { bytes in
      var pieces: [String] = []
      pieces.reserveCapacity(bytes.count { $0 == separator } + 1)
      var start = 0
      var next = 0
      while let index = bytes.firstIndex(ofAny: separator, .quote, from: next) {
        next = index + 1
        if bytes[index] == separator {
          pieces.append(bytes.string(in: start..<index))
          start = next
        } else if let close = bytes.firstIndex(of: .quote, from: next) {
          next = close + 1
        }
      }
      pieces.append(bytes.string(in: start..<bytes.count))
      return pieces
    }
  }

  /// A parameter's value without the escapes of RFC 6868.
  @_spi(Plugins) public var withoutCarets: String {
    guard utf8.contains(.caret) else { return self }
    var result: [UInt8] = []
    var isEscape: Bool = false
    for byte in utf8 {
      let meant: UInt8? =
        switch byte {
        case _ where !isEscape: nil
        case .lineBreakLetter: .lineFeed
        case .apostrophe: .quote
        case .caret: .caret
        default: nil
        }
      if let meant { result[result.count - 1] = meant } else { result.append(byte) }
      isEscape = meant == nil && byte == .caret
    }
    return String(decoding: result, as: UTF8.self)
  }
}
