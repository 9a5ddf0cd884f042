@_spi(Plugins) import FerryKit

/// A message of a file whose fields can be changed, added and removed. All others keep their bytes.
struct OpenMessage {
  private struct Entry {
    let number: UInt8
    let kind: UInt8
    let isDevelopers: Bool
    var bytes: [UInt8]
  }

  let original: Message
  private var entries: [Entry]

  init(_ message: Message) {
    original = message
    entries = message.definition.slots.map {
      Entry(number: $0.number, kind: $0.kind, isDevelopers: $0.isDevelopers, bytes: Array(message.bytes(in: $0)))
    }
    // A time in the first byte counts from the message before, which may not stay.
    if message[.timestamp] == nil, let seconds = message.seconds { set(.timestamp, seconds) }
  }

  /// Sets a field, or adds it. `nil` takes its value away.
  mutating func set(_ field: Field, _ value: Double?) {
    guard value != nil || index(of: field) != nil else { return }
    var bytes: [UInt8] = []
    bytes.append(
      littleEndian: Int(truncatingIfNeeded: field.type.bits(of: value.map(field.stored))), size: field.type.size)
    put(original.definition.isBigEndian ? bytes.reversed() : bytes, in: field)
  }

  mutating func set(_ field: Field, time: Date?) { set(field, time.map(Profile.seconds)) }

  mutating func set(_ field: Field, text: String?) { put(Array((text ?? "").fittingFIT.utf8) + [.null], in: field) }

  mutating func set(_ latitude: Field, _ longitude: Field, position: Coordinate?) {
    set(latitude, position.map { Profile.semicircles($0.latitude) })
    set(longitude, position.map { Profile.semicircles($0.longitude) })
  }

  /// Sets those of a value's fields that the message has, or else the first that is wide enough.
  mutating func set(_ value: Double?, among fields: [Field]) {
    let present = fields.filter { original[$0] != nil }
    for field in present { set(field, value) }
    guard let value, !present.contains(where: { $0.range.contains(value) }) else { return }
    if let field = fields.first(where: { $0.range.contains(value) }) { set(field, value) }
  }

  mutating func remove(_ field: Field) {
    if let index = index(of: field) { entries.remove(at: index) }
  }

  /// Takes out all fields but these, and gives the slots of those that go.
  mutating func removeAll(but kept: [Field]) -> [Definition.Slot] {
    let numbers = Set(kept.map(\.number))
    entries.removeAll { $0.isDevelopers || !numbers.contains($0.number) }
    return original.definition.slots.filter { $0.isDevelopers || !numbers.contains($0.number) }
  }

  /// Its definition as local type 0, and its data.
  var encoded: (definition: [UInt8], data: [UInt8]) {
    let own = entries.filter { !$0.isDevelopers }
    let developers = entries.filter(\.isDevelopers)
    func list(_ entries: [Entry]) -> [UInt8] {
      [UInt8(entries.count)] + entries.flatMap { [$0.number, UInt8($0.bytes.count), $0.kind] }
    }
    let header = MessageHeader.isDefinition | (developers.isEmpty ? 0 : MessageHeader.hasDeveloperFields)
    let head = original.definition.bytes.prefix(Definition.headSize - 1)
    return (
      [header] + head + list(own) + (developers.isEmpty ? [] : list(developers)), (own + developers).flatMap(\.bytes)
    )
  }

  private func index(of field: Field) -> Int? { entries.firstIndex { !$0.isDevelopers && $0.number == field.number } }

  private mutating func put(_ bytes: [UInt8], in field: Field) {
    let entry = Entry(number: field.number, kind: field.type.rawValue, isDevelopers: false, bytes: bytes)
    if let index = index(of: field) {
      entries[index] = entry
    } else if entries.count(where: { !$0.isDevelopers }) < UInt8.max {
      entries.append(entry)
    }
  }
}

/// Writes messages of many definitions, which take turns at the local types.
struct MessageRelay {
  private(set) var bytes: [UInt8] = []
  private var definitions: [[UInt8]] = []
  private var nextType: Int = 0

  mutating func write(_ message: OpenMessage) {
    let (definition, data) = message.encoded
    let type = definitions.firstIndex(of: definition) ?? define(definition)
    bytes.append(UInt8(type))
    bytes += data
  }

  /// Adds what a ``MessageWriter`` has written, which uses local type 0.
  mutating func write(_ messages: MessageWriter) {
    bytes += messages.bytes
    if !definitions.isEmpty { definitions[0] = [] }
  }

  private mutating func define(_ definition: [UInt8]) -> Int {
    let type = nextType
    nextType = (type + 1) % (Int(MessageHeader.localType) + 1)
    if type < definitions.count { definitions[type] = definition } else { definitions.append(definition) }
    bytes.append(definition[0] | UInt8(type))
    bytes += definition.dropFirst()
    return type
  }
}
