// A string's characters are slow to walk, and even its views are. These look at its bytes where they lie.
extension String {
  /// Lends `body` the UTF-8. Unlike `withUTF8` it needs no copy of the string, which would count a reference.
  @inlinable @inline(__always)
  @_spi(Plugins) public func withBytes<Output>(_ body: (UnsafeBufferPointer<UInt8>) -> Output) -> Output {
    utf8.withContiguousStorageIfAvailable(body) ?? withCopiedBytes(body)
  }

  /// Only a string that is bridged from Objective-C has no UTF-8 at hand.
  @usableFromInline @inline(never) func withCopiedBytes<Output>(_ body: (Bytes) -> Output) -> Output {
    Array(utf8).withUnsafeBufferPointer(body)
  }

  /// Whether a byte of the UTF-8 meets a condition.
  @inlinable @inline(__always)
  @_spi(Plugins) public func containsByte(where condition: (UInt8) -> Bool) -> Bool {
    withBytes { $0.contains(where: condition) }
  }

  /// Whether these very bytes occur. For a short text it is faster than `contains`, which first builds a table.
  @_spi(Plugins) public func containsBytes(of part: String) -> Bool { offset(ofBytes: part) != nil }

  /// Whether the text starts with these bytes, where the case of A to Z does not matter.
  @_spi(Plugins) public func startsIgnoringCase(with prefix: String) -> Bool {
    withBytes(beside: prefix) { text, prefix in
      text.count >= prefix.count && prefix.indices.allSatisfy { text[$0].asciiLowercased == prefix[$0].asciiLowercased }
    }
  }

  /// What stands before and after the first place where these bytes occur, if they do.
  @_spi(Plugins) public func parted(at separator: String) -> (before: String, after: String)? {
    guard let offset = offset(ofBytes: separator) else { return nil }
    return withBytes(beside: separator) { text, separator in
      (text.string(in: 0..<offset), text.string(in: (offset + separator.count)..<text.count))
    }
  }

  private func offset(ofBytes part: String) -> Int? {
    withBytes(beside: part) { text, part in
      guard let first = part.first else { return text.indices.first }
      var start = 0
      while let index = text.firstIndex(of: first, from: start), index + part.count <= text.count {
        if part.indices.allSatisfy({ text[index + $0] == part[$0] }) { return index }
        start = index + 1
      }
      return nil
    }
  }

  @inline(__always)
  private func withBytes<Output>(beside other: String, _ body: (Bytes, Bytes) -> Output) -> Output {
    withBytes { text in other.withBytes { body(text, $0) } }
  }
}

extension Bytes {
  @inlinable package func string(in range: Range<Int>) -> String {
    String(decoding: Bytes(rebasing: self[range]), as: UTF8.self)
  }
}

extension UInt8 {
  /// Whether this is one of some ASCII characters.
  @inlinable @inline(__always)
  @_spi(Plugins) public func isOne(of set: StaticString) -> Bool { set.withUTF8Buffer { $0.contains { $0 == self } } }
}

extension Unicode.Scalar {
  /// Whether this is one of the scalars in a literal.
  @inlinable @inline(__always)
  @_spi(Plugins) public func isOne(of set: StaticString) -> Bool {
    isASCII ? UInt8(truncatingIfNeeded: value).isOne(of: set) : isSpelled(in: set)
  }

  /// No scalar's UTF-8 is a part of another's, so a search for the bytes finds only the scalar itself.
  @usableFromInline func isSpelled(in set: StaticString) -> Bool {
    guard let spelling = UTF8.encode(self), let first = spelling.first else { return false }
    return set.withUTF8Buffer { bytes in
      bytes.indices.contains { bytes[$0] == first && bytes[$0...].starts(with: spelling) }
    }
  }
}
