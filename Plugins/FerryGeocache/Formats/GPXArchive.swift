import FerryGPX
import FerryKit
import FerryZipKit

/// Zip archives of GPX files: Pocket Queries, and what GGZ shares with them.
enum GPXArchive {
  typealias Located = (record: GPX.Record, location: Location)

  /// How many entries the detector looks into, where none is named as GPX.
  private static let mostEntriesToOpen: Int = 100

  @Sendable static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard let first = ZipReader.firstName(in: sample) else { return nil }
    // An archive that cannot be opened goes by its first name, so that the reader can say what is wrong with it.
    guard let zip = try? ZipReader(sample) else { return isNamedGPX(first) ? .pocketQuery : nil }
    if zip.entries.contains(where: { $0.name.asciiLowercased == GGZ.indexName }) { return .ggz }
    let entries = zip.entries.filter { !$0.isClutter }
    if entries.contains(where: { isNamedGPX($0.name) }) { return .pocketQuery }
    return entries.prefix(mostEntriesToOpen).contains { (try? holdsGPX($0, in: zip)) == true } ? .pocketQuery : nil
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (GPX.Record) throws -> Void)
    throws
  {
    let zip = try ZipReader(source, context)
    let archive = context.location
    let entries = zip.entries.filter { !$0.isClutter && $0.name.asciiLowercased != GGZ.indexName }
    // The caches' file goes first, so that its metadata is the one that a merge keeps.
    let isLater: (ZipReader.Entry) -> Bool = { $0.name.asciiLowercased.hasSuffix("-wpts.gpx") }
    var hasGPX = false
    for entry in entries.filter({ !isLater($0) }) + entries.filter(isLater) {
      context.location = Location(file: "\(archive.file ?? "")(\(entry.name.excerpt))")
      guard try isNamedGPX(entry.name) || holdsGPX(entry, in: zip) else {
        context.report(.dropped, .archiveExtras, "it is no GPX file")
        continue
      }
      hasGPX = true
      let bytes = try zip.source(of: entry)
      do {
        try GPX.Record.readers[0].stream(bytes, context, emit)
      } catch let error as TransferError where error.code == .malformed {
        // A failed checksum explains more than the broken XML that it led to.
        context.location.line = nil
        while try bytes.read() != nil {}
        throw error
      }
    }
    context.location = archive
    guard hasGPX else { throw TransferError(.malformed, "the archive holds no GPX file") }
  }

  /// A writer that gathers its records, and hands them to `write` with the version that suits them.
  static func writer(
    _ type: ContentType,
    _ write: @escaping @Sendable ([Located], GPX.Version, ZipWriter, HandlerContext) throws -> Void
  ) -> Writer<GPX.Record> {
    Writer(type, keeps: .everything.risking(.gpxType, .gpxMetadata)) { sink, context in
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

  private static func isNamedGPX(_ name: String) -> Bool { name.asciiLowercased.hasSuffix(".gpx") }

  private static func holdsGPX(_ entry: ZipReader.Entry, in zip: ZipReader) throws -> Bool {
    try Detector.gpx.detect(Detector.Sample(Data(zip.source(of: entry).peek(4096)))) != nil
  }
}

extension ZipWriter {
  /// Adds a GPX file, and returns where each waypoint stands in it.
  @discardableResult
  func add(_ records: [GPXArchive.Located], as version: GPX.Version, named name: String, _ context: HandlerContext)
    throws -> [Range<Int>]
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
