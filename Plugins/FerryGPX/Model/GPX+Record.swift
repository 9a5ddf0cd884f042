@_spi(Plugins) import FerryKit

extension GPX {
  /// One piece of a GPX file, in the order in which a stream gives them.
  public enum Record: Hashable, Sendable {
    /// Comes first. Another follows if the file says more of itself further on.
    indirect case header(Header)
    /// A waypoint.
    case waypoint(Point)
    /// A route with its points.
    case route(Route)
    /// A track with its segments.
    case track(Track)
  }
}

@_spi(Plugins) extension GPX.Record: DetailedRecord {}

extension GPX.Record: FacetedRecord {
  /// The common facets but for the image, and GPX's own.
  public static let possibleFacets: Set<Facet> = [
    .name, .summary, .coordinate, .link, .gpxElevation, .gpxTime, .gpxComment, .gpxSource, .gpxSymbol, .gpxType,
    .gpxNumber,
    .gpxMeasurements, .gpxLinkDetails, .gpxPoints, .gpxExtensions, .gpxXMLComments, .gpxMetadata,
  ]

  /// Equal records have equal fields.
  @_spi(Plugins) public static let equalityCoversFields: Bool = true

  /// The facets that the record holds. A route or a track stands at its start, and the rest of its points is `Facet.gpxPoints`.
  public var facets: Set<Facet> {
    switch self {
    case .header(let header): header.facets
    case .waypoint(let point): point.facets
    case .route(let route): route.content.facets.union(pathFacets(isEmpty: route.parts.isEmpty))
    case .track(let track):
      track.content.facets.union(pathFacets(isEmpty: track.parts.isEmpty)).union(track.parts.flatMap(\.content.facets))
    }
  }

  private func pathFacets(isEmpty: Bool) -> Set<Facet> {
    Set(holding: [.gpxPoints: !isEmpty, .coordinate: points.joined().contains { $0.coordinate != nil }])
  }

  /// The name of a waypoint, a route or a track.
  public var recordName: String? { content?[.name] }

  /// The day on which a track starts, and its type.
  @_spi(Plugins) public var standInName: String? {
    guard case .track(let track) = self, let start = points.joined().lazy.compactMap(\.time?.date).first else {
      return nil
    }
    return [Timestamp.day(of: start), track.type].compactMap(\.self).joined(separator: " ")
  }

  /// Whether this is a header.
  public var isHeader: Bool { if case .header = self { true } else { false } }

  /// Whether this is the first header of its document.
  @_spi(Plugins) public var startsDocument: Bool {
    if case .header(let header) = self { !header.isSupplement } else { false }
  }

  var content: Content? {
    switch self {
    case .header: nil
    case .waypoint(let point): point.content
    case .route(let route): route.content
    case .track(let track): track.content
    }
  }

  /// The record's points, in runs.
  var points: [[GPX.Point]] {
    switch self {
    case .header: []
    case .waypoint(let point): [[point]]
    case .route(let route): [route.followingRoads.points]
    case .track(let track): track.segments.map(\.points)
    }
  }
}

@_spi(Plugins) extension GPX.Record: ItemReading, ItemWriting {
  /// Reads either version, repairing the damage that exporters cause.
  public static var readers: [Reader<GPX.Record>] { [Reader(.gpx, keeps: .everything, stream: FileColour.read)] }

  /// Write the source's version, 1.1 or 1.0.
  public static var writers: [Writer<GPX.Record>] { [writer(nil), writer(.gpx11), writer(.gpx10)] }

  /// The writer of one version or, for `nil`, of the source's.
  private static func writer(_ version: GPX.Version?) -> Writer<GPX.Record> {
    let (type, fidelity) = format(version)
    return Writer(type, keeps: fidelity) { sink, context in
      let writer = RecordWriter(version: version, sink: sink, context: context)
      return RecordSink(write: writer.write, finish: writer.finish)
    }
  }

  static func format(_ version: GPX.Version?) -> (type: ContentType, fidelity: Fidelity) {
    switch version {
    case nil: (.gpx, .everything)
    case .gpx11: (.gpx11, .everything.risking(.gpxMeasurements, .coordinate, .gpxMetadata))
    case .gpx10: (.gpx10, .everything.risking(.gpxLinkDetails, .gpxType, .gpxExtensions, .gpxMetadata))
    }
  }
}
