import Ferry

extension Limit {
  /// How many objects of a keyed archive may be visited. One that is shared counts each time.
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

  let top: Int
  private let data: Data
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
    guard data.count >= 40 else { throw Self.damaged("it ends too soon", at: data.count) }
    let trailer = data.count - 32
    self.data = data
    limits = (context.value(of: .archiveObjects), context.value(of: .bufferSize))
    (offsetSize, referenceSize) = try (Self.integer(data, trailer + 6, 1), Self.integer(data, trailer + 7, 1))
    (objectCount, top, tableOffset) = try (
      Self.integer(data, trailer + 8, 8), Self.integer(data, trailer + 16, 8), Self.integer(data, trailer + 24, 8)
    )
    guard (1...8).contains(offsetSize), (1...8).contains(referenceSize),
      tableOffset + objectCount * offsetSize <= trailer
    else {
      throw Self.damaged("its table of objects does not fit in it", at: trailer)
    }
  }

  static func damaged(_ problem: String, at offset: Int? = nil) -> TransferError {
    TransferError(.malformed, "the archive is damaged\(offset.map { " at byte \($0)" } ?? ""): \(problem)")
  }

  func reference(_ index: Int, from offset: Int) throws -> Int {
    try Self.integer(data, offset + index * referenceSize, referenceSize)
  }

  /// Throws if visiting so many more objects would pass the limit.
  func expect(_ count: Int) throws {
    guard spent.objects + count <= limits.objects else { throw Limit.archiveObjects.error(at: limits.objects) }
  }

  mutating func object(_ number: Int) throws -> Object {
    try expect(1)
    spent.objects += 1
    guard number < objectCount else { throw Self.damaged("it refers to object \(number) of \(objectCount)") }
    let start = try Self.integer(data, tableOffset + number * offsetSize, offsetSize)
    let marker = try Self.integer(data, start, 1)
    let (kind, low) = (marker >> 4, marker & 15)
    switch (kind, low) {
    case (1, 0...3): return .number(Double(Int64(truncatingIfNeeded: try Self.bits(data, start + 1, 1 << low))))
    case (2, 2):
      return .number(Double(Float(bitPattern: UInt32(truncatingIfNeeded: try Self.bits(data, start + 1, 4)))))
    case (2, 3): return .number(Double(bitPattern: try Self.bits(data, start + 1, 8)))
    case (8, 0...7): return .uid(try Self.integer(data, start + 1, low + 1))
    case (4, _), (5, _), (6, _), (10, _), (13, _): break
    default: return .other
    }
    var (count, offset) = (low, start + 1)
    if low == 15 {
      let size = 1 << (try Self.integer(data, offset, 1) & 3)
      (count, offset) = (try Self.integer(data, offset + 1, size), offset + 1 + size)
    }
    let size = count * (kind == 6 ? 2 : kind == 10 ? referenceSize : kind == 13 ? 2 * referenceSize : 1)
    guard size <= tableOffset - offset else { throw Self.damaged("an object is longer than the file", at: start) }
    if kind >= 10 {
      return kind == 10 ? .array(offset: offset, count: count) : .dictionary(offset: offset, count: count)
    }
    // A large object that is shared must not count only once.
    spent.bytes += size
    guard spent.bytes - data.count <= limits.bytes else { throw Limit.bufferSize.error(at: limits.bytes) }
    let bytes = data.subdata(in: data.startIndex + offset..<data.startIndex + offset + size)
    guard kind != 4 else { return .data(bytes) }
    let text =
      kind == 5
      ? String(validating: bytes, as: UTF8.self)
      : String(
        validating: (0..<count).lazy.map { UInt16(bytes[2 * $0]) << 8 | UInt16(bytes[2 * $0 + 1]) }, as: UTF16.self)
    guard let text else { throw Self.damaged("a string is not valid", at: start) }
    return .string(text)
  }

  private static func bits(_ data: Data, _ offset: Int, _ size: Int) throws -> UInt64 {
    guard size <= data.count - offset else { throw damaged("an offset points past the end", at: offset) }
    return (0..<size).reduce(0) { $0 << 8 | UInt64(data[data.startIndex + offset + $1]) }
  }

  /// A count or an offset, small enough that the sums and products above cannot overflow.
  private static func integer(_ data: Data, _ offset: Int, _ size: Int) throws -> Int {
    let value = try bits(data, offset, size)
    guard value < 1 << 48 else { throw damaged("a count or an offset is impossibly large", at: offset) }
    return Int(value)
  }
}
