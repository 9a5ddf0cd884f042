import Ferry

/// Writes a zip archive of deflated entries, without the Zip64 that devices may not read.
package struct ZipWriter {
  private let sink: ByteSink
  private var directory: [UInt8] = []
  private var count: Int = 0
  private var offset: Int = 0

  package init(_ sink: ByteSink) { self.sink = sink }

  /// Adds an entry, and returns its checksum.
  @discardableResult
  package mutating func add(_ bytes: [UInt8], named name: String) throws -> UInt32 {
    var packed: [UInt8] = []
    try ZlibStream(inflating: false, .raw).deflate(bytes, isLast: true) { packed += $0 }
    let checksum = ZlibStream.checksum(bytes)
    // Version 2.0, deflate, and the earliest date that zip has, so that equal input gives equal output.
    let common =
      try Self.fields(2, [20, 0, 8, 0, 0x21]) + Self.fields(4, [Int(checksum), packed.count, bytes.count])
      + Self.fields(2, [name.utf8.count, 0])
    let header = [0x50, 0x4B, 3, 4] + common + name.utf8
    try sink.write(header)
    try sink.write(packed)
    directory += [0x50, 0x4B, 1, 2, 20, 0] + common
    directory += try Self.fields(2, [0, 0, 0]) + Self.fields(4, [0, offset]) + name.utf8
    (count, offset) = (count + 1, offset + header.count + packed.count)
    return checksum
  }

  package func finish() throws {
    try sink.write(directory + [0x50, 0x4B, 5, 6] + Self.fields(2, [0, 0, count, count]))
    try sink.write(Self.fields(4, [directory.count, offset]) + [0, 0])
  }

  private static func fields(_ size: Int, _ values: [Int]) throws -> [UInt8] {
    guard values.allSatisfy({ $0 < 1 << (8 * size) }) else {
      throw TransferError(.tooManyRecords, "the records need more than the 4 GiB that a zip archive holds")
    }
    return values.flatMap { value in (0..<size).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
  }
}
