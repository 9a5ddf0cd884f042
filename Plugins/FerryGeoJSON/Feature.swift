import FerryKit

/// A place that is made of a feature, or of a bare geometry.
struct Feature {
  var place: Place = Place()
  /// What the place has no room for.
  private(set) var rest: [RecordField] = []
  /// Where to report what the place has only inexactly. It is `nil` if the feature itself goes on.
  private let context: HandlerContext?

  init(_ value: JSONValue, context: HandlerContext?) throws {
    self.context = context
    guard let members = value.members else { throw TransferError(.malformed, "a feature is no object") }
    guard value["coordinates"] == nil && value["geometries"] == nil else {
      add(geometry: value)
      return
    }
    for member in members { Self.note(member.key, in: &rest, besides: ["type", "geometry", "properties", "id"]) }
    if let geometry = value["geometry"] { add(geometry: geometry) }
    for member in value["properties"]?.members ?? [] { add(member) }
    if let id = value["id"], place[property: "id"] != id.text { add(JSONValue.Member("id", id)) }
    takePositionFromLink()
    place.adoptProperties()
  }

  /// Notes a member that a place has no room for. A bounding box and WGS 84 say nothing that the positions do not.
  static func note(_ key: String, in fields: inout [RecordField], besides known: [String]) {
    guard !known.contains(key), key != "bbox", key != "crs" else { return }
    fields.note(key, .geoJSONMembers, title: "'\(key.excerpt)' members")
  }

  private mutating func add(geometry: JSONValue) {
    for member in geometry.members ?? [] {
      Self.note(member.key, in: &rest, besides: ["type", "coordinates", "geometries"])
    }
    let positions = geometry["coordinates"] ?? .null
    let parts = positions.elements ?? []
    switch geometry["type"]?.string {
    case "Point" where !parts.isEmpty: add(points: run(.array([positions])))
    case "MultiPoint": add(points: run(positions))
    case "LineString" where !parts.isEmpty: place.shapes.append(.track([run(positions)]))
    case "MultiLineString" where !parts.isEmpty: place.shapes.append(.track(parts.map { run($0) }))
    case "Polygon" where !parts.isEmpty: place.shapes.append(.polygon(parts.map { run($0) }))
    case "MultiPolygon":
      for polygon in parts { place.shapes.append(.polygon((polygon.elements ?? []).map { run($0) })) }
    case "GeometryCollection":
      for member in geometry["geometries"]?.elements ?? [] { add(geometry: member) }
    default:
      if !parts.isEmpty { rest.note("geometry", .geoJSONMembers, title: "geometries of an unknown type") }
    }
  }

  private mutating func add(points: Points) {
    for case (let index, let coordinate?) in points.coordinates.enumerated() {
      place.shapes.append(.point(coordinate, elevation: points[.elevation][index]))
    }
    if points.coordinates.contains(nil) { rest.note("position", .geoJSONMembers, title: "impossible positions") }
  }

  private mutating func run(_ positions: JSONValue) -> Points {
    var points = Points()
    points.coordinates.reserveCapacity(positions.elements?.count ?? 0)
    for position in positions.elements ?? [] {
      let numbers = position.elements ?? []
      func number(_ place: Int) -> Double? { place < numbers.count ? numbers[place].numberValue : nil }

      let index = points.append(Coordinate(latitude: number(1) ?? .nan, longitude: number(0) ?? .nan))
      points[.elevation][index] = number(2)
      guard numbers.count > 3 else { continue }
      // A fourth number is by custom a Unix time.
      points.times[index] = Date(spelled: numbers[3].text)
      if points.times[index] == nil || numbers.count > 4 {
        rest.note("measures", .geoJSONMembers, title: "further numbers of positions")
      }
    }
    return points
  }

  private mutating func add(_ property: JSONValue.Member) {
    if property.key == GeoJSON.vertexProperty, let arrays = property.value.members {
      for array in arrays where !fillVertices(from: array) { add(array) }
    } else if property.key == GeoJSON.kindProperty, let kind = property.value.string, ["rte", "trk"].contains(kind) {
      guard kind == "rte", place.shapes.count == 1, case .track(let runs) = place.shapes[0], runs.count == 1 else {
        return
      }
      place.shapes[0] = .route(runs[0])
    } else if property.value != .null, !(Self.isVertexArray(property.key) && fillVertices(from: property)) {
      place.properties.append(
        Place.Property(property.key, property.value.text, isLiteral: property.value.string == nil))
    }
  }

  private static func isVertexArray(_ key: String) -> Bool {
    Points.Reading(named: key) != nil || ["coordtimes", "times"].contains(key.asciiLowercased)
  }

  /// Gives each vertex its value from an array, which may be nested as the lines are.
  private mutating func fillVertices(from array: JSONValue.Member) -> Bool {
    guard var values = array.value.elements?[...] else { return false }
    if values.first?.elements != nil {
      let lines = zip(place.shapes.flatMap(\.runs), values)
      guard lines.allSatisfy({ $1.elements?.count ?? 0 <= $0.count }) else { return false }
      values =
        lines.flatMap { run, line in
          (line.elements ?? []) + repeatElement(.null, count: run.count - (line.elements?.count ?? 0))
        }[...]
    }
    guard !values.isEmpty, values.count <= place.shapes.flatMap(\.runs).map(\.count).reduce(0, +) else { return false }
    func filled(_ run: Points) -> Points {
      var run = run
      run.fill(array.key) { [values] index in
        index < values.count ? values[values.startIndex + index].textUnlessNull : nil
      }
      values = values.dropFirst(run.count)
      return run
    }

    place.shapes = place.shapes.map { shape in
      switch shape {
      case .point: shape
      case .route(let run): .route(filled(run))
      case .track(let runs): .track(runs.map(filled))
      case .polygon(let rings): .polygon(rings.map(filled))
      }
    }
    return true
  }

  /// Google's export has 0, 0 for a place whose position is only in its link.
  private mutating func takePositionFromLink() {
    guard place.shapes.count == 1, case .point(Coordinate(latitude: 0, longitude: 0), _) = place.shapes[0],
      let link = place[property: "google_maps_url"] ?? place[property: "Google Maps URL"]
    else { return }
    place.shapes = MapLink(link)?.position.map { [.point($0)] } ?? []
    if !place.shapes.isEmpty { context?.report(.repaired, .coordinate, "took the link's position for 0, 0") }
  }
}

extension JSONValue {
  /// A string's text, or any other value as JSON.
  var text: String {
    switch self {
    case .string(let text): text
    case .number(let number): number.description
    default: description
    }
  }

  fileprivate var textUnlessNull: String? { if case .null = self { nil } else { text } }

  /// Some programs put a position's numbers into strings.
  fileprivate var numberValue: Double? {
    if case .number(let number) = self { number.value } else { string?.numberValue }
  }
}
