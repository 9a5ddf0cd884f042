@_spi(Plugins) import Ferry

/// Decodes from a ``CodedValue``, and marks each value that it takes.
struct RecordDecoder: Decoder, SingleValueDecodingContainer {
  let source: CodedValue
  let codingPath: [any CodingKey]
  let context: HandlerContext
  let spelling: TableSpelling
  /// Says that a value could have been read in another way.
  let doubt: (_ path: [any CodingKey], _ detail: String) -> Void
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    if case .cell(let text) = source.content { source.assign(object(inCell: text)) }
    guard source.members != nil else { throw mismatch([String: String].self, "an object") }
    source.isTaken = true
    return KeyedDecodingContainer(Members(self))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    if case .cell(let text) = source.content { expandList(inCell: text) }
    guard source.isList else { throw mismatch([String].self, "a list") }
    source.isTaken = true
    return Elements(decoder: self)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  func decodeNil() -> Bool { source.isAbsent }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    // The scalar is unwrapped first, since its absence would pass for the `nil` of an optional `Value`.
    if let scalar = try scalar(type), let value = scalar as? Value {
      source.isTaken = true
      return value
    }
    guard case .cell(let text) = source.content, type is any RawRepresentable.Type else { return try Value(from: self) }
    // Someone who types an enum's value does not mind its letter case.
    for spelling in [text, text.trimmed, text.trimmed.lowercased(), text.trimmed.uppercased()] {
      source.content = .cell(spelling)
      if let value = try? Value(from: self) { return value }
    }
    source.content = .cell(text)
    throw mismatch(type, "a known \(type)")
  }

  /// The error for a value that is not what its key needs.
  func mismatch(_ type: Any.Type, _ wanted: String) -> DecodingError {
    let found =
      source.isAbsent ? "empty" : source.scalarText.map { "'\($0.excerpt)'" } ?? source.json.description.excerpt
    return .typeMismatch(
      type, DecodingError.Context(codingPath: codingPath, debugDescription: "is \(found), not \(wanted)"))
  }

  private func child(_ value: CodedValue, _ key: any CodingKey) -> RecordDecoder {
    RecordDecoder(source: value, codingPath: codingPath + [key], context: context, spelling: spelling, doubt: doubt)
  }

  private struct Members<Key: CodingKey>: KeyedDecodingContainerProtocol {
    private let decoder: RecordDecoder
    private let byKey: [String: CodedValue]
    var codingPath: [any CodingKey] { decoder.codingPath }

    init(_ decoder: RecordDecoder) {
      self.decoder = decoder
      byKey = Dictionary(decoder.source.children.map { ($0.key, $0.value) }) { $0.isAbsent ? $1 : $0 }
    }

    /// A table has the columns of all of an enum's cases, and only one case has values in a row.
    var allKeys: [Key] {
      let source = decoder.source
      return source.children.filter { !source.isFromColumns || !$0.value.isAbsent }.compactMap {
        Key(stringValue: $0.key)
      }
    }

    func contains(_ key: Key) -> Bool { byKey[key.stringValue] != nil }

    func decodeNil(forKey key: Key) throws -> Bool { try child(key).decodeNil() }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value { try child(key).decode(type) }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) throws
      -> KeyedDecodingContainer<Nested>
    {
      try child(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
      try child(key).unkeyedContainer()
    }

    func superDecoder() throws -> any Decoder { try child(PlainKey.superclass) }

    func superDecoder(forKey key: Key) throws -> any Decoder { try child(key) }

    private func child(_ key: some CodingKey) throws -> RecordDecoder {
      guard let value = byKey[key.stringValue] else {
        throw DecodingError.keyNotFound(key, DecodingError.Context(codingPath: codingPath, debugDescription: ""))
      }
      return decoder.child(value, key)
    }
  }

  private struct Elements: UnkeyedDecodingContainer {
    let decoder: RecordDecoder
    var currentIndex: Int = 0
    var codingPath: [any CodingKey] { decoder.codingPath }
    var count: Int? { decoder.source.children.count }
    var isAtEnd: Bool { currentIndex >= decoder.source.children.count }

    mutating func decodeNil() throws -> Bool {
      guard try current().decodeNil() else { return false }
      currentIndex += 1
      return true
    }

    mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try next { try $0.decode(type) } }

    mutating func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) throws -> KeyedDecodingContainer<Nested>
    {
      try next { try $0.container(keyedBy: type) }
    }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
      try next { try $0.unkeyedContainer() }
    }

    mutating func superDecoder() throws -> any Decoder { try next { $0 } }

    /// An element that fails stays in place, so that the caller can try another type.
    private mutating func next<Value>(_ read: (RecordDecoder) throws -> Value) throws -> Value {
      let value = try read(current())
      currentIndex += 1
      return value
    }

    private func current() throws -> RecordDecoder {
      guard !isAtEnd else { throw decoder.mismatch([String].self, "a list of more than \(currentIndex)") }
      return decoder.child(decoder.source.children[currentIndex].value, PlainKey(intValue: currentIndex))
    }
  }
}

extension CodedValue {
  /// Makes a record of this and emits it, and reports the values that the record has no place for.
  func emit<Record: CodableRecord>(
    to emit: (Record) throws -> Void, leaving rest: RecordRest, spelling: TableSpelling? = nil,
    _ context: HandlerContext
  ) throws {
    let decoder = RecordDecoder(
      source: self, codingPath: [], context: context, spelling: spelling ?? TableSpelling(context)
    ) { path, detail in
      context.report(.approximated, Record.facet(forKey: path.first?.stringValue ?? ""), detail)
    }
    let record: Record
    do {
      record = try decoder.decode(Record.self)
    } catch let error as DecodingError {
      return try context.salvage(failure(error, reading: Record.schema.kind, at: context.location.line))
    }
    leaveUntaken(in: rest)
    // A table's writer takes other columns back.
    if isFromColumns { context.doubting { rest.report(to: context) } } else { rest.report(to: context) }
    try emit(record)
  }

  private func failure(_ error: DecodingError, reading kind: Noun, at line: Int?) -> TransferError {
    var failure = TransferError(error, reading: kind.singular)
    failure.location.line = line
    switch error {
    case .typeMismatch(_, let cause) where cause.debugDescription.hasPrefix("is "):
      let subject = cause.codingPath.isEmpty ? "it" : TransferError.path(cause.codingPath)
      failure.message = "cannot read the \(kind.singular): \(subject) \(cause.debugDescription)"
    case .keyNotFound(let key, _) where isFromColumns:
      failure.advice = "add a column for it, or name one with the option csv.columns=HEADING:\(key.stringValue)"
    default: break
    }
    return failure
  }
}
