@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// A place that is made of a feature, or of a bare geometry.
struct Feature {
  private static let positionsPath: String = "geometry/coordinates"

  var place: Place = Place()
  /// What the place has no room for.
  private let rest: RecordRest
  /// Where to report what the place has only inexactly. It is `nil` if the feature itself goes on.
  private let context: HandlerContext?
  /// The properties that are lists, and so may have a value for each position.
  private let arrays: [JSONValue.Member]
  /// Whether its points are a logger's, of which every list of their number has a value for each.
  private var isLog: Bool = false

  init(_ value: JSONValue, rest: RecordRest, context: HandlerContext?) throws {
    self.rest = rest
    self.context = context
    arrays = value["properties"]?.members?.filter { $0.value.elements?.count ?? 0 > 1 } ?? []
    guard value.members != nil else { throw TransferError(.malformed, "a feature is no object") }
    guard value["coordinates"] == nil && value["geometries"] == nil else {
      rest.claim(value) { take(geometry: &$0) }
      return
    }
    rest.claim(value) { feature in
      feature.discardFormalities()
      feature.enter("geometry") { take(geometry: &$0) }
      feature.enter("properties") { properties in
        properties.takeEach { member in
          add(member)
          return true
        }
      }
      if let id = feature.take("id", \.self), place[property: "id"] != id.text { add(JSONValue.Member("id", id)) }
    }
    unpackSavedPlace(value["properties"])
    takePositionFromLink()
    place.adoptProperties()
  }

  private mutating func take(geometry: inout JSONClaims) {
    let type = GeoJSON.type(geometry["type"])
    guard GeoJSON.geometryTypes.contains(type) else { return }
    geometry.discardFormalities()
    guard type != "GeometryCollection" else { return geometry.enterElements(of: "geometries") { take(geometry: &$0) } }
    guard let parts = geometry.take("coordinates", \.elements), !parts.isEmpty else { return }
    switch type {
    case "Point": add(points: run([.array(parts)]))
    case "MultiPoint" where hasValues(forEachOf: parts.count):
      isLog = true
      place.shapes.append(.track([run(parts)]))
    case "MultiPoint": add(points: run(parts))
    case "LineString": place.shapes.append(.track([run(parts)]))
    case "MultiLineString": place.shapes.append(.track(runs(parts)))
    case "Polygon": place.shapes.append(.polygon(runs(parts)))
    default: place.shapes += parts.map { .polygon(runs(elements(of: $0))) }
    }
  }

  /// Whether a list has a time or a reading for each of some points, or is as long as they are many.
  private func hasValues(forEachOf count: Int) -> Bool {
    let mostByChance = 16
    return arrays.contains { array in
      let isOfLogger = Points.column(named: array.key) == "time" || Points.Reading(named: array.key) != nil
      return array.value.elements?.count == count && (isOfLogger || count > mostByChance)
    }
  }

  private mutating func add(points: Points) {
    for case (let index, let coordinate?) in points.coordinates.enumerated() {
      place.shapes.append(.point(coordinate, elevation: points[.elevation][index]))
      // A place has one time, and a further one is kept as a property.
      if let time = points.times[index] {
        place.properties.append(Place.Property("time", Timestamp.exactText(of: time)))
      }
    }
  }

  private func elements(of list: JSONValue) -> [JSONValue] {
    if list.elements == nil { rest.add(list, at: Self.positionsPath, of: "position") }
    return list.elements ?? []
  }

  private func runs(_ lists: [JSONValue]) -> [Points] { lists.map { run(elements(of: $0)) } }

  private func run(_ positions: [JSONValue]) -> Points {
    var points = Points()
    points.coordinates.reserveCapacity(positions.count)
    for position in positions {
      let numbers = position.elements ?? []
      func number(_ place: Int) -> Double? { place < numbers.count ? numbers[place].numberValue : nil }
      let (north, east) = (number(1) ?? .nan, number(0) ?? .nan)
      let coordinate =
        Coordinate(latitude: north, longitude: east) ?? broughtRound(north: north, east: east, among: positions.count)
      let elevation = number(2)
      let index = points.append(coordinate)
      points[.elevation][index] = elevation
      if coordinate == nil { rest.add(position, at: Self.positionsPath, of: "position") }
      guard numbers.count > (elevation == nil ? 2 : 3), coordinate != nil else { continue }
      // A fourth number is by custom a Unix time.
      if numbers.count > 3 { points.times[index] = Date(spelled: numbers[3].text) }
      for place in 2..<numbers.count
      where (place != 2 || elevation == nil) && (place != 3 || points.times[index] == nil) {
        rest.add(numbers[place], at: "\(Self.positionsPath)/\(place + 1)", of: "measures")
      }
    }
    return points
  }

  private func broughtRound(north: Double, east: Double, among count: Int) -> Coordinate? {
    guard let position = Coordinate(latitude: north, longitudePast180: east) else { return nil }
    context?.report(.repaired, count > 1 ? .gpxPoints : .coordinate, "a longitude past 180° was brought round")
    return position
  }

  /// Google's saved places have their name and their address in an object.
  private mutating func unpackSavedPlace(_ properties: JSONValue?) {
    guard mapLink != nil, let location = properties?.members?.first(where: { $0.key.asciiLowercased == "location" }),
      let members = location.value.members, let index = place.properties.firstIndex(where: { $0.name == location.key })
    else { return }
    place.properties.remove(at: index)
    let hasTitle = place[property: "title"] != nil
    for member in members {
      let isName = member.key == "Business Name" && !hasTitle
      add(JSONValue.Member(isName ? "name" : member.key.asciiLowercased.replacing(" ", with: "_"), member.value))
    }
  }

  private var mapLink: String? { place[property: "google_maps_url"] ?? place[property: "Google Maps URL"] }

  private mutating func add(_ property: JSONValue.Member) {
    if property.key == GeoJSON.vertexProperty, let arrays = property.value.members {
      for array in arrays where !fillVertices(from: array) { add(array) }
    } else if property.key == GeoJSON.kindProperty, let kind = property.value.string, ["rte", "trk"].contains(kind) {
      guard kind == "rte", place.shapes.count == 1, case .track(let runs) = place.shapes[0], runs.count == 1 else {
        return
      }
      place.shapes[0] = .route(runs[0])
    } else if property.value != .null, !(isVertexArray(property) && fillVertices(from: property)) {
      place.properties.append(
        Place.Property(property.key, property.value.text, isLiteral: property.value.string == nil))
    }
  }

  private func isVertexArray(_ property: JSONValue.Member) -> Bool {
    guard let values = property.value.elements else { return false }
    if Points.Reading(named: property.key) != nil || Points.column(named: property.key) == "time" { return true }
    return isLog && values.count == place.shapes.first?.runs.first?.count
  }

  /// Gives each vertex its value from an array, which may be nested as the lines are.
  private mutating func fillVertices(from array: JSONValue.Member) -> Bool {
    guard var values = array.value.elements?[...] else { return false }
    if values.first?.elements != nil {
      let lines = zip(place.runs, values)
      guard lines.allSatisfy({ $1.elements?.count ?? 0 <= $0.count }) else { return false }
      values =
        lines.flatMap { run, line in
          (line.elements ?? []) + repeatElement(.null, count: run.count - (line.elements?.count ?? 0))
        }[...]
    }
    guard !values.isEmpty, values.count <= place.runs.map(\.count).reduce(0, +) else { return false }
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
      let link = mapLink
    else { return }
    place.shapes = MapLink(link)?.position.map { [.point($0)] } ?? []
    if !place.shapes.isEmpty { context?.report(.repaired, .coordinate, "took the link's position for 0, 0") }
  }
}

extension JSONClaims {
  /// Takes the members that any object of GeoJSON may have.
  mutating func discardFormalities() {
    discard("type", because: "the shapes say it")
    discard("bbox", because: "the positions say it")
    discard("crs", because: "any other system than WGS 84 has been refused")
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
}
