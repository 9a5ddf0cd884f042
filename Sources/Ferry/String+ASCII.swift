extension StringProtocol {
  /// The text with A to Z in lower case. `lowercased()` would also turn the Kelvin sign into `k`.
  @inlinable package var asciiLowercased: String { String(self).flippingCase(from: 65) }

  /// The text with a to z in upper case.
  @inlinable package var asciiUppercased: String { String(self).flippingCase(from: 97) }

  /// The text without white space at either end.
  @inlinable package var trimmed: String { String(self).withoutOuterSpace }

  /// The text, unless it is empty or only white space.
  @inlinable package var nonBlank: String? {
    let text = String(self)
    return text.isAllSpace ? nil : text
  }

  /// The lines, whatever ends them, with the empty ones.
  @inlinable package var lines: [String] { String(self).splitAtLineEnds }

  /// The start of the text on one line, to quote in a message.
  package var excerpt: String {
    let scalars = unicodeScalars.prefix(61).map { $0.properties.generalCategory == .control ? " " : $0 }
    return String(String.UnicodeScalarView(scalars.prefix(60))) + (scalars.count > 60 ? "…" : "")
  }
}

// The work is done on `String`, because generic code is not specialized across modules.
extension String {
  @usableFromInline func flippingCase(from first: UInt8) -> String {
    guard utf8.contains(where: { $0 &- first < 26 }) else { return self }
    return String(unsafeUninitializedCapacity: utf8.count) { result in
      let count = result.initialize(fromContentsOf: utf8)
      for index in 0..<count where result[index] &- first < 26 { result[index] ^= 32 }
      return count
    }
  }

  /// Whether these very bytes occur. `contains` builds a table for each search.
  package func has(_ part: String) -> Bool {
    var (text, part) = (self, part)
    return text.withUTF8 { text in
      part.withUTF8 { part in text.indices.contains { text[$0...].starts(with: part) } }
    }
  }

  @usableFromInline var splitAtLineEnds: [String] {
    let scalars = unicodeScalars
    var (lines, start, wasReturn): ([String], Index, Bool) = ([], startIndex, false)
    for index in scalars.indices {
      let value = scalars[index].value
      defer { wasReturn = value == 13 }
      guard value &- 10 < 4 || value == 0x85 || value &- 0x2028 < 2 else { continue }
      if value != 10 || !wasReturn { lines.append(String(scalars[start..<index])) }
      start = scalars.index(after: index)
    }
    return lines + [String(scalars[start...])]
  }

  @usableFromInline var isAllSpace: Bool { unicodeScalars.allSatisfy { $0.isSpace } }

  @usableFromInline var withoutOuterSpace: String {
    guard let first = unicodeScalars.firstIndex(where: { !$0.isSpace }),
      let last = unicodeScalars.lastIndex(where: { !$0.isSpace })
    else { return "" }
    return String(unicodeScalars[first...last])
  }
}

extension Unicode.Scalar {
  fileprivate var isSpace: Bool { isASCII ? value == 32 || value &- 9 < 5 : properties.isWhitespace }
}

extension Int {
  /// The number with a noun whose plural ends in s: "1 record", "2 records".
  package func counting(_ noun: String) -> String {
    self == 1 ? "1 \(noun)" : "\(self) \(noun)s"
  }
}
