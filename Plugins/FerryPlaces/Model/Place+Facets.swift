import FerryGeocache
import FerryKit

extension Facet {
  /// The laps of an activity or a course.
  public static let placeLaps: Facet = Facet("place.laps", title: "laps")
  /// The folders that a place stands in.
  public static let placeFolder: Facet = Facet("place.folder", title: "folders")
  /// The properties that fall under no other facet.
  public static let placeProperties: Facet = Facet("place.properties", title: "properties")
  /// That a place is an area, or is made of several shapes.
  public static let placeGeometry: Facet = Facet("place.geometry", title: "areas and combined shapes")
  /// The distance from the start at each point, as a device counted it.
  public static let gpxPointDistances: Facet = gpxPoints.part("distance", title: "distances")
}

extension Place: MergeableRecord {
  /// Places are the same thing if they are equal.
  public typealias MergeKey = Self

  /// The facets of a point that GPX has too.
  static let waypointFacets: [Facet] = [
    .name, .summary, .coordinate, .link, .gpxElevation, .gpxTime, .gpxSymbol, .gpxComment, .gpxSource, .gpxType,
    .gpxNumber, .gpxMeasurements, .gpxLinkDetails, .gpxExtensions, .placeFolder, .placeProperties,
  ]

  /// What a format keeps that has room for any property and any column: all but the laps.
  public static let mapFacets: [Facet] = waypointFacets + [.gpxPoints, .placeGeometry] + listingFacets

  /// GPX's facets where they mean the same, those of a listing, and its own.
  public static let possibleFacets: Set<Facet> = Set(mapFacets + [.placeLaps])

  /// The fields of GPX's records, and those that only a place has.
  public static let fieldNames: Set<String> = GPX.Record.fieldNames.union(["folder", "laps", "points.distance"])

  private static let facetsOfProperties: [String: Facet] = Dictionary(
    uniqueKeysWithValues: [
      ("comment", .gpxComment), ("source", .gpxSource), ("type", .gpxType), ("number", .gpxNumber),
      ("link_text", .gpxLinkDetails), ("fix", .gpxMeasurements),
    ] + GPX.Point.measurements.map { ($0.name, Facet.gpxMeasurements) })

  /// The facets of what the place, its children and the rest of its file hold.
  public var facets: Set<Facet> {
    var facets = Set<Facet>(holding: [
      .name: name != nil, .summary: summary != nil, .link: link != nil, .gpxTime: time != nil,
      .gpxSymbol: symbol != nil,
      .placeFolder: !folder.isEmpty, .placeLaps: !laps.isEmpty, .coordinate: coordinate != nil,
      .placeGeometry: shapes.count > 1,
    ])
    for shape in shapes {
      if case .point(_, .some) = shape { facets.insert(.gpxElevation) }
      if case .polygon = shape { facets.insert(.placeGeometry) }
      if !shape.runs.isEmpty { facets.insert(.gpxPoints) }
    }
    let isCache = isCache
    for property in properties { facets.insert(Self.facet(ofProperty: property.name, isCache: isCache)) }
    for field in remainder?.fields ?? [] { facets.insert(field.facet) }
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
    for case .point(_, let elevation) in shapes { fields.add("elevation", .gpxElevation, number: elevation) }
    let isCache = isCache
    for property in properties {
      let facet = Self.facet(ofProperty: property.name, isCache: isCache)
      let value: RecordField.Value = property.text.decimalValue.map { .number($0) } ?? .text(property.text)
      fields.add(property.name, facet, value, title: facet == .placeProperties ? "'\(property.name.excerpt)'" : nil)
    }
    if !laps.isEmpty {
      fields.add("laps", .placeLaps, .series(RecordField.Series(count: laps.count, of: "lap", values: { laps })))
    }
    return fields + pointFields + (remainder?.fields ?? []) + children.flatMap(\.fields)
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
  public var containedRecords: [Noun: Int] { children.isEmpty ? [:] : ["course point": children.count] }

  /// The name.
  public var recordName: String? { name }

  /// Whether this is a piece of a file that is no place. A writer passes over any that is not its own.
  public var isHeader: Bool { remainder != nil && remainder?.unedited == nil }

  private static func facet(ofProperty name: String, isCache: Bool) -> Facet {
    let key = name.asciiLowercased
    if isCache, let facet = facetsOfListing[key] { return facet }
    if key == parentCodeProperty { return .geocacheCode }
    return facetsOfProperties[key] ?? (Points.Reading(ofProperty: name) == nil ? .placeProperties : .gpxExtensions)
  }

  private var pointFields: [RecordField] {
    let runs = shapes.flatMap(\.runs)
    var fields: [RecordField] = []
    func add(_ facet: Facet, count: (Points) -> Int, _ values: @escaping @Sendable (Points) -> [RecordField.Value]) {
      let series = RecordField.Series(count: runs.map(count).reduce(0, +), of: "point", runs: { runs.map(values) })
      if series.count > 0 { fields.add(String(facet.name.trimmingPrefix("gpx.")), facet, .series(series)) }
    }

    guard !runs.isEmpty else { return [] }
    fields.add("segments", .gpxPoints, number: runs.count > 1 ? Double(runs.count) : nil)
    add(.gpxPoints, count: \.count) { $0.coordinates.compactMap { $0?.fieldValue } }
    add(.gpxPointTimes, count: \.times.count) { $0.times.present.map { .time($0) } }
    add(.gpxPointNames, count: \.names.count) { $0.names.present.map { .text($0) } }
    for reading in Points.Reading.allCases {
      add(reading.facet, count: \.[reading].count) { $0[reading].present.map { .number($0) } }
    }
    for name in Set(runs.flatMap(\.properties.keys)).sorted() {
      let values = runs.flatMap { $0.properties[name]?.present ?? [] }
      let series = RecordField.Series(count: values.count, of: "point", values: { values })
      fields.add("points.\(name)", .gpxPointOthers, .series(series), title: "'\(name.excerpt)' of points")
    }
    return fields
  }
}

extension Points.Reading {
  /// The sensor that a single point's property is of. A speed counts only with its unit.
  init?(ofProperty name: String) {
    guard let reading = Self(named: name), reading != .elevation, reading != .distance else { return nil }
    guard reading != .speed || name == reading.name else { return nil }
    self = reading
  }
}
