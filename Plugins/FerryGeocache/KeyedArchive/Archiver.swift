@_spi(Plugins) import FerryKit

/// Streams what `NSKeyedArchiver` would write. Each method adds an object, and returns a reference to its UID.
struct Archiver {
  private static let referenceSize: Int = 4
  /// What `NSKeyedArchiver` has always written as its version.
  private static let archiverVersion: Int = 100_000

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
  mutating func add(_ bytes: [UInt8]) throws -> Int { try archive(object(Self.marker(.data, bytes.count) + bytes)) }
  mutating func add(_ number: Double) throws -> Int {
    try archive(object(Self.number(.real, number.bitPattern, size: 8)))
  }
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
      "$archiver": plain("NSKeyedArchiver"), "$version": integer(Self.archiverVersion),
      "$top": dictionary(["root": root]),
      "$objects": array(objects),
    ])
    let table = size
    let width = size < 1 << 32 ? 4 : 8
    try write(offsets.flatMap { Self.bytes($0, width) })
    let unused = [UInt8](repeating: 0, count: 6)
    try write(unused + [UInt8(width), UInt8(Self.referenceSize)])
    try write([offsets.count, top, table].flatMap { Self.bytes($0, 8) })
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
    return try object(
      [ObjectMarker.byte(.uid, Self.referenceSize - 1)] + Self.bytes(objects.count - 1, Self.referenceSize))
  }

  private mutating func plain(_ text: String) throws -> Int {
    let reference = try plainStrings[text] ?? string(text)
    plainStrings[text] = reference
    return reference
  }

  private mutating func string(_ text: String) throws -> Int {
    if text.utf8.allSatisfy(\.isASCII) { return try object(Self.marker(.asciiString, text.utf8.count) + text.utf8) }
    return try object(Self.marker(.utf16String, text.utf16.count) + text.utf16.flatMap { Self.bytes($0, 2) })
  }

  private mutating func integer(_ number: Int) throws -> Int { try object(Self.number(.integer, number, size: 4)) }

  private mutating func array(_ references: [Int]) throws -> Int {
    try object(Self.marker(.array, references.count) + references.flatMap { Self.bytes($0, Self.referenceSize) })
  }

  private mutating func dictionary(_ members: KeyValuePairs<String, Int>) throws -> Int {
    let references = try members.map { try plain($0.key) } + members.map(\.value)
    return try object(
      Self.marker(.dictionary, members.count) + references.flatMap { Self.bytes($0, Self.referenceSize) })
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

  private static func marker(_ kind: ObjectMarker.Kind, _ count: Int) -> [UInt8] {
    if count < ObjectMarker.countFollows { return [ObjectMarker.byte(kind, count)] }
    return [ObjectMarker.byte(kind, ObjectMarker.countFollows)]
      + number(.integer, count, size: count <= Int32.max ? 4 : 8)
  }

  private static func number(_ kind: ObjectMarker.Kind, _ bits: some BinaryInteger, size: Int) -> [UInt8] {
    [ObjectMarker.byte(kind, size.trailingZeroBitCount)] + bytes(bits, size)
  }

  private static func bytes(_ value: some BinaryInteger, _ size: Int) -> [UInt8] {
    (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
  }
}
