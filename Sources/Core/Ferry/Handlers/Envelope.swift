/// A wrapping, such as compression, that any type may come in.
///
/// It comes off before a file's type is detected and goes on after writing, so it is no step of a route.
public struct Envelope: Sendable {
  let type: ContentType
  let unwrap: @Sendable (ByteSource, HandlerContext) throws -> ByteSource
  let wrap: @Sendable (ByteSink, HandlerContext) throws -> ByteSink

  /// Makes an envelope.
  ///
  /// - Parameters:
  ///   - type: The type that wrapped content is detected as.
  ///   - unwrap: Returns a source of the inner bytes.
  ///   - wrap: Returns a sink for the inner bytes, which finishes the wrapping when it is closed.
  public init(
    _ type: ContentType, unwrap: @escaping @Sendable (ByteSource, HandlerContext) throws -> ByteSource,
    wrap: @escaping @Sendable (ByteSink, HandlerContext) throws -> ByteSink
  ) {
    self.type = type
    self.unwrap = unwrap
    self.wrap = wrap
  }
}
