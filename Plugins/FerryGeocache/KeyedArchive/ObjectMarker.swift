/// The byte with which an object of a binary property list starts: its kind, and a size or a count.
struct ObjectMarker {
  enum Kind: UInt8 {
    case integer = 0x1
    case real = 0x2
    case data = 0x4
    case asciiString = 0x5
    case utf16String = 0x6
    case uid = 0x8
    case array = 0xA
    case dictionary = 0xD
  }

  /// The count that says that the real one follows, as an integer object.
  static let countFollows: Int = 0xF

  /// `nil` for a kind that a geocache never has, such as a date.
  let kind: Kind?
  /// A count; for a number, the power of two that is its size; for a UID, its size less one.
  let detail: Int

  init(_ byte: UInt8) {
    kind = Kind(rawValue: byte >> 4)
    detail = Int(byte & 0xF)
  }

  static func byte(_ kind: Kind, _ detail: Int) -> UInt8 { kind.rawValue << 4 | UInt8(detail) }
}
