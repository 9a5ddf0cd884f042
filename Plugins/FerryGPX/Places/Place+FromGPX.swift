@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension Converter<GPX.Record, Place> {
  static var fromGPX: Self {
    let fidelity = Fidelity(Place.waypointFacets + [.gpxPoints])
      .risking(.gpxLinkDetails, .gpxExtensions, .gpxPointOthers, .gpxMetadata)
    return Converter(keeps: fidelity) { record, context in
      guard case .header(let header) = record else { return Place(record, context) }
      // A caller who loads the places of a GPX file gets no header among them.
      guard let title = header.metadata.name, context.isBoundToArrive(.gpxMetadata) else { return nil }
      context.reportChanges(from: record, to: .header(GPX.Header(metadata: GPX.Metadata(name: title))))
      return .header(titled: title)
    }
    .declining("it is a header") {
      if case .header(let header) = $0 { header.metadata.name?.nonBlank == nil } else { false }
    }
    .declining("it has no position") { record in
      guard case .waypoint(let point) = record else { return false }
      return point.coordinate == nil && point.coordinateBroughtRound == nil
    }
  }
}

extension Place {
  /// Makes none of a header.
  init?(_ record: GPX.Record, _ context: HandlerContext) {
    switch record {
    case .header: return nil
    case .waypoint(let point): self.init(point, context)
    case .route(let route):
      var bare = route
      bare.points = []
      self.init(bare, context)
      shapes = [.route(Points(route.followingRoads.points, context))]
    case .track(let track):
      var bare = track
      bare.segments = []
      self.init(bare, context)
      shapes = [.track(track.segments.map { Points($0.points, context) })]
      if let colour = track.colourOfFile.value, self.colour(.stroke) == nil { self[property: "stroke"] = colour }
      if track.segments.contains(where: { !$0.extensions.isEmpty }) {
        context.report(.dropped, .gpxExtensions, "those of a segment")
      }
    }
  }

  /// Makes a place of a waypoint, and reports what that cannot hold.
  @_spi(Plugins) public init(_ point: GPX.Point, _ context: HandlerContext) {
    let elevation = point.elevation?.value
    self.init(
      name: point.name?.nonBlank, shapes: context.coordinate(of: point).map { [.point($0, elevation: elevation)] } ?? []
    )
    if let spelling = point.elevation, elevation == nil || shapes.isEmpty {
      context.report(.dropped, .gpxElevation, "'\(spelling.description.excerpt)' is no number, or of no position")
    }
    time = point.time?.date
    if let spelling = point.time, time == nil {
      context.report(.dropped, .gpxTime, "'\(spelling.description.excerpt)' is no time")
    }
    point.forEachReading(
      { sensor, text in addProperty(Points.Reading(sensor).name, text, isNumber: true) }, other: { _, _ in })
    takeDetails(of: point, colour: .marker) { context.report($0, $1, "") }
  }

  /// Takes what a route or a track says of itself. It comes without its points, which would all be looked at for nothing.
  fileprivate init<Part>(_ path: GPX.Path<Part>, _ context: HandlerContext) {
    var details = GPX.Point()
    details.description = path.description
    details.comment = path.comment
    details.source = path.source
    details.type = path.type
    details.links = path.links
    details.extensions = path.extensions
    self.init(name: path.name?.nonBlank)
    addProperty("number", path.number?.description, isNumber: true)
    details.forEachReading({ sensor, text in addProperty(Points.Reading(sensor).name, text) }, other: { _, _ in })
    takeDetails(of: details, colour: .stroke) { context.report($0, $1, "") }
    // What has no member in GPX's model is seen only in the record's fields.
    for field in path.fields where field.facet == .gpxExtensions && path.extensions.isEmpty {
      context.report(.dropped, field, "")
    }
  }

  /// Takes all but the position, the elevation, the time, the name and the sensors.
  fileprivate mutating func takeDetails(
    of point: GPX.Point, colour: ColourProperty?, report: (Loss.Kind, RecordField) -> Void
  ) {
    if point.hasOtherContent {
      summary = point.description?.nonBlank
      symbol = point.symbol?.nonBlank
      link = point.links.first?.address.nonBlank
      addProperty("comment", point.comment?.trimmed == point.name?.trimmed ? nil : point.comment)
      addProperty("source", point.source)
      addProperty("type", point.type)
      addProperty("link_text", point.links.first?.text)
      addProperty("fix", point.fix?.rawValue)
      for (name, member) in GPX.Point.measurements {
        addProperty(name, point[keyPath: member]?.description, isNumber: true)
      }
      var bare = point
      bare.extensions = Markup()
      if !bare.links.isEmpty { bare.links[0].text = nil }
      for field in bare.fields where field.facet == .gpxLinkDetails || field.facet == .gpxExtensions {
        report(.dropped, field)
      }
    }
    var pendingName: String?
    var found: String?
    point.forEachReading { _, _ in
      // The readings have columns of their own.
    } other: { name, text in
      if name == OwnExtension.nameAttribute {
        pendingName = text
      } else if name == OwnExtension.property, let key = pendingName.take() {
        properties.append(Property(key, text))
      } else if name == OwnExtension.group, folder.isEmpty {
        folder = Self.folders(inPath: text)
        if self[property: "type"] == text { self[property: "type"] = nil }
      } else if found == nil, let colour, let (value, isExact) = ColourExtension.colour(text, named: name, of: colour) {
        found = value
        if !isExact { report(.approximated, RecordField(name.local, .gpxExtensions, .text(text), title: "colours")) }
      } else if name.local == "course", self[property: "course"] == nil, text.isDecimal {
        // This is where GPX 1.1 has it.
        addProperty("course", text, isNumber: true)
      } else {
        report(
          .dropped, RecordField(name.local, .gpxExtensions, .text(text), title: "'\(name.local.excerpt)' extensions"))
      }
    }
    if let colour, let found, self.colour(colour).map({ "#" + $0 }) != found { self[property: colour.rawValue] = found }
    if point.extensions.topNames.contains(OwnExtension.property) { adoptProperties() }
  }
}

extension Points {
  fileprivate init(_ points: [GPX.Point], _ context: HandlerContext) {
    self.init()
    var dropped: [String: [RecordField.Value]] = [:]
    var hasPosition = false
    for point in points {
      // The first point has shown which columns are likely to fill.
      if count == 1 { reserveCapacity(points.count) }
      let index = append(point.coordinate)
      if coordinates[index] == nil, let position = point.coordinateBroughtRound {
        coordinates[index] = position
        let reason = "a longitude past 180° was brought round"
        context.report(.repaired, .gpxPoints, reason)
        // A line's own position is the first that any of its points has.
        if !hasPosition { context.report(.repaired, .coordinate, reason) }
      } else if coordinates[index] == nil, let north = point.latitude, let east = point.longitude {
        let spelling = "\(north), \(east)"
        let field = RecordField("points", .gpxPoints, .text(spelling), title: "impossible positions")
        context.report(.dropped, field, "'\(spelling.excerpt)' is not on the earth")
      }
      hasPosition = hasPosition || coordinates[index] != nil
      self[.elevation][index] = point.elevation?.value
      times[index] = point.time?.date
      names[index] = point.name?.nonBlank
      if point.time != nil && times[index] == nil { context.report(.dropped, .gpxPointTimes, "one is no time") }
      if point.elevation != nil && self[.elevation][index] == nil {
        context.report(.dropped, .gpxPointElevations, "one is no number")
      }
      var hasOthers = point.hasOtherContent
      point.forEachReading({ self[Reading($0)][index] = $1.decimalValue }, other: { _, _ in hasOthers = true })
      guard hasOthers else { continue }
      var details = Place()
      details.takeDetails(of: point, colour: nil) { dropped[$1.name, default: []].append($1.value) }
      for property in details.namedValues { properties[property.name, default: Column()][index] = property.text }
    }
    for (name, values) in dropped.sorted(by: { $0.key < $1.key }) {
      let isMeasured = if case .text(let text) = values.first { text.isDecimal } else { false }
      let topic = RecordField.Topic(
        name, .gpxPointOthers, title: "'\(name.excerpt)' of points", role: isMeasured ? .measurement : .content)
      let series = RecordField.Series(count: values.count, of: "point", runs: { [values] })
      context.report(
        .dropped, RecordField(GPX.Record.fieldName(ofPointDetail: name), about: topic, .series(series)), "")
    }
  }
}
