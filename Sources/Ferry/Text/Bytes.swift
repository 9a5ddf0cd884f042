/// Bytes that belong to someone else, and last only as long as that says.
@usableFromInline package typealias Bytes = UnsafeBufferPointer<UInt8>

/// Eight bytes that are tested at once.
@usableFromInline package struct ByteWord {
  /// The bytes of a word that passed a test, each as its highest bit.
  @usableFromInline package struct Marks {
    @usableFromInline let bits: UInt64

    @inlinable package init(_ bits: UInt64) { self.bits = bits }
    @inlinable package var count: Int { Int(truncatingIfNeeded: ((bits &>> 7) &* 0x0101_0101_0101_0101) &>> 56) }
    @inlinable package static func | (left: Marks, right: Marks) -> Marks { Marks(left.bits | right.bits) }
  }

  @usableFromInline let value: UInt64

  @inlinable package init(_ value: UInt64) { self.value = value }

  @inlinable package init(_ bytes: Bytes, at index: Int) {
    value = UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: index, as: UInt64.self).littleEndian
  }

  /// - Parameter bound: At most 128.
  @inlinable package func below(_ bound: UInt64) -> Marks {
    let raised = (value & 0x7F7F_7F7F_7F7F_7F7F) &+ (128 &- bound) &* 0x0101_0101_0101_0101
    return Marks(~(raised | value) & 0x8080_8080_8080_8080)
  }

  @inlinable package func within(_ first: UInt64, below bound: UInt64) -> Marks {
    Marks(below(bound).bits & ~below(first).bits)
  }
  @inlinable package func equal(_ byte: UInt64) -> Marks { ByteWord(value ^ (byte &* 0x0101_0101_0101_0101)).below(1) }
}

extension Bytes {
  @inlinable package var string: String { String(decoding: self, as: UTF8.self) }

  /// The first index from `start` that `test` marks, or `count`.
  @inlinable @inline(__always)
  package func firstIndex(from start: Int, marked test: (ByteWord) -> ByteWord.Marks) -> Int {
    var index = start
    while index &+ 8 <= count {
      let bits = test(ByteWord(self, at: index)).bits
      if bits != 0 { return index &+ bits.trailingZeroBitCount &>> 3 }
      index &+= 8
    }
    var last: UInt64 = 0
    var end = count
    while end > index {
      end &-= 1
      last = last &<< 8 | UInt64(self[end])
    }
    return Swift.min(count, index &+ test(ByteWord(last)).bits.trailingZeroBitCount &>> 3)
  }
}
