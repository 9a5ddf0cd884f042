@_exported import Ferry
@_exported import FerryZip
import FerryZipKit

/// Lets any input or output be gzipped.
public struct GzipPlugin: Plugin {
  /// `gzip`.
  public let name: String = "gzip"

  /// Makes the plugin.
  public init() {}

  /// Adds the envelope and its limits.
  public func register(in registry: inout Registry) {
    registry.add(
      Envelope(.gzip, unwrap: { try $0.decompressingGzip($1) }, wrap: { sink, _ in try sink.compressingGzip() }))
    registry.add(Limit.unpackedSize)
    registry.add(Limit.unpackedRatio)
  }
}
