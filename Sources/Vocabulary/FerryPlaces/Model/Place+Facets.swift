@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

@_spi(Plugins) extension Place: DetailedRecord {}

extension Place: FacetedRecord {
  /// The facets of a point that GPX has too.
  @_spi(Plugins) public static let waypointFacets: [Facet] = [
    .name, .summary, .coordinate, .link, .gpxElevation, .gpxTime, .gpxSymbol, .gpxComment, .gpxSource, .gpxType,
    .gpxNumber, .gpxMeasurements, .gpxLinkDetails, .gpxExtensions, .placeFolder, .placeProperties,
  ]

  /// What a format keeps that has room for any property and any column: all but what a sports device adds.
  public static let mapFacets: [Facet] = waypointFacets + [.gpxPoints, .placeGeometry] + listingFacets

  /// GPX's facets where they mean the same, those of a listing, and its own.
  public static let possibleFacets: Set<Facet> = Set(mapFacets + [.placeLaps, .placeActivity])

  /// Equal places have equal fields.
  @_spi(Plugins) public static let equalityCoversFields: Bool = true

  /// The fields that places commonly have.
  public static let fieldNames: Set<String> = commonFieldNames.union(["folder", "laps", "points.distance"])

  /// The fields that a format of places gives the same names, if it has a record type of its own.
  @_spi(Plugins) public static let commonFieldNames: Set<String> = [
    "name", "summary", "position", "link", "elevation", "time", "comment", "source", "symbol", "type", "number",
    "segments", "points", "points.time", "points.elevation", "points.name", "points.heart-rate", "points.cadence",
    "points.power", "points.temperature", "points.speed",
  ]

  private static let facetsOfProperties: [String: Facet] = Dictionary(
    uniqueKeysWithValues: [
      ("comment", .gpxComment), ("source", .gpxSource), ("type", .gpxType), ("number", .gpxNumber),
      ("link_text", .gpxLinkDetails), ("fix", .gpxMeasurements),
    ] + measurementProperties.map { ($0, Facet.gpxMeasurements) })

  /// What a receiver knew, under the names of GPX's elements.
  private static let measurementProperties: [String] = [
    "course", "magvar", "geoidheight", "sat", "hdop", "vdop", "pdop", "ageofdgpsdata", "dgpsid",
  ]

  /// The facets of what the place, its children and the rest of its file hold.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(holding: [
      .name: name != nil, .summary: summary != nil, .link: link != nil, .gpxTime: time != nil,
      .gpxSymbol: symbol != nil, .placeFolder: !folder.isEmpty, .placeLaps: !laps.isEmpty,
      .coordinate: coordinate != nil, .placeGeometry: shapes.count > 1,
    ])
    if hasActivity {
      if activity.totals != nil { facets.insert(.placeLaps) }
      if hasActivityDetails { facets.insert(.placeActivity) }
    }
    for shape in shapes {
      if case .point(_, .some) = shape { facets.insert(.gpxElevation) }
      if case .polygon = shape { facets.insert(.placeGeometry) }
      if !shape.runs.isEmpty { facets.insert(.gpxPoints) }
    }
    let isCache = isCache
    for property in properties { facets.insert(Self.facet(ofProperty: property.name, isCache: isCache)) }
    for field in original.rest { facets.insert(field.facet) }
    for child in children { facets.formUnion(child.facets) }
    return facets
  }

  /// The place's values, with its points as series, under the names that GPX's records give them.
  public var fields: [RecordField] {
    var fields = Gist(name: name, summary: summary, coordinate: coordinate).fields
    fields.add("link", .link, text: link)
    fields.add("time", .gpxTime, time.map { .time($0) })
    fields.add("symbol", .gpxSymbol, text: symbol)
    fields.add("folder", .placeFolder, text: folderPath)
    for case (let index, .point(let position, let elevation)) in shapes.enumerated() {
      if index > 0 { fields.add("position", .coordinate, position.fieldValue) }
      fields.add("elevation", .gpxElevation, number: elevation)
    }
    fields.add("geometry", .placeGeometry, text: geometryDescription)
    fields += propertyFields
    fields += activityFields
    fields += pointFields
    fields += original.rest
    for child in children { fields += child.fields }
    return fields
  }

  var propertyFields: [RecordField] {
    var fields: [RecordField] = []
    let isCache = isCache
    for property in properties {
      let facet = Self.facet(ofProperty: property.name, isCache: isCache)
      let title = facet == .placeProperties ? "'\(property.name.excerpt)'" : nil
      fields.add(property.name, facet, .of(propertyText: property.text), title: title)
    }
    return fields
  }

  /// "waypoint", "cache", "route", "track", "area" or "place", and "file" for a header.
  public var recordKind: Noun? {
    guard !isHeader else { return "file" }
    guard shapes.count == 1 else { return "place" }
    switch shapes[0] {
    case .point: return isCache ? "cache" : "waypoint"
    case .route: return "route"
    case .track: return "track"
    case .polygon: return "area"
    }
  }

  /// Its children.
  @_spi(Plugins) public var containedRecords: [Noun: Int] { children.isEmpty ? [:] : ["course point": children.count] }

  /// The name.
  public var recordName: String? { name }

  /// The day on which a recording starts, and its sport.
  @_spi(Plugins) public var standInName: String? {
    guard let start = lines.lazy.compactMap(\.firstTime).first ?? recordedStart else { return nil }
    return [Timestamp.day(of: start), self[property: "type"]].compactMap(\.self).joined(separator: " ")
  }

  /// Whether this is a piece of a file that is no place. A writer passes over any that is not its own.
  public var isHeader: Bool { original.isOfHeader }

  private static func facet(ofProperty name: String, isCache: Bool) -> Facet {
    let key = name.asciiLowercased
    if isCache, let facet = facetsOfListing[key] { return facet }
    if key == parentCodeProperty { return .geocacheCode }
    return facetsOfProperties[key] ?? (Points.Reading(ofProperty: name) == nil ? .placeProperties : .gpxExtensions)
  }

  /// What it is beyond one point or one line.
  private var geometryDescription: String? {
    if shapes.count > 1 { return "\(shapes.count) shapes" }
    if case .polygon = shapes.first { return "area" }
    return nil
  }

  private var pointFields: [RecordField] {
    let runs = runs.filter { $0.count > 0 }
    guard !runs.isEmpty else { return [] }
    var fields: [RecordField] = []
    // Formats close an area's rings, and turn them their own way.
    let isOrdered = !shapes.contains { if case .polygon = $0 { true } else { false } }
    let rowCount = runs.map(\.count).reduce(0, +)
    /// A column of each run as a series, unless no point has a value.
    func series<Element: Sendable>(
      _ column: @escaping @Sendable (Points) -> [Element?], count: Int? = nil,
      where isValue: @escaping @Sendable (Element) -> Bool = { _ in true },
      _ value: @escaping @Sendable (Element) -> RecordField.Value
    ) -> RecordField.Value? {
      let count = count ?? runs.map { column($0).count { $0.map(isValue) == true } }.reduce(0, +)
      guard count > 0 else { return nil }
      var series = RecordField.Series(
        count: count, of: "point", runs: { runs.map { column($0).fieldValues { isValue($0) ? value($0) : nil } } })
      series.isOrdered = isOrdered
      return .series(series.inRows(rowCount) { runs.rows { column($0).map { $0.map(isValue) == true } } })
    }
    func add(_ facet: Facet, _ value: RecordField.Value?) {
      if let value { fields.append(RecordField(ofPoints: facet, value)) }
    }
    if runs.count > 1 {
      let facet: Facet = shapes.count > 1 ? .placeGeometry : .gpxPoints
      fields.add("segments", facet, number: Double(runs.count), title: "segments")
    }
    add(.gpxPoints, series(\.coordinates, count: rowCount, \.fieldValue))
    add(.gpxPointTimes, series(\.times.values) { .time($0) })
    add(.gpxPointNames, series(\.names.values) { .text($0) })
    for reading in Points.Reading.allCases {
      add(reading.facet, series({ $0[reading].values }, where: { reading.isMeasured($0) }, { .number($0) }))
    }
    for name in Set(runs.flatMap(\.properties.keys)).sorted() {
      let value = series({ $0.properties[name]?.values ?? [] }, { .of(propertyText: $0) })
      let topic = RecordField.Topic(
        "points.\(name)", .gpxPointOthers, title: "'\(name.excerpt)' of points", role: .measurement)
      if let value { fields.append(RecordField(topic.name, about: topic, value)) }
    }
    return fields
  }
}

extension RecordField.Value {
  /// A number, unless it would lose something as one, as `007` and a long identifier would.
  fileprivate static func of(propertyText text: String) -> Self {
    let mostDigits = 15
    guard let number = text.decimalValue else { return .text(text) }
    let isCode =
      !text.utf8.contains(.period) && (text.utf8.count > mostDigits || (text.hasPrefix("0") && text.utf8.count > 1))
    return isCode || text.isTooLongForDouble ? .text(text) : .number(number)
  }
}

extension Points.Reading {
  /// Whether a point has this reading. A heart rate of 0 only says that there was no strap.
  func isMeasured(_ value: Double?) -> Bool { value != nil && (value != 0 || self != .heartRate) }

  /// The sensor that a single point's property is of. A speed counts only with its unit.
  @_spi(Plugins) public init?(ofProperty name: String) {
    guard let reading = Self(named: name), reading != .elevation, reading != .distance else { return nil }
    guard reading != .speed || name == reading.name else { return nil }
    self = reading
  }
}

extension [Points] {
  /// The indices among all points of those that have a value. A run's answer may end before its last point.
  fileprivate func rows(where hasValue: (Points) -> [Bool]) -> [Int] {
    var rows: [Int] = []
    var start = 0
    for run in self {
      rows += hasValue(run).enumerated().filter(\.element).map { start + $0.offset }
      start += run.count
    }
    return rows
  }
}

extension Array {
  /// The values of a column, which has one for nearly every point.
  fileprivate func fieldValues<Wrapped>(_ convert: (Wrapped) -> RecordField.Value?) -> [RecordField.Value]
  where Element == Wrapped? {
    var values: [RecordField.Value] = []
    values.reserveCapacity(count)
    for case let element? in self {
      if let value = convert(element) { values.append(value) }
    }
    return values
  }
}
