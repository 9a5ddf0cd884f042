@_spi(Plugins) import FerryKit

/// Finds and reads the list of entries at the end of a zip archive.
struct ZipDirectory {
  static let damaged: TransferError = TransferError(.malformed, "the archive's directory is damaged")

  private let archive: BinaryReader

  init(_ archive: BinaryReader) { self.archive = archive }

  /// With `isSample`, those past the limit are left out. Otherwise they are an error.
  func entries(atMost limit: Int, isSample: Bool = false) throws -> [ZipReader.Entry] {
    let extent = try extent()
    guard extent.count <= limit || isSample else { throw Limit.archiveEntries.error(at: limit) }
    // What stands before an archive, such as a program that unpacks it, moves all that its offsets point to.
    var stated = try archive.at(extent.start)
    let isInPlace = try extent.size == 0 || stated.take(.directoryEntry)
    let shift = isInPlace ? 0 : extent.end - extent.size - extent.start
    var reader = try archive.at(extent.start + shift)
    var entries: [ZipReader.Entry] = []
    // The count has only 16 bits, and some programs let it wrap round.
    while entries.count < extent.count || reader.offset < extent.end && reader.isAt(.directoryEntry) {
      if isSample, entries.count == limit { break }
      guard entries.count < limit else { throw Limit.archiveEntries.error(at: limit) }
      entries.append(try Self.entry(&reader))
      entries[entries.count - 1].offset += shift
    }
    return entries
  }

  /// The entries that their local headers show, for an archive whose directory is gone. Their sizes are not trusted.
  func strayEntries(atMost limit: Int) throws -> [ZipReader.Entry] {
    var entries: [ZipReader.Entry] = []
    var next = firstHeaderOffset(from: 0)
    while let offset = next, let (entry, end) = try? strayEntry(at: offset) {
      guard entries.count < limit else { throw Limit.archiveEntries.error(at: limit) }
      entries.append(entry)
      next = firstHeaderOffset(from: end)
    }
    return entries
  }

  /// The name in the first local header, if there is one.
  func firstName() throws -> String? {
    guard let start = firstHeaderOffset(from: 0) else { return nil }
    var reader = try archive.at(start + ZipFormat.localNameSizeOffset)
    let size = Int(try reader.read(UInt16.self))
    try reader.skip(2)  // The size of the extra fields.
    return Self.name(try reader.readBytes(min(size, reader.remainingCount)))
  }

  private func firstHeaderOffset(from start: Int) -> Int? {
    guard var reader = try? archive.at(start), let rest = try? reader.readBytes(reader.remainingCount) else {
      return nil
    }
    return rest.firstIndex(ofBytes: ZipFormat.Signature.localHeader.bytes).map { start + $0 - rest.startIndex }
  }

  /// An entry, and the earliest place at which the next can start.
  private func strayEntry(at offset: Int) throws -> (ZipReader.Entry, end: Int) {
    var reader = try archive.at(offset + 6)  // After the signature and the version.
    let flags = try reader.read(UInt16.self)
    let method = try reader.read(UInt16.self)
    try reader.skip(8)  // The time, the date and the checksum.
    let statedSize = Int(try reader.read(UInt32.self))
    try reader.skip(4)  // The size when unpacked.
    let nameSize = Int(try reader.read(UInt16.self))
    let extraSize = Int(try reader.read(UInt16.self))
    let name = Self.name(try reader.readBytes(nameSize))
    try reader.skip(extraSize)
    // An entry that was streamed states no size, but deflated data shows its own end.
    let packedSize = statedSize == 0 ? reader.remainingCount : min(statedSize, reader.remainingCount)
    let entry = ZipReader.Entry(
      name: name, flags: flags, method: method, checksum: nil, size: 0, packedSize: packedSize, offset: offset)
    return (entry, reader.offset + min(statedSize, packedSize))
  }

  /// How many entries there are, where their list says that it starts, its size, and where it really ends.
  private func extent() throws -> (count: Int, start: Int, size: Int, end: Int) {
    let end = try endOffset()
    var record = try archive.at(end + 4)
    // All ones says that Zip64's record has the number.
    guard [0, .max].contains(try record.read(UInt16.self)) else {
      throw TransferError(.malformed, "the archive is one part of several", advice: "join them first")
    }
    if var locator = try? archive.at(end - ZipFormat.wideEndLocatorSize), try locator.take(.wideEndLocator) {
      try locator.skip(4)  // The part that holds the Zip64 record.
      var wideEnd = try locator.readWideNumber()
      record = try archive.at(wideEnd)
      if try !record.take(.wideEnd) { wideEnd = end - ZipFormat.wideEndLocatorSize - ZipFormat.wideEndSize }
      record = try archive.at(wideEnd + 32)  // After its signature, size, versions, parts and entries in this part.
      let count = try record.readWideNumber()
      let size = try record.readWideNumber()
      return (count, try record.readWideNumber(), size, wideEnd)
    }
    try record.skip(4)  // The part that holds the directory, and the entries in this part.
    let count = try record.read(UInt16.self)
    let size = try record.read(UInt32.self)
    return (Int(count), Int(try record.read(UInt32.self)), Int(size), end)
  }

  /// Only a comment may follow the end record.
  private func endOffset() throws -> Int {
    let last = archive.count - ZipFormat.endSize
    for offset in stride(from: last, through: max(0, last - Int(UInt16.max)), by: -1) {
      var reader = try archive.at(offset)
      if try reader.take(.end) { return offset }
    }
    guard archive.count > 0 else { throw TransferError(.malformed, "the file is empty") }
    let place = (try? firstName()).map { " after '\($0.excerpt)'" } ?? ""
    throw TransferError(.malformed, "the archive has no directory\(place)", advice: "it may be an unfinished download")
  }

  private static func entry(_ reader: inout BinaryReader) throws -> ZipReader.Entry {
    guard try reader.take(.directoryEntry) else { throw damaged }
    try reader.skip(4)  // Versions.
    let flags = try reader.read(UInt16.self)
    let method = try reader.read(UInt16.self)
    try reader.skip(4)  // The time and the date.
    let checksum = try reader.read(UInt32.self)
    let packedSize = Int(try reader.read(UInt32.self))
    let size = Int(try reader.read(UInt32.self))
    let nameSize = Int(try reader.read(UInt16.self))
    let extraSize = Int(try reader.read(UInt16.self))
    let commentSize = Int(try reader.read(UInt16.self))
    try reader.skip(8)  // The part and the attributes.
    let offset = Int(try reader.read(UInt32.self))
    var entry = ZipReader.Entry(
      name: name(try reader.readBytes(nameSize)), flags: flags, method: method, checksum: checksum, size: size,
      packedSize: packedSize, offset: offset)
    try widen(&entry, extraFields: reader, size: extraSize)
    try reader.skip(extraSize + commentSize)
    return entry
  }

  /// Zip64 lists the numbers that did not fit, in this order.
  private static func widen(_ entry: inout ZipReader.Entry, extraFields: BinaryReader, size: Int) throws {
    var position = extraFields.offset
    while position + 4 <= extraFields.offset + size {
      var field = try extraFields.at(position)
      let tag = try field.read(UInt16.self)
      let length = Int(try field.read(UInt16.self))
      position = field.offset + length
      guard tag == ZipFormat.wideSizesTag else { continue }
      for number in [\ZipReader.Entry.size, \.packedSize, \.offset] where entry[keyPath: number] == UInt32.max {
        entry[keyPath: number] = try field.readWideNumber()
      }
    }
  }

  /// Code page 437 is zip's own, but many programs write UTF-8 without saying so.
  private static func name(_ data: Data) -> String {
    let bytes = Array(data)
    return Charset.utf8.decode(bytes) ?? (Charset("IBM437") ?? .windows1252).decode(bytes) ?? ""
  }
}

extension BinaryReader {
  /// Reads four bytes, and says whether they are the signature.
  fileprivate func isAt(_ signature: ZipFormat.Signature) -> Bool {
    var copy = self
    return (try? copy.take(signature)) == true
  }

  mutating func take(_ signature: ZipFormat.Signature) throws -> Bool { try read(UInt32.self) == signature.rawValue }

  /// One of Zip64's numbers, if it is small enough that sums of a few cannot overflow.
  fileprivate mutating func readWideNumber() throws -> Int {
    let value = try read(UInt64.self)
    guard value < 1 << 56 else { throw ZipDirectory.damaged }
    return Int(value)
  }
}
