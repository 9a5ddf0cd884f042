extension ByteSource {
  /// Calls `body` with each line of text in any encoding, and keeps the context's location at that line.
  ///
  /// A line may end in LF, CR, CR LF or CR CR LF, which `body` does not get.
  public func forEachLine(_ context: HandlerContext, _ body: (String) throws -> Void) throws {
    var line: [UInt8] = []
    var (number, returns) = (0, 0)
    func end(times: Int) throws {
      for _ in 0..<times {
        number += 1
        context.location.line = number
        // Files that were joined each bring their own mark.
        let start = line.starts(with: TextDecoder.byteOrderMark) ? 3 : 0
        try body(String(decoding: line[start...], as: UTF8.self))
        line.removeAll(keepingCapacity: true)
      }
      returns = 0
    }
    let text = try decodingText(context)
    while let chunk = try text.read() {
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
