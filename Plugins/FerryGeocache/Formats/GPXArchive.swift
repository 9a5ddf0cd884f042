@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryZipKit

/// Zip archives of GPX files: Pocket Queries, and what GGZ shares with them.
enum GPXArchive {
  typealias Located = (record: GPX.Record, location: Location)

  /// A writer that gathers its records, and hands them to `write` with the version that suits them.
  static func writer(
    _ type: ContentType,
    _ write: @escaping @Sendable (HeldWaypoints, GPX.Version, ZipWriter, HandlerContext) throws -> Void
  ) -> Writer<GPX.Record> {
    Writer(type, keeps: .everything.risking(.gpxType, .gpxMetadata, .gpxExtensions, .gpxMeasurements)) {
      sink, context in
      let held = HeldWaypoints()
      var version = GPX.Version.gpx10
      return RecordSink { record in
        // Devices need GPX 1.0, but not at the price of a waypoint's links.
        if let links = record.waypoint?.links, links.count > 1 || links.first?.mimeType != nil { version = .gpx11 }
        try held.append(record, from: context.location)
      } finish: {
        let zip = ZipWriter(sink)
        try write(held, version, zip, context)
        try zip.finish()
      }
    }
  }

  @Sendable static func writePocketQuery(
    _ held: HeldWaypoints, _ version: GPX.Version, _ zip: ZipWriter, _ context: HandlerContext
  ) throws {
    var children = Set(held.children.values.joined())
    try zip.add(named: "query.gpx", as: version, context) { file in
      for position in 0..<held.backlog.count where !children.contains(position) {
        let (record, location) = try held.backlog.record(at: position)
        if record.waypoint?.claimsToBeChild == true {
          children.insert(position)
        } else {
          try file.write(record, from: location)
        }
      }
    }
    guard !children.isEmpty else { return }
    try zip.add(named: "query-wpts.gpx", as: version, context) { file in
      for position in children.sorted() {
        let (record, location) = try held.backlog.record(at: position)
        try file.write(record, from: location)
      }
    }
  }
}

extension ZipWriter {
  /// Adds a GPX file with what `fill` writes into it, and returns where each waypoint stands.
  @discardableResult
  func add(
    named name: String, as version: GPX.Version, _ context: HandlerContext, fill: (GPX.FileWriter) throws -> Void
  )
    throws -> [Range<Int>?]
  {
    let entry = try entry(named: name)
    let file = GPX.FileWriter(version: version, sink: entry, context)
    try fill(file)
    let ranges = try file.finish()
    try entry.close()
    return ranges
  }
}

extension GPX.Record {
  var waypoint: GPX.Point? { if case .waypoint(let point) = self { point } else { nil } }
}
