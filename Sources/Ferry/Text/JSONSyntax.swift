/// Finds where a JSON text goes wrong, which `JSONDecoder` says only on Apple's platforms.
struct JSONSyntax {
  private let bytes: [UInt8]
  private var index: Int = 0

  /// The first fault of structure, and its line.
  static func fault(in data: Data) -> (detail: String, line: Int)? {
    var syntax = JSONSyntax(bytes: Array(data))
    guard !syntax.isSound() else { return nil }
    let rest = syntax.bytes[syntax.index...].prefix(20).prefix { $0 != 10 && $0 != 13 }
    let found =
      rest.isEmpty
      ? "the line ends inside a string" : "did not expect '\(String(decoding: rest, as: UTF8.self).excerpt)'"
    return (
      syntax.index == syntax.bytes.count ? "it ends too soon" : found, 1 + syntax.bytes.lineFeeds(in: 0..<syntax.index)
    )
  }

  private mutating func isSound() -> Bool {
    var closers: [Unicode.Scalar] = []
    while true {
      guard closers.last != "}" || (takeString() && take(":")) else { return false }
      if let closer: Unicode.Scalar = take("[") ? "]" : take("{") ? "}" : nil {
        guard take(closer) else {
          closers.append(closer)
          continue
        }
      } else {
        guard peek() == 34 ? takeString() : takeWord() else { return false }
      }
      while let closer = closers.last, take(closer) { closers.removeLast() }
      guard !closers.isEmpty else { return peek() == nil }
      guard take(",") else { return false }
    }
  }

  /// The next byte after any blanks.
  private mutating func peek() -> UInt8? {
    index = bytes[index...].firstIndex { ![9, 10, 13, 32].contains($0) } ?? bytes.count
    return bytes[index...].first
  }

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard peek() == UInt8(ascii: mark) else { return false }
    index += 1
    return true
  }

  private mutating func takeString() -> Bool {
    guard take("\"") else { return false }
    while index < bytes.count, bytes[index] >= 32 {
      let byte = bytes[index]
      index = min(index + (byte == 92 ? 2 : 1), bytes.count)
      if byte == 34 { return true }
    }
    return false
  }

  private mutating func takeWord() -> Bool {
    let word = bytes[index...].prefix { $0 > 32 && !",]}".utf8.contains($0) }
    let text = String(decoding: word, as: UTF8.self)
    guard ["true", "false", "null"].contains(text) || Double(text)?.isFinite == true else { return false }
    index = word.endIndex
    return true
  }
}
