import Ferry

extension GPX {
  /// A whole GPX file, to read, edit and write.
  ///
  /// ```swift
  /// var document = try await resolver.load(GPX.Document.self, from: item).value
  /// document.tracks[0].name = "Morning ride"
  /// try await resolver.write([ItemProvider(document)], to: url, as: .gpx)
  /// ```
  public struct Document: Hashable, Sendable {
    /// The version, the metadata and the file's own extensions.
    public var header: Header
    /// The waypoints.
    public var waypoints: [Point]
    /// The routes.
    public var routes: [Route]
    /// The tracks.
    public var tracks: [Track]

    /// Makes a document.
    public init(header: Header = Header(), waypoints: [Point] = [], routes: [Route] = [], tracks: [Track] = []) {
      self.header = header
      self.waypoints = waypoints
      self.routes = routes
      self.tracks = tracks
    }

    var records: [Record] {
      [.header(header)] + waypoints.map(Record.waypoint) + routes.map(Record.route) + tracks.map(Record.track)
    }
  }
}

extension GPX.Document: CustomReflectable {
  /// Its records, of which the header is the first.
  public var customMirror: Mirror { Mirror(self, children: ["records": records]) }
}

@_spi(Plugins) extension GPX.Document: FacetedRecord, ItemReading, ItemWriting {
  /// Those of its records.
  public static var possibleFacets: Set<Facet> { GPX.Record.possibleFacets }
  /// What any of its records holds.
  public var facets: Set<Facet> { Set(records.lazy.flatMap(\.facets)) }
  /// The fields of all its records.
  public var fields: [RecordField] { records.flatMap(\.fields) }
  /// "file".
  public var recordKind: Noun? { "file" }
  /// The name in its metadata.
  public var recordName: String? { header.metadata.name }

  /// Reads a file of either version as one document.
  public static var readers: [Reader<GPX.Document>] {
    [
      Reader(.gpx, keeps: .everything) { source, context, emit in
        var document = GPX.Document()
        try RecordReader.read(source, context) { record in
          switch record {
          case .header(let header):
            if let loss = document.header.merge(header) { context.report(.dropped, .gpxMetadata, loss) }
          case .waypoint(let point): document.waypoints.append(point)
          case .route(let route): document.routes.append(route)
          case .track(let track): document.tracks.append(track)
          }
        }
        context.location.line = nil
        try emit(document)
      }
    ]
  }

  /// Write the header's version, 1.1 or 1.0. Several documents are merged.
  public static var writers: [Writer<GPX.Document>] {
    [nil, GPX.Version.gpx11, .gpx10].map { version in
      let (type, fidelity) = GPX.Record.format(version)
      return Writer(type, keeps: fidelity) { sink, context in
        let writer = RecordWriter(version: version, sink: sink, context: context)
        return RecordSink(write: { try $0.records.forEach(writer.write) }, finish: writer.finish)
      }
    }
  }
}
