@_spi(Plugins) import FerryBasics

extension UInt8 {
  /// The letter that makes a line break of a backslash or a caret.
  @_spi(Plugins) @inlinable public static var lineBreakLetter: UInt8 { UInt8(ascii: "n") }

  /// Whether the name of a property or a parameter may have this byte.
  @_spi(Plugins) @inlinable public var isNameByte: Bool {
    isASCIILetter || isASCIIDigit || self == .hyphen || self == .underscore
  }

  /// Whether a backslash before this byte is an escape. Before any other, it is a backslash.
  @_spi(Plugins) @inlinable public var isEscapable: Bool {
    self.asciiLowercased == .lineBreakLetter || self == .backslash || self == .comma || self == .semicolon
      || self == .colon || self == .quote
  }
}

// The backslash escapes of vCard and iCalendar.
extension String {
  /// The text as a content line's value.
  @_spi(Plugins) public var escaped: String {
    guard containsByte(where: { $0.isOne(of: "\n\r\\,;") }) else { return self }
    var result: [UInt8] = []
    result.reserveCapacity(utf8.count * 2)
    var wasReturn: Bool = false
    for byte in utf8 {
      switch byte {
      case .lineFeed where wasReturn: break
      case .lineFeed, .carriageReturn: result += "\\n".utf8
      case .backslash, .comma, .semicolon:
        result.append(.backslash)
        result.append(byte)
      default: result.append(byte)
      }
      wasReturn = byte == .carriageReturn
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// The text that a content line's value stands for.
  @_spi(Plugins) public var unescaped: String {
    guard containsByte(where: { $0 == .backslash }) else { return self }
    var result: [UInt8] = []
    result.reserveCapacity(utf8.count)
    var text = self
    text.withUTF8 { bytes in
      var start = 0
      while let backslash = bytes.firstIndex(of: .backslash, from: start), backslash + 1 < bytes.count {
        let next = bytes[backslash + 1]
        result += bytes[start..<backslash]
        if !next.isEscapable { result.append(.backslash) }
        result.append(next.asciiLowercased == .lineBreakLetter ? .lineFeed : next)
        start = backslash + 2
      }
      result += bytes[start...]
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// The pieces between the separators that are not escaped. They keep their escapes.
  @_spi(Plugins) public func split(unescaped separator: UInt8) -> [String] {
    guard containsByte(where: { $0 == separator }) else { return [self] }
    guard containsByte(where: { $0 == .backslash }) else { return split(atEvery: separator) }
    var pieces: [String] = []
    var piece: [UInt8] = []
    piece.reserveCapacity(utf8.count)
    forEachUnit { byte, isEscaped in
      guard byte != separator || isEscaped else {
        pieces.append(String(decoding: piece, as: UTF8.self))
        return piece.removeAll(keepingCapacity: true)
      }
      if isEscaped || byte == .backslash { piece.append(.backslash) }
      piece.append(byte)
    }
    pieces.append(String(decoding: piece, as: UTF8.self))
    return pieces
  }

  func split(atEvery separator: UInt8) -> [String] {
    var text = self
    return text.withUTF8 { bytes in
      var pieces: [String] = []
      pieces.reserveCapacity(bytes.count { $0 == separator } + 1)
      var start = 0
      while start <= bytes.count {
        let end = bytes.firstIndex(of: separator, from: start) ?? bytes.count
        pieces.append(end == start ? "" : String(decoding: bytes[start..<end], as: UTF8.self))
        start = end + 1
      }
      return pieces
    }
  }

  /// Calls `body` with each byte that is not an escape's backslash.
  @_spi(Plugins) @inlinable @inline(__always) public func forEachUnit(_ body: (UInt8, _ isEscaped: Bool) -> Void) {
    var text = self
    text.withUTF8 { bytes in
      var index = 0
      while index < bytes.count {
        let isEscaped = bytes[index] == .backslash && index + 1 < bytes.count && bytes[index + 1].isEscapable
        index += isEscaped ? 2 : 1
        body(bytes[index - 1], isEscaped)
      }
    }
  }

  /// The items between the commas of a value or a component.
  @_spi(Plugins) public var unescapedItems: [String] {
    containsByte { $0 == .comma || $0 == .backslash } ? split(unescaped: .comma).map(\.unescaped) : [self]
  }
}
