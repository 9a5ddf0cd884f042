@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

extension ByteSource {
  private static let gzipMagic: [UInt8] = [0x1F, 0x8B]

  /// The bytes inside this gzip data, within the limits `unpacked-size` and `unpacked-ratio`.
  ///
  /// The source throws `TransferError` where the data is damaged or cut off, or ends there if the transfer is salvaging.
  public func decompressingGzip(_ context: HandlerContext) throws -> ByteSource {
    let stream = try ZlibStream(inflating: true, .gzip)
    var packed = 0
    var unpacked = 0
    let counted = ByteSource {
      let chunk = try self.read()
      packed += chunk?.count ?? 0
      return chunk
    }
    return ByteSource {
      if let chunk = try context.salvaging({ try stream.inflate(from: counted) }) {
        unpacked += chunk.count
        try context.check(unpacked: unpacked, from: packed)
        return chunk
      }
      guard stream.isAtEnd else { return nil }
      // Files that were joined hold several members, and tape blocks end in zeros.
      var rest = stream.rest.drop { $0 == .null }
      while rest.isEmpty {
        guard let more = try counted.read() else { return nil }
        rest = more.drop { $0 == .null }
      }
      let start = try rest.prefix(Self.gzipMagic.count) + counted.peek(Self.gzipMagic.count)
      guard start.starts(with: Self.gzipMagic) else {
        context.report(.repaired, .damage, "ignored the bytes after the end of the compressed data")
        return nil
      }
      stream.restart(with: rest)
      return []
    }
  }
}

extension ByteSink {
  /// A sink whose bytes reach this one as gzip data, which is complete once it is closed. It leaves this one open.
  public func compressingGzip() throws -> ByteSink {
    let stream = try ZlibStream(inflating: false, .gzip)
    return ByteSink {
      try stream.deflate($0, isLast: false, into: self.write)
    } close: {
      try stream.deflate([], isLast: true, into: self.write)
    }
  }
}
