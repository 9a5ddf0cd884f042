import FerryKit

/// A zip archive in memory. Entries are only ever streamed, so their names never touch the file system.
public struct ZipReader {
  /// A file or a folder in an archive.
  public struct Entry {
    /// The path as the archive spells it. It may be anything, so do not use it as that of a file.
    public let name: String
    let flags: UInt16
    let method: UInt16
    let checksum: UInt32
    var size: Int
    var packedSize: Int
    var offset: Int

    /// Whether this is a folder, or what macOS adds to an archive.
    public var isClutter: Bool {
      let last = name.split { $0 == "/" || $0 == "\\" }.last ?? ""
      return name.hasSuffix("/") || name.hasPrefix("__MACOSX/") || last.hasPrefix("._") || last == ".DS_Store"
    }
  }

  /// The entries, in the order of the archive's directory.
  public let entries: [Entry]
  private let archive: BinaryReader

  /// Reads an archive's directory.
  ///
  /// - Throws: `TransferError` if that is damaged, or if the archive or what it says that it holds passes a limit.
  public init(_ source: ByteSource, _ context: HandlerContext) throws {
    let data = try source.readAll(context)
    try self.init(data, mostEntries: context.value(of: .archiveEntries))
    // Each entry is held to the size that it declares. The sum stops short of overflowing.
    let size = entries.reduce(0) { min($0 + $1.size, Int.max / 2) }
    try context.check(unpacked: size, from: data.count)
  }

  /// Reads an archive's directory for a detector, which should only peek at the entries.
  ///
  /// - Throws: `TransferError` if the sample is no archive, or a damaged one.
  public init(_ sample: Detector.Sample) throws {
    try self.init(sample.contents(), mostEntries: Limit.archiveEntries.defaultValue)
  }

  private init(_ data: Data, mostEntries: Int) throws {
    archive = BinaryReader(data, byteOrder: .littleEndian) { _ in ZipDirectory.damaged }
    entries = try ZipDirectory(archive).entries(atMost: mostEntries)
  }

  /// The name of the first entry, which an archive shows even when it is cut off, or `nil` if the sample is no archive.
  public static func firstName(in sample: Detector.Sample) -> String? {
    try? ZipDirectory(BinaryReader(Data(sample.bytes), byteOrder: .littleEndian)).firstName()
  }

  /// The entry's bytes. The source throws at its end if they fail their checksum.
  ///
  /// - Throws: `TransferError` if the entry is encrypted, or is neither stored nor deflated.
  public func source(of entry: Entry) throws -> ByteSource {
    guard entry.flags & ZipFormat.encryptedFlag == 0 else {
      throw TransferError(.malformed, "the entry is encrypted", advice: "unpack it with its password first")
    }
    guard let method = ZipFormat.Method(rawValue: entry.method) else {
      throw TransferError(
        .malformed, "the entry uses compression method \(entry.method)",
        advice: "only deflate is supported, so unpack it first")
    }
    let packed = ByteSource(try packedBytes(of: entry))
    let inflater = method == .deflated ? try ZlibStream(inflating: true, .raw) : nil
    let mismatch = TransferError(
      .malformed, "the entry does not match its size and checksum", advice: "the archive is damaged")
    var size = 0
    var checksum: UInt32 = 0
    return ByteSource {
      guard let chunk = try inflater.map({ try $0.inflate(from: packed) }) ?? packed.read() else {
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
