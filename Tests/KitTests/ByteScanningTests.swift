@_spi(Plugins) import FerryKit
import Testing

/// Bytes are scanned sixteen at a time, so each length and each place is a case of its own.
struct ByteScanningTests {
  @Test(arguments: 0..<36)
  func findsAByteWhereverItStands(count: Int) {
    for place in 0...count {
      let bytes: [UInt8] = (0..<count).map { $0 == place ? 7 : 200 }
      for start in 0...count + 1 {
        let expected = start <= place && place < count ? place : nil
        #expect(bytes.firstIndex(of: 7, from: start) == expected, "place \(place), start \(start)")
        #expect(bytes.firstIndex(ofAny: 0, 1, 7, from: start) == expected, "place \(place), start \(start)")
      }
    }
  }

  @Test(arguments: [(Int.min, 2), (2, 2), (3, 4), (5, nil), (Int.max, nil)] as [(Int, Int?)])
  func staysWithinASlice(start: Int, expected: Int?) {
    let bytes: [UInt8] = [7, 0, 7, 0, 7, 7]
    #expect(bytes[1..<5].firstIndex(of: 7, from: start) == expected)
  }

  @Test(arguments: [0, 15, 16, 17, 4080, 4096, 10_001])
  func countsEveryLineFeed(count: Int) {
    #expect([UInt8](repeating: 10, count: count + 3).lineFeeds(in: 1..<count + 1) == count)
  }
}
