@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// OsmAnd gives the colour of a file's tracks at its end, so in a file that may have one, they wait for that.
enum FileColour {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    var mayHaveColour = false
    var colour: String?
    var waiting: [(record: GPX.Record, location: Location)] = []
    func release() throws {
      let current = context.location
      defer { context.location = current }
      for (record, location) in exchange(&waiting, with: []) {
        context.location = location
        guard case .track(var track) = record else {
          try emit(record)
          continue
        }
        track.colourOfFile.value = colour
        try emit(.track(track))
      }
    }
    do {
      try RecordReader.read(source, context) { record in
        if case .header(let header) = record {
          if record.startsDocument {
            try release()
            colour = nil
            mayHaveColour = header.declarations.contains { $0.value.containsBytes(of: "osmand.net") }
          }
          header.extensions.forEachValue { name, text in
            colour = colour ?? ColourExtension.colour(text, named: name, of: .stroke)?.text
          }
        }
        guard mayHaveColour, !waiting.isEmpty || record.isTrack else { return try emit(record) }
        waiting.append((record, context.location))
      }
    } catch let damage as TransferError where damage.code == .malformed {
      try release()
      throw damage
    }
    try release()
  }
}

extension GPX.Record {
  fileprivate var isTrack: Bool { if case .track = self { true } else { false } }
}
