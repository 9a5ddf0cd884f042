@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

extension Converter<Place, GPX.Record> {
  /// What GPX has no element for goes into an extension of Ferry's own, where it reads back and other programs miss it.
  static var toGPX: Self {
    let fidelity = Fidelity(Place.waypointFacets + [.gpxPoints, .gpxMetadata])
      .approximating(.placeFolder, because: OwnExtension.reason)
      .approximating(.placeGeometry, because: "GPX has only waypoints, routes and tracks")
      .folding(Place.listingFacets, into: .gpxExtensions).dropping(.gpxPointDistances)
    return Converter(keeps: fidelity) { context, emit in
      var maker = RecordMaker()
      var hasDeclaredPrefixes = false
      return RecordSink { place in
        if let title = place.fileTitle { return try emit(.header(GPX.Header(metadata: GPX.Metadata(name: title)))) }
        if !hasDeclaredPrefixes, place.shapes.contains(where: { $0.runs.contains(where: \.hasSensors) }) {
          hasDeclaredPrefixes = true
          maker.hasSpeeds = place.shapes.contains { $0.runs.contains { !$0[.speed].isEmpty } }
          try emit(.header(.declaringSensors(withSpeed: maker.hasSpeeds)))
        }
        for part in place.withChildren { try maker.records(of: part, context).forEach(emit) }
      }
    }
    .declining("it has no position") {
      $0.coordinate == nil && $0.fileTitle == nil && ($0.shapes.isEmpty || $0.facets.contains(.gpxPoints))
    }
  }
}

extension Place {
  /// Why a folder is only approximated in GPX.
  @_spi(Plugins) public static var reasonForFoldersInGPX: String { OwnExtension.reason }

  /// A place of at most one point as a waypoint.
  @_spi(Plugins) public var waypoint: GPX.Point {
    var maker = RecordMaker()
    guard case .point(let coordinate, let elevation) = shapes.first else {
      return maker.waypoint(of: self, at: nil, elevation: nil)
    }
    return maker.waypoint(of: self, at: coordinate, elevation: elevation)
  }
}

/// Makes GPX records of places.
struct RecordMaker {
  private typealias NamedColumns = [(key: String, value: Points.Column<String>)]

  /// The properties for which a point has an element.
  private static let elementNames: Set<String> = Set(
    ["description", "symbol", "link", "link_text", "comment", "source", "type", "fix"]
      + GPX.Point.measurements.map(\.name))

  private var sensors: SensorExtensions = SensorExtensions()
  /// Whether the file has bound Garmin's prefix to the version with speeds, which all its points then use.
  fileprivate var hasSpeeds: Bool = false

  /// A waypoint for each of a place's points, a route for each of its routes, and one track of all else.
  fileprivate mutating func records(of place: Place, _ context: HandlerContext) -> [GPX.Record] {
    var records: [GPX.Record] = []
    var lines: [Points]?
    for shape in place.shapes {
      switch shape {
      case .point(let coordinate, let elevation):
        records.append(.waypoint(grouped(place, at: coordinate, elevation: elevation)))
      case .route(let run):
        let points = [run].placed(reportingTo: context).flatMap { self.points(of: $0) }
        records.append(.route(described(GPX.Route(points: points), by: place)))
      case .track(let runs), .polygon(let runs):
        lines = (lines ?? []) + runs
      }
    }
    guard let lines else { return records }
    let segments = lines.placed(reportingTo: context).map { segment(of: $0) }
    return records + [.track(described(GPX.Track(segments: segments), by: place))]
  }

  /// A waypoint that has its folder as its type, unless it has a type of its own.
  private mutating func grouped(_ place: Place, at coordinate: Coordinate, elevation: Double?) -> GPX.Point {
    guard let path = place.folderPath, place[property: "type"] == nil, !place.isCache else {
      return waypoint(of: place, at: coordinate, elevation: elevation)
    }
    var rest = place
    rest.folder = []
    var point = waypoint(of: rest, at: coordinate, elevation: elevation)
    point.type = path
    point.extensions.nodes.append(.element(Markup.Element(OwnExtension.group, text: path)))
    return point
  }

  mutating func waypoint(of place: Place, at coordinate: Coordinate?, elevation: Double?) -> GPX.Point {
    var point = GPX.Point(
      coordinate, name: place.name, elevation: elevation.map(Self.number), time: place.time.map(GPX.Time.init(exactly:))
    )
    var rest = place
    rest.name = nil
    rest.time = nil
    var readings: [Points.Reading: Double] = [:]
    rest.properties.removeAll { property in
      guard let reading = Points.Reading(ofProperty: property.name), readings[reading] == nil else { return false }
      readings[reading] = property.text.numberValue
      return readings[reading] != nil
    }
    if !readings.isEmpty {
      point.extensions = sensors.markup(withSpeed: hasSpeeds || readings[.speed] != nil) { readings[$0] }
    }
    let colour = ColourExtension.nodes(taking: .marker, from: &rest)
    if !colour.isEmpty { point.extensions.nodes += colour }
    Self.describe(&point, by: rest)
    return point
  }

  private mutating func segment(of run: Points) -> GPX.Segment {
    var segment = GPX.Segment(points: points(of: run))
    // A look at the columns is much faster than one at each point's spellings.
    segment.hasSoundPoints =
      run.properties.keys.allSatisfy { !Self.elementNames.contains($0.asciiLowercased) }
      && run.coordinates.indices.allSatisfy { index in
        run[.elevation, at: index]?.isFinite != false && run.times[index].map(GPX.Time.isValid) != false
      }
    return segment
  }

  mutating func points(of run: Points) -> [GPX.Point] {
    let hasSensors = run.hasSensors
    let withSpeed = hasSpeeds || !run[.speed].isEmpty
    let columns = run.properties.sorted { $0.key < $1.key }
    let elementColumns = columns.filter { Self.elementNames.contains($0.key.asciiLowercased) }
    let otherColumns = columns.filter { !Self.elementNames.contains($0.key.asciiLowercased) }
    // Taking a column from the run inside the loop would copy the run for each point.
    let (coordinates, names, times, elevations) = (run.coordinates, run.names, run.times, run[.elevation])
    let readings = Points.Reading.allCases.map { run[$0] }
    var others: [Place.Property] = []
    // A point is filled where it stands, since moving one counts all of its references.
    var points = coordinates.indices.map { _ in GPX.Point(blank: ()) }
    for index in points.indices {
      points[index].coordinate = coordinates[index]
      points[index].elevation = elevations[index].map(Self.number)
      points[index].time = times[index].map(GPX.Time.init(exactly:))
      if let name = names[index] { points[index].name = name }
      if !otherColumns.isEmpty { Self.gather(&others, from: otherColumns, at: index) }
      if hasSensors || !others.isEmpty {
        points[index].content.extensions = sensors.markup(withSpeed: withSpeed, properties: others) { reading in
          readings.withUnsafeBufferPointer { $0[reading.rawValue][index] }
        }
      }
      if !elementColumns.isEmpty { Self.describe(&points[index], by: elementColumns, at: index) }
    }
    return points
  }

  private static func gather(_ properties: inout [Place.Property], from columns: NamedColumns, at index: Int) {
    properties.removeAll(keepingCapacity: true)
    for (name, column) in columns {
      if let text = column[index], text.nonBlank != nil { properties.append(Place.Property(name, text)) }
    }
  }

  private static func describe(_ point: inout GPX.Point, by columns: NamedColumns, at index: Int) {
    var details = Place()
    for (name, column) in columns { details.addProperty(name, column[index]) }
    details.summary = details.takeProperty("description")
    details.symbol = details.takeProperty("symbol")
    details.link = details.takeProperty("link")
    describe(&point, by: details)
  }

  func described<Part>(_ path: GPX.Path<Part>, by place: Place) -> GPX.Path<Part> {
    var path = path
    var rest = place
    path.name = rest.name.take()
    path.description = rest.summary.take()
    path.comment = rest.takeProperty("comment")
    path.source = rest.takeProperty("source")
    path.type = rest.takeProperty("type")
    if rest[property: "number"].flatMap({ UInt($0) }) != nil {
      path.number = rest.takeProperty("number").map(GPX.Number.init(spelling:))
    }
    path.links = Self.links(takenFrom: &rest)
    let colour = ColourExtension.nodes(taking: .stroke, from: &rest)
    path.extensions = Markup(colour + rest.namedValues.map(OwnExtension.node))
    return path
  }

  /// Gives a point all that a place says besides its shape.
  private static func describe(_ point: inout GPX.Point, by place: Place) {
    var rest = place
    point.description = rest.summary.take()
    point.symbol = rest.symbol.take()
    if rest.link != nil { point.links = links(takenFrom: &rest) }
    if !rest.properties.isEmpty {
      point.comment = rest.takeProperty("comment")
      point.source = rest.takeProperty("source")
      point.type = rest.takeProperty("type")
      let fixes = [GPX.Fix.noFix, .twoDimensional, .threeDimensional, .differential, .precise].map(\.rawValue)
      if rest[property: "fix"].map(fixes.contains) == true { point.fix = rest.takeProperty("fix").map(GPX.Fix.init) }
      for (name, member) in GPX.Point.measurements where rest[property: name]?.isDecimal == true {
        point[keyPath: member] = rest.takeProperty(name).map(GPX.Number.init(spelling:))
      }
    }
    guard !rest.properties.isEmpty || !rest.folder.isEmpty else { return }
    point.extensions.nodes += rest.namedValues.map(OwnExtension.node)
  }

  private static func links(takenFrom place: inout Place) -> [GPX.Link] {
    place.link.take().map { [GPX.Link($0, text: place.takeProperty("link_text"))] } ?? []
  }

  private static func number(_ value: Double) -> GPX.Number { GPX.Number(spelling: value.shortDecimalText) }
}

extension Points {
  fileprivate var hasSensors: Bool { SensorExtensions.readings.contains { !self[$0].isEmpty } }
}

extension GPX.Header {
  fileprivate static func declaringSensors(withSpeed: Bool) -> GPX.Header {
    var header = GPX.Header(version: .gpx11)
    for (prefix, namespace) in SensorExtensions.namespaces(withSpeed: withSpeed) {
      header.declare(prefix: prefix, namespace: namespace)
    }
    return header
  }
}
