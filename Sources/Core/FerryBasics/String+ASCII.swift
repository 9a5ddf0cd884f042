// The work is done on `String`, because generic code is not specialized across modules.
extension StringProtocol {
  /// The text with A to Z in lower case.
  @inlinable public var asciiLowercased: String { String(self).asciiLowercased }

  /// The text with a to z in upper case.
  @_spi(Plugins) @inlinable public var asciiUppercased: String { String(self).asciiUppercased }
}

extension String {
  /// The same as `lowercased()`, and much faster for ASCII.
  @_spi(Plugins) public var inLowerCase: String { containsByte { !$0.isASCII } ? lowercased() : asciiLowercased }
  /// The text with A to Z in lower case. `lowercased()` would also turn the Kelvin sign into `k`.
  public var asciiLowercased: String { flippingCase(from: UInt8(ascii: "A")) }

  /// The text with a to z in upper case.
  @_spi(Plugins) public var asciiUppercased: String { flippingCase(from: UInt8(ascii: "a")) }

  /// The text with the other case of the 26 letters that start at `first`.
  private func flippingCase(from first: UInt8) -> String {
    withBytes { bytes in
      guard bytes.contains(where: { $0 &- first < 26 }) else { return self }
      return String(unsafeUninitializedCapacity: bytes.count) { result in
        for index in bytes.indices {
          result[index] = bytes[index] &- first < 26 ? bytes[index] ^ .caseBit : bytes[index]
        }
        return bytes.count
      }
    }
  }
}
