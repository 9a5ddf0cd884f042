import Ferry
import Testing

/// Bytes are scanned sixteen at a time, so each length and each place is a case of its own.
struct ByteScanningTests {
  @Test(arguments: 0..<36)
  func findsAByteWhereverItStands(count: Int) {
    for place in 0...count {
      let bytes: [UInt8] = (0..<count).map { $0 == place ? 7 : 200 }
      for start in 0...count + 1 {
        let found = bytes.withUnsafeBufferPointer { $0.firstIndex(from: start) { $0.below(32) } }
        #expect(found == (start <= place ? place : count), "place \(place), start \(start)")
      }
    }
  }

  @Test(arguments: [0, 15, 16, 17, 4080, 4096, 10_001])
  func countsEveryLineFeed(count: Int) {
    #expect([UInt8](repeating: 10, count: count + 3).lineFeeds(in: 1..<count + 1) == count)
  }
}
