/// A set of small numbers that allocates nothing for those below 128.
struct Bits: Hashable, Sendable {
  /// The members below 128.
  private(set) var low: UInt128 = 0
  /// Further words, never ending in zero.
  private var high: [UInt128] = []

  init() {}

  init(_ members: some Sequence<Int>) {
    for member in members { insert(member) }
  }

  var count: Int { high.reduce(low.nonzeroBitCount) { $0 + $1.nonzeroBitCount } }

  func contains(_ member: Int) -> Bool { word(member / 128) &>> UInt128(member % 128) & 1 == 1 }

  mutating func insert(_ member: Int) {
    guard member >= 128 else {
      low |= 1 << member
      return
    }
    high += repeatElement(0, count: max(0, member / 128 - high.count))
    high[member / 128 - 1] |= 1 << (member % 128)
  }

  mutating func remove(_ member: Int) {
    guard contains(member) else { return }
    self = combined(with: Bits([member]), ^)
  }

  func isSubset(of other: Bits) -> Bool {
    low & ~other.low == 0 && high.indices.allSatisfy { high[$0] & ~other.word($0 + 1) == 0 }
  }

  static func & (left: Bits, right: Bits) -> Bits { left.combined(with: right, &) }
  static func | (left: Bits, right: Bits) -> Bits { left.combined(with: right, |) }

  private func word(_ index: Int) -> UInt128 { index == 0 ? low : index <= high.count ? high[index - 1] : 0 }

  @inline(__always)
  private func combined(with other: Bits, _ operation: (UInt128, UInt128) -> UInt128) -> Bits {
    var result = Bits()
    result.low = operation(low, other.low)
    guard !high.isEmpty || !other.high.isEmpty else { return result }
    result.high = (1...max(high.count, other.high.count)).map { operation(word($0), other.word($0)) }
    while result.high.last == 0 { result.high.removeLast() }
    return result
  }
}
