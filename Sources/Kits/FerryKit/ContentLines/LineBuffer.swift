@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

/// Splits bytes into lines, and shows what follows, so that folds can be undone before any text is decoded.
@_spi(Plugins) public struct LineBuffer {
  /// Some of the input.
  public private(set) var buffer: [UInt8] = []
  /// Where in the buffer the next line starts.
  public var position: Int = 0
  /// How many lines of the file have been taken.
  public private(set) var linesRead: Int = 0

  private let source: ByteSource
  private let limit: Int
  private var isAtEnd: Bool = false

  /// Starts on a source whose lines may have `limit` bytes, once they are unfolded.
  public init(_ source: ByteSource, limit: Int) {
    self.source = source
    self.limit = limit
  }

  /// Puts the next content line into `line`, without its folds.
  ///
  /// - Returns: The number of the line that it starts on, or `nil` at the end.
  public mutating func readUnfolded(into line: inout [UInt8]) throws -> Int? {
    line.removeAll(keepingCapacity: true)
    guard try has(1) else { return nil }
    let number = linesRead + 1
    try appendPhysicalLine(to: &line)
    while try has(1), buffer[position] <= .space {
      if buffer[position] == .space || buffer[position] == .tab {
        position += 1
      } else if try !buffer[position].isLineEnd || !isFoldAfterEmptyLine() {
        break
      }
      try appendPhysicalLine(to: &line)
    }
    return number
  }

  /// Passes over content lines, with their folds, for as long as their first bytes pass a test.
  @inlinable public mutating func skipLines(startingWith isSkipped: (UInt8) -> Bool) throws {
    var isInLine = false
    while try has(1), isSkipped(buffer[position]) || (isInLine && buffer[position].isBlank) {
      isInLine = true
      try skipPhysicalLine()
    }
  }

  @usableFromInline mutating func skipPhysicalLine() throws {
    while try has(1) {
      position = buffer.withUnsafeBufferPointer {
        $0.firstIndex(ofAny: .lineFeed, .carriageReturn, from: position) ?? $0.count
      }
      if position < buffer.count { break }
    }
    try passLineEnd()
  }

  /// A file whose line ends were converted twice has an empty line before each fold.
  private mutating func isFoldAfterEmptyLine() throws -> Bool {
    _ = try has("\r\n ".utf8.count)
    return buffer[position...].prefix(3).first { !$0.isLineEnd }?.isBlank == true
  }

  /// Adds the next line without its end. A line ends at LF, or at a CR that no LF follows. iPhones have written CR CR LF.
  public mutating func appendPhysicalLine(to line: inout [UInt8]) throws {
    while try has(1) {
      let end = Self.append(buffer, from: position, to: &line)
      position = end
      guard line.count <= limit else { throw Limit.valueSize.error(at: limit, line: linesRead + 1) }
      if end < buffer.count { break }
    }
    try passLineEnd()
  }

  private mutating func passLineEnd() throws {
    linesRead += 1
    guard try has(4) || position < buffer.count else { return }
    var end = position
    while end < buffer.count && end < position + 3 && buffer[end] == .carriageReturn { end += 1 }
    position = end < buffer.count && buffer[end] == .lineFeed ? end + 1 : position + 1
  }

  /// Appends up to the next line end, and returns where that is.
  private static func append(_ buffer: [UInt8], from start: Int, to line: inout [UInt8]) -> Int {
    buffer.withUnsafeBufferPointer { bytes in
      let end = bytes.firstIndex(ofAny: .lineFeed, .carriageReturn, from: start) ?? bytes.count
      line += UnsafeBufferPointer(rebasing: bytes[start..<end])
      return end
    }
  }

  /// Whether so many bytes follow, which are then in the buffer.
  @inlinable @inline(__always) public mutating func has(_ count: Int) throws -> Bool {
    try position + count <= buffer.count || refill(count)
  }

  @usableFromInline mutating func refill(_ count: Int) throws -> Bool {
    while position + count > buffer.count && !isAtEnd {
      let chunk = try source.read()
      buffer = buffer[position...] + (chunk ?? [])
      position = 0
      isAtEnd = chunk == nil
    }
    return position + count <= buffer.count
  }
}
