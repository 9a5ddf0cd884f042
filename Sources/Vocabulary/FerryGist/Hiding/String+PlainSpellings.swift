@_spi(Plugins) import FerryBasics

extension String {
  /// Text that is escaped more often than this is opaque to people too.
  private static let mostEscapings: Int = 4
  private static let shortestBase64: Int = 16

  /// The text as it is, without its escapes, without its tags too, and any text that it has in base64.
  var plainSpellings: [String] {
    var plain = self
    for _ in 0..<Self.mostEscapings {
      let next = plain.unescapedOnce.withPlainDigits
      guard next != plain else { break }
      plain = next
    }
    return ([self, plain, plain.withoutTags] + plain.textsInBase64).withoutRepeats
  }

  /// Without the escapes of URLs, HTML, JSON and e-mail.
  private var unescapedOnce: String {
    guard containsByte(where: { $0.isOne(of: "%&\\=") }) else { return self }
    var rest = Array(utf8)[...]
    var result: [UInt8] = []
    while let byte = rest.popFirst() {
      guard let (bytes, length) = Self.escape(startedBy: byte, before: rest) else {
        result.append(byte)
        continue
      }
      result += bytes
      rest = rest.dropFirst(length)
    }
    return String(decoding: result, as: UTF8.self)
  }

  /// What an escape stands for, and how many bytes of `rest` it takes.
  private static func escape(startedBy byte: UInt8, before rest: ArraySlice<UInt8>) -> (bytes: [UInt8], length: Int)? {
    func number(_ digits: ArraySlice<UInt8>, radix: Int) -> UInt32? {
      UInt32(String(decoding: digits, as: UTF8.self), radix: radix)
    }
    func character(_ code: UInt32?) -> [UInt8]? { code.flatMap(Unicode.Scalar.init).map { Array($0.utf8) } }

    switch byte {
    case .equalsSign where rest.first?.isLineEnd == true:
      return ([], rest.prefix(2).prefix(while: \.isLineEnd).count)
    // After an equals sign, two digits are more often the start of a number.
    case .equalsSign where rest.prefix(2).allSatisfy(\.isASCIIDigit):
      return nil
    case .percent, .equalsSign:
      return rest.count < 2 ? nil : number(rest.prefix(2), radix: 16).map { ([UInt8(truncatingIfNeeded: $0)], 2) }
    case .backslash where rest.first == UInt8(ascii: "u"):
      return character(number(rest.dropFirst().prefix(4), radix: 16)).map { ($0, 5) }
    case .backslash:
      return rest.first.map { ([$0.isOne(of: "nrt") ? .space : $0], 1) }
    case .ampersand:
      let name = rest.prefix(10).prefix { $0.isASCIILetter || $0.isASCIIDigit || $0 == .numberSign }
      guard rest.dropFirst(name.count).first == .semicolon else { return nil }
      guard name.first == .numberSign else {
        return (Array((entities[String(decoding: name, as: UTF8.self)] ?? " ").utf8), name.count + 1)
      }
      let isHex = name.dropFirst().first?.isOne(of: "xX") == true
      let code = isHex ? number(name.dropFirst(2), radix: 16) : number(name.dropFirst(), radix: 10)
      return character(code).map { ($0, name.count + 1) }
    default:
      return nil
    }
  }

  /// Those that matter to a position. Any other is taken for a blank.
  private static let entities: [String: String] = [
    "amp": "&", "lt": "<", "gt": ">", "deg": "°", "period": ".", "middot": ".", "comma": ",", "plus": "+", "shy": "",
    "zwj": "", "zwnj": "",
  ]

  /// With the digits and the decimal marks of other scripts as ASCII, and without invisible characters.
  private var withPlainDigits: String {
    // Most texts have only Latin letters, and Unicode's tables are slow.
    let plainLetters: ClosedRange<Unicode.Scalar> = "\u{C0}"..."\u{2FF}"
    guard containsByte(where: { !$0.isASCII }),
      unicodeScalars.contains(where: { !$0.isASCII && $0 != "°" && !plainLetters.contains($0) })
    else { return self }
    var result = String.UnicodeScalarView()
    for scalar in unicodeScalars {
      if scalar.isASCII {
        result.append(scalar)
      } else if scalar.properties.numericType == .decimal, let digit = scalar.properties.numericValue {
        result.append(Unicode.Scalar(UInt8(ascii: "0") + UInt8(digit)))
      } else if "．，·٫。".unicodeScalars.contains(scalar) {
        result.append(".")
      } else if !scalar.properties.isDefaultIgnorableCodePoint {
        result.append(scalar.isSpace ? " " : scalar)
      }
    }
    return String(result)
  }

  /// Without HTML's tags and Markdown's emphasis, which may stand in the middle of a number.
  private var withoutTags: String {
    guard containsByte(where: { $0.isOne(of: "<*") }) else { return self }
    var isInTag = false
    let bytes = utf8.filter { byte in
      if byte == .lessThan { isInTag = true }
      defer { if byte == .greaterThan { isInTag = false } }
      return !isInTag && byte != UInt8(ascii: "*")
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// The runs that could be base64.
  var base64Runs: [ArraySlice<UInt8>] {
    guard utf8.count >= Self.shortestBase64 else { return [] }
    let runs = Array(utf8).split { !$0.isASCIILetter && !$0.isASCIIDigit && !$0.isOne(of: "+/") }
    return runs.filter { $0.count >= Self.shortestBase64 }
  }

  private var textsInBase64: [String] {
    base64Runs.compactMap { run in
      let padding = [UInt8](repeating: .equalsSign, count: (4 - run.count % 4) % 4)
      return Data(base64Encoded: Data(run + padding)).flatMap { String(validating: $0, as: UTF8.self) }
    }
  }
}
