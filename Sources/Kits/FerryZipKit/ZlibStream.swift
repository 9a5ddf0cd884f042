import CZlib

/// zlib's inflater or deflater.
final class ZlibStream {
  /// zlib says which framing it is to use through the size of its window.
  enum Framing: Int32 {
    case raw = -15
    case gzip = 31
  }

  private static let outputSize: Int = 1 << 16
  /// zlib counts its input in 32 bits.
  private static let largestInput: Int = 1 << 30
  private static let fastLevel: Int32 = 2
  private static let defaultMemoryLevel: Int32 = 8

  private let stream: UnsafeMutablePointer<z_stream> = .allocate(capacity: 1)
  private let isInflating: Bool
  private var input: ArraySlice<UInt8> = []
  /// What was wrong with the data, once the output before that has been handed out.
  private var damage: TransferError?
  /// Whether the end of the compressed data was reached.
  private(set) var isAtEnd: Bool = false

  init(inflating: Bool, _ framing: Framing, isFast: Bool = false) throws {
    isInflating = inflating
    stream.initialize(to: z_stream())
    let size = Int32(MemoryLayout<z_stream>.size)
    let status =
      inflating
      ? inflateInit2_(stream, framing.rawValue, ZLIB_VERSION, size)
      : deflateInit2_(
        stream, isFast ? Self.fastLevel : Z_DEFAULT_COMPRESSION, Z_DEFLATED, framing.rawValue, Self.defaultMemoryLevel,
        Z_DEFAULT_STRATEGY,
        ZLIB_VERSION, size)
    guard status == Z_OK else { throw TransferError(.io, "zlib cannot start (error \(status))") }
  }

  deinit {
    _ = isInflating ? inflateEnd(stream) : deflateEnd(stream)
    stream.deallocate()
  }

  static func checksum(_ bytes: [UInt8], after earlier: UInt32 = 0) -> UInt32 {
    bytes.isEmpty ? earlier : UInt32(truncatingIfNeeded: crc32_z(uLong(earlier), bytes, bytes.count))
  }

  /// The input that was not used, once the end is reached.
  var rest: ArraySlice<UInt8> { input }

  /// The next inflated chunk, or `nil` at the end.
  func inflate(from source: ByteSource) throws -> [UInt8]? {
    while !isAtEnd {
      if let damage { throw damage }
      let output = run { CZlib.inflate(stream, Z_NO_FLUSH) }
      if !output.isEmpty { return output }
      guard input.isEmpty, !isAtEnd, damage == nil else { continue }
      guard let chunk = try source.read() else {
        throw TransferError(.malformed, "the compressed data ends too soon", advice: "it may be an unfinished download")
      }
      input = chunk[...]
    }
    return nil
  }

  /// Starts on further compressed data that follows the first.
  func restart(with input: ArraySlice<UInt8>) {
    inflateReset(stream)
    self.input = input
    isAtEnd = false
  }

  func deflate(_ bytes: [UInt8], isLast: Bool, into output: ([UInt8]) throws -> Void) throws {
    input = bytes[...]
    while !input.isEmpty || (isLast && !isAtEnd) {
      try output(run { CZlib.deflate(stream, isLast ? Z_FINISH : Z_NO_FLUSH) })
      if let damage { throw damage }
    }
  }

  private func run(_ call: () -> Int32) -> [UInt8] {
    var status = Z_OK
    let offered = input.prefix(Self.largestInput)
    let output = [UInt8](unsafeUninitializedCapacity: Self.outputSize) { buffer, count in
      offered.withUnsafeBufferPointer { source in
        stream.pointee.next_in = UnsafeMutablePointer(mutating: source.baseAddress)
        stream.pointee.avail_in = uInt(source.count)
        stream.pointee.next_out = buffer.baseAddress
        stream.pointee.avail_out = uInt(Self.outputSize)
        status = call()
      }
      count = Self.outputSize - Int(stream.pointee.avail_out)
    }
    input = input.dropFirst(offered.count - Int(stream.pointee.avail_in))
    isAtEnd = status == Z_STREAM_END
    if ![Z_OK, Z_STREAM_END, Z_BUF_ERROR].contains(status) {
      let cause = stream.pointee.msg.map { String(cString: $0) } ?? "error \(status)"
      damage = TransferError(.malformed, "the compressed data is damaged (\(cause))")
    }
    return output
  }
}
