@_spi(Plugins) import FerryKit

// A workbook spells a character that XML cannot hold as `_x000D_`, and an underscore before such a code as `_x005F_`.
extension String {
  private static let codeLength: Int = "_x000D_".utf8.count

  var unescapingCodes: String {
    guard containsBytes(of: "_x") else { return self }
    let units = Array(utf16)
    var plain: [UInt16] = []
    var index = 0
    while index < units.count {
      let code = Self.code(in: units, at: index)
      plain.append(code ?? units[index])
      index += code == nil ? 1 : Self.codeLength
    }
    return String(decoding: plain, as: UTF16.self)
  }

  var escapingCodes: String {
    // U+FFFE and U+FFFF start with this byte.
    let startOfLastCharacters: UInt8 = 0xEF
    let hasRareByte = containsByte { ($0 < .space && $0 != .lineFeed && $0 != .tab) || $0 == startOfLastCharacters }
    guard hasRareByte || containsBytes(of: "_x") else { return self }
    let units = Array(utf16)
    let escaped = units.indices.flatMap { index -> [UInt16] in
      let unit = units[index]
      let isControl = unit < UInt16(UInt8.space) && unit != UInt16(UInt8.tab) && unit != UInt16(UInt8.lineFeed)
      guard isControl || unit >= 0xFFFE || Self.code(in: units, at: index) != nil else { return [unit] }
      let digits = String(unit, radix: 16, uppercase: true)
      return Array("_x\(String(repeating: "0", count: 4 - digits.count))\(digits)_".utf16)
    }
    return String(decoding: escaped, as: UTF16.self)
  }

  private static func code(in units: [UInt16], at index: Int) -> UInt16? {
    guard units[index] == UInt16(UInt8.underscore), index + codeLength <= units.count else { return nil }
    let spelling = String(decoding: units[index..<index + codeLength], as: UTF16.self)
    let digits = spelling.dropFirst(2).dropLast()
    guard spelling.hasPrefix("_x"), spelling.hasSuffix("_"), digits.allSatisfy(\.isHexDigit) else { return nil }
    return UInt16(digits, radix: 16)
  }
}
