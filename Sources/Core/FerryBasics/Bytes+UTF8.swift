extension [UInt8] {
  /// U+FEFF in UTF-8.
  @_spi(Plugins) public static let utf8ByteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// Where the run of whole, valid UTF-8 characters that begins at `start` ends.
  package func validUTF8Length(from start: Int) -> Int {
    withUnsafeBufferPointer { bytes in
      var index = start
      while index < bytes.count {
        if bytes[index].isASCII {
          index = bytes.firstIndex(from: index) { $0.isBeyondASCII }
        } else if let length = bytes.lengthOfCharacter(at: index) {
          index += length
        } else {
          break
        }
      }
      return index
    }
  }

  /// How many line feeds stand in `range`.
  package func lineFeeds(in range: Range<Int>) -> Int {
    self[range].withUnsafeBufferPointer { bytes in
      var index = 0
      var total = 0
      while index + ByteBlock.size <= bytes.count {
        // A mark is -1 in its lane, which would overflow after 255 blocks.
        var lanes = SIMD16<UInt8>.zero
        for _ in 0..<Swift.min(Int(UInt8.max), (bytes.count - index) / ByteBlock.size) {
          lanes &-= unsafeBitCast(ByteBlock(bytes.load(at: index)).equal(.lineFeed).mask, to: SIMD16<UInt8>.self)
          index &+= ByteBlock.size
        }
        total += lanes.indices.reduce(0) { $0 + Int(lanes[$1]) }
      }
      return total + bytes[index...].count { $0 == .lineFeed }
    }
  }
}

extension Bytes {
  /// The length of the valid character beyond ASCII that starts at `index`, by Table 3-7 of the Unicode Standard.
  @inline(__always) fileprivate func lengthOfCharacter(at index: Int) -> Int? {
    let form: (length: Int, secondByte: ClosedRange<UInt8>)
    switch self[index] {
    case 0xC2...0xDF: form = (2, 0x80...0xBF)
    case 0xE0: form = (3, 0xA0...0xBF)
    case 0xED: form = (3, 0x80...0x9F)
    case 0xE1...0xEF: form = (3, 0x80...0xBF)
    case 0xF0: form = (4, 0x90...0xBF)
    case 0xF1...0xF3: form = (4, 0x80...0xBF)
    case 0xF4: form = (4, 0x80...0x8F)
    default: return nil
    }
    let end = index + form.length
    guard end <= count, form.secondByte.contains(self[index + 1]) else { return nil }
    return (index + 2..<end).allSatisfy { self[$0].continuesUTF8Character } ? form.length : nil
  }
}
