/// Room for bytes that must wait: in memory while they are few, and then in a nameless temporary file.
public final class Spool {
  private static let memoryLimit: Int = 1 << 20

  private var memory: Data = Data()
  private var file: OpenFile?

  /// How many bytes were written.
  public private(set) var count: Int = 0

  /// Makes an empty spool.
  public init() {}

  /// Adds bytes at the end.
  public func write(_ bytes: [UInt8]) throws {
    count += bytes.count
    if let file { return try file.write(bytes) }
    memory.append(contentsOf: bytes)
    guard memory.count > Self.memoryLimit else { return }
    let overflow = try OpenFile.nameless()
    try overflow.write([UInt8](memory))
    (file, memory) = (overflow, Data())
  }

  /// A source of everything that was written, from the start.
  public func source() -> ByteSource { file?.source() ?? ByteSource(memory) }

  var origin: ByteOrigin {
    guard let file else { return ByteOrigin(memory) }
    return ByteOrigin(size: count) { file.source() }
  }

  /// A sink into the spool that hands the whole to `then` when it is closed.
  static func sink(then: @escaping (ByteSource) throws -> Void) -> ByteSink {
    let spool = Spool()
    return ByteSink(push: spool.write) { try then(spool.source()) }
  }
}
