@_spi(Plugins) import FerryBasics

/// What a running handler knows of its transfer, and where it reports what only it can see.
public final class HandlerContext {
  /// The type of the bytes that are read, which may be a subtype of the reader's, or else of those that are written.
  ///
  /// For a converter it is ``ContentType/item``.
  public internal(set) var type: ContentType
  /// The name of the item that is being read, without an extension.
  public internal(set) var suggestedName: String?
  /// The types that the resolver knows.
  @_spi(Plugins) public var types: TypeTree { environment.types }
  /// Whether several items are being merged into one output.
  @_spi(Plugins) public var isMerging: Bool { environment.isMerging }

  /// For the last writer, the type that a transcoder may yet make of its bytes. For any other handler it is ``type``.
  @_spi(Plugins) public var outputType: ContentType {
    account.position == .finalWriter ? options.outputType ?? type : type
  }

  /// Whether what is read will be written in its own format again, or compared with another file of that.
  ///
  /// Only then does it count what says nothing in any other format, such as a workbook's formulas.
  @_spi(Plugins) public var staysInFormat: Bool { comparesOneFormat || options.outputType?.format == type.format }

  /// Whether what is read will be compared with another file of its format.
  @_spi(Plugins) public var comparesOneFormat: Bool { options.comparesOneFormat }

  /// Whether each record gets a file of its own, in which nothing should tell of the others.
  @_spi(Plugins) public var isSplitting: Bool { environment.isSplitting }

  /// Whether the output has so far got fewer or other records than its input had, as after a filter or in a split.
  ///
  /// What a header says of all records, such as their bounds or their count, then no longer holds.
  @_spi(Plugins) public var isAbridged: Bool { account.transfer.isAbridged }

  /// Whether whole records are missing from the output so far, so that what belongs to them alone must not be in it.
  @_spi(Plugins) public var lacksRecords: Bool { account.transfer.lacksRecords }

  /// Whether `drop` or `keep` has been at work, so that an output should have no empty place for what they took.
  package var hasRemovedFields: Bool { account.transfer.hasRemovedFields }
  /// Whether `isAbridged` can become true at all, so that a writer need not keep count otherwise.
  @_spi(Plugins) public var mayBeAbridged: Bool { environment.mayBeAbridged }

  /// Whether the output is for one value as such, and not for a list that may happen to have one.
  package var writesSingleValue: Bool { environment.writesSingleValue }

  /// Whether the caller takes the output while it is written, so that a writer should hold back as little as it can.
  @_spi(Plugins) public var isStreaming: Bool { environment.isStreaming }

  /// Whether the caller wants what is whole in a damaged input. See ``salvage(_:)``.
  package var isSalvaging: Bool { environment.options.salvages }

  /// Where the current record stands in its input.
  ///
  /// A reader sets `location.line` before it emits a record, so that later steps' reports can point there.
  public var location: Location = Location()

  let account: HandlerAccount
  /// Whether the bytes are those of a file that the user has, and were not made on the way.
  var readsOriginalInput: Bool = true
  /// Sends an archive's entry on by a route of its own, and says whether it has one.
  var entryReader: ((ByteSource, _ name: String, EntryChange?) throws -> Bool)?
  /// Sends a transcoder's part on by a route of its own, or says why it has none.
  var partReader: ((ByteSource) throws -> TransferError?)?
  /// Whether the bytes are such a part, whose rows are sound by construction and are counted in the place of lines.
  package internal(set) var readsPart: Bool = false
  /// What the handler itself declares.
  var fidelity: Fidelity = .everything
  /// What the steps after this one declare, as far as they are planned.
  var laterFidelities: [Fidelity] = []
  /// Whether what the handler makes ends up in one file, record after record.
  var feedsOneFile: Bool = false
  private var linesPassedForProse: Int = 0
  private let environment: HandlerEnvironment

  init(_ environment: HandlerEnvironment, reportingTo account: TransferAccount, type: ContentType = .item) {
    self.environment = environment
    self.account = HandlerAccount(in: account)
    self.type = type
  }

  /// A context for a handler that runs outside any transfer, with books of its own.
  package convenience init(alone options: TransferOptions) { self.init(alone: options, type: .item) }

  convenience init(
    alone options: TransferOptions = TransferOptions(), type: ContentType = .item,
    until cancellation: Cancellation = Cancellation()
  ) {
    let account = TransferAccount(exampleLimit: options.exampleLimit)
    self.init(HandlerEnvironment(options: options, cancellation: cancellation), reportingTo: account, type: type)
  }

  static let runningReader: ThreadLocal<HandlerContext> = ThreadLocal()

  /// That of the reader whose code is running on this thread.
  package static var ofRunningReader: HandlerContext? { runningReader.value }

  var cancellation: Cancellation { environment.cancellation }

  /// Reports something that the resolver cannot derive from the handler's ``Fidelity`` and the record's facets.
  ///
  /// Within a converter or a writer, each kind and facet counts once for a record.
  ///
  /// - Parameters:
  ///   - kind: What happened.
  ///   - facet: What it happened to.
  ///   - detail: A phrase for the report's examples.
  ///   - line: The line of the input, if a reader's report is not about ``location``. Later steps report on a record.
  public func report(_ kind: Loss.Kind, _ facet: Facet, _ detail: @autoclosure () -> String, line: Int? = nil) {
    let spot = line.map { Location(file: location.file, line: $0) } ?? location
    account.note(kind, facet, detail, otherwiseAt: shown(spot))
  }

  /// Reports something about a record that the handler held back, and whose ``location`` it kept.
  @_spi(Plugins) public func report(
    _ kind: Loss.Kind, _ facet: Facet, _ detail: @autoclosure () -> String, at location: Location
  ) {
    account.note(kind, facet, detail, at: shown(location))
  }

  /// Reports a record that the handler has taken and cannot use after all, by its name and its kind.
  ///
  /// - Parameters:
  ///   - record: The record.
  ///   - reason: Why, such as "it has no position".
  ///   - location: The ``location`` that it had, if the handler has held it back.
  public func skip(_ record: some FacetedRecord, because reason: String, at location: Location? = nil) {
    let name = record.recordName?.nonBlank.map { "'\($0.excerpt)': " } ?? ""
    account.noteSkipped(record.recordKind ?? .record, name + reason, at: shown(location ?? self.location))
  }

  /// Reports that something happened to one field, so that the report can name it.
  ///
  /// For a series, give the count of the values that it happened to.
  public func report(_ kind: Loss.Kind, _ field: RecordField, _ detail: @autoclosure () -> String) {
    account.note(kind, field.facet, fields: [field], detail, otherwiseAt: shown(location))
  }

  /// Meets damage after which a reader could go on, or could still emit something.
  ///
  /// When the transfer is salvaging, this reports the damage as skipped, and returns. A reader that simply throws is
  /// salvaged too: the records that it has emitted stay.
  ///
  /// - Throws: `damage`, with a note that it can be salvaged, unless the transfer is salvaging.
  public func salvage(_ damage: TransferError) throws {
    guard isSalvaging else {
      var error = damage
      error.isSalvageable = true
      throw error
    }
    report(.skipped, .damage, damage.message, line: damage.location.line)
  }

  /// Runs a part of a reader's work, and meets any damage that it throws as ``salvage(_:)`` does. It then gives `nil`.
  @_spi(Plugins) @discardableResult
  public func salvaging<Output>(_ read: () throws -> Output?) throws -> Output? {
    do {
      return try read()
    } catch let damage as TransferError where damage.code == .malformed {
      try salvage(damage)
      return nil
    }
  }

  /// Reads an entry of an archive as an input of its own, whatever its type, for a reader that cannot read it itself.
  ///
  /// Its records take their own best route. Pictures and typed notes are not read, since archives carry those on the
  /// side.
  ///
  /// - Returns: `false` if the entry was not read, which the caller should report.
  @_spi(Plugins) public func readEntry(_ source: ByteSource, named name: String) throws -> Bool {
    try entryReader?(source, name, nil) ?? false
  }

  /// Reads an entry that is of use only if it holds records, and changes those of one type on their way.
  ///
  /// An archive's own table can so give each its title. A ``RecordLens`` lets `change` reach other types too.
  ///
  /// - Returns: `false` if the entry was not read or had nothing but headers, which the caller should report.
  @_spi(Plugins) public func readEntry<Record: Sendable>(
    _ source: ByteSource, named name: String, changing change: @escaping @Sendable (Record) -> Record
  ) throws -> Bool {
    try entryReader?(source, name, EntryChange(change)) ?? false
  }

  /// Whether a transcoder that is `Transcoder/ofParts` can hand over its parts one by one, as on the way to records.
  @_spi(Plugins) public var takesParts: Bool { partReader != nil }

  /// Reads one part of a transcoder's output as an input of its own, in the place of writing it to the sink.
  ///
  /// - Returns: `nil` if the part was read. Otherwise why it has failed before its first record, as a table does whose
  ///   header its reader does not know. The caller should report that, or throw it if no other part was read.
  @_spi(Plugins) public func readPart(_ source: ByteSource) throws -> TransferError? {
    guard let partReader else { return TransferError(.noRoute, "there is room for only one part") }
    return try partReader(source)
  }

  /// A context with the same type and options, whose reports go nowhere. Use it to try something out.
  @_spi(Plugins) public var muted: HandlerContext {
    HandlerContext(environment, reportingTo: TransferAccount(exampleLimit: 0), type: type)
  }

  var options: TransferOptions { environment.options }

  /// Whether a facet can get from this reader to the destination.
  ///
  /// If it cannot, a reader may spare the memory for its content, as long as its records still say that they hold it.
  public func mayArrive(_ facet: Facet) -> Bool { laterFidelities.allSatisfy { $0.fate(of: facet) != .dropped } }

  /// Whether further steps follow, as they do on the way to a file, and all of them keep a facet.
  @_spi(Plugins) public func isBoundToArrive(_ facet: Facet) -> Bool { !laterFidelities.isEmpty && mayArrive(facet) }

  /// Whether output with this text in it would still be detected as prose, and not as some format.
  ///
  /// Only the start of a file decides its type, so the texts that come long after that are not looked at.
  @_spi(Plugins) public func passesForProse(_ text: String) -> Bool {
    let mostDecidingLines = 64
    guard linesPassedForProse < mostDecidingLines else { return true }
    // The texts that follow in the file are not known yet, and might pass for the rows under a header.
    if feedsOneFile, TableSniffer.hasPossibleHeader(in: Array(text.utf8)) { return false }
    guard types.isProse(types.type(of: Data(text.utf8))) else { return false }
    if feedsOneFile { linesPassedForProse += text.utf8.split(whereSeparator: \.isLineEnd).count }
    return true
  }

  /// The value of a limit in this transfer.
  public func value(of limit: Limit) -> Int {
    guard let given = environment.options.limits[limit] else { return limit.defaultValue }
    return limit == .depth ? min(given, environment.deepestNesting) : given
  }

  /// Has the report say that the output can only be read back with a higher limit, if `count` passes its default.
  @_spi(Plugins) public func noteWriting(_ count: Int, against limit: Limit) {
    guard count > limit.defaultValue else { return }
    // A round figure, so that many records give few notes.
    let enough = sequence(first: limit.defaultValue) { $0 * 2 }.first { $0 >= count } ?? count
    account.transfer.note("to read the output back, raise the limit '\(limit.name)' to \(enough)")
  }

  /// Adds to the report what its reader should know, although it is no further loss.
  @_spi(Plugins) public func note(_ remark: String) { account.transfer.note(remark) }

  /// Counts the rows below a table's header that a transcoder has passed on. A transfer without records reports those.
  @_spi(Plugins) public func noteRows(_ count: Int) { account.transfer.noteRows(count) }

  /// The value of an option in this transfer.
  public func value<Value>(of option: FormatOption<Value>) -> Value {
    if environment.options.verifies, account.position == .finalWriter {
      account.transfer.optionsOfOutput.insert(option.name)
    }
    return environment.options.value(of: option)
  }

  /// Throws a ``TransferError`` that names `limit` if `count` passes it.
  public func check(_ count: Int, against limit: Limit) throws {
    if count > value(of: limit) { throw limit.error(at: value(of: limit)) }
  }

  /// Adds to what the input at hand has used of a limit, in all its nested archives, and throws if that passes it.
  @_spi(Plugins) public func spend(_ count: Int, of limit: Limit) throws {
    account.transfer.spent[limit, default: 0] += min(count, Int.max / 4)
    try check(account.transfer.spent[limit, default: 0], against: limit)
  }

  /// Throws `CancellationError` if the transfer was cancelled. Reading, writing and emitting do so by themselves.
  public func checkCancellation() throws { try cancellation.check() }

  /// Runs `body`. If the transfer is cancelled meanwhile, `onCancel` runs at once on another thread.
  ///
  /// A cancelled transfer does not wait for its handlers, and the process may end soon after. So this is the place to
  /// stop what would outlive it.
  @_spi(Plugins) public func withCancellationHandler<Output>(
    _ body: () throws -> Output, onCancel: @escaping @Sendable () -> Void
  )
    throws -> Output
  {
    try cancellation.withHandler(body, onCancel: onCancel)
  }

  /// The location as a user gets it. A line of bytes that were made on the way would point to nothing.
  func shown(_ location: Location) -> Location {
    readsOriginalInput ? location : Location(file: location.file)
  }

  /// Runs a handler's code, and gives whatever it throws a place.
  func locatingErrors<Output>(_ body: () throws -> Output) throws -> Output {
    do {
      return try body()
    } catch {
      throw TransferError.locating(error, at: shown(location))
    }
  }
}
