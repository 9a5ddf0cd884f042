/// Turns bytes of one type, and of its subtypes, into records.
public struct Reader<Record: Sendable>: Sendable {
  /// Pulls bytes from the source and calls the last argument with each record. It lets that call's errors through.
  public typealias Stream = @Sendable (ByteSource, HandlerContext, _ emit: (Record) throws -> Void) throws -> Void

  /// The type that is read.
  public let type: ContentType
  /// Runs the reader, for a handler whose format contains this one.
  public let stream: Stream
  private let fidelity: Fidelity

  /// Makes a reader that streams any number of records.
  public init(_ type: ContentType, keeps fidelity: Fidelity, stream: @escaping Stream) {
    self.type = type
    self.fidelity = fidelity
    self.stream = stream
  }

  /// Makes a reader of one record from the whole input.
  public init(_ type: ContentType, keeps fidelity: Fidelity, read: @escaping @Sendable (Data) throws -> Record) {
    self.init(type, keeps: fidelity) { source, context, emit in try emit(read(source.readAll(context))) }
  }

  var erased: Handler {
    Handler(
      from: .bytes(type), to: .records(RecordType(Record.self)), fidelity,
      .read { source, context, emit in
        try stream(source, context) { try emit($0) }
      })
  }
}
