import Ferry

extension Bytes {
  /// The bytes without blanks at either end.
  package var trimmed: Bytes {
    let start = blanksEnd(from: 0)
    var end = count
    while end > start && self[end - 1].isBlank { end -= 1 }
    return Bytes(rebasing: self[start..<end])
  }

  func has(_ text: StaticString, at index: Int) -> Bool {
    text.withUTF8Buffer { index + $0.count <= count && self[index..<index + $0.count].elementsEqual($0) }
  }

  func find(_ text: StaticString, from start: Int) -> Int? {
    let first = text.utf8Start.pointee
    return (Swift.min(start, count)..<count).first { self[$0] == first && has(text, at: $0) }
  }

  /// Where the name that starts at `index` ends.
  @inline(__always) func nameEnd(from index: Int) -> Int {
    var end = index
    while end < count && self[end].continuesName { end &+= 1 }
    return end
  }

  @inline(__always) func blanksEnd(from index: Int) -> Int {
    var end = index
    while end < count && self[end].isBlank { end &+= 1 }
    return end
  }

  func excerpt(_ range: Range<Int>) -> String { String(decoding: self[range].prefix(200), as: UTF8.self).excerpt }
}

extension UInt8 {
  /// Space, tab or a line end.
  @inline(__always) var isBlank: Bool { self == 32 || self == 10 || self == 9 || self == 13 }
  @inline(__always) var startsName: Bool { (self | 32) &- 97 < 26 || self == 95 || self >= 0x80 }
  @inline(__always) var continuesName: Bool { startsName || (self &- 45 < 14 && self != 47) }
}
