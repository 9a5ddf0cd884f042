@_spi(Plugins) import FerryKit

/// Reads the messages of one file of a chain.
struct MessageReader {
  private let all: [UInt8]
  private let context: HandlerContext
  private let fileStart: Int
  private let start: Int
  private var end: Int
  /// Whether the header's size can be trusted, so that a checksum follows.
  private var isClosed: Bool = true
  private var offset: Int
  private var definitions: [Definition?] = Array(repeating: nil, count: Int(MessageHeader.localType) + 1)
  private var lastSeconds: Int = 0

  /// Reads the header that stands at `offset`.
  init(_ all: [UInt8], at offset: Int, _ context: HandlerContext) throws {
    guard FileFrame.startsFile(all[offset...]), offset + Int(all[offset]) <= all.count else {
      throw TransferError(.malformed, all.isEmpty ? "the file is empty" : "the file has no FIT header")
    }
    var header = try BinaryReader(Data(all[offset..<offset + FileFrame.shortHeaderSize]), byteOrder: .littleEndian).at(
      4)
    let size = Int(try header.read(UInt32.self))
    self.all = all
    self.context = context
    fileStart = offset
    start = offset + Int(all[offset])
    end = start + size
    self.offset = start
    guard size == 0, all.count > start + FileFrame.checksumSize,
      !FileFrame.startsFile(all[(start + FileFrame.checksumSize)...])
    else { return }
    // A device writes the size when it closes the recording.
    context.report(.repaired, .fitStructure, "the recording was never closed")
    isClosed = false
    let endsWithChecksum = FileFrame.checksum(of: all[start...]) == 0 || FileFrame.checksum(of: all[offset...]) == 0
    end = all.count - (endsWithChecksum ? FileFrame.checksumSize : 0)
  }

  var versions: [UInt8] { Array(all[fileStart + 1..<fileStart + 4]) }

  /// The messages that have been read, as the file has them.
  var body: ArraySlice<UInt8> { all[start..<offset] }

  /// The next data message, or `nil` after the last that is whole.
  mutating func next() throws -> Message? {
    while offset < end {
      guard offset < all.count else { return try stop(at: "the file ends too soon") }
      let first = all[offset]
      let rest = (offset + 1)..<min(end, all.count)
      let isCompressed = first & MessageHeader.isCompressed != 0
      let local = Int(isCompressed ? (first & ~MessageHeader.isCompressed) >> 5 : first & MessageHeader.localType)
      if !isCompressed && first & MessageHeader.isDefinition != 0 {
        guard let definition = Definition(all[rest], hasDeveloperFields: first & MessageHeader.hasDeveloperFields != 0)
        else {
          return try stop(at: "a definition is cut off or garbled")
        }
        definitions[local] = definition
        offset = definition.bytes.endIndex
        continue
      }
      guard let definition = definitions[local] else { return try stop(at: "a message has no definition") }
      guard definition.size <= rest.count else { return try stop(at: "the file ends inside a message") }
      var message = Message(definition: definition, bytes: all[rest.prefix(definition.size)])
      message.seconds = message[.timestamp]
      if message.seconds == nil && isCompressed {
        message.seconds = Double(lastSeconds + (Int(first) - lastSeconds) & Int(MessageHeader.timeBits))
      }
      lastSeconds = message.seconds.flatMap { UInt32(exactly: $0) }.map(Int.init) ?? lastSeconds
      offset = rest.lowerBound + definition.size
      return message
    }
    return nil
  }

  /// Checks the checksum, and says where the next file of the chain starts, if there is one.
  func finish() throws -> Int? {
    guard isClosed else { return nil }
    let next = end + FileFrame.checksumSize
    guard next <= all.count else {
      context.report(.repaired, .fitStructure, "the file ends before its checksum")
      return nil
    }
    let isStated = all[end..<next].contains { $0 != 0 }
    if isStated, FileFrame.checksum(of: all[fileStart..<next]) != 0, FileFrame.checksum(of: all[start..<next]) != 0 {
      try context.salvage(
        TransferError(.malformed, "the checksum at byte \(end) does not match, so some values may be wrong"))
    }
    if FileFrame.startsFile(all[next...]) { return next }
    if all[next...].contains(where: { $0 != 0 }) {
      try context.salvage(TransferError(.malformed, "what follows the checksum, from byte \(next), is no FIT file"))
    }
    return nil
  }

  private mutating func stop(at damage: String) throws -> Message? {
    try context.salvage(TransferError(.malformed, "\(damage), at byte \(offset) of \(all.count)"))
    end = offset
    isClosed = false
    return nil
  }
}
