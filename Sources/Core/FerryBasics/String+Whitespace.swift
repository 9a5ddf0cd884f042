extension String {
  /// The text without white space at either end.
  public var trimmed: String {
    if utf8.first?.isVisibleASCII == true, utf8.last?.isVisibleASCII == true { return self }
    guard unicodeScalars.first?.isSpace == true || unicodeScalars.last?.isSpace == true else { return self }
    guard let first = unicodeScalars.firstIndex(where: { !$0.isSpace }),
      let last = unicodeScalars.lastIndex(where: { !$0.isSpace })
    else { return "" }
    return String(unicodeScalars[first...last])
  }

  /// The text, unless it is empty or only white space.
  public var nonBlank: String? {
    if utf8.first?.isVisibleASCII == true { return self }
    return unicodeScalars.allSatisfy { $0.isSpace } ? nil : self
  }

  /// Whether it has more Unicode scalars than this. A count of bytes would allow fewer letters in most scripts.
  @_spi(Plugins) public func isLonger(than most: Int) -> Bool {
    utf8.count > most && !unicodeScalars.dropFirst(most).isEmpty
  }

  /// Whether it has more than one line.
  @_spi(Plugins) public var hasLineEnds: Bool { withBytes { $0.lineEnd(from: 0) != nil } }

  /// The text with a line feed for each of its line ends.
  @_spi(Plugins) public var withPlainLineEnds: String {
    let isPlain = withBytes { bytes in
      var start = 0
      while let end = bytes.lineEnd(from: start) {
        guard bytes[end.lowerBound] == .lineFeed else { return false }
        start = end.upperBound
      }
      return true
    }
    return isPlain ? self : lines.joined(separator: "\n")
  }

  /// The lines, whatever ends them, with the empty ones.
  @_spi(Plugins) public var lines: [String] {
    withBytes { bytes in
      var lines: [String] = []
      lines.reserveCapacity(bytes.count { $0 == .lineFeed } + 1)
      var start = 0
      while let end = bytes.lineEnd(from: start) {
        lines.append(bytes.string(in: start..<end.lowerBound))
        start = end.upperBound
      }
      lines.append(start == 0 ? self : bytes.string(in: start..<bytes.count))
      return lines
    }
  }
}

// The work is done on `String`, because generic code is not specialized across modules.
extension StringProtocol {
  /// The text without white space at either end.
  @inlinable public var trimmed: String { String(self).trimmed }

  /// The text, unless it is empty or only white space.
  @inlinable public var nonBlank: String? { String(self).nonBlank }

  /// The lines, whatever ends them, with the empty ones.
  @_spi(Plugins) @inlinable public var lines: [String] { String(self).lines }
}

extension Bytes {
  private static let longLineEnds: [[UInt8]] = ["\r\n", "\u{85}", "\u{2028}", "\u{2029}"].map { Array($0.utf8) }

  fileprivate func lineEnd(from start: Int) -> Range<Int>? {
    var next = start
    while next < count {
      // The rare ends past ASCII start with one of the last two.
      let index = firstIndex(from: next) { $0.within("\n", through: "\r") | $0.equal(0xC2) | $0.equal(0xE2) }
      guard index < count else { break }
      if self[index] != .lineFeed, let end = Self.longLineEnds.first(where: { self[index...].starts(with: $0) }) {
        return index..<index + end.count
      }
      if self[index].isASCII { return index..<index + 1 }
      next = index + 1
    }
    return nil
  }
}

extension Unicode.Scalar {
  /// Whether this is white space. It is the same as `properties.isWhitespace`, without the slow search of a table.
  @_spi(Plugins) @inlinable public var isSpace: Bool {
    switch value {
    case 0x09...0x0D, 0x20, 0x85, 0xA0, 0x1680, 0x2000...0x200A, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000: true
    default: false
    }
  }

}

extension UInt8 {
  fileprivate var isVisibleASCII: Bool { self > .space && isASCII }
}
