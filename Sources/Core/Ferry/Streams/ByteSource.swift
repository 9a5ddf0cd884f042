/// Bytes that a handler pulls, a chunk at a time. Reading drives progress and heeds cancellation.
public final class ByteSource {
  static let chunkSize: Int = 1 << 16

  private let pull: () throws -> [UInt8]?
  private var peeked: [UInt8] = []
  private var isAtEnd: Bool = false

  /// Makes a source whose closure gives the next chunk, or `nil` at the end.
  public init(pull: @escaping () throws -> [UInt8]?) { self.pull = pull }

  /// Makes a source of bytes in memory.
  public convenience init(_ data: Data) {
    var rest = data
    self.init {
      defer { rest = rest.dropFirst(Self.chunkSize) }
      return rest.isEmpty ? nil : [UInt8](rest.prefix(Self.chunkSize))
    }
  }

  /// The next chunk, which is never empty, or `nil` at the end.
  public func read() throws -> [UInt8]? {
    guard !peeked.isEmpty else { return try pullSome() }
    defer { peeked = [] }
    return peeked
  }

  /// The next `count` bytes, or as many as are left, without using them up.
  public func peek(_ count: Int) throws -> [UInt8] {
    while peeked.count < count, let chunk = try pullSome() { peeked += chunk }
    return Array(peeked.prefix(max(0, count)))
  }

  /// All that is left, unless that is more than `limit` bytes.
  func readAll(limit: Int) throws -> Data {
    let (chunks, size) = try readChunks(limit: limit)
    var data = Data(capacity: size)
    for chunk in chunks { data.append(contentsOf: chunk) }
    return data
  }

  /// The same as `readAll(limit:)`, as an array.
  func readAllBytes(limit: Int) throws -> [UInt8] {
    let (chunks, size) = try readChunks(limit: limit)
    var bytes: [UInt8] = []
    bytes.reserveCapacity(size)
    for chunk in chunks { bytes += chunk }
    return bytes
  }

  private func readChunks(limit: Int) throws -> (chunks: [[UInt8]], size: Int) {
    var chunks: [[UInt8]] = []
    var size = 0
    while let chunk = try read() {
      size += chunk.count
      guard size <= limit else { throw Limit.bufferSize.error(at: limit) }
      chunks.append(chunk)
    }
    return (chunks, size)
  }

  /// Writes all that is left to `sink`.
  public func copy(to sink: ByteSink) throws {
    while let chunk = try read() { try sink.write(chunk) }
  }

  private func pullSome() throws -> [UInt8]? {
    while !isAtEnd {
      guard let chunk = try pull() else { break }
      if !chunk.isEmpty { return chunk }
    }
    isAtEnd = true
    return nil
  }
}
