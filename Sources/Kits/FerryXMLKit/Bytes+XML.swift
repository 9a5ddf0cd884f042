import CLibXML2
@_spi(Plugins) import FerryBasics

extension Bytes {
  /// The bytes without blanks at either end.
  var trimmed: Bytes {
    let start = blanksEnd(from: 0)
    var end = count
    while end > start && self[end - 1].isBlank { end -= 1 }
    return Bytes(rebasing: self[start..<end])
  }

  @inline(__always) func has(_ text: StaticString, at index: Int) -> Bool {
    has(Bytes(start: text.utf8Start, count: text.utf8CodeUnitCount), at: index)
  }

  @inline(__always) func has(_ text: Bytes, at index: Int) -> Bool {
    guard text.count <= count &- index else { return false }
    guard text.count >= 8, let start = baseAddress, let other = text.baseAddress else {
      return text.indices.allSatisfy { self[index &+ $0] == text[$0] }
    }
    return memcmp(start + index, other, text.count) == 0
  }

  func find(_ text: StaticString, from start: Int) -> Int? {
    let first = text.utf8Start.pointee
    return (Swift.min(start, count)..<count).first { self[$0] == first && has(text, at: $0) }
  }

  @inline(__always) var isBlank: Bool {
    // Most indentation is a line feed and spaces, which two overlapping words show.
    let spaces: UInt64 = 0x2020_2020_2020_2020
    if count > 8, count <= 17, self[0] == .lineFeed, load(at: 1) == spaces, load(at: count &- 8) == spaces {
      return true
    }
    return blanksEnd(from: 0) == count
  }

  /// Where the name that starts at `index` ends.
  @inline(__always) func nameEnd(from index: Int) -> Int {
    Swift.max(index, firstIndex(from: index) { !$0.continuesName })
  }

  @inline(__always) func blanksEnd(from index: Int) -> Int {
    var end = index
    while end < count && self[end].isBlank { end &+= 1 }
    return end
  }

  func excerpt(_ range: Range<Int>) -> String { String(decoding: self[range].prefix(200), as: UTF8.self).excerpt }
}

extension ByteBlock {
  @inline(__always) var continuesName: Marks {
    let letters = within("a", through: "z") | within("A", through: "Z") | isBeyondASCII
    return letters | within("0", through: ":") | within("-", through: ".") | equal(.underscore)
  }
}
