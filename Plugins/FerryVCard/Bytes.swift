import FerryKit

/// Bytes of a line, lent for the length of one call. Array slices would count references in the innermost loops.
typealias Bytes = UnsafeBufferPointer<UInt8>

extension Bytes {
  var string: String { String(decoding: self, as: UTF8.self) }
}

extension UInt8 {
  /// The letter that makes a line break of a backslash or a caret.
  static var lineBreakLetter: UInt8 { UInt8(ascii: "n") }

  var isNameByte: Bool { isASCIILetter || isASCIIDigit || self == .hyphen || self == .underscore }
}
