@_spi(Plugins) import FerryKit

/// What a header or a place was in its file.
enum FITPiece: Sendable {
  /// One of the legs of a recording, or all of a file that has none.
  case leg(Int, of: FITSource)
  /// The messages of a file of locations that are none, each after its definition.
  case locationsHead([UInt8])
  /// A location after its definition.
  case location([UInt8])
}

/// The whole files of a chain that make one recording.
final class FITSource: Sendable {
  typealias File = (versions: [UInt8], messages: [UInt8])

  let files: [File]
  let legCount: Int

  init(_ files: [File], legCount: Int) {
    self.files = files
    self.legCount = legCount
  }
}

/// Reads a chain of files. Each that has a `file_id` starts a recording, and any other adds to the one before.
enum FITReader {
  /// That of a record with little more than a time and a position.
  private static let usualMessageSize: Int = 16

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    let all = try source.readAllBytes(context)
    let keepsOriginals = context.mayArrive(.fitMessages)
    var messages: [Message] = []
    // Room that stays unused costs nothing, and growing would touch twice the memory.
    messages.reserveCapacity(min(all.count / usualMessageSize, context.value(of: .linePoints)))
    var files: [FITSource.File] = []
    var next: Int? = 0
    while let offset = next {
      var reader = try MessageReader(all, at: offset, context)
      var isFirst = true
      while let message = try reader.next() {
        if isFirst, offset > 0, message.kind == .fileID {
          try send(&messages, from: files, context, emit)
          files = []
        }
        isFirst = false
        messages.append(message)
        try context.check(messages.count, against: .linePoints)
        try context.checkCancellation()
      }
      next = try reader.finish()
      if keepsOriginals { files.append((reader.versions, Array(reader.body))) }
    }
    try send(&messages, from: files, context, emit)
  }

  /// Makes places of the messages, and lets go of those before the places go on.
  private static func send(
    _ messages: inout [Message], from files: [FITSource.File], _ context: HandlerContext, _ emit: (Place) throws -> Void
  ) throws {
    let places = places(of: messages, from: files, context)
    messages = []
    try places.forEach(emit)
  }

  static func places(of messages: [Message], from files: [FITSource.File], _ context: HandlerContext) -> [Place] {
    let recording = Recording(messages)
    let source = FITSource(files, legCount: recording.hasPlaces ? recording.legs.count : 1)
    guard recording.hasPlaces else {
      // What would have been said of a place is only the file's own.
      let rest = recording.legs.flatMap { $0.rest.fields + $0.place.fields.map(\.ofFile) }
      guard !recording.locations.isEmpty else { return [.header(FITPiece.leg(0, of: source), holding: rest)] }
      let head = messages.filter { $0.kind != .location }.flatMap(\.standingAlone)
      return [.header(FITPiece.locationsHead(head), holding: rest)] + recording.locations
    }
    if files.isEmpty, recording.legs.contains(where: \.samples.hasJoinedRecords) {
      context.report(.approximated, .gpxPoints, "records of the same second were joined")
    }
    return recording.legs.enumerated().map { index, leg in
      var place = leg.place
      if index == 0 { place.children += recording.locations }
      place.remember(files.isEmpty ? nil : FITPiece.leg(index, of: source), holding: leg.rest.fields)
      return place
    }
  }
}

extension RecordField {
  /// The field as one of the file's messages, which a rewrite keeps.
  fileprivate var ofFile: RecordField {
    RecordField(
      name, about: Topic(topic?.name ?? name, .fitMessages, title: title, role: topic?.role ?? .content), value)
  }
}
