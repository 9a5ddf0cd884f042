@_spi(Plugins) import FerryBasics

// A spreadsheet takes some text for a formula, a number or a date, unless an apostrophe stands before it.
extension String {
  /// A spreadsheet keeps this many digits of a number, and shows fewer in full.
  private static let mostPlainDigits: Int = 11

  /// Whether a spreadsheet would run this as a formula.
  @_spi(Plugins) public var isFormulaLike: Bool {
    guard let first = utf8.first(where: { $0 != .space && $0 != .apostrophe }) else { return false }
    if first.isASCII, first > .space { return first.isOne(of: "=+-@") }
    if first.isOne(of: "\t\r") { return true }
    // A spreadsheet passes over line breaks and other blanks, and one for East Asia takes the wide signs too.
    let start = unicodeScalars.first {
      !$0.isSpace && $0 > " " && $0 != "'" && !$0.properties.isDefaultIgnorableCodePoint
    }
    return start.map("=+-@＝＋－＠".unicodeScalars.contains) ?? false
  }

  /// The text with an apostrophe before it if a spreadsheet would run it or change it. ``TableReader`` takes that off.
  @_spi(Plugins) public var guarded: String { isFormulaLike || isNumberLike ? "'" + self : self }

  /// The same for a cell of unknown meaning, which stays a number or a date if it is spelled as one.
  @_spi(Plugins) public var guardedUnlessValue: String {
    let isRun = isFormulaLike && mendedDecimal == nil
    return isRun || utf8.allSatisfy(\.isASCIIDigit) ? guarded : self
  }

  var mayBeGuarded: Bool { utf8.first == .apostrophe || utf8.first == .equalsSign }

  /// The text without an apostrophe that guards it, or the `="…"` that other programs use.
  @_spi(Plugins) public var unguarded: String {
    guard mayBeGuarded else { return self }
    if hasPrefix("=\""), hasSuffix("\""), count(where: { $0 == "\"" }) == 2 { return String(dropFirst(2).dropLast()) }
    guard utf8.first == .apostrophe, isFormulaLike || isNumberLike else { return self }
    return String(unicodeScalars.dropFirst())
  }

  /// Whether it would become a number or a date that is spelled otherwise, as `007`, `3-4` and `1E5` would.
  private var isNumberLike: Bool {
    withBytes { bytes in
      let bytes = bytes.drop { $0 == .apostrophe }
      guard let first = bytes.first, first.isASCIIDigit || first == .period else { return false }
      if bytes.allSatisfy(\.isASCIIDigit) {
        return bytes.count > Self.mostPlainDigits || (bytes.count > 1 && first == UInt8(ascii: "0"))
      }
      return bytes.allSatisfy { $0.isASCIIDigit || $0.isOne(of: ".,-/:%Ee+") }
    }
  }
}
