/// Room for bytes that must wait: in memory while they are few, and then in a nameless temporary file.
public final class Spool {
  private static let memoryLimit: Int = 1 << 20

  /// The bytes that are not in the file yet.
  private var memory: [UInt8] = []
  private var file: OpenFile?

  /// How many bytes were written.
  public private(set) var count: Int = 0

  /// Makes an empty spool.
  public init() {}

  /// Adds bytes at the end.
  public func write(_ bytes: [UInt8]) throws {
    count += bytes.count
    memory += bytes
    guard memory.count >= (file == nil ? Self.memoryLimit : ByteSource.chunkSize) else { return }
    file = try file ?? OpenFile.nameless()
    try file?.write(memory)
    memory.removeAll(keepingCapacity: true)
  }

  /// A source of everything that was written, from the start.
  public func source() -> ByteSource { Self.source(file, then: memory) }

  /// Those of the written bytes that stand in a range.
  public func bytes(in range: Range<Int>) throws -> [UInt8] {
    let sizeOfFile = count - memory.count
    var wanted = range.clamped(to: 0..<sizeOfFile)
    var bytes: [UInt8] = []
    while !wanted.isEmpty, let chunk = try file?.read(at: wanted.lowerBound, atMost: wanted.count) {
      bytes += chunk
      wanted = wanted.dropFirst(chunk.count)
    }
    let rest = range.clamped(to: sizeOfFile..<count)
    return bytes + memory[(rest.lowerBound - sizeOfFile)..<(rest.upperBound - sizeOfFile)]
  }

  /// Everything that was written. The spool must not be used afterwards.
  func mapped() throws -> Data {
    guard let file else { return Data(memory) }
    try file.write(memory)
    return try file.map(count: count)
  }

  /// Makes any number of sources of what has been written so far, on any thread.
  var makeSource: @Sendable () -> ByteSource { { [file, memory] in Self.source(file, then: memory) } }

  private static func source(_ file: OpenFile?, then memory: [UInt8]) -> ByteSource {
    let first = file?.source()
    let rest = ByteSource(Data(memory))
    return ByteSource { try first?.read() ?? rest.read() }
  }

  /// A sink into the spool that hands the whole to `then` when it is closed.
  static func sink(then: @escaping (ByteSource) throws -> Void) -> ByteSink {
    let spool = Spool()
    return ByteSink(push: spool.write) { try then(spool.source()) }
  }
}

extension ByteSource {
  /// Writes all that is left to `spool`.
  func copy(to spool: Spool) throws {
    while let chunk = try read() { try spool.write(chunk) }
  }
}
