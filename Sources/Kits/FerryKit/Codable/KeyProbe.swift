/// A decoder that gives a stand-in for whatever it is asked, and notes the keys that it was asked for.
struct KeyProbe: Decoder, SingleValueDecodingContainer {
  private struct NoStandIn: Error {}

  private let outline: CodedValue
  /// The types that are being decoded, by which one that contains itself is noticed.
  private let openTypes: [ObjectIdentifier]
  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  /// The keys of a type, as an object with no values but for dates and numbers with decimals.
  static func outline(of type: (some Decodable).Type) -> CodedValue {
    let outline = CodedValue()
    _ = try? KeyProbe(outline: outline, openTypes: []).decode(type)
    return outline
  }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(Members(probe: self))
  }

  func unkeyedContainer() -> any UnkeyedDecodingContainer { NoElements() }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  func decodeNil() -> Bool { true }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    if let value = Self.standIn(for: type) as? Value {
      if let date = value as? Date { outline.content = .time(date) }
      if value is any BinaryFloatingPoint || value is Decimal { outline.content = .number("1") }
      return value
    }
    guard !openTypes.contains(ObjectIdentifier(type)) else { throw NoStandIn() }
    do {
      return try Value(from: KeyProbe(outline: outline, openTypes: openTypes + [ObjectIdentifier(type)]))
    } catch {
      guard type is any RawRepresentable.Type, let value = Self.firstCase(of: type) else { throw error }
      return value
    }
  }

  private static func standIn(for type: any Decodable.Type) -> (any Decodable)? {
    switch type {
    case is String.Type: "1"
    case is Bool.Type: false
    case is Date.Type: Date(timeIntervalSince1970: 0)
    case is Data.Type: Data()
    case is URL.Type: URL(string: "https://example.org")
    case is UUID.Type: UUID()
    case let number as any (Numeric & Decodable).Type: number.init(exactly: 1)
    default: nil
    }
  }

  /// The first case of an enum without payloads. Swift has no way to ask for it unless the enum is `CaseIterable`.
  ///
  /// A value of at most one byte holds no reference, and a zero byte is the first case of any enum that has one.
  private static func firstCase<Value>(of type: Value.Type) -> Value? {
    guard MemoryLayout<Value>.size <= 1 else { return nil }
    return withUnsafeBytes(of: UInt8.zero) { $0.load(as: type) }
  }

  private struct Members<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let probe: KeyProbe
    var codingPath: [any CodingKey] { [] }

    /// Only an enum or a dictionary asks for this. An enum needs one key, and which it has varies from value to value.
    var allKeys: [Key] {
      probe.outline.hasOpenKeys = true
      // Keys of no size may be an enum without any case.
      guard MemoryLayout<Key>.size > 0 else { return [] }
      return [KeyProbe.firstCase(of: Key.self)].compactMap(\.self)
    }

    func contains(_ key: Key) -> Bool { true }

    /// An optional is asked whether it is there. The answer is no, so that any type will do.
    func decodeNil(forKey key: Key) -> Bool {
      child(key).outline.isOptional = true
      return true
    }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value { try child(key).decode(type) }

    func decodeIfPresent<Value: Decodable>(_ type: Value.Type, forKey key: Key) -> Value? {
      optional(type, forKey: key)
    }

    private func optional<Value: Decodable>(_ type: Value.Type, forKey key: Key) -> Value? {
      let child = child(key)
      child.outline.isOptional = true
      return try? child.decode(type)
    }

    /// The standard library has an overload for each of its own types, which would only ask `decodeNil`.
    func decodeIfPresent(_ type: Double.Type, forKey key: Key) -> Double? { optional(type, forKey: key) }
    func decodeIfPresent(_ type: Float.Type, forKey key: Key) -> Float? { optional(type, forKey: key) }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedDecodingContainer<
      Nested
    > {
      child(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedDecodingContainer { child(key).unkeyedContainer() }

    func superDecoder() -> any Decoder { child(PlainKey.superclass) }

    func superDecoder(forKey key: Key) -> any Decoder { child(key) }

    private func child(_ key: some CodingKey) -> KeyProbe {
      KeyProbe(outline: probe.outline.addChild(key.stringValue), openTypes: probe.openTypes)
    }
  }

  /// An empty list, which yet has elements for a type that needs a fixed number of them, such as a range.
  private struct NoElements: UnkeyedDecodingContainer {
    var codingPath: [any CodingKey] { [] }
    var count: Int? { 0 }
    var isAtEnd: Bool { true }
    var currentIndex: Int { 0 }

    func decodeNil() -> Bool { true }

    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
      guard let value = KeyProbe.standIn(for: type) as? Value else { throw NoStandIn() }
      return value
    }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) throws -> KeyedDecodingContainer<Nested> {
      throw NoStandIn()
    }

    func nestedUnkeyedContainer() -> any UnkeyedDecodingContainer { self }

    func superDecoder() throws -> any Decoder { throw NoStandIn() }
  }
}
