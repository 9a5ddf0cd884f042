extension Array {
  /// Lends `body` each element. A loop would copy each, which for a large struct takes longer than most work on it.
  @inlinable @inline(__always)
  @_spi(Plugins) public func lendEach<Failure>(_ body: (borrowing Element) throws(Failure) -> Void) throws(Failure) {
    try withUnsafeBufferPointer { buffer throws(Failure) in
      let elements = buffer.span
      for index in elements.indices { try body(elements[index]) }
    }
  }
}
