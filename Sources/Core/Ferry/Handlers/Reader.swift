import FerryBasics

/// Turns bytes of one type, and of its subtypes, into records.
///
/// Of the readers that give one record type, that of the nearest content type is the only one used.
public struct Reader<Record: Sendable>: Sendable {
  /// Pulls bytes from the source and calls the last argument with each record. It lets that call's errors through.
  public typealias Stream = @Sendable (ByteSource, HandlerContext, _ emit: (Record) throws -> Void) throws -> Void

  /// The type that is read.
  package let type: ContentType
  /// Runs the reader, for a handler whose format contains this one.
  @_spi(Plugins) public let stream: Stream
  private let fidelity: Fidelity
  private var readsProse: Bool = false
  var excludesSubtypes: Bool = false
  var sampleEntries: (@Sendable (Detector.Sample) throws -> [ArchiveEntry])?
  private var readsSubtypesIfAskedFor: Bool = false
  private var areUnlikely: (@Sendable ([Record]) -> Bool)?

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

  /// The same reader as a last resort, which makes what it can of notes that people have typed.
  ///
  /// Text that has a structure, such as a table or a type with a reader of its own, never reaches it by any route.
  /// Where such text is offered as plain text, it is read as what it is, or fails with ``TransferError/Code/noRoute``.
  public var ofProse: Reader {
    var reader = Reader(type, keeps: fidelity) { [stream] source, context, emit in
      let found = try context.types.type(of: Data(source.peek(Detector.Sample.size)))
      guard found.conforms(to: .text), !context.types.isProse(found) else { return try stream(source, context, emit) }
      guard try context.readEntry(source, named: "") else {
        throw TransferError(.noRoute, "the text is \(found.displayName.withArticle), which cannot be read here")
      }
    }
    reader.readsProse = true
    return reader
  }

  /// The same reader for inputs of its very type only, such as a table whose header no detector knows.
  ///
  /// An input that is offered as that type, and turns out to be of a subtype, is read as what it is.
  @_spi(Plugins) public var withoutSubtypes: Reader {
    var reader = Reader(type, keeps: fidelity) { [stream, type] source, context, emit in
      let found = try context.types.type(of: Data(source.peek(Detector.Sample.size)))
      let isMoreSpecific = found != type && context.types.isReadByPlugin(found)
      guard isMoreSpecific else { return try stream(source, context, emit) }
      guard try context.readEntry(source, named: "") else {
        throw TransferError(.noRoute, "this is \(found.displayName.withArticle), which cannot be read here")
      }
    }
    reader.excludesSubtypes = true
    return reader
  }

  /// The same reader of prose, whose records a route does without if it can, where the first few pass a test.
  ///
  /// Any typed notes can be read as contacts, but those with only names and positions are rather places.
  @_spi(Plugins) public func avoided(where areUnlikely: @escaping @Sendable ([Record]) -> Bool) -> Reader {
    var reader = self
    reader.areUnlikely = areUnlikely
    return reader
  }

  /// The same reader, which leaves subtypes alone unless the caller has named its record type.
  ///
  /// So a table that passes for contacts can be loaded as a program's own `Customer`, but is never converted by way of it.
  package var withoutSubtypesUnlessAskedFor: Reader {
    var reader = self
    reader.excludesSubtypes = true
    reader.readsSubtypesIfAskedFor = true
    return reader
  }

  var erased: Handler {
    let action = Handler.Action.read { source, context, emit in
      try HandlerContext.runningReader.with(context) {
        try stream(source, context) { record in try HandlerContext.runningReader.with(nil) { try emit(record) } }
      }
    }
    var handler = Handler(from: .bytes(type), to: .records(RecordType(Record.self)), fidelity, action)
    handler.readsProse = readsProse
    handler.readsOnlyInputOfItsType = excludesSubtypes
    handler.readsSubtypesIfAskedFor = readsSubtypesIfAskedFor
    handler.sampleEntries = sampleEntries
    if let areUnlikely { handler.areUnlikely = { areUnlikely($0.compactMap { $0 as? Record }) } }
    return handler
  }
}
