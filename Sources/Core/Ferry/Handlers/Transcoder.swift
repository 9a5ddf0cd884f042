/// Turns bytes of one type, and of its subtypes, into bytes of another, without records in between.
public struct Transcoder: Sendable {
  private(set) var erased: Handler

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

  /// The same transcoder for a format that holds parts, as a workbook holds tables.
  ///
  /// Ferry runs it on each item until it has seen the start of the output, and chooses the route by what that is. Where
  /// `HandlerContext/takesParts` is true, it hands each part to `HandlerContext/readPart(_:)`. Elsewhere it writes
  /// the first to its sink, and reports the others.
  @_spi(Plugins) public var ofParts: Transcoder {
    var copy = self
    copy.erased.holdsParts = true
    return copy
  }

  /// The same transcoder, whose output no route reads or takes apart again.
  public var forOutputOnly: Transcoder {
    var copy = self
    copy.erased.writesOnlyOutput = true
    return copy
  }
}
