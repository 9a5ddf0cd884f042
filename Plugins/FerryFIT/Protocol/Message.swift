import FerryKit

/// What the data messages of one local type hold, until it is defined anew.
final class Definition {
  struct Slot {
    let number: UInt8
    let offset: Int
    let size: Int
    let baseType: UInt8
  }

  let number: UInt16
  let isBigEndian: Bool
  let slots: [Slot]
  /// The index of the developer and the number of the field, for each developer field.
  let developerFields: [[UInt8]]
  let size: Int
  /// The definition as the file has it.
  let bytes: ArraySlice<UInt8>
  /// For each field's number, its position among the slots.
  private var positions: [UInt8?] = Array(repeating: nil, count: 256)

  /// Reads a definition after its first byte, unless it is cut off or impossible.
  init?(_ rest: ArraySlice<UInt8>, hasDeveloperFields: Bool) {
    let headSize = 5
    let entrySize = 3
    let head = Array(rest.prefix(headSize))
    guard head.count == headSize, head[1] <= 1 else { return nil }
    isBigEndian = head[1] == 1
    number = isBigEndian ? UInt16(head[2]) << 8 | UInt16(head[3]) : UInt16(head[3]) << 8 | UInt16(head[2])
    var end = rest.startIndex + headSize
    var offset = 0
    func entries(count: UInt8) -> [Slot]? {
      guard end + Int(count) * entrySize <= rest.endIndex else { return nil }
      return (0..<count).map { _ in
        defer {
          offset += Int(rest[end + 1])
          end += entrySize
        }
        return Slot(number: rest[end], offset: offset, size: Int(rest[end + 1]), baseType: rest[end + 2])
      }
    }

    guard let own = entries(count: head[4]), !hasDeveloperFields || end < rest.endIndex else { return nil }
    if hasDeveloperFields { end += 1 }
    guard let others = entries(count: hasDeveloperFields ? rest[end - 1] : 0) else { return nil }
    slots = own
    developerFields = others.map { [$0.baseType, $0.number] }
    size = offset
    bytes = rest[..<end]
    for (position, slot) in own.enumerated().reversed() { positions[Int(slot.number)] = UInt8(position) }
  }

  func slot(of field: Field) -> Slot? { positions[Int(field.number)].map { slots[Int($0)] } }
}

/// A data message.
struct Message {
  let definition: Definition
  let bytes: ArraySlice<UInt8>
  /// Its own time, or the one that its first byte gives.
  var seconds: Double?

  var time: Date? { seconds.flatMap(Self.date) }

  /// A field's value, unless it is absent. A field that is wider than it should be is read as it is defined.
  subscript(field: Field) -> Double? {
    guard let slot = definition.slot(of: field) else { return nil }
    let type = BaseType(rawValue: slot.baseType) ?? field.type
    guard type != .string, slot.size >= type.size else { return nil }
    var raw = 0
    for place in 0..<type.size {
      raw =
        raw << 8 | Int(bytes[bytes.startIndex + slot.offset + (definition.isBigEndian ? place : type.size - 1 - place)])
    }
    guard raw != type.absent else { return nil }
    if type.isSigned && raw > type.absent { raw -= 1 << (type.size * 8) }
    return (Double(raw) - field.offset * field.scale) / field.scale
  }

  func text(_ field: Field) -> String? {
    guard let slot = definition.slot(of: field) else { return nil }
    return String(decoding: bytes.dropFirst(slot.offset).prefix(slot.size).prefix { $0 != .null }, as: UTF8.self)
      .nonBlank
  }

  func date(_ field: Field) -> Date? { self[field].flatMap(Self.date) }

  func position(_ latitude: Field, _ longitude: Field) -> Coordinate? {
    guard let north = self[latitude], let east = self[longitude] else { return nil }
    return Coordinate(latitude: Profile.degrees(north), longitude: Profile.degrees(east))
  }

  /// Whether a slot holds anything but the bytes that stand for none.
  func hasValue(in slot: Definition.Slot) -> Bool {
    bytes.dropFirst(slot.offset).prefix(slot.size).contains { $0 != 0xFF && $0 != 0x7F && $0 != 0 }
  }

  private static func date(_ seconds: Double) -> Date? {
    let date = Profile.epoch + seconds
    return Profile.possibleTimes.contains(date) ? date : nil
  }
}

/// The bits of a message's first byte.
enum MessageHeader {
  static let isCompressed: UInt8 = 0x80
  static let isDefinition: UInt8 = 0x40
  static let hasDeveloperFields: UInt8 = 0x20
  static let localType: UInt8 = 0x0F
  /// In a compressed one, the last bits of the time, and above them two of the local type.
  static let timeBits: UInt8 = 0x1F
}
