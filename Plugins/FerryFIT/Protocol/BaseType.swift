/// How the bytes of a field are to be read.
enum BaseType: UInt8 {
  case enumeration = 0x00
  case signed8 = 0x01
  case unsigned8 = 0x02
  case string = 0x07
  case nonzero8 = 0x0A
  case byte = 0x0D
  case signed16 = 0x83
  case unsigned16 = 0x84
  case signed32 = 0x85
  case unsigned32 = 0x86
  case float32 = 0x88
  case float64 = 0x89
  case nonzero16 = 0x8B
  case nonzero32 = 0x8C
  case signed64 = 0x8E
  case unsigned64 = 0x8F
  case nonzero64 = 0x90

  /// Some writers leave out the bit that says that a type has a byte order.
  init?(stated: UInt8) {
    guard let type = BaseType(rawValue: stated) ?? BaseType(rawValue: stated | 0x80) else { return nil }
    self = type
  }

  var size: Int {
    switch self {
    case .enumeration, .signed8, .unsigned8, .string, .nonzero8, .byte: 1
    case .signed16, .unsigned16, .nonzero16: 2
    case .signed32, .unsigned32, .float32, .nonzero32: 4
    case .float64, .signed64, .unsigned64, .nonzero64: 8
    }
  }

  var isSigned: Bool { self == .signed8 || self == .signed16 || self == .signed32 || self == .signed64 }

  /// The bits that stand for no value.
  var absent: UInt64 {
    switch self {
    case .string, .nonzero8, .nonzero16, .nonzero32, .nonzero64: 0
    default: UInt64.max >> UInt64(UInt64.bitWidth - size * 8 + (isSigned ? 1 : 0))
    }
  }

  /// The whole numbers that it can hold.
  var range: ClosedRange<Double> {
    guard absent > 0 else { return 1...Double(UInt64.max >> UInt64(UInt64.bitWidth - size * 8)) }
    let highest = Double(absent) - 1
    let lowest = isSigned ? -Double(absent) - 1 : 0
    return lowest...highest
  }

  /// The number that some bits stand for.
  func number(of bits: UInt64) -> Double? {
    guard bits != absent else { return nil }
    switch self {
    case .float32, .float64:
      let number = self == .float64 ? Double(bitPattern: bits) : Double(Float(bitPattern: UInt32(bits)))
      return number.isFinite ? number : nil
    case .signed8, .signed16, .signed32, .signed64:
      let unused = UInt64.bitWidth - size * 8
      return Double(Int64(truncatingIfNeeded: bits &<< unused) &>> unused)
    default:
      return Double(bits)
    }
  }

  /// The bits of a whole number, or those for none if it is beyond the type.
  func bits(of number: Double?) -> UInt64 {
    guard let number, range.contains(number), let whole = Int64(exactly: number), self != .float32, self != .float64
    else { return absent }
    return UInt64(truncatingIfNeeded: whole)
  }
}
