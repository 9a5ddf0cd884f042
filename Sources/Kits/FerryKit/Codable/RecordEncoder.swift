extension CodedValue {
  /// Encodes a value. Its keys keep the order of their declaration, and its dates stay dates.
  convenience init(encoding value: some Encodable) throws {
    self.init()
    try RecordEncoder(target: self, codingPath: []).encode(value)
  }
}

/// Encodes into a ``CodedValue``.
private struct RecordEncoder: Encoder, SingleValueEncodingContainer {
  let target: CodedValue
  let codingPath: [any CodingKey]
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Members(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    target.content = .list
    return Elements(encoder: self)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func encodeNil() { target.content = .null }

  func encode(_ value: some Encodable) throws {
    if let content = try scalar(value) {
      target.content = content
      return
    }
    try value.encode(to: self)
    if target.isList, value is any DictionaryValue || value is any SetAlgebra { target.isOrdered = false }
    guard value is any DictionaryValue, !target.isList else { return }
    target.hasOpenKeys = true
    target.children.sort { $0.key < $1.key }
  }

  private func scalar<Value: Encodable>(_ value: Value) throws -> CodedValue.Content? {
    // The types are compared first, since a cast would also see through optionals and bridge numbers.
    switch Value.self {
    case is String.Type: (value as? String).map { .text($0) }
    case is Bool.Type: (value as? Bool).map { .flag($0) }
    case is Date.Type: try (value as? Date).map(time)
    case is Data.Type: (value as? Data).map { .bytes($0) }
    case is URL.Type: (value as? URL).map { .text($0.absoluteString) }
    case is Double.Type, is Float.Type, is Decimal.Type, is any FixedWidthInteger.Type: number(spelled: "\(value)")
    default: nil
    }
  }

  /// JSON has no number for infinity or NaN, so those are words.
  private func number(spelled spelling: String) -> CodedValue.Content {
    let plain = spelling.hasSuffix(".0") ? String(spelling.dropLast(".0".count)) : spelling
    return plain.isJSONNumber ? .number(plain) : .text(plain)
  }

  private func time(_ date: Date) throws -> CodedValue.Content {
    guard Timestamp.fourDigitYears.contains(date) else {
      throw TransferError(
        .malformed, "the date '\(codingPath.map(\.stringValue).joined(separator: "."))' is not in the years 0 to 9999")
    }
    return .time(date)
  }

  private func child(_ key: any CodingKey) -> RecordEncoder {
    RecordEncoder(target: target.addChild(target.isList ? "" : key.stringValue), codingPath: codingPath + [key])
  }

  private struct Members<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: RecordEncoder
    var codingPath: [any CodingKey] { encoder.codingPath }

    func encodeNil(forKey key: Key) { encoder.child(key).encodeNil() }

    func encode(_ value: some Encodable, forKey key: Key) throws { try encoder.child(key).encode(value) }

    func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) throws { try encodeOptional(value, forKey: key) }

    /// The standard library has an overload for text, which would not say that it is optional.
    func encodeIfPresent(_ value: String?, forKey key: Key) throws { try encodeOptional(value, forKey: key) }

    func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try encodeOptional(value, forKey: key) }

    private func encodeOptional(_ value: (some Encodable)?, forKey key: Key) throws {
      guard let value else { return }
      let child = encoder.child(key)
      child.target.isOptional = true
      try child.encode(value)
    }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<
      Nested
    > {
      encoder.child(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      encoder.child(key).unkeyedContainer()
    }

    func superEncoder() -> any Encoder { encoder.child(PlainKey.superclass) }

    func superEncoder(forKey key: Key) -> any Encoder { encoder.child(key) }
  }

  private struct Elements: UnkeyedEncodingContainer {
    let encoder: RecordEncoder
    var codingPath: [any CodingKey] { encoder.codingPath }
    var count: Int { encoder.target.children.count }

    func encodeNil() { next().encodeNil() }

    func encode(_ value: some Encodable) throws { try next().encode(value) }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested> {
      next().container(keyedBy: type)
    }

    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { next().unkeyedContainer() }

    func superEncoder() -> any Encoder { next() }

    private func next() -> RecordEncoder { encoder.child(PlainKey(intValue: count)) }
  }
}

/// Marks dictionaries, which encode as objects do, but in no fixed order.
private protocol DictionaryValue {}

extension Dictionary: DictionaryValue {}
