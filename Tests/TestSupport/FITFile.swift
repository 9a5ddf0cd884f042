import Ferry

/// A FIT file as its messages, built and taken apart without Ferry's own code. Each field is four bytes wide.
public struct FITFile {
  /// A message, with its stored numbers by field.
  public struct Message {
    /// Its global number.
    public let number: Int
    /// Its own fields.
    public var fields: [Int: Int]
    /// The fields of the first developer.
    public var developerFields: [Int: Int]

    /// Makes a message.
    public init(_ number: Int, _ fields: [Int: Int], developer: [Int: Int] = [:]) {
      self.number = number
      self.fields = fields
      developerFields = developer
    }
  }

  private static let headerSize: Int = 12
  private static let signed32: UInt8 = 0x85
  private static let unsigned32: UInt8 = 0x86
  /// The fields that hold angles, by message.
  private static let signedFields: [Int: Set<Int>] = [18: [3, 4, 29, 30, 31, 32], 19: [3, 4, 5, 6], 20: [0, 1]]

  /// In the order of the file.
  public var messages: [Message]

  /// Makes a file of messages.
  public init(_ messages: [Message]) { self.messages = messages }

  /// Reads the first file of a chain, whose messages are little-endian.
  public init(_ data: Data) {
    var bytes = Array(data)[...]
    func take(_ count: Int) -> Int {
      defer { bytes = bytes.dropFirst(count) }
      return bytes.prefix(min(count, 7)).reversed().reduce(0) { $0 << 8 | Int($1) }
    }
    func slots() -> [(field: Int, size: Int, type: Int)] { (0..<take(1)).map { _ in (take(1), take(1), take(1)) } }
    let start = take(1)
    _ = take(3)
    let size = take(4)
    bytes = Array(data)[start..<start + size]
    var definitions:
      [Int: (number: Int, own: [(field: Int, size: Int, type: Int)], others: [(field: Int, size: Int, type: Int)])] =
        [:]
    messages = []
    while !bytes.isEmpty {
      let header = take(1)
      if header & 0x40 != 0 {
        _ = take(2)
        definitions[header & 0xF] = (take(2), slots(), header & 0x20 != 0 ? slots() : [])
      } else if let (number, own, others) = definitions[header & 0xF] {
        var message = Message(number, [:])
        for slot in own { message.fields[slot.field] = take(slot.size) }
        for slot in others { message.developerFields[slot.field] = take(slot.size) }
        messages.append(message)
      }
    }
  }

  /// The file, with a checksum of 0, which says that there is none.
  public var data: Data {
    func bytes(_ value: Int, size: Int = 4) -> [UInt8] {
      (0..<size).map { UInt8(truncatingIfNeeded: value >> ($0 * 8)) }
    }
    var body: [UInt8] = []
    for message in messages {
      let own = message.fields.sorted { $0.key < $1.key }
      let others = message.developerFields.sorted { $0.key < $1.key }
      let signed = Self.signedFields[message.number] ?? []
      body += [0x60, 0, 0] + bytes(message.number, size: 2) + [UInt8(own.count)]
      body += own.flatMap { [UInt8($0.key), 4, signed.contains($0.key) ? Self.signed32 : Self.unsigned32] }
      body += [UInt8(others.count)] + others.flatMap { [UInt8($0.key), 4, 0] }
      body += [0] + (own + others).flatMap { bytes($0.value) }
    }
    return Data([UInt8(Self.headerSize), 0x20, 0, 0] + bytes(body.count) + Array(".FIT".utf8) + body + [0, 0])
  }

  /// The values of one field in the messages of one number.
  public subscript(number: Int, field: Int) -> [Int] {
    messages.filter { $0.number == number }.compactMap { $0.fields[field] }
  }

  /// An angle as FIT stores it.
  public static func semicircles(_ degrees: Double) -> Int { Int((degrees * 0x8000_0000 / 180).rounded()) }
}
