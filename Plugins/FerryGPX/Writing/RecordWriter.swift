import Ferry
import FerryXML

/// Writes records as one file. They wait in spools, because the header may change up to the last of them, and the
/// schema wants waypoints, routes and tracks in that order.
final class RecordWriter {
  private let sink: ByteSink
  private let context: HandlerContext
  private let spools: [Spool] = [Spool(), Spool(), Spool()]
  private var header: GPX.Header = GPX.Header()
  private var headerLocation: Location?
  /// The writer of the body, once the version is settled.
  private var body: ElementWriter?
  /// The records that came before that.
  private var held: [(record: GPX.Record, location: Location)] = []
  private var versions: Set<GPX.Version> = []
  private var extent: GPX.Bounds?

  init(version: GPX.Version?, sink: ByteSink, context: HandlerContext) {
    (self.sink, self.context) = (sink, context)
    body = version.map { ElementWriter($0, depth: 1) }
  }

  func write(_ record: GPX.Record) throws {
    guard body == nil else { return try write(record, at: context.location) }
    held.append((record, context.location))
    guard case .header(let header) = record, let version = header.version else { return }
    versions.insert(version)
    if header.insistsOnVersion || !context.isMerging { try settle(on: version) }
  }

  func finish() throws {
    if body == nil { try settle(on: versions == [.gpx10] ? .gpx10 : .gpx11) }
    guard var body = body.take() else { return }
    if let extent { header.metadata.bounds?.include(extent) }
    var head = ElementWriter(body.version, depth: 0)
    head.source = (versions.count == 1 ? versions.first : nil, header.mixesVersions)
    try head.startDocument(header)
    try sink.write(head.xml.bytes)
    for spool in spools { try spool.source().copy(to: sink) }
    body.source = head.source
    try body.endDocument(header, moving: head.movedExtensions)
    try sink.write(body.xml.bytes)
    report(head.takeLosses() + body.takeLosses(), name: nil, at: headerLocation ?? Location())
  }

  private func settle(on version: GPX.Version) throws {
    body = ElementWriter(version, depth: 1)
    held.reverse()
    while let (record, location) = held.popLast() { try write(record, at: location) }
  }

  private func write(_ record: GPX.Record, at location: Location) throws {
    guard var body = body.take() else { return }
    defer { self.body = body }
    switch record {
    case .header(let next):
      let known = header.declarations.count
      header.merge(next) { context.report(.dropped, .gpxMetadata, $0, at: location) }
      for declaration in header.declarations.dropFirst(known) { body.xml.assume(declaration) }
      headerLocation = headerLocation ?? location
      if let version = next.version, !next.insistsOnVersion { versions.insert(version) }
      if !next.insistsOnVersion { body.source = (next.version, next.mixesVersions) }
    case .waypoint(let point):
      try body.write(point, as: .wpt)
      try body.flush(into: spools[0])
    case .route(let route):
      try body.write(route, into: spools[1])
    case .track(let track):
      try body.write(track, into: spools[2])
    }
    report(body.takeLosses(), name: record.recordName, at: location)
    guard context.isMerging else { return }
    for point in record.points.joined() where point.coordinate != nil {
      if extent?.include(GPX.Bounds(point)) == nil { extent = GPX.Bounds(point) }
    }
  }

  private func report(_ losses: [ElementWriter.Loss], name: String?, at location: Location) {
    for loss in losses {
      context.report(loss.kind, loss.facet, (name.map { "'\($0.excerpt)': " } ?? "") + loss.detail, at: location)
    }
  }
}
