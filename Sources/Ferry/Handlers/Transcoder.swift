/// Turns bytes of one type, and of its subtypes, into bytes of another, without records in between.
public struct Transcoder: Sendable {
  let erased: Handler

  /// Makes a transcoder that streams. It reports its own losses, unless its fidelity is ``Fidelity/unverified``.
  public init(
    from source: ContentType, to target: ContentType, keeps fidelity: Fidelity,
    stream: @escaping @Sendable (ByteSource, ByteSink, HandlerContext) throws -> Void
  ) {
    erased = Handler(from: .bytes(source), to: .bytes(target), fidelity, .transcode(stream))
  }

  /// Makes a transcoder of whole buffers. Unless it keeps everything, it counts as ``Fidelity/unverified``.
  public init(
    from source: ContentType, to target: ContentType, keeps fidelity: Fidelity,
    transcode: @escaping @Sendable (Data) throws -> Data
  ) {
    self.init(from: source, to: target, keeps: fidelity.needsNoAudit ? fidelity : fidelity.unverified) {
      try $1.write(transcode($0.readAll($2)))
    }
  }
}
