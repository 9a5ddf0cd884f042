import FerryKit
import FerryXML
@_spi(Plugins) import FerryXMLKit

/// Writes records as one file. They wait in spools, because the header may change up to the last of them, and the
/// schema wants waypoints, routes and tracks in that order. For a caller that streams, the header and waypoints do not.
final class RecordWriter {
  private typealias Located<Value> = (value: Value, location: Location)

  /// How many records of one input wait for a cache among them to ask for GPX 1.0.
  private static let mostHeldRecords: Int = 1000
  /// How many points those may have, which weigh far more where they are tracks.
  private static let mostHeldPoints: Int = 20_000

  private let sink: ByteSink
  private let context: HandlerContext
  private let spools: [Spool] = [Spool(), Spool(), Spool()]
  private var header: GPX.Header = GPX.Header()
  private var headerLocation: Location?
  private var body: ElementWriter
  private var isVersionSettled: Bool
  /// The records that came before the version was settled.
  private var held: [Located<GPX.Record>] = []
  private var heldPointCount: Int = 0
  /// The latest track, which needs no spool if it stays the last.
  private var lastTrack: Located<GPX.Track>?
  private var versions: Set<GPX.Version> = []
  private var extent: GPX.Bounds?
  private var check: RecordCheck
  /// What wrote the start of the file, once that is out.
  private var writtenHead: (movedExtensions: Markup, metadata: GPX.Metadata)?
  /// Where each waypoint stands in the finished file, if this was set to an empty list before the first.
  var waypointRanges: [Range<Int>?]?

  init(version: GPX.Version?, heedsOptions: Bool = true, sink: ByteSink, context: HandlerContext) {
    check = RecordCheck(isStrict: heedsOptions && context.value(of: .validGPX))
    self.sink = sink
    self.context = context
    isVersionSettled = version != nil
    body = ElementWriter(version ?? .gpx11, depth: 1)
  }

  func write(_ record: GPX.Record) throws {
    guard !isVersionSettled else { return try write(record, at: context.location) }
    held.append((record, context.location))
    guard case .header(let header) = record, let version = header.version else {
      heldPointCount += record.points.reduce(0) { $0 + $1.count }
      let isFull = held.count > Self.mostHeldRecords || heldPointCount > Self.mostHeldPoints
      if isFull && !context.isMerging { try settle(on: .gpx11) }
      return
    }
    versions.insert(version)
    if header.insistsOnVersion || !context.isMerging { try settle(on: version) }
  }

  func finish() throws {
    if !isVersionSettled { try settle(on: versions == [.gpx10] ? .gpx10 : .gpx11) }
    if context.isAbridged, header.metadata.bounds != nil {
      header.metadata.bounds = extent
    } else if context.isMerging, let extent {
      header.metadata.bounds?.include(extent)
    }
    if writtenHead == nil { try writeHead() }
    for spool in spools { try spool.source().copy(to: sink) }
    try writeLastTrack(into: sink.write)
    try body.endDocument(header, moving: writtenHead?.movedExtensions ?? Markup())
    try sink.write(body.xml.take())
    report(body.takeLosses(), name: nil, at: headerLocation ?? Location())
    if header.metadata != writtenHead?.metadata {
      context.report(
        .dropped, .gpxMetadata, "it came after the start of the file was sent", at: headerLocation ?? Location())
    }
  }

  private func writeHead() throws {
    var head = ElementWriter(body.version, depth: 0)
    let followsOneSource = versions.count == 1 && !check.isStrict
    head.source = (followsOneSource ? versions.first : nil, header.mixesVersions)
    try head.startDocument(header)
    let headSize = head.xml.count
    waypointRanges = waypointRanges?.map { range in range.map { $0.lowerBound + headSize..<$0.upperBound + headSize } }
    try sink.write(head.xml.take())
    report(head.takeLosses(), name: nil, at: headerLocation ?? Location())
    writtenHead = (head.movedExtensions, header.metadata)
  }

  private func settle(on version: GPX.Version) throws {
    body = ElementWriter(version, depth: 1)
    isVersionSettled = true
    held.reverse()
    while let (record, location) = held.popLast() { try write(record, at: location) }
  }

  func write(_ unchecked: GPX.Record, at location: Location) throws {
    let checked = check.checked(unchecked)
    report(check.losses, name: unchecked.recordName, at: location)
    check.losses = []
    guard let record = checked else {
      waypointRanges?.append(nil)
      return
    }
    switch record {
    case .header(let next):
      try take(next, at: location)
    case .waypoint(let point) where context.isStreaming && !context.isMerging && waypointRanges == nil:
      // Nobody knows yet which records are still to come.
      if context.mayBeAbridged { header.metadata.bounds = nil }
      if writtenHead == nil { try writeHead() }
      try body.write(point, as: .wpt)
      try sink.write(body.xml.take())
    case .waypoint(let point):
      try body.write(point, as: .wpt)
      let range = spools[0].count + body.pointStart..<spools[0].count + body.xml.count
      waypointRanges?.append(range)
      try spools[0].write(body.xml.take())
    case .route(let route):
      try body.write(route, into: spools[1].write)
    case .track(let track):
      try writeLastTrack(into: spools[2].write)
      lastTrack = (track, location)
    }
    report(body.takeLosses(), name: record.recordName, at: location)
    guard context.isMerging || (context.mayBeAbridged && header.metadata.bounds != nil) else { return }
    for point in record.points.joined() where point.coordinate != nil {
      if extent?.include(GPX.Bounds(point)) == nil { extent = GPX.Bounds(point) }
    }
  }

  private func take(_ next: GPX.Header, at location: Location) throws {
    // Records that claim no version get none of the liberties of a rewrite.
    let source = (check.isStrict ? nil : next.version, next.mixesVersions)
    if !next.insistsOnVersion && body.source != source {
      try writeLastTrack(into: spools[2].write)
      body.source = source
      if let version = next.version { versions.insert(version) }
    }
    let known = header.declarations.count
    if let loss = header.merge(next) { context.report(.dropped, .gpxMetadata, loss, at: location) }
    for declaration in header.declarations.dropFirst(known) where writtenHead == nil { body.xml.assume(declaration) }
    headerLocation = headerLocation ?? location
  }

  private func writeLastTrack(into output: ElementWriter.Output) throws {
    guard let (track, location) = lastTrack.take() else { return }
    try body.write(track, into: output)
    report(body.takeLosses(), name: track.name, at: location)
  }

  private func report(_ losses: [ElementWriter.Loss], name: @autoclosure () -> String?, at location: Location) {
    for loss in losses {
      context.report(loss.kind, loss.facet, (name().map { "'\($0.excerpt)': " } ?? "") + loss.detail, at: location)
    }
  }
}
