@_spi(Plugins) import FerryGPX
import FerryKit
@_spi(Plugins) import FerryZipKit

/// `com.razeware.geocache`: a dictionary for each cache, in an array if there are several.
///
/// The iOS app's five keys come first, and win over the rest if someone has edited them.
enum KeyedArchive {
  static let unknown: String = "Unknown"

  private static let formatVersion: Int = 1
  private static let requiredKeys: [String] = ["name", "summary", "latitude", "longitude"]
  private static let versionKey: String = "ferryFormatVersion"
  /// The required keys that hold only a placeholder.
  private static let absentKey: String = "ferryAbsentKeys"
  /// A GPX file of the cache's waypoint and then its children, as UTF-8 data.
  private static let gpxKey: String = "ferryGPX"

  @Sendable static func detect(_ sample: Detector.Sample) throws -> ContentType? {
    guard sample.bytes.starts(with: "bplist0".utf8) else { return nil }
    func hasKeys(_ bytes: [UInt8]) -> Bool {
      (requiredKeys + ["$null"]).allSatisfy { bytes.firstRange(of: Array($0.utf8)) != nil }
    }
    return try hasKeys(sample.bytes) || hasKeys(Array(sample.contents())) ? .geocache : nil
  }

  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Geocache) throws -> Void) throws
  {
    var archive = try Unarchiver(source.mapAll(), context)
    let root = archive.root
    let file = context.location.file
    // A cache has at least its keys and their values, so too many are refused before any is converted.
    let objects = try archive.elements(of: root, eachLeadingTo: requiredKeys.count * 2) ?? [root]
    for (number, object) in zip(1..., objects) {
      context.location = Location(file: file, record: number)
      try emit(cache(archive.entries(of: object), &archive, context))
    }
  }

  private static func cache(
    _ entries: [String: Unarchiver.Object], _ archive: inout Unarchiver, _ context: HandlerContext
  ) throws -> Geocache {
    func wrong(_ key: String, _ kind: String) -> TransferError {
      TransferError(
        .malformed,
        entries[key] == nil ? "the archive holds no geocache: '\(key)' is missing" : "'\(key)' is not \(kind)")
    }
    func text(_ key: String) throws -> String {
      if case .string(let text)? = entries[key] { text } else { throw wrong(key, "a string") }
    }
    func number(_ key: String) throws -> Double {
      if case .number(let number)? = entries[key] { number } else { throw wrong(key, "a number") }
    }
    func data(_ key: String) throws -> Data? {
      try entries[key].map { if case .data(let data) = $0 { data } else { throw wrong(key, "data") } }
    }

    if entries[versionKey] != nil, try number(versionKey) != Double(formatVersion) {
      throw TransferError(
        .malformed, "the archive has format version \(try number(versionKey).ratingText)",
        advice: "a newer Ferry is needed to open it")
    }
    let name = try text("name")
    let summary = try text("summary")
    let latitude = try number("latitude")
    let longitude = try number("longitude")
    let absent: [String] =
      try entries[absentKey].map { list in
        guard let elements = try archive.elements(of: list) else { throw wrong(absentKey, "an array") }
        return try elements.map {
          if case .string(let key) = try archive.resolve($0) { key } else { throw wrong(absentKey, "a list of keys") }
        }
      } ?? []
    var cache = try data(gpxKey).map { try self.cache(inGPX: $0, context) } ?? Geocache(name: "")
    if !absent.contains("name") || name != unknown {
      cache.name = name
    } else if cache.name.nonBlank != nil {
      // The cache had no name, so one in its GPX is only its code.
      cache.name = ""
    }
    cache.summary = absent.contains("summary") && summary == unknown ? nil : summary
    cache.image = try data("image")
    let isPlaceholder = absent.contains("latitude") && latitude == 0 && longitude == 0
    let coordinate = isPlaceholder ? nil : Coordinate(latitude: latitude, longitude: longitude)
    if !isPlaceholder && coordinate == nil {
      context.report(.dropped, .coordinate, "\(latitude), \(longitude) is not on the earth")
    }
    cache.coordinate = coordinate
    for key in entries.keys.sorted() where !(requiredKeys + ["image", versionKey, absentKey, gpxKey]).contains(key) {
      context.report(.dropped, .archiveExtras, "the key '\(key.excerpt)'")
    }
    return cache
  }

  private static func cache(inGPX data: Data, _ context: HandlerContext) throws -> Geocache {
    let location = context.location
    var points: [GPX.Point] = []
    context.location.file = "\(location)(\(gpxKey))"
    try GPX.Record.readers[0].stream(ByteSource(data), context) { points += [$0.waypoint].compactMap(\.self) }
    guard var cache = points.first.map(Geocache.init) else { throw TransferError(.malformed, "it holds no waypoint") }
    cache.children = points.dropFirst().map(Geocache.Child.init)
    context.location = location
    return cache
  }

  private static func gpx(of cache: Geocache, _ context: HandlerContext) throws -> [UInt8] {
    var bytes: [UInt8] = []
    let sink = ByteSink(push: { bytes += $0 })
    // Under this header, any point is written exactly as it is.
    var header = GPX.Header(version: .gpx11)
    header.mixesVersions = true
    let points = [cache.waypoint] + cache.children.map { $0.waypoint(parent: nil) }
    let file = GPX.FileWriter(version: .gpx11, heedsOptions: false, sink: sink, context)
    for record in [.header(header)] + points.map(GPX.Record.waypoint) { try file.write(record, from: context.location) }
    try file.finish()
    try sink.close()
    return bytes
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) throws -> RecordSink<Geocache> {
    var archiver = try Archiver(sink)
    var caches: [Int] = []
    // At the start of the file, these tell a detector what it is.
    for key in requiredKeys { _ = try archiver.key(key) }
    return RecordSink { cache in
      let absent = zip(
        requiredKeys,
        [cache.name.nonBlank == nil, cache.summary == nil, cache.coordinate == nil, cache.coordinate == nil]
      ).filter(\.1).map(\.0)
      var values = try [
        ("name", archiver.add(cache.name.nonBlank ?? unknown)), ("summary", archiver.add(cache.summary ?? unknown)),
        ("latitude", archiver.add(cache.coordinate?.latitude ?? 0)),
        ("longitude", archiver.add(cache.coordinate?.longitude ?? 0)),
        (versionKey, archiver.add(formatVersion)),
      ]
      if let image = cache.image { values.append(("image", try archiver.add(Array(image)))) }
      if !absent.isEmpty { values.append((absentKey, try archiver.add(array: absent.map { try archiver.key($0) }))) }
      if cache.origin != nil || !cache.facets.isSubset(of: [.name, .summary, .coordinate, .image])
        || cache.listing != nil
      {
        values.append((gpxKey, try archiver.add(gpx(of: cache, context))))
      }
      caches.append(try archiver.add(dictionary: values.map { (try archiver.key($0), $1) }))
    } finish: {
      try archiver.finish(root: caches.count == 1 ? caches[0] : archiver.add(array: caches))
    }
  }
}
