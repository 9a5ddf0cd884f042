extension StringProtocol {
  /// The text with A to Z in lower case. `lowercased()` would also turn the Kelvin sign into `k`.
  package var asciiLowercased: String {
    guard utf8.contains(where: { (65...90).contains($0) }) else { return String(self) }
    return String(decoding: utf8.map { (65...90).contains($0) ? $0 + 32 : $0 }, as: UTF8.self)
  }

  /// The text with a to z in upper case.
  package var asciiUppercased: String {
    guard utf8.contains(where: { (97...122).contains($0) }) else { return String(self) }
    return String(decoding: utf8.map { (97...122).contains($0) ? $0 - 32 : $0 }, as: UTF8.self)
  }

  /// The text without white space at either end.
  package var trimmed: String {
    let scalars = Substring(self).unicodeScalars.drop(while: \.properties.isWhitespace)
    guard let last = scalars.lastIndex(where: { !$0.properties.isWhitespace }) else { return "" }
    return String(scalars[...last])
  }

  /// The text, unless it is empty or only white space.
  package var nonBlank: String? {
    unicodeScalars.allSatisfy(\.properties.isWhitespace) ? nil : String(self)
  }

  /// The lines, whatever ends them, with the empty ones.
  package var lines: [String] {
    split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).map { String($0) }
  }

  /// The start of the text on one line, to quote in a message.
  package var excerpt: String {
    let scalars = unicodeScalars.prefix(61).map { $0.properties.generalCategory == .control ? " " : $0 }
    return String(String.UnicodeScalarView(scalars.prefix(60))) + (scalars.count > 60 ? "…" : "")
  }
}

extension Int {
  /// The number with a noun whose plural ends in s: "1 record", "2 records".
  package func counting(_ noun: String) -> String {
    self == 1 ? "1 \(noun)" : "\(self) \(noun)s"
  }
}
