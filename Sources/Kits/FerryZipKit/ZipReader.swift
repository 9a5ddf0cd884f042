@_spi(Plugins) import FerryKit

/// A zip archive. Entries are only ever streamed, so their names never touch the file system.
public struct ZipReader {
  /// A file or a folder in an archive.
  public struct Entry {
    /// The path as the archive spells it. It may be anything, so do not use it as that of a file.
    public let name: String
    let flags: UInt16
    let method: UInt16
    /// `nil` for an entry that was salvaged without the directory, whose size is not known either.
    let checksum: UInt32?
    var size: Int
    var packedSize: Int
    var offset: Int

    /// Whether this is a folder, or what macOS adds to an archive.
    @_spi(Plugins) public var isClutter: Bool {
      let last = name.split { $0 == "/" || $0 == "\\" }.last ?? ""
      return name.hasSuffix("/") || name.hasPrefix("__MACOSX/") || last.hasPrefix("._") || last == ".DS_Store"
    }

    /// Why the entry's bytes cannot be had, or `nil` if they can.
    @_spi(Plugins) public var obstacle: TransferError? {
      if flags & ZipFormat.encryptedFlag != 0 {
        return TransferError(.malformed, "the entry is encrypted", advice: "unpack it with its password first")
      }
      guard ZipFormat.Method(rawValue: method) == nil else { return nil }
      return TransferError(
        .malformed, "the entry uses compression method \(method)",
        advice: "only deflate is supported, so unpack it first")
    }
  }

  /// The entries, in the order of the archive's directory.
  public let entries: [Entry]
  private let archive: BinaryReader
  /// `nil` in a detector.
  private let context: HandlerContext?
  private let unpacked: Tally = Tally()

  private final class Tally {
    var size: Int = 0
  }

  /// Reads an archive's directory. When the transfer is salvaging, it does without one that is cut off or damaged.
  ///
  /// - Throws: `TransferError` if that is damaged, or if the archive or what it says that it holds passes a limit.
  public init(_ source: ByteSource, _ context: HandlerContext) throws {
    self.context = context
    archive = Self.reader(of: try source.mapAll())
    let limit = context.value(of: .archiveEntries)
    do {
      entries = try ZipDirectory(archive).entries(atMost: limit)
    } catch let damage as TransferError where damage.code == .malformed {
      let strays = try ZipDirectory(archive).strayEntries(atMost: limit)
      guard !strays.isEmpty else { throw damage }
      try context.salvage(damage)
      entries = strays
    }
    // Each entry is held to the size that it declares. The sum stops short of overflowing.
    let size = entries.reduce(0) { min($0 + $1.size, Int.max / 2) }
    try context.check(unpacked: size, from: archive.count)
    try context.spend(size, of: .unpackedSize)
  }

  /// Reads an archive's directory for a detector, which should only peek at the entries.
  ///
  /// - Throws: `TransferError` if the sample is no archive, or a damaged one.
  public init(_ sample: Detector.Sample) throws {
    context = nil
    archive = Self.reader(of: try sample.contents())
    entries = try ZipDirectory(archive).entries(atMost: Limit.archiveEntries.defaultValue, isSample: true)
  }

  /// The name of the first entry, which an archive shows even when it is cut off, or `nil` if the sample is no archive.
  ///
  /// Other bytes may come before an archive, unless they are those of another format.
  @_spi(Plugins) public static func firstName(in sample: Detector.Sample) -> String? {
    // Text has no such control character, which is in the signature of every entry.
    guard sample.bytes.contains(UInt8(ascii: "\u{3}")) else { return nil }
    let type = TypeTree.system.type(of: Data(sample.bytes))
    guard type == .zip || type == .data else { return nil }
    return try? ZipDirectory(reader(of: Data(sample.bytes))).firstName()
  }

  /// The entry's bytes. The source throws where they are damaged, or ends there if the transfer is salvaging.
  ///
  /// - Throws: The entry's `Entry/obstacle`.
  public func source(of entry: Entry) throws -> ByteSource {
    if let obstacle = entry.obstacle { throw obstacle }
    let bytes = try checkedSource(of: entry)
    guard let context else { return bytes }
    return ByteSource { try context.salvaging(bytes.read) }
  }

  private static func reader(of data: Data) -> BinaryReader {
    BinaryReader(data, byteOrder: .littleEndian) { _ in ZipDirectory.damaged }
  }

  private func checkedSource(of entry: Entry) throws -> ByteSource {
    let packed = ByteSource(try packedBytes(of: entry))
    let inflater = entry.method == ZipFormat.Method.deflated.rawValue ? try ZlibStream(inflating: true, .raw) : nil
    let mismatch = TransferError(
      .malformed, "the entry does not match its size and checksum", advice: "the archive is damaged")
    var size = 0
    var checksum: UInt32 = 0
    return ByteSource {
      let chunk = try inflater.map { try $0.inflate(from: packed) } ?? packed.read()
      guard entry.checksum != nil else {
        unpacked.size += chunk?.count ?? 0
        try context?.check(unpacked: unpacked.size, from: archive.count)
        return chunk
      }
      guard let chunk else {
        guard size == entry.size, checksum == entry.checksum else { throw mismatch }
        return nil
      }
      size += chunk.count
      checksum = ZlibStream.checksum(chunk, after: checksum)
      guard size <= entry.size else { throw mismatch }
      return chunk
    }
  }

  private func packedBytes(of entry: Entry) throws -> Data {
    var header = try archive.at(entry.offset)
    guard try header.take(.localHeader) else { throw ZipDirectory.damaged }
    header = try archive.at(entry.offset + ZipFormat.localNameSizeOffset)
    let nameSize = try header.read(UInt16.self)
    let extraSize = try header.read(UInt16.self)
    try header.skip(Int(nameSize) + Int(extraSize))
    return try header.readBytes(entry.packedSize)
  }
}
