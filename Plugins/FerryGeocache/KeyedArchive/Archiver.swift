import Ferry

/// Streams what `NSKeyedArchiver` would write. Each method adds an object, and returns a reference to its UID.
struct Archiver {
  private let sink: ByteSink
  private var size: Int = 0
  /// Where each property list object starts.
  private var offsets: [Int] = []
  /// The property list object that each UID stands for.
  private var objects: [Int] = []
  private var plainStrings: [String: Int] = [:]
  private var sharedUIDs: [String: Int] = [:]

  init(_ sink: ByteSink) throws {
    self.sink = sink
    try write(Array("bplist00".utf8))
    _ = try archive(plain("$null"))
  }

  /// A string that many objects use.
  mutating func key(_ text: String) throws -> Int { try shared(text) { try $0.plain(text) } }
  mutating func add(_ text: String) throws -> Int { try archive(string(text)) }
  mutating func add(_ bytes: [UInt8]) throws -> Int { try archive(object(Self.marker(0x40, bytes.count) + bytes)) }
  mutating func add(_ number: Double) throws -> Int { try archive(object([0x23] + Self.bytes(number.bitPattern, 8))) }
  mutating func add(_ number: Int) throws -> Int { try archive(integer(number)) }

  mutating func add(array elements: [Int]) throws -> Int {
    try archive(dictionary(["$class": classObject("NSArray"), "NS.objects": array(elements)]))
  }

  mutating func add(dictionary entries: [(key: Int, value: Int)]) throws -> Int {
    try archive(
      dictionary([
        "$class": classObject("NSDictionary"), "NS.keys": array(entries.map(\.key)),
        "NS.objects": array(entries.map(\.value)),
      ]))
  }

  mutating func finish(root: Int) throws {
    let top = try dictionary([
      "$archiver": plain("NSKeyedArchiver"), "$version": integer(100_000), "$top": dictionary(["root": root]),
      "$objects": array(objects),
    ])
    let (table, width) = (size, size < 1 << 32 ? 4 : 8)
    try write(offsets.flatMap { Self.bytes($0, width) })
    try write([0, 0, 0, 0, 0, 0, UInt8(width), 4] + [offsets.count, top, table].flatMap { Self.bytes($0, 8) })
  }

  private mutating func classObject(_ name: String) throws -> Int {
    try shared("$" + name) {
      try $0.dictionary(["$classname": $0.plain(name), "$classes": $0.array([$0.plain(name), $0.plain("NSObject")])])
    }
  }

  private mutating func shared(_ name: String, _ make: (inout Archiver) throws -> Int) throws -> Int {
    let uid = try sharedUIDs[name] ?? archive(make(&self))
    sharedUIDs[name] = uid
    return uid
  }

  private mutating func archive(_ reference: Int) throws -> Int {
    objects.append(reference)
    return try object([0x83] + Self.bytes(objects.count - 1, 4))
  }

  private mutating func plain(_ text: String) throws -> Int {
    let reference = try plainStrings[text] ?? string(text)
    plainStrings[text] = reference
    return reference
  }

  private mutating func string(_ text: String) throws -> Int {
    let isASCII = text.utf8.allSatisfy { $0 < 128 }
    return try object(
      isASCII
        ? Self.marker(0x50, text.utf8.count) + text.utf8
        : Self.marker(0x60, text.utf16.count) + text.utf16.flatMap { Self.bytes($0, 2) })
  }

  private mutating func integer(_ number: Int) throws -> Int { try object([0x12] + Self.bytes(number, 4)) }

  private mutating func array(_ references: [Int]) throws -> Int {
    try object(Self.marker(0xA0, references.count) + references.flatMap { Self.bytes($0, 4) })
  }

  private mutating func dictionary(_ members: KeyValuePairs<String, Int>) throws -> Int {
    let references = try members.map { try plain($0.key) } + members.map(\.value)
    return try object(Self.marker(0xD0, members.count) + references.flatMap { Self.bytes($0, 4) })
  }

  private mutating func object(_ bytes: [UInt8]) throws -> Int {
    offsets.append(size)
    try write(bytes)
    return offsets.count - 1
  }

  private mutating func write(_ bytes: [UInt8]) throws {
    size += bytes.count
    try sink.write(bytes)
  }

  private static func marker(_ kind: UInt8, _ count: Int) -> [UInt8] {
    count < 15
      ? [kind | UInt8(count)]
      : count < 1 << 31 ? [kind | 15, 0x12] + bytes(count, 4) : [kind | 15, 0x13] + bytes(count, 8)
  }

  private static func bytes(_ value: some BinaryInteger, _ size: Int) -> [UInt8] {
    (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
  }
}
