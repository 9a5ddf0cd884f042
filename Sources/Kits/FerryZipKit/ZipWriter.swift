@_spi(Plugins) import FerryBasics

/// Writes a zip archive of deflated entries, without the Zip64 that devices may not read.
///
/// An entry is compressed as it is written, and waits in a `Spool` until it is closed. So memory stays flat, several
/// entries may be open at once, and each has its sizes before its bytes, where simple readers need them.
public final class ZipWriter {
  /// Version 2.0 brought deflate.
  private static let version: UInt16 = 20
  /// 1 January 1980, the earliest date that zip has, so that equal input gives equal output.
  private static let date: UInt16 = 0x21

  private let sink: ByteSink
  private var directory: [UInt8] = []
  private var checksums: [String: UInt32] = [:]
  private var openNames: Set<String> = []
  private var offset: Int = 0

  /// Starts an archive.
  public init(_ sink: ByteSink) { self.sink = sink }

  /// A sink for a new entry. Closing it puts the entry into the archive.
  ///
  /// - Throws: `TransferError` if the archive has an entry of that name.
  public func entry(named name: String) throws -> ByteSink { try entry(named: name, isPackedFast: false) }

  /// The same. Packing fast takes a third of the time, and makes the entry about a fifth larger.
  @_spi(Plugins) public func entry(named name: String, isPackedFast: Bool) throws -> ByteSink {
    guard checksums[name] == nil, openNames.insert(name).inserted else {
      throw TransferError(.handlerFailed, "the archive already has an entry '\(name.excerpt)'")
    }
    let deflater = try ZlibStream(inflating: false, .raw, isFast: isPackedFast)
    let packed = Spool()
    var size = 0
    var checksum: UInt32 = 0
    return ByteSink { bytes in
      size += bytes.count
      checksum = ZlibStream.checksum(bytes, after: checksum)
      try deflater.deflate(bytes, isLast: false, into: packed.write)
    } close: {
      guard self.openNames.remove(name) != nil else { return }
      try deflater.deflate([], isLast: true, into: packed.write)
      try self.append(packed, named: name, size: size, checksum: checksum)
    }
  }

  /// The CRC-32 of an entry that has been closed.
  @_spi(Plugins) public func checksum(ofEntryNamed name: String) -> UInt32? { checksums[name] }

  /// Ends the archive with its directory.
  ///
  /// - Throws: `TransferError` if an entry is still open, or if the archive is past 4 GiB or 65,535 entries.
  public func finish() throws {
    if let name = openNames.min() { throw TransferError(.handlerFailed, "the entry '\(name.excerpt)' was not closed") }
    let count = try Self.field(checksums.count, as: UInt16.self)
    var end = ZipFormat.Signature.end.rawValue.bytes
    end += UInt32(0).bytes  // The numbers of this part, and of the directory's.
    end += count + count
    end += try Self.field(directory.count, as: UInt32.self)
    end += try Self.field(offset, as: UInt32.self)
    end += UInt16(0).bytes  // No comment.
    try sink.write(directory + end)
  }

  private func append(_ packed: Spool, named name: String, size: Int, checksum: UInt32) throws {
    // What the local header and the directory both say.
    var facts = Self.version.bytes
    facts += (name.utf8.allSatisfy(\.isASCII) ? 0 : ZipFormat.utf8NameFlag).bytes
    facts += ZipFormat.Method.deflated.rawValue.bytes
    facts += UInt16(0).bytes + Self.date.bytes
    facts += checksum.bytes
    facts += try Self.field(packed.count, as: UInt32.self)
    facts += try Self.field(size, as: UInt32.self)
    facts += try Self.field(name.utf8.count, as: UInt16.self)
    facts += UInt16(0).bytes  // No extra fields.

    let header = ZipFormat.Signature.localHeader.rawValue.bytes + facts + name.utf8
    try sink.write(header)
    try packed.source().copy(to: sink)

    directory += ZipFormat.Signature.directoryEntry.rawValue.bytes + Self.version.bytes + facts
    directory += repeatElement(0, count: 10)  // No comment, the first part, and no attributes.
    directory += try Self.field(offset, as: UInt32.self)
    directory += name.utf8
    offset += header.count + packed.count
    checksums[name] = checksum
  }

  private static func field<Field: FixedWidthInteger>(_ value: Int, as _: Field.Type) throws -> [UInt8] {
    guard let field = Field(exactly: value) else {
      let bound = Field.self == UInt16.self ? "65,535 entries, or bytes in a name," : "4 GiB"
      throw TransferError(.tooManyRecords, "the records need more than the \(bound) that a zip archive holds")
    }
    return field.bytes
  }
}

extension FixedWidthInteger {
  /// The number in zip's byte order.
  fileprivate var bytes: [UInt8] { stride(from: 0, to: bitWidth, by: 8).map { UInt8(truncatingIfNeeded: self >> $0) } }
}
