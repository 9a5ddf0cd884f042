/// What a running handler knows of its transfer, and where it reports what only it can see.
public final class HandlerContext {
  /// The type of the bytes that are read, which may be a subtype of the reader's, or else of those that are written.
  ///
  /// For a converter it is ``ContentType/item``.
  public internal(set) var type: ContentType
  /// The name of the item that is being read, without an extension.
  public internal(set) var suggestedName: String?
  /// The types that the resolver knows.
  public var types: TypeTree { transfer.types }
  /// Whether several items are being merged into one output.
  public var isMerging: Bool { transfer.isMerging }

  /// Where the current record stands in its input.
  ///
  /// A reader sets `location.line` before it emits a record, so that later steps' reports can point there.
  public var location: Location = Location()

  let transfer: Transfer
  var monitor: Monitor { transfer.monitor }
  /// The account of the record that a converter or a writer is handling.
  var ledger: Ledger?
  /// Whether line numbers belong to a file that the user has, and not to bytes made on the way.
  var hasRealLines: Bool = true

  init(_ transfer: Transfer, type: ContentType = .item) {
    self.transfer = transfer
    self.type = type
  }

  /// Reports something that the resolver cannot derive from the handler's ``Fidelity`` and the record's facets.
  ///
  /// Within a converter or a writer, each kind and facet counts once for a record.
  ///
  /// - Parameters:
  ///   - kind: What happened.
  ///   - facet: What it happened to.
  ///   - detail: A phrase for the report's examples.
  ///   - line: The line of the input, if it is not that of ``location``.
  public func report(_ kind: Loss.Kind, _ facet: Facet, _ detail: @autoclosure () -> String, line: Int? = nil) {
    guard ledger == nil else {
      ledger?.note(Ledger.Entry(kind: kind, facet: facet, detail: detail()))
      return
    }
    report(kind, facet, detail(), at: line.map { Location(file: location.file, line: $0) } ?? location)
  }

  /// Reports something about a record that the handler held back, and whose ``location`` it kept.
  public func report(_ kind: Loss.Kind, _ facet: Facet, _ detail: @autoclosure () -> String, at location: Location) {
    transfer.tally.add(kind, facet) { Loss.Example(location: real(location), detail: detail()) }
  }

  /// The value of a limit in this transfer.
  public func value(of limit: Limit) -> Int { transfer.options.limits[limit] ?? limit.defaultValue }

  /// Throws a ``TransferError`` that names `limit` if `count` passes it.
  public func check(_ count: Int, against limit: Limit) throws {
    if count > value(of: limit) { throw limit.error(at: value(of: limit)) }
  }

  /// Throws `CancellationError` if the transfer was cancelled. Reading, writing and emitting do so by themselves.
  public func checkCancellation() throws { try monitor.check() }

  /// Runs `body`. If the transfer is cancelled meanwhile, `onCancel` runs at once on another thread.
  ///
  /// A cancelled transfer does not wait for its handlers, and the process may end soon after. So this is the place to
  /// stop what would outlive it.
  public func withCancellationHandler<Output>(_ body: () throws -> Output, onCancel: @escaping @Sendable () -> Void)
    throws -> Output
  {
    monitor.push(onCancel)
    defer { monitor.pop() }
    try monitor.check()
    return try body()
  }

  func real(_ location: Location) -> Location {
    hasRealLines ? location : Location(file: location.file)
  }

  /// Runs a handler's code, and gives whatever it throws a place.
  func locatingErrors<Output>(_ body: () throws -> Output) throws -> Output {
    do {
      return try body()
    } catch {
      throw TransferError.locating(error, at: real(location))
    }
  }
}
