/// Turns records into bytes of one type.
public struct Writer<Record: Sendable>: Sendable {
  /// Starts an output, and returns what takes its records.
  public typealias Stream = @Sendable (ByteSink, HandlerContext) throws -> RecordSink<Record>

  /// The type that is written.
  let type: ContentType
  /// Runs the writer, for a handler whose format contains this one.
  let stream: Stream
  private let fidelity: Fidelity
  private var holdsMany: Bool = true
  private var refusal: Refusal?
  private var writesOnlyOutput: Bool = false

  /// Makes a writer for a format that holds any number of records.
  public init(_ type: ContentType, keeps fidelity: Fidelity, stream: @escaping Stream) {
    self.type = type
    self.fidelity = fidelity
    self.stream = stream
  }

  /// Makes a writer for a format that holds one record.
  public init(_ type: ContentType, keeps fidelity: Fidelity, write: @escaping @Sendable (Record) throws -> Data) {
    self.init(type, keeps: fidelity) { sink, _ in RecordSink { try sink.write(write($0)) } }
    holdsMany = false
  }

  /// The same writer, which declines the records that meet `condition`.
  ///
  /// An item made from such a value does not offer the type. In a file of many, the record is skipped and reported
  /// with `reason`, such as "it has no image".
  public func declining(_ reason: String, when condition: @escaping @Sendable (Record) -> Bool) -> Writer {
    var copy = self
    copy.refusal = Refusal(reason, when: condition, after: refusal)
    return copy
  }

  /// The same writer, whose bytes no route reads back. Otherwise a table, which is a kind of plain text, would be the
  /// most faithful way to a `String`, and every format a detour for the records that another step has declined.
  public var forOutputOnly: Writer {
    var copy = self
    copy.writesOnlyOutput = true
    return copy
  }

  var erased: Handler {
    let action = Handler.Action.write(holdsMany: holdsMany) { try OpenHandler(stream($0, $1)) }
    var handler = Handler(from: .records(RecordType(Record.self)), to: .bytes(type), fidelity, action, refusal: refusal)
    handler.writesOnlyOutput = writesOnlyOutput
    return handler
  }
}
