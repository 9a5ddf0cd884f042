@_spi(Plugins) import FerryKit

/// What the data messages of one local type hold, until it is defined anew.
final class Definition {
  /// Where a field stands in a message.
  struct Slot {
    let number: UInt8
    let offset: Int
    let size: Int
    /// The base type or, for a developer field, the index of the developer.
    let kind: UInt8
    let isDevelopers: Bool
    /// `nil` if it is unknown. That of a developer field stands in its description.
    var type: BaseType?
  }

  static let headSize: Int = 5
  static let entrySize: Int = 3

  let number: UInt16
  let kind: MessageNumber?
  let isBigEndian: Bool
  /// Its own fields, and then the developer fields.
  let slots: [Slot]
  let hasDeveloperCount: Bool
  let size: Int
  /// The definition as the file has it, after its first byte.
  let bytes: ArraySlice<UInt8>
  /// For each field's number, its position among the slots.
  private var positions: [UInt8?] = Array(repeating: nil, count: 256)

  /// Reads a definition after its first byte, unless it is cut off or impossible.
  init?(_ rest: ArraySlice<UInt8>, hasDeveloperFields: Bool) {
    let head = Array(rest.prefix(Self.headSize))
    guard head.count == Self.headSize, head[1] <= 1 else { return nil }
    isBigEndian = head[1] == 1
    number = isBigEndian ? UInt16(head[2]) << 8 | UInt16(head[3]) : UInt16(head[3]) << 8 | UInt16(head[2])
    kind = MessageNumber(rawValue: number)
    var end = rest.startIndex + Self.headSize
    var offset = 0
    func entries(count: UInt8, ofDevelopers: Bool) -> [Slot]? {
      guard end + Int(count) * Self.entrySize <= rest.endIndex else { return nil }
      return (0..<count).map { _ in
        defer {
          offset += Int(rest[end + 1])
          end += Self.entrySize
        }
        return Slot(
          number: rest[end], offset: offset, size: Int(rest[end + 1]), kind: rest[end + 2], isDevelopers: ofDevelopers,
          type: ofDevelopers ? nil : BaseType(stated: rest[end + 2]))
      }
    }
    guard let own = entries(count: head[4], ofDevelopers: false), !hasDeveloperFields || end < rest.endIndex else {
      return nil
    }
    if hasDeveloperFields { end += 1 }
    guard let others = entries(count: hasDeveloperFields ? rest[end - 1] : 0, ofDevelopers: true) else { return nil }
    slots = own + others
    hasDeveloperCount = hasDeveloperFields
    size = offset
    bytes = rest[..<end]
    for (position, slot) in own.enumerated().reversed() { positions[Int(slot.number)] = UInt8(position) }
  }

  /// The slot of a field, if that has room for a value. A field that is wider than it should be is read as it is defined.
  func slot(of field: Field) -> Slot? {
    guard let position = positions[Int(field.number)] else { return nil }
    var slot = slots[Int(position)]
    slot.type = slot.type ?? field.type
    return slot.size >= slot.type?.size ?? 0 ? slot : nil
  }
}

/// A data message.
struct Message {
  let definition: Definition
  let bytes: ArraySlice<UInt8>
  /// Its own time, or the one that its first byte gives.
  var seconds: Double?

  var kind: MessageNumber? { definition.kind }
  var time: Date? { seconds.flatMap(Profile.date) }

  /// A field's value, unless it is absent.
  subscript(field: Field) -> Double? { definition.slot(of: field).flatMap { value(of: field, in: $0) } }

  @inline(__always) func value(of field: Field, in slot: Definition.Slot) -> Double? {
    number(in: slot).map { ($0 - field.offset * field.scale) / field.scale }
  }

  /// The stored number, or one of an array of them.
  @inline(__always) func number(in slot: Definition.Slot, at index: Int = 0) -> Double? {
    guard let type = slot.type, type != .string, case let size = type.size, (index + 1) * size <= slot.size else {
      return nil
    }
    let start = slot.offset + index * size
    let isBigEndian = definition.isBigEndian
    return bytes.withUnsafeBufferPointer { bytes in
      var bits: UInt64 = 0
      for place in 0..<size { bits = bits &<< 8 | UInt64(bytes[start + (isBigEndian ? place : size - 1 - place)]) }
      return type.number(of: bits)
    }
  }

  /// The stored numbers of a field that is an array.
  func numbers(of field: Field) -> [Double?] {
    guard let slot = definition.slot(of: field), let type = slot.type else { return [] }
    return (0..<slot.size / type.size).map { number(in: slot, at: $0) }
  }

  func bytes(in slot: Definition.Slot) -> ArraySlice<UInt8> { bytes.dropFirst(slot.offset).prefix(slot.size) }

  func text(in slot: Definition.Slot) -> String? {
    String(decoding: bytes(in: slot).prefix { $0 != .null }, as: UTF8.self).nonBlank
  }

  func text(_ field: Field) -> String? { definition.slot(of: field).flatMap(text) }
  func date(_ field: Field) -> Date? { self[field].flatMap(Profile.date) }

  func position(_ latitude: Field, _ longitude: Field) -> Coordinate? {
    guard let north = self[latitude], let east = self[longitude] else { return nil }
    return Profile.position(north: north, east: east)
  }

  /// The message as local type 0, after a definition of its own.
  var standingAlone: [UInt8] {
    let header = MessageHeader.isDefinition | (definition.hasDeveloperCount ? MessageHeader.hasDeveloperFields : 0)
    return [header] + definition.bytes + [0] + bytes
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
