@_spi(Plugins) import FerryKit

/// The fields that the reader has not taken. Their values stay in the file's bytes until somebody asks for them.
struct MessageRest {
  private struct Key: Hashable {
    let message: UInt16
    let field: UInt8
    let developer: UInt8?
  }

  /// Messages of one definition, and the slot in them that is left over. Nothing changes either once it is made.
  private struct Batch: @unchecked Sendable {
    let slot: Definition.Slot
    let messages: [Message]
  }

  private let developerFields: DeveloperFields
  private var keys: [Key] = []
  private var found: [Key: (batches: [Batch], count: Int)] = [:]

  init(_ developerFields: DeveloperFields) { self.developerFields = developerFields }

  /// Lets `body` take what it understands of a message, and keeps all else.
  mutating func claim<Output>(_ message: Message, _ body: (inout MessageClaims) -> Output) -> Output {
    var claims = MessageClaims(message)
    defer { add(claims.unclaimed, of: [message]) }
    return body(&claims)
  }

  /// Keeps whole messages of any definitions.
  mutating func add(_ messages: [Message]) {
    var order: [ObjectIdentifier] = []
    var groups: [ObjectIdentifier: [Message]] = [:]
    for message in messages {
      let layout = ObjectIdentifier(message.definition)
      if groups[layout] == nil { order.append(layout) }
      groups[layout, default: []].append(message)
    }
    for group in order.compactMap({ groups[$0] }) { add(group[0].definition.slots, of: group) }
  }

  /// Keeps some slots of messages that have one definition.
  mutating func add(_ slots: [Definition.Slot], of messages: [Message]) {
    guard let number = messages.first?.definition.number else { return }
    for var slot in slots {
      if slot.isDevelopers { slot.type = developerFields[slot]?.type }
      var count = 0
      for message in messages { count += message.valueCount(in: slot) }
      guard count > 0 else { continue }
      let key = Key(message: number, field: slot.number, developer: slot.isDevelopers ? slot.kind : nil)
      if found[key] == nil { keys.append(key) }
      found[key, default: ([], 0)].batches.append(Batch(slot: slot, messages: messages))
      found[key]?.count += count
    }
  }

  /// A field for each kind of value, named after its message and its number: `lap.41`.
  var fields: [RecordField] {
    keys.compactMap { key in
      guard let (batches, count) = found[key], let slot = batches.first?.slot else { return nil }
      @Sendable func values() -> [RecordField.Value] {
        batches.flatMap { batch in batch.messages.flatMap { $0.values(in: batch.slot) } }
      }
      let value =
        count == 1 ? values().first : .series(RecordField.Series(count: count, of: "value", runs: { [values()] }))
      let developer = slot.isDevelopers ? developerFields[slot]?.name ?? "\(slot.number)" : nil
      let name = "\(Glossary.name(ofMessage: key.message)).\(developer.map { "developer.\($0)" } ?? "\(key.field)")"
      let topic = Glossary.topic(
        ofField: key.field, in: key.message, developer: developer, first: batches[0].messages[0])
      return value.map { RecordField(name, about: topic, $0) }
    }
  }
}

extension Message {
  /// The type of a slot's numbers, unless it is to be seen as a whole.
  private func elementType(of slot: Definition.Slot) -> BaseType? {
    guard let type = slot.type, type != .string, type != .byte, slot.size.isMultiple(of: type.size) else { return nil }
    return type
  }

  fileprivate func valueCount(in slot: Definition.Slot) -> Int {
    guard let type = elementType(of: slot) else { return values(in: slot).count }
    var count = 0
    for index in 0..<slot.size / type.size where number(in: slot, at: index) != nil { count += 1 }
    return count
  }

  fileprivate func values(in slot: Definition.Slot) -> [RecordField.Value] {
    if let type = elementType(of: slot) {
      return (0..<slot.size / type.size).compactMap { number(in: slot, at: $0).map { .number($0) } }
    }
    if slot.type == .string { return text(in: slot).map { [.text($0)] } ?? [] }
    return bytes(in: slot).allSatisfy { $0 == .max } ? [] : [.bytes(Data(bytes(in: slot)))]
  }
}
