@_spi(Plugins) import FerryKit

/// Writes messages, with a definition before each whose fields differ from those of the last.
struct MessageWriter {
  enum Value {
    case number(Double?)
    case text(String?)
  }

  /// A field's size is one byte, and a string ends with a NUL.
  static let longestText: Int = 254

  private(set) var bytes: [UInt8] = []
  /// How many messages have been made.
  private(set) var count: Int = 0
  private var lastDefinition: [UInt8] = []
  private var definition: [UInt8] = []
  private var data: [UInt8] = []

  /// Adds a message. A number that its field cannot hold is written as absent.
  mutating func write(_ number: MessageNumber, _ fields: [(Field, Value)]) {
    start(number)
    for (field, value) in fields {
      switch value {
      case .number(let number): if number != nil { add(field, number) }
      case .text(let text): if let text { add(field, text) }
      }
    }
    end()
  }

  mutating func start(_ number: MessageNumber) {
    count += 1
    definition.removeAll(keepingCapacity: true)
    data.removeAll(keepingCapacity: true)
    // Of local type 0, with a reserved byte, little-endian, and as yet without fields.
    definition.append(littleEndian: Int(MessageHeader.isDefinition), size: 3)
    definition.append(littleEndian: Int(number.rawValue), size: 2)
    definition.append(0)
    data.append(0)
  }

  mutating func add(_ field: Field, _ value: Double?) {
    define(field, size: field.type.size)
    data.append(
      littleEndian: Int(truncatingIfNeeded: field.type.bits(of: value.map(field.stored))), size: field.type.size)
  }

  mutating func end() {
    if definition != lastDefinition {
      bytes += definition
      lastDefinition = definition
    }
    bytes += data
  }

  /// Adds messages of another file, which define their own types.
  mutating func append(_ messages: some Sequence<UInt8>) {
    bytes += messages
    lastDefinition = []
  }

  private mutating func add(_ field: Field, _ text: String) {
    let stored = Array(text.fittingFIT.utf8) + [.null]
    define(field, size: stored.count)
    data += stored
  }

  private mutating func define(_ field: Field, size: Int) {
    let countOffset = 5
    definition[countOffset] += 1
    definition.append(field.number)
    definition.append(UInt8(size))
    definition.append(field.type.rawValue)
  }
}

extension String {
  /// As much of the text as a field holds.
  var fittingFIT: String {
    guard utf8.count > MessageWriter.longestText || containsByte(where: { $0 == .null }) else { return self }
    var size = 0
    return String(
      prefix { character in
        size += character.utf8.count
        return size <= MessageWriter.longestText && character != "\0"
      })
  }
}
