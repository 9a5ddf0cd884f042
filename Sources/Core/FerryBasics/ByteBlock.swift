/// Bytes that belong to someone else, and last only as long as that says.
@usableFromInline package typealias Bytes = UnsafeBufferPointer<UInt8>

/// Sixteen bytes that are tested at once.
@usableFromInline package struct ByteBlock {
  /// The bytes of a block that passed a test.
  @usableFromInline package struct Marks {
    @usableFromInline let mask: SIMDMask<SIMD16<Int8>>

    @inlinable package init(_ mask: SIMDMask<SIMD16<Int8>>) { self.mask = mask }
    @inlinable package static func | (left: Marks, right: Marks) -> Marks { Marks(left.mask .| right.mask) }
    @inlinable package static prefix func ! (marks: Marks) -> Marks { Marks(.!marks.mask) }

    /// The position of the first mark.
    @inlinable @inline(__always) package var first: Int? {
      let (low, high) = unsafeBitCast(mask, to: (UInt64, UInt64).self)
      guard low | high != 0 else { return nil }
      let bit =
        low != 0 ? low.littleEndian.trailingZeroBitCount : low.bitWidth &+ high.littleEndian.trailingZeroBitCount
      return bit &>> 3
    }
  }

  @inlinable package static var size: Int { 16 }

  @usableFromInline let value: SIMD16<UInt8>

  @inlinable package init(_ value: SIMD16<UInt8>) { self.value = value }

  @inlinable package func equal(_ byte: UInt8) -> Marks { Marks(value .== SIMD16(repeating: byte)) }
  @inlinable package func below(_ bound: UInt8) -> Marks { Marks(value .< SIMD16(repeating: bound)) }
  @inlinable package var isBeyondASCII: Marks { !below(0x80) }

  @inlinable @inline(__always) package func within(_ first: Unicode.Scalar, through last: Unicode.Scalar) -> Marks {
    // Bytes before the first wrap round, and so lie beyond the last.
    ByteBlock(value &- SIMD16(repeating: UInt8(ascii: first))).below(UInt8(ascii: last) &- UInt8(ascii: first) &+ 1)
  }
}

extension Bytes {
  @inlinable package var string: String { String(decoding: self, as: UTF8.self) }

  /// The first index from `start` that `test` marks, or `count`.
  @inlinable @inline(__always)
  package func firstIndex(from start: Int, marked test: (ByteBlock) -> ByteBlock.Marks) -> Int {
    var index = start
    while index <= count &- ByteBlock.size {
      if let offset = test(ByteBlock(load(at: index))).first { return index &+ offset }
      index &+= ByteBlock.size
    }
    guard index < count, let offset = test(lastBlock(from: index)).first else { return count }
    return Swift.min(count, index &+ offset)
  }

  /// Whether `test` marks any byte.
  @inlinable @inline(__always)
  package func contains(marked test: (ByteBlock) -> ByteBlock.Marks) -> Bool {
    firstIndex(from: 0, marked: test) < count
  }

  @inlinable @inline(__always) package func load<Value: BitwiseCopyable>(at index: Int) -> Value {
    UnsafeRawBufferPointer(self).loadUnaligned(fromByteOffset: index, as: Value.self)
  }

  /// Fewer than sixteen bytes, with zeros after them.
  @inlinable @inline(__always) func lastBlock(from start: Int) -> ByteBlock {
    let middle = count &- start >= 8 ? start &+ 8 : start
    var rest: UInt64 = 0
    if count >= 8 {
      // One load of the last word, shifted past the bytes that come before `middle`.
      rest = (load(at: count &- 8) as UInt64).littleEndian >> UInt(truncatingIfNeeded: (8 &- count &+ middle) &* 8)
    } else {
      for index in (middle..<count).reversed() { rest = rest &<< 8 | UInt64(self[index]) }
    }
    let words = middle == start ? SIMD2(rest.littleEndian, 0) : SIMD2(load(at: start), rest.littleEndian)
    return ByteBlock(unsafeBitCast(words, to: SIMD16<UInt8>.self))
  }
}
