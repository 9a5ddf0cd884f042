import Ferry

// For formats that have GPX files inside them.
extension GPX {
  /// A whole file, with where each waypoint stands in it.
  package static func file(
    of records: some Sequence<(record: Record, location: Location)>, version: Version, _ context: HandlerContext
  ) throws -> (bytes: [UInt8], waypoints: [Range<Int>]) {
    var bytes: [UInt8] = []
    let sink = ByteSink(push: { bytes += $0 })
    let writer = RecordWriter(version: version, sink: sink, context: context)
    writer.waypointRanges = []
    for (record, location) in records { try writer.write(record, at: location) }
    try writer.finish()
    try sink.close()
    return (bytes, writer.waypointRanges ?? [])
  }
}

extension GPX.Header {
  /// A header under which GPX 1.1 takes any point exactly as it is.
  package static var verbatim: GPX.Header {
    var header = GPX.Header(version: .gpx11)
    header.mixesVersions = true
    return header
  }
}
