import FerryKit

/// A message that notes which of its fields are taken. ``MessageRest`` keeps the others.
struct MessageClaims {
  let message: Message
  private var taken: [UInt8] = []

  init(_ message: Message) { self.message = message }

  /// The slots that nobody has taken. A field that stands twice is taken once.
  var unclaimed: [Definition.Slot] {
    message.definition.slots.filter { slot in
      slot.isDevelopers || !taken.contains(slot.number)
        || message.definition.slot(of: Field(slot.number))?.offset != slot.offset
    }
  }

  /// Takes a field's value.
  mutating func take(_ field: Field) -> Double? { take(field) { $0 } }

  /// Takes a field if `read` makes something of its value.
  mutating func take<Value>(_ field: Field, _ read: (Double) -> Value?) -> Value? {
    guard let value = message[field].flatMap(read) else { return nil }
    taken.append(field.number)
    return value
  }

  /// Takes a field if it only says again what is known.
  mutating func take(_ field: Field, ifItIs known: Double?, within tolerance: Double = 0) {
    guard let known else { return }
    _ = take(field) { abs($0 - known) <= tolerance ? $0 : nil }
  }

  mutating func takeText(_ field: Field) -> String? {
    guard let text = message.text(field) else { return nil }
    taken.append(field.number)
    return text
  }

  mutating func takePosition(_ latitude: Field, _ longitude: Field) -> Coordinate? {
    guard let position = message.position(latitude, longitude) else { return nil }
    taken += [latitude.number, longitude.number]
    return position
  }

  /// Takes fields without carrying them. The reason says to the next reader of the code why that is no loss.
  mutating func discard(_ fields: [Field], because reason: StaticString) { taken += fields.map(\.number) }
}
