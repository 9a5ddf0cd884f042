import CLibXML2

/// A growing array of plain values without reference counts or uniqueness checks, for the innermost loops.
struct PlainArray<Element: BitwiseCopyable>: ~Copyable {
  private var storage: UnsafeMutablePointer<Element> = .allocate(capacity: 64)
  private var capacity: Int = 64
  private(set) var count: Int = 0

  deinit { storage.deallocate() }

  /// The elements, until the next change.
  @inline(__always) var view: UnsafeBufferPointer<Element> { UnsafeBufferPointer(start: storage, count: count) }

  /// Some of the elements, until the next change. The caller vouches for the bounds.
  @inline(__always) func view(from start: Int, count: Int) -> UnsafeBufferPointer<Element> {
    UnsafeBufferPointer(start: storage + start, count: count)
  }

  @inline(__always) mutating func append(_ element: Element) {
    if count == capacity { grow(by: 1) }
    storage[count] = element
    count &+= 1
  }

  @inline(__always) mutating func append(_ elements: UnsafeBufferPointer<Element>) {
    guard let start = elements.baseAddress else { return }
    if capacity &- count < elements.count { grow(by: elements.count) }
    (storage + count).initialize(from: start, count: elements.count)
    count &+= elements.count
  }

  @inline(__always) mutating func removeAll() { count = 0 }
  @inline(__always) mutating func removeLast(_ number: Int) { count &-= min(number, count) }

  mutating func removeFirst(_ number: Int) {
    let number = min(number, count)
    count -= number
    if number > 0 { storage.moveInitialize(from: storage + number, count: count) }
  }

  /// Whether the bits are the same.
  func isEqual(to other: borrowing PlainArray) -> Bool {
    count == other.count && memcmp(storage, other.storage, count * MemoryLayout<Element>.stride) == 0
  }

  @inline(never) private mutating func grow(by extra: Int) {
    capacity = max(capacity * 2, count + extra)
    let larger = UnsafeMutablePointer<Element>.allocate(capacity: capacity)
    larger.initialize(from: storage, count: count)
    storage.deallocate()
    storage = larger
  }
}
