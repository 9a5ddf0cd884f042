/// Reads numbers and runs of bytes from binary data. What lies outside the data is an error, and never a trap.
///
/// A reader is a value, so a copy or ``at(_:)`` can look elsewhere while the original keeps its place.
public struct BinaryReader: Sendable {
  /// Which of a number's bytes comes first.
  public enum ByteOrder: Sendable {
    /// The least significant.
    case littleEndian
    /// The most significant.
    case bigEndian
  }

  /// The order of the numbers that are read from now on.
  public var byteOrder: ByteOrder
  /// Where the next read starts, counted from the start of the data.
  public private(set) var offset: Int = 0
  private let data: Data
  private let overrun: @Sendable (Int) -> TransferError

  /// Makes a reader at the start of `data`.
  ///
  /// - Parameters:
  ///   - data: The bytes.
  ///   - byteOrder: The order of their numbers.
  ///   - overrun: Makes the error for a read at this offset that does not fit in the data.
  public init(
    _ data: Data, byteOrder: ByteOrder,
    overrun: @escaping @Sendable (_ offset: Int) -> TransferError = {
      TransferError(.malformed, "the data ends too soon for what should stand at byte \($0)")
    }
  ) {
    self.data = data
    self.byteOrder = byteOrder
    self.overrun = overrun
  }

  /// How many bytes the data has.
  public var count: Int { data.count }

  /// How many bytes are left.
  public var remainingCount: Int { data.count - offset }

  /// A reader of the same data at another offset, which may be its very end.
  public func at(_ offset: Int) throws -> BinaryReader {
    guard offset >= 0, offset <= data.count else { throw overrun(offset) }
    var copy = self
    copy.offset = offset
    return copy
  }

  /// Moves past bytes.
  public mutating func skip(_ count: Int) throws {
    guard count >= 0, count <= remainingCount else { throw overrun(offset) }
    offset += count
  }

  /// Reads a run of bytes. Like any slice, the result does not start at index 0.
  public mutating func readBytes(_ count: Int) throws -> Data {
    let start = data.startIndex + offset
    try skip(count)
    return data[start..<start + count]
  }

  /// Reads a number of as many bytes as its type has, up to eight.
  @inlinable public mutating func read<Number: FixedWidthInteger>(_: Number.Type) throws -> Number {
    Number(truncatingIfNeeded: try readUnsigned(byteCount: Number.bitWidth / 8))
  }

  /// Reads an unsigned number of up to eight bytes.
  public mutating func readUnsigned(byteCount: Int) throws -> UInt64 {
    guard byteCount <= MemoryLayout<UInt64>.size else {
      throw TransferError(.malformed, "the number at byte \(offset) is said to have \(byteCount) bytes")
    }
    let start = data.startIndex + offset
    try skip(byteCount)
    var value: UInt64 = 0
    for offset in 0..<byteCount {
      let index = byteOrder == .bigEndian ? offset : byteCount - 1 - offset
      value = value << 8 | UInt64(data[start + index])
    }
    return value
  }
}
