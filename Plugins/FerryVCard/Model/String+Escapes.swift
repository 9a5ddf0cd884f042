import FerryKit

extension UInt8 {
  /// Whether a backslash before this byte is an escape. Before any other, it is a backslash.
  var isEscapable: Bool {
    self.asciiLowercased == .lineBreakLetter || self == .backslash || self == .comma || self == .semicolon
      || self == .colon || self == .quote
  }
}

extension String {
  var escaped: String {
    var result: [UInt8] = []
    var wasReturn: Bool = false
    for byte in utf8 {
      switch byte {
      case .lineFeed where wasReturn: break
      case .lineFeed, .carriageReturn: result += "\\n".utf8
      case .backslash, .comma, .semicolon: result += [.backslash, byte]
      default: result.append(byte)
      }
      wasReturn = byte == .carriageReturn
    }
    return String(decoding: result, as: UTF8.self)
  }

  var unescaped: String {
    guard utf8.contains(.backslash) else { return self }
    var result: [UInt8] = []
    forEachUnit { byte, isEscaped in
      let isBreak = isEscaped && byte.asciiLowercased == .lineBreakLetter
      result.append(isBreak ? .lineFeed : byte)
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// The pieces between the separators that are not escaped. They keep their escapes.
  func split(unescaped separator: UInt8) -> [String] {
    guard utf8.contains(separator) else { return [self] }
    var pieces: [[UInt8]] = [[]]
    forEachUnit { byte, isEscaped in
      if byte == separator && !isEscaped { return pieces.append([]) }
      pieces[pieces.count - 1] += isEscaped || byte == .backslash ? [.backslash, byte] : [byte]
    }
    return pieces.map { String(decoding: $0, as: UTF8.self) }
  }

  /// Calls `body` with each byte that is not an escape's backslash.
  @inline(__always) func forEachUnit(_ body: (UInt8, _ isEscaped: Bool) -> Void) {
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
}
