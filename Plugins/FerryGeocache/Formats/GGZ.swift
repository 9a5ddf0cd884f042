@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryXMLKit
@_spi(Plugins) import FerryZipKit

/// Garmin's archive: GPX files of a few megabytes, and an index that says where each cache stands in them.
enum GGZ {
  static let indexName: String = "index/com/garmin/geocaches/v0/index.xml"

  private static let fileSize: Int = 4 << 20
  /// About how many bytes a waypoint takes without its extensions.
  private static let bareWaypointSize: Int = 500
  /// These are not LOC's numbers. The index has none for any other container.
  private static let sizes: [Geocache.Container: String] = [.micro: "2", .small: "3", .regular: "4", .large: "5"]
  /// The index must have a time, and this one lets equal input give equal output.
  private static let time: String = "1980-01-01T00:00:00Z"

  @Sendable static func write(
    _ held: HeldWaypoints, _ version: GPX.Version, _ zip: ZipWriter, _ context: HandlerContext
  ) throws {
    var index = XMLWriter(namespace: "http://www.opencaching.com/xmlschemas/ggz/1/0")
    try index.startDocument(root: "ggz")
    index.leaf("time", time)
    var hasCache = false
    let indexSoFar = Spool()
    for (number, positions) in Swift.zip(1..., try parts(of: held.backlog)) {
      let name = "caches\(number).gpx"
      let part = try positions.map(held.backlog.record)
      let ranges = try zip.add(named: "data/\(name)", as: version, context) { file in
        for (record, location) in part { try file.write(record, from: location) }
      }
      let checksum = String(zip.checksum(ofEntryNamed: "data/\(name)") ?? 0, radix: 16, uppercase: true)
      let caches = listedCaches(in: part, at: ranges, context)
      guard !caches.isEmpty else { continue }
      hasCache = true
      index.start("file")
      index.leaf("name", name)
      index.leaf("crc", String(repeating: "0", count: 8 - checksum.count) + checksum)
      index.leaf("time", time)
      for (point, range) in caches { add(point, at: range, to: &index) }
      index.end("file")
      try indexSoFar.write(index.take())
    }
    if !hasCache {
      context.report(.approximated, .geocacheIndex, "it has no cache with a position, so a device will show nothing")
    }
    index.endDocument(root: "ggz")
    let entry = try zip.entry(named: indexName)
    // The index repeats what the GPX files say, so a character that it had to replace has been reported for those.
    try indexSoFar.source().copy(to: entry)
    try entry.write(index.take())
    try entry.close()
  }

  /// The caches that the index can list, which are those that have a position.
  private static func listedCaches(in part: [GPXArchive.Located], at ranges: [Range<Int>?], _ context: HandlerContext)
    -> [(point: GPX.Point, range: Range<Int>)]
  {
    Swift.zip(part.filter { $0.record.waypoint != nil }, ranges).compactMap { located, range in
      guard let point = located.record.waypoint, let range, point.hasListing else { return nil }
      guard point.coordinate == nil else { return (point, range) }
      let detail = "'\(point.name?.excerpt ?? "")' has no position, so a device will not show it"
      context.report(.approximated, .geocacheIndex, detail, at: located.location)
      return nil
    }
  }

  /// The positions of each part's records. A part starts with a cache, and the first has every header.
  private static func parts(of backlog: GPX.Backlog) throws -> [[Int]] {
    var parts: [[Int]] = [[]]
    var size: Int = 0
    for position in 0..<backlog.count {
      let record = try backlog.record(at: position).record
      let point = record.waypoint
      if size > fileSize && point?.hasListing == true {
        parts.append([])
        size = 0
      }
      parts[record.isHeader ? 0 : parts.count - 1].append(position)
      size += bareWaypointSize + (point?.extensions.estimatedSize ?? 0)
    }
    return parts
  }

  private static func add(_ point: GPX.Point, at range: Range<Int>, to index: inout XMLWriter) {
    let cache = Geocache(point)
    index.start("gch")
    index.leaf("code", point.name ?? "")
    index.leaf("name", cache.name)
    index.leaf("type", cache.listing?.kind?.rawValue ?? "Geocache")
    index.leaf("lat", point.latitude?.description)
    index.leaf("lon", point.longitude?.value == 180 ? "-180" : point.longitude?.description)
    index.leaf("file_pos", String(range.lowerBound))
    index.leaf("file_len", String(range.count))
    index.start("ratings")
    index.leaf("awesomeness", "3.0")
    index.leaf("difficulty", rating(cache.listing?.difficulty))
    index.leaf("size", cache.listing?.container.flatMap { sizes[$0] })
    index.leaf("terrain", rating(cache.listing?.terrain))
    index.end("ratings")
    index.leaf("found", point.symbol == "Geocache Found" ? "true" : nil)
    index.end("gch")
  }

  private static func rating(_ value: Double?) -> String? {
    value.flatMap { (1...5).contains($0) ? $0.decimalText : nil }
  }
}
