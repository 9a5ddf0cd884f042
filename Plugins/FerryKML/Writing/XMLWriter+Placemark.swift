@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension XMLWriter {
  static let schemaID: String = "readings"
  private static let flushSize: Int = 1 << 16

  /// Tells a viewer which arrays a track may have, so that it can plot them.
  mutating func writeSchemaOfReadings() {
    start("Schema")
    attribute("id", Self.schemaID)
    for reading in Points.Reading.allCases where reading != .elevation {
      start("gx:SimpleArrayField")
      attribute("name", reading.name)
      attribute("type", "float")
      end("gx:SimpleArrayField")
    }
    end("Schema")
  }

  /// Writes a place that has been fitted.
  mutating func writePlacemark(_ place: Place, id: String? = nil, to sink: ByteSink, _ context: HandlerContext) throws {
    start("Placemark")
    attribute("id", id)
    leaf("name", place.name?.shownAsText)
    if let link = place.link, link.isHarmlessLink {
      let name = Markup.Name("link", namespace: "http://www.w3.org/2005/Atom", prefix: "atom")
      try write([.element(Markup.Element(name, attributes: [Markup.Attribute("href", link)]))])
    }
    leaf("description", place.balloon)
    if let (begin, end) = place.timeSpan {
      start("TimeSpan")
      leaf("begin", begin)
      leaf("end", end)
      self.end("TimeSpan")
    } else if let time = place.time {
      start("TimeStamp")
      leaf("when", Timestamp.exactText(of: time))
      end("TimeStamp")
    }
    let parts = place.shapes.flatMap(Part.parts)
    if let style = PlacemarkStyle(of: place).element { try write([.element(style)]) }
    try writeData(of: place, parts: parts, to: sink, context)
    let isAllTracks = parts.allSatisfy { if case .track = $0 { true } else { false } }
    let group: StaticString = isAllTracks ? "gx:MultiTrack" : "MultiGeometry"
    if parts.count > 1 { start(group) }
    for part in parts { try write(part, to: sink, context) }
    if parts.count > 1 { end(group) }
    end("Placemark")
  }

  private mutating func writeData(of place: Place, parts: [Part], to sink: ByteSink, _ context: HandlerContext) throws {
    var values = place.properties
    if let span = place.timeSpan {
      var rest = place
      rest[property: "begin"] = nil
      if span.end != nil { rest[property: "end"] = nil }
      values = rest.properties
    }
    if let link = place.link, !link.isHarmlessLink { values.insert(Place.Property("link", link), at: 0) }
    if let symbol = place.symbol { values.insert(Place.Property("symbol", symbol), at: 0) }
    if place.shapes.contains(where: { if case .route = $0 { true } else { false } }) { values.append(KML.routeMark) }
    // As an altitude, 0 would mean none.
    if case .point(_, 0) = place.shapes.first { values.append(Place.Property("elevation", "0")) }
    let runs = parts.compactMap(\.run)
    let loose: [[(name: String, text: (Int) -> String?)]] = parts.map { part in
      if case .line(let run) = part { run.namedColumns } else { [] }
    }
    let names = loose.joined().map(\.name).withoutRepeats
    guard !values.isEmpty || !names.isEmpty else { return }
    start("ExtendedData")
    for value in values {
      start("Data")
      attribute("name", value.name)
      leaf("value", value.text.shownAsText)
      end("Data")
    }
    // A line has no data of its own, so its placemark has an array over the points of all its lines and tracks.
    let columns = zip(parts, loose).filter { $0.0.run != nil }.map(\.1)
    try writeArrays(names, columns: zip(runs, columns).map { ($0.count, $1) }, to: sink, context)
    let literals = values.filter(\.isLiteral).map { JSONValue.string($0.name) }
    if !literals.isEmpty {
      try write([.element(Markup.Element(KML.literalsElement, text: JSONValue.array(literals).description))])
    }
    end("ExtendedData")
  }

  private mutating func writeArrays(
    _ names: [String], columns: [(count: Int, columns: [(name: String, text: (Int) -> String?)])], to sink: ByteSink,
    _ context: HandlerContext
  ) throws {
    guard !names.isEmpty else { return }
    start("SchemaData")
    attribute("schemaUrl", "#" + Self.schemaID)
    for name in names {
      start("gx:SimpleArrayData")
      attribute("name", name)
      for (count, ofRun) in columns {
        let text = ofRun.first { $0.name == name }?.text
        for index in 0..<count {
          leaf("gx:value", text?(index) ?? "")
          try flushIfFull(to: sink, context)
        }
      }
      end("gx:SimpleArrayData")
    }
    end("SchemaData")
  }

  private mutating func write(_ part: Part, to sink: ByteSink, _ context: HandlerContext) throws {
    switch part {
    case .point(let position, let elevation):
      start("Point")
      leaf("coordinates", position.tuple(elevation: elevation, separator: ","))
      end("Point")
    case .line(let run): writeCoordinates(of: run, in: "LineString", followsGround: true, context)
    case .track(let run): try writeTrack(run, to: sink, context)
    case .polygon(let rings):
      start("Polygon")
      for (index, ring) in rings.enumerated() {
        let boundary: StaticString = index == 0 ? "outerBoundaryIs" : "innerBoundaryIs"
        start(boundary)
        writeCoordinates(of: ring, in: "LinearRing", context)
        end(boundary)
      }
      end("Polygon")
    }
  }

  private mutating func writeCoordinates(
    of run: Points, in element: StaticString, followsGround: Bool = false, _ context: HandlerContext
  ) {
    start(element)
    if followsGround { leaf("tessellate", "1") }
    let tuples = (0..<run.count).map { run.tuple(at: $0, separator: ",") }.joined(separator: "\n")
    context.noteWriting(tuples.utf8.count, against: .valueSize)
    leaf("coordinates", tuples)
    end(element)
  }

  private mutating func writeTrack(_ run: Points, to sink: ByteSink, _ context: HandlerContext) throws {
    start("gx:Track")
    for index in 0..<run.count {
      leaf("when", run.times[index].map(Timestamp.exactText))
      try flushIfFull(to: sink, context)
    }
    for index in 0..<run.count {
      leaf("gx:coord", run.tuple(at: index, separator: " "))
      try flushIfFull(to: sink, context)
    }
    let columns = run.namedColumns.filter { $0.name != "time" }
    if !columns.isEmpty {
      start("ExtendedData")
      try writeArrays(columns.map(\.name), columns: [(run.count, columns)], to: sink, context)
      end("ExtendedData")
    }
    end("gx:Track")
  }

  private mutating func flushIfFull(to sink: ByteSink, _ context: HandlerContext) throws {
    if count > Self.flushSize { try flush(to: sink, context) }
  }
}

/// One of KML's geometries.
private enum Part {
  case point(Coordinate, elevation: Double?)
  case line(Points)
  /// A line with times.
  case track(Points)
  case polygon([Points])

  var run: Points? {
    switch self {
    case .line(let run), .track(let run): run
    case .point, .polygon: nil
    }
  }

  static func parts(of shape: Place.Shape) -> [Part] {
    let runs = shape.runs.filter { $0.count > 0 }
    switch shape {
    case .point(let coordinate, let elevation):
      return [.point(coordinate, elevation: elevation)]
    case .polygon:
      return runs.isEmpty ? [] : [.polygon(runs)]
    case .route, .track:
      guard !runs.isEmpty else { return [.line(Points())] }
      return runs.map { $0.times.isEmpty ? .line($0) : .track($0) }
    }
  }
}

extension Points {
  fileprivate func tuple(at index: Int, separator: String) -> String {
    coordinates[index]?.tuple(elevation: self[.elevation][index], separator: separator) ?? ""
  }
}

extension Coordinate {
  fileprivate func tuple(elevation: Double?, separator: String) -> String {
    var text = ""
    text.reserveCapacity(48)
    text += longitude.shortDecimalText
    text += separator
    text += latitude.shortDecimalText
    guard let elevation else { return text }
    text += separator
    text += elevation.shortDecimalText
    return text
  }
}

extension Place {
  /// The properties `begin` and `end`, if the first is its time.
  fileprivate var timeSpan: (begin: String, end: String?)? {
    guard time != nil, let begin = properties.first(where: { $0.name == "begin" })?.text, Timestamp(begin)?.date == time
    else { return nil }
    return (begin, properties.first { $0.name == "end" && Timestamp($0.text) != nil }?.text)
  }

  /// The description, which viewers take for HTML, with a cache's listing after it.
  var balloon: String? {
    let text = summary ?? ""
    guard isCache || text.mayBeHTML else { return text.nonBlank }
    let html = text.asHTML
    guard isCache else { return html }
    let lines = properties.filter { !$0.text.isEmpty }.map { property in
      let label = property.name.replacing("_", with: " ")
      return "<p><b>\((label.prefix(1).uppercased() + label.dropFirst()).asHTML):</b> \(property.text.asHTML)</p>"
    }
    return html + KML.listingStart + lines.joined() + "</div>"
  }
}
