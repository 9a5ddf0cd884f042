import Ferry

// Waypoints, routes and tracks travel by themselves too, as the records that they would be in a file.

@_spi(Plugins) extension GPX.Record: MergeableRecord {
  /// Records are the same thing if they are equal.
  public typealias MergeKey = Self
}

@_spi(Plugins) extension GPX.Point: MergeableRecord {
  /// Waypoints are the same thing if they are equal.
  public typealias MergeKey = Self

  /// Those of a waypoint.
  public static let possibleFacets: Set<Facet> = GPX.Record.possibleFacets.subtracting([
    .gpxPoints, .gpxNumber, .gpxMetadata,
  ])

  /// "waypoint".
  public var recordKind: Noun? { "waypoint" }

  /// The name.
  public var recordName: String? { name }
}

@_spi(Plugins) extension GPX.Path: MergeableRecord {
  /// Routes and tracks are the same thing if they are equal.
  public typealias MergeKey = Self

  /// Those of a route or a track.
  public static var possibleFacets: Set<Facet> {
    GPX.Record.possibleFacets.subtracting([.gpxElevation, .gpxTime, .gpxSymbol, .gpxMeasurements, .gpxMetadata])
  }

  /// The facets that it holds.
  public var facets: Set<Facet> { record?.facets ?? [] }

  /// Its values, with its points as series.
  public var fields: [RecordField] { record?.fields ?? [] }

  /// "route" or "track".
  public var recordKind: Noun? { record?.recordKind }

  /// The name.
  public var recordName: String? { name }

  private var record: GPX.Record? { (self as? GPX.Route).map { .route($0) } ?? (self as? GPX.Track).map { .track($0) } }
}

extension Registry {
  /// Adds the converters between records and one kind of their content.
  mutating func addPart<Part: Sendable>(
    _ kind: String, wrap: @escaping @Sendable (Part) -> GPX.Record, unwrap: @escaping @Sendable (GPX.Record) -> Part?
  ) {
    add(Converter(keeps: .everything, convert: wrap))
    add(Converter(keeps: .everything, convert: unwrap).declining("it is no \(kind)") { unwrap($0) == nil })
  }
}
