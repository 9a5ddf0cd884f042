import FerryKit

/// Bytes of a line, lent for the length of one call. Array slices would count references in the innermost loops.
typealias Bytes = UnsafeBufferPointer<UInt8>

extension Bytes {
  var string: String { String(decoding: self, as: UTF8.self) }
}
