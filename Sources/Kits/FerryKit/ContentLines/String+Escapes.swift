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
    withBytes { bytes in
      guard var backslash = bytes.firstIndex(of: .backslash, from: 0) else { return self }
      return String(unsafeUninitializedCapacity: bytes.count) { result in
        var count = 0
        var start = 0
        while backslash + 1 < bytes.count {
          let next = bytes[backslash + 1]
          let end = next.isEscapable ? backslash : backslash + 1
          count = result[count...].initialize(fromContentsOf: Bytes(rebasing: bytes[start..<end]))
          result[count] = next.asciiLowercased == .lineBreakLetter ? .lineFeed : next
          count += 1
          start = backslash + 2
          backslash = bytes.firstIndex(of: .backslash, from: start) ?? bytes.count
        }
        return result[count...].initialize(fromContentsOf: Bytes(rebasing: bytes[start...]))
      }
    }
  }

  /// The pieces between the separators that are not escaped. They keep their escapes.
  @_spi(Plugins) public func split(unescaped separator: UInt8) -> [String] {
    withBytes { bytes in
      let mostPieces = bytes.count { $0 == separator } + 1
      guard mostPieces > 1 else { return [self] }
      var pieces: [String] = []
      pieces.reserveCapacity(mostPieces)
      var start = 0
      var index = 0
      while index < bytes.count {
        let isEscape = bytes[index] == .backslash && index + 1 < bytes.count && bytes[index + 1].isEscapable
        if bytes[index] == separator {
          pieces.append(index == start ? "" : bytes.string(in: start..<index))
          start = index + 1
        }
        index += isEscape ? 2 : 1
      }
      pieces.append(bytes.string(in: start..<bytes.count))
      return pieces
    }
  }

  /// Calls `body` with each byte that is not an escape's backslash.
  @_spi(Plugins) @inlinable @inline(__always) public func forEachUnit(_ body: (UInt8, _ isEscaped: Bool) -> Void) {
    withBytes { bytes in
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
