import FerryGPX
import FerryKit
import FerryZipKit

/// Zip archives of GPX files: Pocket Queries, and what GGZ shares with them.
enum GPXArchive {
  typealias Located = (record: GPX.Record, location: Location)

  /// A writer that gathers its records, and hands them to `write` with the version that suits them.
  static func writer(
    _ type: ContentType,
    _ write: @escaping @Sendable ([Located], GPX.Version, ZipWriter, HandlerContext) throws -> Void
  ) -> Writer<GPX.Record> {
    Writer(type, keeps: .everything.risking(.gpxType, .gpxMetadata, .gpxExtensions, .gpxMeasurements)) {
      sink, context in
      var records: [Located] = []
      return RecordSink {
        records.append(($0, context.location))
      } finish: {
        // Devices need GPX 1.0, but not at the price of a waypoint's links.
        let needsNewer = records.contains {
          $0.record.waypoint.map { $0.links.count > 1 || $0.links.first?.mimeType != nil } ?? false
        }
        let zip = ZipWriter(sink)
        try write(records, needsNewer ? .gpx11 : .gpx10, zip, context)
        try zip.finish()
      }
    }
  }

  @Sendable static func writePocketQuery(
    _ records: [Located], _ version: GPX.Version, _ zip: ZipWriter, _ context: HandlerContext
  ) throws {
    let links = ChildLinks(records.compactMap(\.record.waypoint))
    let isChild: (Located) -> Bool = {
      $0.record.waypoint.map { $0.claimsToBeChild || links.parent(of: $0) != nil } ?? false
    }
    try zip.add(records.filter { !isChild($0) }, as: version, named: "query.gpx", context)
    guard records.contains(where: isChild) else { return }
    try zip.add(records.filter(isChild), as: version, named: "query-wpts.gpx", context)
  }
}

extension ZipWriter {
  /// Adds a GPX file, and returns where each waypoint stands in it.
  @discardableResult
  func add(_ records: [GPXArchive.Located], as version: GPX.Version, named name: String, _ context: HandlerContext)
    throws -> [Range<Int>?]
  {
    let entry = try entry(named: name)
    let file = GPX.FileWriter(version: version, sink: entry, context)
    for (record, location) in records { try file.write(record, from: location) }
    let ranges = try file.finish()
    try entry.close()
    return ranges
  }
}

extension GPX.Record {
  var waypoint: GPX.Point? { if case .waypoint(let point) = self { point } else { nil } }
}
