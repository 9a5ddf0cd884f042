@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension GPX.Record {
  /// The fields of waypoints, routes and tracks, but for those of extensions.
  public static let fieldNames: Set<String> = Place.commonFieldNames

  /// The record's values. A route or a track has its points as series, one for each part of `Facet.gpxPoints`.
  public var fields: [RecordField] {
    switch self {
    case .header(let header): header.fields
    case .waypoint(let point): point.fields
    case .route(let route): route.content.fields + Self.fields(of: points)
    case .track(let track): track.content.fields + track.segments.flatMap(\.content.fields) + Self.fields(of: points)
    }
  }

  /// "waypoint", "route", "track", or "file" for a header.
  public var recordKind: Noun? {
    switch self {
    case .header: "file"
    case .waypoint(let point): point.type?.hasPrefix("Geocache") == true ? "cache" : "waypoint"
    case .route: "route"
    case .track: "track"
    }
  }

  /// The `distance`, `duration` and `climb` of a route or a track.
  @_spi(Plugins) public var derivedFields: [RecordField] {
    if case .waypoint = self { return [] }
    var gauge = WayGauge()
    for run in points {
      run.lendEach { point in
        if let position = point.coordinate { gauge.add(position: position) }
        if let time = point.time?.date { gauge.add(time: time) }
        if let elevation = point.elevation?.value { gauge.add(elevation: elevation) }
      }
      gauge.pause()
    }
    var totals = Place.Lap()
    totals.distance = gauge.distance
    totals.duration = gauge.duration
    totals.climb = gauge.climb
    return totals.derivedFields
  }

  private static func fields(of runs: [[GPX.Point]]) -> [RecordField] {
    var fields: [RecordField] = []
    let rowCount = runs.map(\.count).reduce(0, +)
    func add(_ facet: Facet, count: Int, _ value: @escaping @Sendable (GPX.Point) -> RecordField.Value?) {
      guard count > 0 else { return }
      let series = RecordField.Series(count: count, of: "point", runs: { runs.map { values(of: $0, value) } })
        .inRows(rowCount) { runs.joined().enumerated().compactMap { value($1) == nil ? nil : $0 } }
      fields.append(RecordField(ofPoints: facet, .series(series)))
    }

    let points = runs.joined()
    let segmentCount = runs.count { !$0.isEmpty }
    fields.add("position", .coordinate, points.lazy.compactMap(\.coordinate).first?.fieldValue)
    fields.add("segments", .gpxPoints, number: segmentCount > 1 ? Double(segmentCount) : nil, title: "segments")
    var counts = (times: 0, elevations: 0, names: 0)
    var readings = ReadingCounter()
    var others: [(row: Int, field: RecordField)] = []
    var row = 0
    func count(_ point: borrowing GPX.Point) {
      defer { row += 1 }
      if point.time != nil { counts.times += 1 }
      if point.elevation != nil { counts.elevations += 1 }
      if point.name?.nonBlank != nil { counts.names += 1 }
      let hasOtherValues = readings.add(point)
      if hasOtherValues || point.hasOtherContent { others += point.otherFields.map { [row] in (row, $0) } }
    }
    for run in runs { run.lendEach(count) }
    add(.gpxPoints, count: rowCount) { $0.coordinate?.fieldValue }
    add(.gpxPointTimes, count: counts.times) { $0.time?.fieldValue }
    add(.gpxPointElevations, count: counts.elevations) { $0.elevation?.value.map { .number($0) } }
    add(.gpxPointNames, count: counts.names) { $0.name?.nonBlank.map { .text($0) } }
    for sensor in GPX.Sensor.allCases {
      add(sensor.facet, count: readings[sensor]) { $0.reading(of: sensor).map { .number($0) } }
    }
    return fields + series(of: others, rowCount: rowCount)
  }

  @inline(__always)
  private static func values(of run: [GPX.Point], _ value: (GPX.Point) -> RecordField.Value?) -> [RecordField.Value] {
    var values: [RecordField.Value] = []
    values.reserveCapacity(run.count)
    run.lendEach { point in
      if let value = value(point) { values.append(value) }
    }
    return values
  }

  /// A series for each name among the other details of points.
  private static func series(of details: [(row: Int, field: RecordField)], rowCount: Int) -> [RecordField] {
    let byName = Dictionary(grouping: details, by: \.field.name)
    return details.map(\.field.name).withoutRepeats.map { name in
      let own = byName[name, default: []]
      let values = own.map { _, field in field.value.text.map { .number(spelled: $0) } ?? field.value }
      let isMeasured = if case .number = values.first { true } else { false }
      let role = own.first?.field.topic?.role ?? (isMeasured ? .measurement : .content)
      let topic = RecordField.Topic("points.other", .gpxPointOthers, title: "'\(name.excerpt)' of points", role: role)
      let series = RecordField.Series(count: values.count, of: "point", runs: { [values] })
      let rows = own.map(\.row)
      let hasOneForEach = zip(rows, rows.dropFirst()).allSatisfy { $0 < $1 }
      let value = RecordField.Value.series(hasOneForEach ? series.inRows(rowCount) { rows } : series)
      return RecordField(fieldName(ofPointDetail: name), about: topic, value)
    }
  }

  /// The name of the series of an extension, which must not be that of the points' own cadences or the like.
  static func fieldName(ofPointDetail name: String) -> String {
    fieldNames.contains("points." + name.asciiLowercased) ? "points.other-" + name : "points." + name
  }
}

extension GPX.Point {
  /// The point's values as a waypoint.
  @_spi(Plugins) public var fields: [RecordField] {
    var fields = content.fields
    let spelledPosition = [latitude, longitude].compactMap { $0?.description.nonBlank }.joined(separator: ", ")
    fields.add("position", .coordinate, coordinate?.fieldValue ?? spelledPosition.nonBlank.map { .text($0) })
    fields.add("elevation", .gpxElevation, elevation.map { .measure(spelled: $0.description) })
    fields.add("time", .gpxTime, time?.fieldValue)
    return fields
  }

  /// Whether a track's point has more outside its extensions than a position, a time, an elevation, a name and a speed.
  @_spi(Plugins) public var hasOtherContent: Bool {
    guard content.isOrdinary && content.entries.isEmpty else {
      return !content.facets.isSubset(of: [.name, .gpxMeasurements, .gpxExtensions]) || content.extras.hasUnknowns
        || content.entries.contains { $0.field.facet == .gpxMeasurements && $0.field != .speed }
    }
    return false
  }

  fileprivate func reading(of wanted: GPX.Sensor) -> Double? {
    var value: Double?
    forEachReading(
      { sensor, text in if sensor == wanted, sensor.isMeasured(text) { value = text.decimalValue } }, other: { _, _ in }
    )
    return value
  }

  fileprivate var otherFields: [RecordField] {
    var rest = content
    // A comment that only repeats the name says nothing.
    if rest[.cmt]?.trimmed == rest[.name]?.trimmed { rest[.cmt] = nil }
    rest[.name] = nil
    rest[.speed] = nil
    rest.extensions = Markup()
    var fields = rest.fields
    forEachReading({ _, _ in }, other: { name, text in fields.add(name.local, .gpxExtensions, text: text) })
    return fields
  }
}

extension Content {
  fileprivate var fields: [RecordField] {
    var fields = tellingEntries.map { entry in
      let value: RecordField.Value = entry.field.isFreeText ? .text(entry.value) : .measure(spelled: entry.value)
      return RecordField(entry.field.publicName, entry.field.facet, value)
    }
    fields += extensions.fields(under: .gpxExtensions)
    guard !isOrdinary else { return fields }
    for (index, link) in links.enumerated() {
      let isFirst = index == 0
      if isFirst {
        fields.add("link", .link, text: link.address.nonBlank)
      } else {
        fields.add("link", .gpxLinkDetails, text: link.address.nonBlank, title: "further links")
      }
      fields.add("link.text", .gpxLinkDetails, text: link.text?.nonBlank, title: "link texts")
      fields.add("link.type", .gpxLinkDetails, text: link.mimeType, title: "types of links")
      fields += link.extras.fields
    }
    return fields + extras.fields
  }
}

extension Extras {
  private static let comments: RecordField.Topic = .init(
    "xml-comment", .gpxXMLComments, title: "XML comments", role: .fileDetail)

  fileprivate var fields: [RecordField] {
    var fields = Markup(nodes).fields(under: .gpxExtensions)
    for attribute in attributes { fields.add(attribute.name.local, .gpxExtensions, text: attribute.value) }
    for case .comment(let text) in leading + nodes {
      fields.append(RecordField(Self.comments.name, about: Self.comments, .text(text)))
    }
    return fields
  }
}

extension GPX.Header {
  fileprivate var fields: [RecordField] {
    var fields: [RecordField] = []
    func add(_ name: String, _ text: String?, title: String) {
      guard let text else { return }
      let topic = RecordField.Topic("file.\(name)", .gpxMetadata, title: title, role: .fileDetail)
      fields.append(RecordField(topic.name, about: topic, .text(text)))
    }
    let bounds = metadata.bounds?.edges
    add("name", metadata.name, title: "the title")
    add("summary", metadata.description, title: "the description")
    add("author", metadata.author?.name, title: "the author")
    add("email", metadata.author?.email, title: "the author")
    add("copyright", metadata.copyright?.author, title: "the copyright")
    add("time", metadata.time?.description, title: "the date")
    add("keywords", metadata.keywords, title: "the keywords")
    add("bounds", bounds?.compactMap { $0?.description }.joined(separator: " "), title: "the bounds")
    add("copyright.year", metadata.copyright?.year, title: "the copyright")
    add("copyright.license", metadata.copyright?.license, title: "the copyright")
    for link in metadata.links + [metadata.author?.link].compactMap(\.self) {
      add("link", link.address, title: "its links")
      add("link.text", link.text, title: "its links")
      add("link.type", link.mimeType, title: "its links")
    }
    return fields + metadata.extensions.fields(under: .gpxMetadata) + extensions.fields(under: .gpxExtensions)
      + extras.fields
  }
}

extension Field {
  /// The name among a record's fields.
  var publicName: String {
    switch self {
    case .desc: "summary"
    case .cmt: "comment"
    case .src: "source"
    case .sym: "symbol"
    default: "\(tag)"
    }
  }
}

extension GPX.Time {
  /// The time as the value of a field: an instant, or text if it is none.
  @_spi(Plugins) public var fieldValue: RecordField.Value { date.map { .time($0) } ?? .text(description) }
}

extension RecordField.Value {
  fileprivate static func measure(spelled text: String) -> Self { text.decimalValue.map { .number($0) } ?? .text(text) }

  /// A number of unknown meaning, of which each digit may count.
  fileprivate static func number(spelled text: String) -> Self {
    text.isTooLongForDouble ? .text(text) : text.decimalValue.map { .number($0) } ?? .text(text)
  }
}
