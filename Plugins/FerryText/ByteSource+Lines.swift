import Ferry

extension ByteSource {
  /// Calls `body` with each line of UTF-8 text and its number. A line may end in LF, CR, CR LF or CR CR LF.
  func forEachLine(_ context: HandlerContext, _ body: (String, Int) throws -> Void) throws {
    var line: [UInt8] = []
    var (number, returns) = (0, 0)
    func end(times: Int) throws {
      for _ in 0..<times {
        number += 1
        context.location.line = number
        try body(String(decoding: line, as: UTF8.self), number)
        line.removeAll(keepingCapacity: true)
      }
      returns = 0
    }
    while let chunk = try read() {
      for byte in chunk {
        switch byte {
        case 13: returns += 1
        case 10: try end(times: 1)
        // Padding, and the mark with which DOS ends a file.
        case 0, 0x1A: break
        default:
          try end(times: returns)
          line.append(byte)
        }
      }
      try context.check(line.count, against: .valueSize)
    }
    try end(times: line.isEmpty ? 0 : 1)
  }
}
