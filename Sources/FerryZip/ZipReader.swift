import Ferry

/// A zip archive in memory. Entries are only ever streamed, so their names never touch the file system.
package struct ZipReader {
  package struct Entry {
    package let name: String
    fileprivate let flags: Int
    fileprivate let method: Int
    fileprivate let checksum: Int
    fileprivate var size: Int
    fileprivate var packedSize: Int
    fileprivate var offset: Int

    /// Whether this is a folder, or what macOS adds to an archive.
    package var isClutter: Bool {
      let last = name.split { $0 == "/" || $0 == "\\" }.last ?? ""
      return name.hasSuffix("/") || name.hasPrefix("__MACOSX/") || last.hasPrefix("._") || last == ".DS_Store"
    }
  }

  package private(set) var entries: [Entry] = []
  private let data: Data

  /// - Parameter limit: The most entries to accept.
  package init(_ data: Data, limit: Int = Limit.archiveEntries.defaultValue) throws {
    self.data = data
    guard
      let end = stride(from: data.count - 22, through: max(0, data.count - 22 - 65535), by: -1).first(where: {
        (try? number($0, 4)) == 0x0605_4B50
      })
    else {
      let first = Self.firstName(in: Array(data.prefix(1024))).map { " after '\($0.excerpt)'" } ?? ""
      throw TransferError(
        .malformed, "the archive has no directory\(first)", advice: "it may be an unfinished download")
    }
    guard try number(end + 4, 2) == 0 else {
      throw TransferError(.malformed, "the archive is one part of several", advice: "join them first")
    }
    var (count, position) = try (number(end + 10, 2), number(end + 16, 4))
    if (try? number(end - 20, 4)) == 0x0706_4B50 {
      let record = try number(end - 12, 8)
      (count, position) = try (number(record + 32, 8), number(record + 48, 8))
    }
    guard count <= limit else { throw Limit.archiveEntries.error(at: limit) }
    for _ in 0..<count { entries.append(try entry(at: &position)) }
  }

  /// The name of the first entry, which an archive shows even when it is cut off.
  package static func firstName(in start: [UInt8]) -> String? {
    guard start.count > 30, start.starts(with: [0x50, 0x4B, 3, 4]) else { return nil }
    return name(Array(start.dropFirst(30).prefix(Int(start[26]) | Int(start[27]) << 8)))
  }

  /// Throws if the sizes that the entries declare, and are held to, pass a limit.
  package func checkSizes(_ context: HandlerContext) throws {
    try context.check(unpacked: entries.reduce(0) { min($0 + $1.size, 1 << 60) }, from: data.count)
  }

  /// The entry's bytes. The source throws at its end if they fail their checksum.
  package func source(of entry: Entry) throws -> ByteSource {
    guard entry.flags & 1 == 0 else {
      throw TransferError(.malformed, "the entry is encrypted", advice: "unpack it with its password first")
    }
    guard entry.method == 0 || entry.method == 8 else {
      throw TransferError(
        .malformed, "the entry uses compression method \(entry.method)",
        advice: "only deflate is supported, so unpack it first")
    }
    guard try number(entry.offset, 4) == 0x0403_4B50 else { throw Self.damaged }
    let packed = ByteSource(
      try bytes(entry.offset + 30 + number(entry.offset + 26, 2) + number(entry.offset + 28, 2), entry.packedSize))
    let inflater = entry.method == 8 ? try ZlibStream(inflating: true, .raw) : nil
    var (size, checksum): (Int, UInt32) = (0, 0)
    return ByteSource {
      let chunk = try inflater.map { try $0.inflate(from: packed) } ?? packed.read()
      (size, checksum) = (size + (chunk?.count ?? 0), ZlibStream.checksum(chunk ?? [], after: checksum))
      guard size <= entry.size, chunk != nil || (size == entry.size && checksum == entry.checksum) else {
        throw TransferError(
          .malformed, "the entry does not match its size and checksum", advice: "the archive is damaged")
      }
      return chunk
    }
  }

  private static var damaged: TransferError { TransferError(.malformed, "the archive's directory is damaged") }

  private static func name(_ bytes: [UInt8]) -> String {
    Charset.utf8.decode(bytes) ?? (Charset("IBM437") ?? .windows1252).decode(bytes) ?? ""
  }

  private func entry(at position: inout Int) throws -> Entry {
    guard try number(position, 4) == 0x0201_4B50 else { throw Self.damaged }
    let (nameSize, extraSize) = try (number(position + 28, 2), number(position + 30, 2))
    var entry = try Entry(
      name: Self.name(Array(bytes(position + 46, nameSize))), flags: number(position + 8, 2),
      method: number(position + 10, 2),
      checksum: number(position + 16, 4), size: number(position + 24, 4), packedSize: number(position + 20, 4),
      offset: number(position + 42, 4))
    var extra = position + 46 + nameSize
    let extraEnd = extra + extraSize
    while extra + 4 <= extraEnd {
      // Zip64 lists the fields that did not fit, in this order.
      var wide = extra + 4
      for field in [\Entry.size, \.packedSize, \.offset]
      where try entry[keyPath: field] == 0xFFFF_FFFF && number(extra, 2) == 1 {
        entry[keyPath: field] = try number(wide, 8)
        wide += 8
      }
      extra += try 4 + number(extra + 2, 2)
    }
    position = try extraEnd + number(position + 32, 2)
    return entry
  }

  private func bytes(_ offset: Int, _ count: Int) throws -> Data {
    guard offset >= 0, count <= data.count - offset else { throw Self.damaged }
    return data[data.startIndex + offset..<data.startIndex + offset + count]
  }

  /// A little-endian number, small enough that sums of a few cannot overflow.
  private func number(_ offset: Int, _ size: Int) throws -> Int {
    let value = try bytes(offset, size).reversed().reduce(0 as UInt64) { $0 << 8 | UInt64($1) }
    guard value < 1 << 56 else { throw Self.damaged }
    return Int(value)
  }
}
