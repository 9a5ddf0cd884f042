/// A set of small numbers that allocates nothing for those below 128.
struct BitSet: Hashable, Sendable {
  static let wordSize: Int = UInt128.bitWidth

  /// The members below 128.
  private(set) var low: UInt128 = 0
  /// Further words, never ending in zero.
  private var high: [UInt128] = []

  init() {}

  init(_ members: some Sequence<Int>) {
    for member in members { insert(member) }
  }

  var count: Int { high.reduce(low.nonzeroBitCount) { $0 + $1.nonzeroBitCount } }

  func contains(_ member: Int) -> Bool { word(member / Self.wordSize) &>> UInt128(member % Self.wordSize) & 1 == 1 }

  mutating func insert(_ member: Int) {
    guard member >= Self.wordSize else {
      low |= 1 << member
      return
    }
    let (word, bit) = member.quotientAndRemainder(dividingBy: Self.wordSize)
    high += repeatElement(0, count: max(0, word - high.count))
    high[word - 1] |= 1 << bit
  }

  mutating func remove(_ member: Int) {
    guard member >= Self.wordSize else {
      low &= ~(1 << member)
      return
    }
    guard contains(member) else { return }
    var single = BitSet()
    single.insert(member)
    self = combined(with: single, ^)
  }

  func isSubset(of other: BitSet) -> Bool {
    low & ~other.low == 0 && high.indices.allSatisfy { high[$0] & ~other.word($0 + 1) == 0 }
  }

  static func & (left: BitSet, right: BitSet) -> BitSet { left.combined(with: right, &) }
  static func | (left: BitSet, right: BitSet) -> BitSet { left.combined(with: right, |) }

  private func word(_ index: Int) -> UInt128 {
    if index == 0 { return low }
    return index <= high.count ? high[index - 1] : 0
  }

  @inline(__always)
  private func combined(with other: BitSet, _ operation: (UInt128, UInt128) -> UInt128) -> BitSet {
    var result = BitSet()
    result.low = operation(low, other.low)
    guard !high.isEmpty || !other.high.isEmpty else { return result }
    result.high = (1...max(high.count, other.high.count)).map { operation(word($0), other.word($0)) }
    while result.high.last == 0 { result.high.removeLast() }
    return result
  }
}
