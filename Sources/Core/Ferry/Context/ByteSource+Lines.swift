@_spi(Plugins) import FerryBasics

extension ByteSource {
  /// Calls `body` with each line of text in any encoding, and keeps the context's location at that line.
  ///
  /// A line may end in LF, CR, CR LF or CR CR LF, which `body` does not get.
  public func forEachLine(_ context: HandlerContext, _ body: (String) throws -> Void) throws {
    var line: [UInt8] = []
    let mark = [UInt8].utf8ByteOrderMark
    var number = 0
    // Carriage returns that end a line each, unless a line feed follows them.
    var returns = 0
    // A NUL or DOS's end mark that more text follows on its line is no padding.
    var hasPadding = false
    var hasStrayControl = false
    func end(times: Int) throws {
      for _ in 0..<times {
        number += 1
        context.location.line = number
        if hasStrayControl { context.report(.repaired, .encoding, "removed a control character inside the line") }
        hasPadding = false
        hasStrayControl = false
        // Files that were joined each bring their own mark.
        if line.starts(with: mark) { line.removeFirst(mark.count) }
        try body(String(decoding: line, as: UTF8.self))
        line.removeAll(keepingCapacity: true)
      }
      returns = 0
    }
    let text = try decodingText(context)
    while let chunk = try text.read() {
      var index = 0
      while index < chunk.count {
        var next = index + 1
        defer { index = next }
        switch chunk[index] {
        case .carriageReturn: returns += 1
        case .lineFeed: try end(times: 1)
        case .null, .dosEndOfFile: hasPadding = returns == 0 && !line.isEmpty
        default:
          try end(times: returns)
          hasStrayControl = hasStrayControl || hasPadding
          next = chunk[next...].firstIndex { $0 < .space } ?? chunk.count
          line += chunk[index..<next]
        }
      }
      try context.check(line.count, against: .valueSize)
    }
    try end(times: line.isEmpty ? 0 : 1)
  }
}
