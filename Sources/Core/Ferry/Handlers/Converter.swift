import FerryBasics

/// Turns records of one Swift type into records of another.
public struct Converter<Input: Sendable, Output: Sendable>: Sendable {
  private let fidelity: Fidelity
  private let open: @Sendable (HandlerContext, @escaping (Output) throws -> Void) throws -> OpenHandler
  private var refusal: Refusal?
  private var combinesRecords: Bool = false
  private var narrows: Bool = false
  private var isForOutputOnly: Bool = false

  /// Makes a converter of one record at a time. Returning `nil` declines the record, which takes the next best step.
  public init(keeps fidelity: Fidelity, convert: @escaping @Sendable (Input) throws -> Output?) {
    self.init(keeps: fidelity, reporting: { input, _ in try convert(input) })
  }

  /// Makes a converter of one record at a time, which can report what only it sees.
  public init(
    keeps fidelity: Fidelity, reporting convert: @escaping @Sendable (Input, HandlerContext) throws -> Output?
  ) {
    self.fidelity = fidelity
    open = { context, emit in
      OpenHandler { record in
        try lending(record, as: Input.self) { input in
          guard let output = try convert(input, context) else { return false }
          try emit(output)
          return true
        }
      }
    }
  }

  /// Makes a converter that may keep state, and emit any number of records at any time up to its finish.
  ///
  /// `stream` is called once for a transfer, however many items are merged. A record that it takes and makes nothing of
  /// is reported as skipped. If it may put several records into one, say so with ``combiningRecords``.
  public init(
    keeps fidelity: Fidelity,
    stream: @escaping @Sendable (HandlerContext, _ emit: @escaping (Output) throws -> Void) throws -> RecordSink<Input>
  ) {
    self.fidelity = fidelity
    open = { try OpenHandler(stream($0, $1)) }
  }

  /// The same converter, which declines the records that meet `condition`.
  ///
  /// Unlike a `nil` result, this is foreseen when routes are planned for a value. A record with no other step left is
  /// skipped and reported with `reason`, such as "it has no position".
  public func declining(_ reason: String, when condition: @escaping @Sendable (Input) -> Bool) -> Converter {
    var copy = self
    copy.refusal = Refusal(reason, when: condition, after: refusal)
    return copy
  }

  /// The same converter, which may put several records into one, so that fewer coming out than went in is no loss.
  ///
  /// It must then report by itself any record that it leaves out. Before it emits one that it has held back, it sets
  /// ``HandlerContext/location`` to what that was when the record came.
  public var combiningRecords: Converter {
    var copy = self
    copy.combinesRecords = true
    return copy
  }

  /// The same converter, which finds the records of a special kind among its input, as caches are among places.
  ///
  /// No route is planned through it that can do without. But a record that it does not decline takes it before it is
  /// converted to anything else, if more of the special kind arrives that way.
  @_spi(Plugins) public var narrowing: Converter {
    var copy = self
    copy.narrows = true
    return copy
  }

  /// The same converter, whose records may only be written or handed to the caller, and never converted or read again.
  ///
  /// Use it for a rendering, such as a label or a chart. A converter to `String` need not say so to be safe from the
  /// readers of typed notes: no route takes its text to those.
  public var forOutputOnly: Converter {
    var copy = self
    copy.isForOutputOnly = true
    return copy
  }

  var erased: Handler {
    let action = Handler.Action.convert { context, emit in try open(context) { try emit($0) } }
    var handler = Handler(
      from: .records(RecordType(Input.self)), to: .records(RecordType(Output.self)), fidelity, action, refusal: refusal)
    handler.combinesRecords = combinesRecords
    handler.narrows = narrows
    handler.writesOnlyOutput = isForOutputOnly
    return handler
  }
}
