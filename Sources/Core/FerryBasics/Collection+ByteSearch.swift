extension RandomAccessCollection where Element == UInt8, Index == Int {
  /// The first index from `start` at which `byte` stands. It looks at sixteen bytes at a time.
  @inlinable @inline(__always)
  @_spi(Plugins) public func firstIndex(of byte: UInt8, from start: Int) -> Int? {
    firstIndex(ofAny: byte, byte, from: start)
  }

  /// The first index from `start` at which one of two or three bytes stands. It looks at sixteen bytes at a time.
  ///
  /// `start` may lie outside the collection.
  @inlinable @inline(__always)
  @_spi(Plugins) public func firstIndex(ofAny first: UInt8, _ second: UInt8, _ third: UInt8? = nil, from start: Int)
    -> Int?
  {
    let start = Swift.max(start, startIndex)
    let third = third ?? second
    let offset = withContiguousStorageIfAvailable { bytes in
      bytes.firstIndex(from: start - startIndex) { $0.equal(first) | $0.equal(second) | $0.equal(third) }
    }
    guard let offset else {
      return self[Swift.min(start, endIndex)...].firstIndex { $0 == first || $0 == second || $0 == third }
    }
    return offset < count ? startIndex + offset : nil
  }

  /// The first index at which these bytes stand. The standard library's search takes a thousand steps for each byte.
  @_spi(Plugins) @inlinable public func firstIndex(ofBytes part: [UInt8]) -> Int? {
    guard let first = part.first else { return startIndex }
    var next = startIndex
    while let index = firstIndex(of: first, from: next), endIndex - index >= part.count {
      if part.indices.allSatisfy({ self[index + $0] == part[$0] }) { return index }
      next = index + 1
    }
    return nil
  }

  /// Whether the UTF-8 of a text occurs.
  @_spi(Plugins) @inlinable public func containsBytes(of text: String) -> Bool {
    firstIndex(ofBytes: Array(text.utf8)) != nil
  }
}
