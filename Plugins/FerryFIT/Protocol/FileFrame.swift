import FerryKit

/// The header and the checksum around a file's messages.
enum FileFrame {
  static let shortHeaderSize: Int = 12
  static let checksumSize: Int = 2
  /// Protocol 2.0 allows developer fields.
  static let usualVersions: [UInt8] = [0x20, 0x34, 0x08]
  private static let signature: [UInt8] = Array(".FIT".utf8)
  private static let signatureOffset: Int = 8

  /// How many bytes the checksum takes at a step.
  private static let sliceSize: Int = 8
  /// CRC-16/ARC of each byte, and then of each byte with one zero after it, with two, and so on.
  private static let checksumTables: [UInt16] = (1...sliceSize).flatMap { byteCount in
    (0...255).map { byte in
      (0..<byteCount * UInt8.bitWidth).reduce(byte) { sum, _ in sum & 1 == 1 ? sum >> 1 ^ 0xA001 : sum >> 1 }
    }
  }

  static func startsFile(_ bytes: some Collection<UInt8>) -> Bool {
    Int(bytes.first ?? 0) >= shortHeaderSize && bytes.dropFirst(signatureOffset).starts(with: signature)
  }

  static func checksum(of bytes: ArraySlice<UInt8>, after earlier: UInt16 = 0) -> UInt16 {
    let tables = checksumTables
    func checksum(of byte: UInt8, beforeZeros count: Int) -> UInt16 { tables[count << UInt8.bitWidth | Int(byte)] }

    return bytes.withUnsafeBufferPointer { bytes in
      var sum = earlier
      let wholeSlices = bytes.count / sliceSize * sliceSize
      for start in stride(from: 0, to: wholeSlices, by: sliceSize) {
        // The sum so far changes the slice's first two bytes.
        var carried = sum
        sum = 0
        for offset in 0..<sliceSize {
          let byte = bytes[start + offset] ^ UInt8(truncatingIfNeeded: carried)
          sum ^= checksum(of: byte, beforeZeros: sliceSize - 1 - offset)
          carried >>= UInt8.bitWidth
        }
      }
      return bytes[wholeSlices...].reduce(sum) {
        checksum(of: UInt8(truncatingIfNeeded: $0) ^ $1, beforeZeros: 0) ^ $0 >> 8
      }
    }
  }

  /// Writes a whole file of these messages.
  ///
  /// - Parameters:
  ///   - messages: The definitions and the data.
  ///   - versions: The three bytes of the protocol's and the profile's versions.
  ///   - sink: Where to write.
  static func write(_ messages: [UInt8], versions: [UInt8] = usualVersions, to sink: ByteSink) throws {
    guard let size = UInt32(exactly: messages.count) else {
      throw TransferError(.tooManyRecords, "the records need more than the 4 GiB that a FIT file holds")
    }
    var header = [UInt8(shortHeaderSize + checksumSize)] + versions
    header.append(littleEndian: Int(size), size: 4)
    header += signature
    header.append(littleEndian: Int(checksum(of: header[...])), size: checksumSize)
    var ending: [UInt8] = []
    ending.append(littleEndian: Int(checksum(of: messages[...], after: checksum(of: header[...]))), size: checksumSize)
    for part in [header, messages, ending] { try sink.write(part) }
  }
}

extension [UInt8] {
  mutating func append(littleEndian value: Int, size: Int) {
    for place in 0..<size { append(UInt8(truncatingIfNeeded: value >> (8 * place))) }
  }
}
