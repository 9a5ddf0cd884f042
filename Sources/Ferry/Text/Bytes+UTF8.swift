extension [UInt8] {
  /// Where the run of whole, valid UTF-8 characters that begins at `start` ends.
  package func validUTF8Length(from start: Int) -> Int {
    withUnsafeBufferPointer { bytes in
      var index = start
      while index < bytes.count {
        let lead = bytes[index]
        if lead < 0x80 {
          index = bytes.firstIndex(from: index) { !$0.below(0x80) }
          continue
        }
        let length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4
        guard lead >= 0xC2, lead <= 0xF4, index + length <= bytes.count else { break }
        let lowest: UInt8 = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80
        let highest: UInt8 = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF
        guard bytes[index + 1] >= lowest, bytes[index + 1] <= highest,
          length < 3 || bytes[index + 2] & 0xC0 == 0x80, length < 4 || bytes[index + 3] & 0xC0 == 0x80
        else { break }
        index += length
      }
      return index
    }
  }

  /// How many line feeds stand in `range`.
  package func lineFeeds(in range: Range<Int>) -> Int {
    self[range].withUnsafeBufferPointer { bytes in
      var (index, total) = (0, 0)
      while index + 16 <= bytes.count {
        // A lane would overflow after 255 blocks.
        var lanes = SIMD16<UInt8>.zero
        for _ in 0..<Swift.min(255, (bytes.count - index) / 16) {
          lanes &-= unsafeBitCast(ByteBlock(bytes.load(at: index)).equal(10).mask, to: SIMD16<UInt8>.self)
          index &+= 16
        }
        total += lanes.indices.reduce(0) { $0 + Int(lanes[$1]) }
      }
      return total + bytes[index...].count { $0 == 10 }
    }
  }
}
