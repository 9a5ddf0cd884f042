/// The numbers of PKWARE's APPNOTE.
enum ZipFormat {
  /// The four bytes with which each kind of record starts.
  enum Signature: UInt32 {
    case localHeader = 0x0403_4B50
    case directoryEntry = 0x0201_4B50
    case end = 0x0605_4B50
    case wideEnd = 0x0606_4B50
    case wideEndLocator = 0x0706_4B50

    var bytes: [UInt8] { withUnsafeBytes(of: rawValue.littleEndian) { Array($0) } }
  }

  enum Method: UInt16 {
    case stored = 0
    case deflated = 8
  }

  static let encryptedFlag: UInt16 = 1
  static let utf8NameFlag: UInt16 = 1 << 11
  /// The end record without its comment.
  static let endSize: Int = 22
  static let wideEndSize: Int = 56
  static let wideEndLocatorSize: Int = 20
  /// Where a local header has the length of its name.
  static let localNameSizeOffset: Int = 26
  /// The tag of the extra field with Zip64's sizes.
  static let wideSizesTag: UInt16 = 1
}
