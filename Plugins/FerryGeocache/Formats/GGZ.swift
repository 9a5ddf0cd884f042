import FerryGPX
import FerryKit
import FerryXMLKit
import FerryZipKit

/// Garmin's archive: GPX files of a few megabytes, and an index that says where each cache stands in them.
enum GGZ {
  static let indexName: String = "index/com/garmin/geocaches/v0/index.xml"

  private static let fileSize: Int = 4 << 20
  /// About how many bytes a waypoint takes without its extensions.
  private static let bareWaypointSize: Int = 500
  /// These are not LOC's numbers.
  private static let sizes: [Geocache.Container: String] = [
    .micro: "2", .small: "3", .regular: "4", .large: "5", Geocache.Container(rawValue: "Virtual"): "0", .other: "-1",
  ]

  @Sendable static func write(
    _ records: [GPXArchive.Located], _ version: GPX.Version, _ zip: ZipWriter, _ context: HandlerContext
  ) throws {
    var index = XMLWriter(namespace: "http://www.opencaching.com/xmlschemas/ggz/1/0")
    try index.startDocument(root: "ggz")
    for (number, part) in Swift.zip(1..., parts(of: records)) {
      let name = "caches\(number).gpx"
      let ranges = try zip.add(part, as: version, named: "data/\(name)", context)
      let checksum = String(zip.checksum(ofEntryNamed: "data/\(name)") ?? 0, radix: 16, uppercase: true)
      index.start("file")
      index.leaf("name", name)
      index.leaf("crc", String(repeating: "0", count: 8 - checksum.count) + checksum)
      for (point, range) in Swift.zip(part.compactMap(\.record.waypoint), ranges) where point.hasListing {
        add(point, at: range, to: &index)
      }
      index.end("file")
    }
    index.endDocument(root: "ggz")
    let entry = try zip.entry(named: indexName)
    // The index repeats what the GPX files say, so a character that it had to replace has been reported for those.
    try entry.write(index.take())
    try entry.close()
  }

  /// Each part starts with a cache, and the first has every header.
  private static func parts(of records: [GPXArchive.Located]) -> [[GPXArchive.Located]] {
    var parts: [[GPXArchive.Located]] = [[]]
    var size: Int = 0
    for located in records {
      let point = located.record.waypoint
      if size > fileSize && point?.hasListing == true {
        parts = parts + [[]]
        size = 0
      }
      parts[located.record.isHeader ? 0 : parts.count - 1].append(located)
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
    index.leaf("lon", point.longitude?.description)
    index.leaf("file_pos", String(range.lowerBound))
    index.leaf("file_len", String(range.count))
    index.start("ratings")
    index.leaf("awesomeness", "3.0")
    index.leaf("difficulty", cache.listing?.difficulty?.decimalText)
    index.leaf("size", cache.listing?.container.flatMap { sizes[$0] } ?? "-2")
    index.leaf("terrain", cache.listing?.terrain?.decimalText)
    index.end("ratings")
    index.leaf("found", point.symbol == "Geocache Found" ? "true" : nil)
    index.end("gch")
  }
}
