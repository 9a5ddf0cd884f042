extension StringProtocol {
  /// The text with A to Z in lower case. `lowercased()` would also turn the Kelvin sign into `k`.
  @inlinable public var asciiLowercased: String { String(self).flippingCase(from: UInt8(ascii: "A")) }

  /// The text with a to z in upper case.
  @inlinable public var asciiUppercased: String { String(self).flippingCase(from: UInt8(ascii: "a")) }
}

// The work is done on `String`, because generic code is not specialized across modules.
extension String {
  /// The text with the other case of the 26 letters that start at `first`.
  @usableFromInline func flippingCase(from first: UInt8) -> String {
    guard utf8.contains(where: { $0 &- first < 26 }) else { return self }
    return String(unsafeUninitializedCapacity: utf8.count) { result in
      let count = result.initialize(fromContentsOf: utf8)
      for index in 0..<count where result[index] &- first < 26 { result[index] ^= .caseBit }
      return count
    }
  }

  /// Whether these very bytes occur. For a short text it is faster than `contains`, which first builds a table.
  public func containsBytes(of part: String) -> Bool {
    var text = self
    var part = part
    return text.withUTF8 { text in
      part.withUTF8 { part in text.indices.contains { text[$0...].starts(with: part) } }
    }
  }
}
