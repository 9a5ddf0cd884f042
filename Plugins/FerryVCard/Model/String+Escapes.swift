import FerryGist

extension UInt8 {
  /// Whether a backslash before this byte is an escape. Before any other, it is a backslash.
  var isEscapable: Bool { self | 32 == 110 || self == 92 || self == 44 || self == 59 || self == 58 || self == 34 }
}

extension String {
  var escaped: String {
    var (result, wasReturn): ([UInt8], Bool) = ([], false)
    for byte in utf8 {
      switch byte {
      case 10 where wasReturn: break
      case 10, 13: result += [92, 110]
      case 92, 44, 59: result += [92, byte]
      default: result.append(byte)
      }
      wasReturn = byte == 13
    }
    return String(decoding: result, as: UTF8.self)
  }

  var unescaped: String {
    guard utf8.contains(92) else { return self }
    var result: [UInt8] = []
    forEachUnit { byte, isEscaped in result.append(isEscaped && byte | 32 == 110 ? 10 : byte) }
    return String(decoding: result, as: UTF8.self)
  }

  /// The pieces between the separators that are not escaped. They keep their escapes.
  func split(unescaped separator: UInt8) -> [String] {
    guard utf8.contains(separator) else { return [self] }
    var pieces: [[UInt8]] = [[]]
    forEachUnit { byte, isEscaped in
      if byte == separator && !isEscaped { return pieces.append([]) }
      pieces[pieces.count - 1] += isEscaped || byte == 92 ? [92, byte] : [byte]
    }
    return pieces.map { String(decoding: $0, as: UTF8.self) }
  }

  /// Calls `body` with each byte that is not an escape's backslash.
  @inline(__always) func forEachUnit(_ body: (UInt8, _ isEscaped: Bool) -> Void) {
    var text = self
    text.withUTF8 { bytes in
      var index = 0
      while index < bytes.count {
        let isEscaped = bytes[index] == 92 && index + 1 < bytes.count && bytes[index + 1].isEscapable
        index += isEscaped ? 2 : 1
        body(bytes[index - 1], isEscaped)
      }
    }
  }
}
