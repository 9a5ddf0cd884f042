import FerryKit

/// What a file says of the fields that apps have added to it.
struct DeveloperFields {
  struct Description {
    let name: String?
    let type: BaseType?
    /// How to read its value.
    let field: Field
    /// Whether it is a power meter's watts.
    let isPower: Bool
  }

  private var descriptions: [UInt16: Description] = [:]

  init(in messages: [Message]) {
    for index in messages.indices where messages[index].kind == .fieldDescription {
      let message = messages[index]
      guard let developer = message[Field.Description.developer].flatMap(UInt8.init(exactly:)),
        let number = message[Field.Description.number].flatMap(UInt8.init(exactly:))
      else { continue }
      let name = message.text(Field.Description.name)
      let type = message[Field.Description.type].flatMap(UInt8.init(exactly:)).flatMap(BaseType.init(stated:))
      let scale = max(1, message[Field.Description.scale] ?? 1)
      let isNativePower = message[Field.Description.nativeField] == Double(Field.Record.power.number)
      descriptions[Self.key(developer, number)] = Description(
        name: name, type: type, field: Field(number, scale: scale, offset: message[Field.Description.offset] ?? 0),
        isPower: type != nil && (isNativePower || ["power", "rp_power"].contains(name?.asciiLowercased)))
    }
  }

  subscript(slot: Definition.Slot) -> Description? { descriptions[Self.key(slot.kind, slot.number)] }

  private static func key(_ developer: UInt8, _ number: UInt8) -> UInt16 { UInt16(developer) << 8 | UInt16(number) }
}
