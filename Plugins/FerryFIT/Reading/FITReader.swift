import FerryKit

/// What a header or a place was in its file.
enum FITPiece: Sendable {
  /// Whole files of a chain: the versions in each one's header, and its messages.
  case files([(versions: [UInt8], messages: [UInt8])])
  /// The messages of a file of locations that are none, each after its definition.
  case locationsHead([UInt8])
  /// A location after its definition.
  case location([UInt8])
}

/// Reads a chain of files. Each that has a `file_id` starts a recording, and any other adds to the one before.
enum FITReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    let all = [UInt8](try source.readAll(context))
    let keepsOriginals = context.mayArrive(.fitMessages)
    var recording = Recording()
    var files: [(versions: [UInt8], messages: [UInt8])] = []
    var next: Int? = 0
    while let offset = next {
      var reader = try MessageReader(all, at: offset, context)
      var isFirst = true
      while let message = try reader.next() {
        if isFirst, offset > 0, message.definition.number == MessageNumber.fileID.rawValue {
          try send(recording, from: files, context, emit)
          recording = Recording()
          files = []
        }
        isFirst = false
        recording.add(message)
        try context.checkCancellation()
      }
      next = try reader.finish()
      if keepsOriginals { files.append((reader.versions, Array(reader.body))) }
    }
    try send(recording, from: files, context, emit)
  }

  private static func send(
    _ recording: Recording, from files: [(versions: [UInt8], messages: [UInt8])], _ context: HandlerContext,
    _ emit: (Place) throws -> Void
  ) throws {
    if recording.hasJoinedRecords && files.isEmpty {
      context.report(.approximated, .gpxPoints, "records of the same second were joined")
    }
    if var place = recording.place {
      place.remember(files.isEmpty ? nil : FITPiece.files(files), holding: recording.rest)
      return try emit(place)
    }
    guard !recording.locations.isEmpty else { return try emit(.header(FITPiece.files(files), holding: recording.rest)) }
    try emit(.header(FITPiece.locationsHead(recording.otherMessages), holding: recording.rest))
    try recording.locations.forEach(emit)
  }
}
