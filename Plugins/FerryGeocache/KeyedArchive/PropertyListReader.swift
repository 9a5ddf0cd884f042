@_spi(Plugins) import FerryKit

extension Limit {
  /// How many objects of a keyed archive may be visited, beyond one for every three bytes of its size.
  ///
  /// An object that is shared counts each time.
  public static let archiveObjects: Limit = Limit(
    "archive-objects", default: 2_000_000, unit: "objects in a keyed archive")
}

/// A binary property list, read one object at a time. Nothing here follows a reference, so a cycle cannot trap it.
struct PropertyListReader {
  enum Object {
    case number(Double)
    case string(String)
    case data(Data)
    case uid(Int)
    /// Where its references start, and how many there are.
    case array(offset: Int, count: Int)
    /// Its keys' references, which those of its values follow.
    case dictionary(offset: Int, count: Int)
    case other
  }

  private static let headerSize: Int = 8
  private static let trailerSize: Int = 32
  /// An archive that shares only its keys has more bytes than this for each visit, however large it is.
  private static let bytesPerFreeVisit: Int = 3

  let top: Int
  private let file: BinaryReader
  private let offsetSize: Int
  private let referenceSize: Int
  private let objectCount: Int
  private let tableOffset: Int
  private let limits: (objects: Int, bytes: Int)
  private var spent: (objects: Int, bytes: Int) = (0, 0)

  init(_ data: Data, _ context: HandlerContext) throws {
    guard data.starts(with: "bplist0".utf8) else {
      throw TransferError(.malformed, "the file is no keyed archive", advice: "one starts with 'bplist00'")
    }
    guard data.count >= Self.headerSize + Self.trailerSize else {
      throw Self.damaged("it ends too soon", at: data.count)
    }
    file = BinaryReader(data, byteOrder: .bigEndian) { Self.damaged("an offset points past the end", at: $0) }
    limits = (context.value(of: .archiveObjects), context.value(of: .bufferSize))
    let trailerOffset = data.count - Self.trailerSize
    var trailer = try file.at(trailerOffset)
    try trailer.skip(6)  // Unused.
    offsetSize = try trailer.readCount(size: 1)
    referenceSize = try trailer.readCount(size: 1)
    objectCount = try trailer.readCount(size: 8)
    top = try trailer.readCount(size: 8)
    tableOffset = try trailer.readCount(size: 8)
    guard (1...8).contains(offsetSize), (1...8).contains(referenceSize),
      tableOffset + objectCount * offsetSize <= trailerOffset
    else { throw Self.damaged("its table of objects does not fit in it", at: trailerOffset) }
  }

  static func damaged(_ problem: String, at offset: Int? = nil) -> TransferError {
    TransferError(.malformed, "the archive is damaged\(offset.map { " at byte \($0)" } ?? ""): \(problem)")
  }

  func reference(_ index: Int, from offset: Int) throws -> Int {
    var reader = try file.at(offset + index * referenceSize)
    return try reader.readCount(size: referenceSize)
  }

  /// Throws if visiting so many more objects would pass the limit.
  func expect(_ count: Int) throws {
    let charged = spent.objects + count - file.count / Self.bytesPerFreeVisit
    guard charged <= limits.objects else { throw Limit.archiveObjects.error(at: limits.objects) }
  }

  mutating func object(_ number: Int) throws -> Object {
    try expect(1)
    spent.objects += 1
    guard number < objectCount else { throw Self.damaged("it refers to object \(number) of \(objectCount)") }
    var reader = try file.at(tableOffset + number * offsetSize)
    let start = try reader.readCount(size: offsetSize)
    reader = try file.at(start)
    let marker = ObjectMarker(try reader.read(UInt8.self))
    switch (marker.kind, marker.detail) {
    case (.integer, 0...3):
      return .number(Double(Int64(truncatingIfNeeded: try reader.readUnsigned(byteCount: 1 << marker.detail))))
    case (.real, 2): return .number(Double(Float(bitPattern: try reader.read(UInt32.self))))
    case (.real, 3): return .number(Double(bitPattern: try reader.read(UInt64.self)))
    case (.uid, 0...7): return .uid(try reader.readCount(size: marker.detail + 1))
    case (.array, _):
      let count = try count(marker, ofItemsOfSize: referenceSize, &reader)
      return .array(offset: reader.offset, count: count)
    case (.dictionary, _):
      let count = try count(marker, ofItemsOfSize: 2 * referenceSize, &reader)
      return .dictionary(offset: reader.offset, count: count)
    case (.data, _):
      // A copy, so that an image does not keep the whole file in memory.
      return .data(Data(try bytes(marker, unitSize: 1, &reader)))
    case (.asciiString, _):
      return try Self.string(String(validating: bytes(marker, unitSize: 1, &reader), as: UTF8.self), at: start)
    case (.utf16String, _):
      var units = BinaryReader(try bytes(marker, unitSize: 2, &reader), byteOrder: .bigEndian)
      let text = try String(validating: (0..<units.count / 2).map { _ in try units.read(UInt16.self) }, as: UTF16.self)
      return try Self.string(text, at: start)
    default: return .other
    }
  }

  /// How many items follow a marker, if the file has room for them.
  private func count(_ marker: ObjectMarker, ofItemsOfSize size: Int, _ reader: inout BinaryReader) throws -> Int {
    let start = reader.offset - 1
    var count = marker.detail
    if count == ObjectMarker.countFollows {
      let power = ObjectMarker(try reader.read(UInt8.self)).detail & 3
      count = try reader.readCount(size: 1 << power)
    }
    guard count * size <= tableOffset - reader.offset else {
      throw Self.damaged("an object is longer than the file", at: start)
    }
    return count
  }

  private mutating func bytes(_ marker: ObjectMarker, unitSize: Int, _ reader: inout BinaryReader) throws -> Data {
    let size = try count(marker, ofItemsOfSize: unitSize, &reader) * unitSize
    // A large object that is shared must not count only once.
    spent.bytes += size
    guard spent.bytes - file.count <= limits.bytes else { throw Limit.bufferSize.error(at: limits.bytes) }
    return try reader.readBytes(size)
  }

  private static func string(_ text: String?, at offset: Int) throws -> Object {
    guard let text else { throw damaged("a string is not valid", at: offset) }
    return .string(text)
  }
}

extension BinaryReader {
  /// A count or an offset, small enough that sums and products of a few cannot overflow.
  fileprivate mutating func readCount(size: Int) throws -> Int {
    let start = offset
    let value = try readUnsigned(byteCount: size)
    guard value < 1 << 48 else {
      throw PropertyListReader.damaged("a count or an offset is impossibly large", at: start)
    }
    return Int(value)
  }
}
