@_spi(Plugins) import FerryKit

extension UInt8 {
  /// Whether a backslash before this byte is an escape. Before any other, it is a backslash.
  var isEscapable: Bool {
    self.asciiLowercased == .lineBreakLetter || self == .backslash || self == .comma || self == .semicolon
      || self == .colon || self == .quote
  }
}

extension String {
  var escaped: String {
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

  var unescaped: String {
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
  func split(unescaped separator: UInt8) -> [String] {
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

  private func split(atEvery separator: UInt8) -> [String] {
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

extension String {
  /// How many of the components between the semicolons are not empty.
  var filledComponentCount: Int {
    var count = 0
    var isInComponent = false
    forEachUnit { byte, isEscaped in
      let isContent = byte != .semicolon || isEscaped
      if isContent && !isInComponent { count += 1 }
      isInComponent = isContent
    }
    return count
  }

  /// The one component that is not empty, with its escapes, unless there are several or none.
  var onlyComponent: String? {
    filledComponentCount == 1 ? split(unescaped: .semicolon).first { !$0.isEmpty } : nil
  }

  /// The items of a component as one text, with a space between them.
  var spacedItems: String { containsByte { $0 == .comma } ? unescapedItems.joined(separator: " ") : unescaped }

  /// The items between the commas of a value or a component.
  var unescapedItems: [String] {
    containsByte { $0 == .comma || $0 == .backslash } ? split(unescaped: .comma).map(\.unescaped) : [self]
  }
}
