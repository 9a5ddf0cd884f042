/// Where a handler puts bytes. Small writes are gathered, and writing heeds cancellation.
public final class ByteSink {
  private let push: ([UInt8]) throws -> Void
  private let end: () throws -> Void
  private var buffer: [UInt8] = []
  /// Whether small writes wait for more.
  var gathers: Bool = true

  /// Makes a sink that hands chunks to `push`, and calls `close` after the last.
  public init(push: @escaping ([UInt8]) throws -> Void, close: @escaping () throws -> Void = {}) {
    self.push = push
    self.end = close
  }

  /// Writes bytes.
  public func write(_ bytes: [UInt8]) throws {
    if bytes.count >= ByteSource.chunkSize / 2 || !gathers {
      try flush()
      return try push(bytes)
    }
    buffer += bytes
    if buffer.count >= ByteSource.chunkSize { try flush() }
  }

  /// Writes bytes.
  public func write(_ data: Data) throws { try ByteSource(data).copy(to: self) }

  /// Writes text as UTF-8.
  public func write(_ text: String) throws { try write(Array(text.utf8)) }

  /// Passes on what is gathered, and ends the output. Whoever made the sink calls this; a handler does not.
  public func close() throws {
    try flush()
    try end()
  }

  func flush() throws {
    guard !buffer.isEmpty else { return }
    try push(buffer)
    buffer.removeAll(keepingCapacity: true)
  }
}
