@_spi(Plugins) import FerryBasics

/// Reads and writes a ``CodableRecord`` as JSON.
enum CodableJSON<Record: CodableRecord> {
  /// Reads an object, an array of them, or any number of either one after another.
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Record) throws -> Void) throws {
    var json = try JSONReader(source, context)
    let rest = RecordRest(under: Record.schema.otherFacet)
    func readRecord() throws {
      context.location.line = json.line
      try CodedValue(json.readValue()).emit(to: emit, leaving: rest, context)
    }

    while try json.nextText() {
      if try json.enterArray() {
        while try json.nextElement() { try readRecord() }
      } else {
        try readRecord()
      }
    }
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Record> {
    guard !context.writesSingleValue else { return writeLines(sink, context) }
    var json = JSONWriter(sink)
    try json.startArray()
    return RecordSink { record in
      json.breakLine(indent: 2)
      try json.write(CodedValue(encoding: record).json)
    } finish: {
      json.breakLine()
      try json.end()
    }
  }

  @Sendable static func writeLines(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Record> {
    RecordSink { record in
      var json = JSONWriter(sink)
      try json.write(CodedValue(encoding: record).json)
    }
  }
}

extension JSONReader {
  /// The keys of the first object in the start of a text, as far as it goes.
  static func firstKeys(in text: [UInt8]) -> [String] {
    guard let first = text.first(where: { !$0.isBlank }), first == .leftBrace || first == .leftBracket,
      var json = try? JSONReader(ByteSource(Data(text)), HandlerContext(alone: TransferOptions()))
    else { return [] }
    _ = try? json.enterArray()
    guard (try? json.enterObject()) == true else { return [] }
    var keys: [String] = []
    while let key = try? json.nextKey() {
      keys.append(key)
      guard (try? json.readValue()) != nil else { break }
    }
    return keys
  }
}
