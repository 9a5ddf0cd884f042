@_spi(Plugins) import FerryKit

/// The database's rules for content.
struct Magic: Sendable {
  struct Section {
    let priority: Int
    let type: String
    fileprivate var rules: [Rule] = []
  }

  /// Bytes that stand at one of some offsets. A rule matches if it does and, where it has children, one of them does.
  fileprivate struct Rule {
    let depth: Int
    let offset: Int
    var value: [UInt8]
    var mask: [UInt8]?
    var offsetCount: Int = 1

    func matches(_ bytes: [UInt8]) -> Bool {
      let end = min(offset + offsetCount, bytes.count - value.count + 1)
      return offset < end
        && (offset..<end).contains { start in
          value.indices.allSatisfy { (bytes[start + $0] ^ value[$0]) & (mask?[$0] ?? .max) == 0 }
        }
    }
  }

  private static let signature: [UInt8] = Array("MIME-Magic\0\n".utf8)
  private static let discardMark: [UInt8] = Array("__NOMAGIC__".utf8)

  private var sections: [Section] = []

  /// Reads `magic` files, each as far as it is sound.
  init(_ files: [[UInt8]]) {
    var discarded: Set<String> = []
    for file in files where file.starts(with: Self.signature) {
      var parser = Parser(rest: file.dropFirst(Self.signature.count))
      var own: [Section] = []
      while let section = parser.section() { own.append(section) }
      sections += own.filter { !discarded.contains($0.type) }
      discarded.formUnion(own.filter { $0.rules.contains { $0.value == Self.discardMark } }.map(\.type))
    }
    sections.sort { $0.priority > $1.priority }
  }

  func match(_ bytes: [UInt8]) -> Section? {
    sections.first { section in
      // The rules are in document order, so a match is a chain of them down to one without children.
      var matchedDepth = 0
      for (index, rule) in section.rules.enumerated() where rule.depth <= matchedDepth {
        matchedDepth = rule.depth
        guard rule.matches(bytes) else { continue }
        guard index + 1 < section.rules.count, section.rules[index + 1].depth > rule.depth else { return true }
        matchedDepth += 1
      }
      return false
    }
  }
}

private struct Parser {
  var rest: ArraySlice<UInt8>

  /// `[priority:type]`, and its rules.
  mutating func section() -> Magic.Section? {
    guard take("["), let priority = number(), take(":") else { return nil }
    let type = rest.prefix { $0 != .rightBracket }
    rest = rest.dropFirst(type.count + "]\n".utf8.count)
    var section = Magic.Section(priority: priority, type: String(decoding: type, as: UTF8.self))
    while let first = rest.first, first != .leftBracket {
      guard let rule = rule() else { return nil }
      section.rules.append(rule)
    }
    return section
  }

  /// `[depth]>offset=LLvalue[&mask][~wordsize][+range]`, where LL is the value's length in two bytes.
  private mutating func rule() -> Magic.Rule? {
    let depth = number() ?? 0
    guard take(">"), let offset = number(), take("="), let length = bytes(2)?.reduce(0, { $0 << 8 | Int($1) }),
      let value = bytes(length)
    else { return nil }
    var rule = Magic.Rule(depth: depth, offset: offset, value: value)
    if take("&") { rule.mask = bytes(length) }
    if take("~"), let size = number(), size > 1, length.isMultiple(of: size), 1.littleEndian == 1 {
      // Such words are in the machine's own order.
      let swapped: ([UInt8]) -> [UInt8] = { bytes in
        stride(from: 0, to: length, by: size).flatMap { bytes[$0..<$0 + size].reversed() }
      }
      rule.value = swapped(value)
      rule.mask = rule.mask.map(swapped)
    }
    if take("+") { rule.offsetCount = number() ?? 1 }
    // A later version may add to the line.
    rest = rest.drop { $0 != .lineFeed }
    return take("\n") ? rule : nil
  }

  private mutating func take(_ mark: Unicode.Scalar) -> Bool {
    guard rest.first == UInt8(ascii: mark) else { return false }
    rest = rest.dropFirst()
    return true
  }

  private mutating func bytes(_ count: Int) -> [UInt8]? {
    guard rest.count >= count else { return nil }
    defer { rest = rest.dropFirst(count) }
    return Array(rest.prefix(count))
  }

  /// Up to nine digits, so that sums of two cannot overflow.
  private mutating func number() -> Int? {
    let digits = rest.prefix(9).prefix(while: \.isASCIIDigit)
    rest = rest.dropFirst(digits.count)
    return Int(String(decoding: digits, as: UTF8.self))
  }
}
