@_spi(Plugins) import FerryBasics

/// Turns chunks of text in any encoding into UTF-8.
struct TextDecoder {
  /// How many bytes, from the first beyond ASCII, must be valid UTF-8 to overrule a label.
  private static let evidenceSize: Int = 4096
  /// A text of fewer bytes, such as one name, may be valid UTF-8 by chance.
  private static let shortTextSize: Int = 64
  private static let longestCharacter: Int = 4
  private static let surrogatePairSize: Int = 6

  private enum Mode {
    /// UTF-8, in which a stray byte is Windows-1252.
    case utf8
    case windows1252
    case converting(Iconv, name: String)
    /// A legacy label that no byte beyond ASCII has put to the test yet.
    case distrusting(Charset)
  }

  private let context: HandlerContext
  private let label: String
  private var mode: Mode = .utf8
  private var carried: [UInt8] = []
  private var line: Int
  private var size: Int = 0
  private var isAtStart: Bool = true

  init(start: [UInt8], label: String?, line: Int = 1, context: HandlerContext) throws {
    self.line = line
    self.context = context
    self.label = label?.excerpt ?? ""
    let declared = label.flatMap(Charset.init)
    let wide = Charset(sniffing: start)
    var truth: String?
    if let wide {
      mode = try Self.mode(for: wide)
      if declared?.isWide != true { truth = wide.name }
    } else if let declared, declared.isWide, Self.failsAtOnceAsUTF8(start) {
      mode = try Self.mode(for: declared)
    } else if let declared, declared != .utf8, !declared.isWide, !start.starts(with: [UInt8].utf8ByteOrderMark) {
      // The ISO 2022 family and UTF-7 spell everything in ASCII, so their bytes can never contradict them.
      // Text in these has only bytes of ASCII, so that being valid UTF-8 says nothing against its label.
      let hasSevenBits = declared.name.contains("2022") || declared.name == "UTF-7"
      mode = hasSevenBits ? try Self.mode(for: declared) : .distrusting(declared)
    } else if declared != .utf8 {
      truth = "UTF-8"
    }
    if let label, let truth {
      let detail = "the text is labelled '\(label.excerpt)' but was read as \(truth)"
      context.report(.repaired, .encoding, detail, line: line)
    }
  }

  mutating func decode(_ chunk: [UInt8], isLast: Bool) -> [UInt8] {
    let input = carried.isEmpty ? chunk : carried + chunk
    carried = []
    size += chunk.count
    var output = convert(input, isLast: isLast)
    line += output.lineFeeds(in: output.indices)
    if isAtStart && !output.isEmpty {
      isAtStart = false
      let mark = [UInt8].utf8ByteOrderMark
      if output.starts(with: mark) { output.removeFirst(mark.count) }
    }
    return output
  }

  /// UTF-16 in a script without zero bytes shows itself only by being no UTF-8 from its first characters on.
  private static func failsAtOnceAsUTF8(_ start: [UInt8]) -> Bool {
    start.count > 1 && start.validUTF8Length(from: 0) < min(start.count, longestCharacter + 1)
  }

  private static func mode(for charset: Charset) throws -> Mode {
    if charset == .windows1252 { return .windows1252 }
    guard let iconv = Iconv(from: charset.name) else {
      throw TransferError(.malformed, "this system cannot read \(charset.name) text")
    }
    return .converting(iconv, name: charset.name)
  }

  private mutating func convert(_ input: [UInt8], isLast: Bool) -> [UInt8] {
    switch mode {
    case .utf8:
      return mendUTF8(input, isLast: isLast)
    case .windows1252:
      return Array(Charset.windows1252.decodeLossily(input).utf8)
    case .converting(let iconv, let name):
      var output: [UInt8] = []
      var faults: [Int] = []
      carried = iconv.convert(input, into: &output, isLast: isLast) { faults.append($0) }
      report(faults, in: output, "bytes that are not \(name) were replaced")
      return output
    case .distrusting(let declared):
      guard let first = input.firstIndex(where: { !$0.isASCII }) else { return input }
      guard isLast || input.count - first >= Self.evidenceSize + Self.longestCharacter else {
        carried = Array(input[first...])
        return Array(input[..<first])
      }
      let isValidUTF8 = input.validUTF8Length(from: first) >= min(input.count, first + Self.evidenceSize)
      if isValidUTF8, size >= Self.shortTextSize || declared.isContradicted(byShortUTF8: input) {
        report([first], in: input, "the text is labelled '\(label)' but was read as UTF-8")
        mode = .utf8
      } else {
        mode = (try? Self.mode(for: declared)) ?? .utf8
      }
      return convert(input, isLast: isLast)
    }
  }

  private mutating func mendUTF8(_ input: [UInt8], isLast: Bool) -> [UInt8] {
    var end = input.validUTF8Length(from: 0)
    if end == input.count { return input }
    var output: [UInt8] = Array(input[..<end])
    var faults: [Int] = []
    var hasPairs = false
    while end < input.count {
      guard isLast || input.count - end >= Self.surrogatePairSize else {
        carried = Array(input[end...])
        break
      }
      let paired = Self.surrogatePair(input[end...].prefix(Self.surrogatePairSize))
      faults.append(output.count)
      hasPairs = hasPairs || paired != nil
      output += String(paired ?? Charset.windows1252Scalar(input[end])).utf8
      let start = end + (paired == nil ? 1 : Self.surrogatePairSize)
      end = input.validUTF8Length(from: start)
      output += input[start..<end]
    }
    let reading = hasPairs ? "Java's spelling of an emoji or the like, or else as Windows-1252" : "Windows-1252"
    report(faults, in: output, "bytes that are not UTF-8 were read as \(reading)")
    return output
  }

  /// Java writes a character beyond the first plane as two surrogates of three bytes each.
  private static func surrogatePair(_ slice: ArraySlice<UInt8>) -> Unicode.Scalar? {
    guard slice.count == surrogatePairSize, slice.first == 0xED else { return nil }
    let bytes = slice.map(UInt32.init)
    guard bytes[1] & 0xF0 == 0xA0, bytes[3] == 0xED, bytes[4] & 0xF0 == 0xB0,
      slice.count(where: \.continuesUTF8Character) == surrogatePairSize - 2
    else { return nil }
    let high = (bytes[1] & 0x0F) << 6 | bytes[2] & 0x3F
    let low = (bytes[4] & 0x0F) << 6 | bytes[5] & 0x3F
    return Unicode.Scalar(0x10000 + high << 10 + low)
  }

  private func report(_ offsets: [Int], in output: [UInt8], _ detail: String) {
    var line = line
    var counted = 0
    for offset in offsets {
      line += output.lineFeeds(in: counted..<offset)
      counted = offset
      context.report(.repaired, .encoding, detail, line: line)
    }
  }
}

extension Charset {
  /// Whether a short text in this charset would hardly be valid UTF-8 by chance. An East Asian name often is.
  fileprivate func isContradicted(byShortUTF8 bytes: [UInt8]) -> Bool {
    guard self != .windows1252 else { return true }
    let characterCount = bytes.count { !$0.isASCII && !$0.continuesUTF8Character }
    return characterCount > 1 && ["WINDOWS-125", "CP125", "ISO-8859", "KOI8"].contains(where: name.hasPrefix)
  }
}
