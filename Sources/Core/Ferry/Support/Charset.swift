@_spi(Plugins) import FerryBasics

/// A character encoding that text can be read from.
public struct Charset: Hashable, Sendable {
  /// The name by which the C library knows the encoding.
  public let name: String

  /// UTF-8.
  public static let utf8: Charset = Charset(known: "UTF-8")
  /// Windows-1252, which is also what files labelled ISO-8859-1 really hold.
  public static let windows1252: Charset = Charset(known: "WINDOWS-1252")

  /// How many bytes at the start of a text show whether it is UTF-16 or UTF-32.
  static let sniffedSize: Int = 64

  /// Labels that stand for a superset in practice, or that the C library spells otherwise.
  private static let synonyms: [String: String] = [
    "UTF8": "UTF-8", "USASCII": "UTF-8", "ASCII": "UTF-8", "ISO88591": "WINDOWS-1252", "LATIN1": "WINDOWS-1252",
    "CP1252": "WINDOWS-1252", "WINDOWS1252": "WINDOWS-1252", "ANSI": "WINDOWS-1252", "SHIFTJIS": "CP932",
    "SJIS": "CP932", "XSJIS": "CP932", "GB2312": "GB18030", "GBK": "GB18030", "KSC56011987": "CP949", "EUCKR": "CP949",
    "UNICODE": "UTF-16", "UTF16": "UTF-16", "UTF32": "UTF-32",
  ]

  init(known name: String) { self.name = name }

  /// The encoding with this label, such as `Shift_JIS`, or `nil` if the system has none.
  public init?(_ label: String) {
    let label = label.trimmed.asciiUppercased
    if let known = Self.synonyms[label.filter { $0.isLetter || $0.isNumber }] {
      name = known
    } else if !label.isEmpty, !label.contains("/"), Iconv(from: label) != nil {
      name = label
    } else if let page = Self.codePage(in: label), Iconv(from: "CP\(page)") != nil {
      name = "CP\(page)"
    } else {
      return nil
    }
  }

  /// The number of a Windows code page, which the C library knows only as `CP949`, in any of its usual spellings.
  private static func codePage(in label: String) -> Int? {
    let word = label.filter { $0.isLetter || $0.isNumber }.trimmingPrefix("X")
    return ["WINDOWS", "WIN", "MS", "CP"].first(where: word.hasPrefix).flatMap { Int(word.dropFirst($0.count)) }
  }

  /// UTF-16 or UTF-32, if a byte-order mark or the pattern of zero bytes at the start of a text shows it.
  @_spi(Plugins) public init?(sniffing bytes: [UInt8]) {
    let start = Array(bytes.prefix(Self.sniffedSize))
    let marks: KeyValuePairs<[UInt8], String> = [
      [0xFF, 0xFE, 0, 0]: "UTF-32LE", [0, 0, 0xFE, 0xFF]: "UTF-32BE", [0xFF, 0xFE]: "UTF-16LE",
      [0xFE, 0xFF]: "UTF-16BE",
    ]
    let units = stride(from: 0, to: start.count - 1, by: 2).map { (start[$0], start[$0 + 1]) }
    let isASCII: (UInt8) -> Bool = { (.space ..< .delete).contains($0) || (.tab ... .carriageReturn).contains($0) }
    if let marked = marks.first(where: { start.starts(with: $0.key) }) {
      name = marked.value
    } else if units.count < 2 || units.contains(where: { $0 == (0, 0) }) {
      return nil
    } else if units.count(where: { isASCII($0.0) && $0.1 == 0 }) * 2 > units.count {
      name = "UTF-16LE"
    } else if units.count(where: { $0.0 == 0 && isASCII($0.1) }) * 2 > units.count {
      name = "UTF-16BE"
    } else {
      return nil
    }
  }

  /// The text, or `nil` if the bytes are not valid in this encoding.
  public func decode(_ bytes: [UInt8]) -> String? {
    if self == .utf8 { return String(validating: bytes, as: UTF8.self) }
    let (text, isValid) = convert(bytes)
    return isValid ? text : nil
  }

  func decodeLossily(_ bytes: [UInt8]) -> String { convert(bytes).text }

  var isWide: Bool { ["UTF-16", "UTF-32", "UCS"].contains(where: name.hasPrefix) }

  private func convert(_ bytes: [UInt8]) -> (text: String, isValid: Bool) {
    if self == .windows1252 { return (String(String.UnicodeScalarView(bytes.map(Self.windows1252Scalar))), true) }
    guard let iconv = Iconv(from: name) else { return ("", false) }
    var output: [UInt8] = []
    var isValid: Bool = true
    _ = iconv.convert(bytes, into: &output, isLast: true) { _ in isValid = false }
    return (String(decoding: output, as: UTF8.self), isValid)
  }

  /// Every byte has a meaning here, where the C library refuses five; so this can take whatever is not UTF-8.
  static func windows1252Scalar(_ byte: UInt8) -> Unicode.Scalar {
    (0x80..<0xA0).contains(byte) ? windows1252Extras[Int(byte) - 0x80] : Unicode.Scalar(byte)
  }

  private static let windows1252Extras: [Unicode.Scalar] = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".unicodeScalars)
}
