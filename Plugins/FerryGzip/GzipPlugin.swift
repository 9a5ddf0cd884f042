@_exported import Ferry
@_exported import FerryZip

/// Lets any input or output be gzipped.
public struct GzipPlugin: Plugin {
  /// `gzip`.
  public let name: String = "gzip"

  /// Makes the plugin.
  public init() {}

  /// Adds the envelope and its limits.
  public func register(in registry: inout Registry) {
    registry.add(Envelope(.gzip, unwrap: Self.unwrap, wrap: Self.wrap))
    registry.add(Limit.unpackedSize)
    registry.add(Limit.unpackedRatio)
  }

  @Sendable private static func unwrap(_ source: ByteSource, _ context: HandlerContext) throws -> ByteSource {
    let stream = try ZlibStream(inflating: true, .gzip)
    var (packed, unpacked) = (0, 0)
    let counted = ByteSource {
      let chunk = try source.read()
      packed += chunk?.count ?? 0
      return chunk
    }
    return ByteSource {
      if let chunk = try stream.inflate(from: counted) {
        unpacked += chunk.count
        try context.check(unpacked: unpacked, from: packed)
        return chunk
      }
      // Files that were joined hold several members, and tape blocks end in zeros.
      var rest = stream.rest.drop { $0 == 0 }
      while rest.isEmpty {
        guard let more = try counted.read() else { return nil }
        rest = more.drop { $0 == 0 }
      }
      stream.restart(with: rest)
      return []
    }
  }

  @Sendable private static func wrap(_ sink: ByteSink, _: HandlerContext) throws -> ByteSink {
    let stream = try ZlibStream(inflating: false, .gzip)
    return ByteSink {
      try stream.deflate($0, isLast: false, into: sink.write)
    } close: {
      try stream.deflate([], isLast: true, into: sink.write)
    }
  }
}
