import FerryGist

extension Facet {
  /// More of a geometry than one point's latitude and longitude.
  public static let geometry: Facet = Facet("geojson.geometry")
  /// Properties and members that no common facet covers.
  public static let properties: Facet = Facet("geojson.properties")
}

/// A GeoJSON feature (RFC 7946).
public struct Feature: Hashable, Sendable {
  /// The geometry, if the feature has a place.
  public var geometry: [String: JSON]?
  /// The properties.
  public var properties: [String: JSON]
  /// Other members, such as `id` and `bbox`.
  public var members: [String: JSON] = [:]

  /// Makes a point, a line if there are several positions, or a feature without a place if there is none.
  public init(positions: [Coordinate], properties: [String: JSON] = [:]) {
    let pairs: [JSON] = positions.map { .array([JSON($0.longitude), JSON($0.latitude)]) }
    let shape: (type: String, coordinates: JSON)? =
      pairs.count > 1 ? ("LineString", .array(pairs)) : pairs.first.map { ("Point", $0) }
    geometry = shape.map { ["type": .string($0.type), "coordinates": $0.coordinates] }
    self.properties = properties
  }

  /// Reads a feature, or a bare geometry as one.
  init?(_ json: JSON) {
    guard let object = json.object, let type = object["type"]?.string else { return nil }
    if type == "Feature" {
      geometry = object["geometry"]?.object
      properties = object["properties"]?.object ?? [:]
      members = object.filter { !["type", "geometry", "properties"].contains($0.key) }
    } else if object["coordinates"] != nil || object["geometries"] != nil {
      geometry = object
      properties = [:]
    } else {
      return nil
    }
  }

  var json: JSON {
    let own: [String: JSON] = [
      "type": .string("Feature"), "geometry": geometry.map(JSON.object) ?? .null, "properties": .object(properties),
    ]
    return .object(members.merging(own) { $1 })
  }

  /// A point's position, or where any other geometry starts.
  public var start: Coordinate? {
    var position = geometry?["coordinates"]?.array
    while let inner = position?.first?.array { position = inner }
    guard let numbers = position?.compactMap(\.number), numbers.count >= 2 else { return nil }
    return Coordinate(latitude: numbers[1], longitude: numbers[0])
  }

  var gist: Gist {
    Gist(
      name: properties["name"]?.string, summary: properties["description"]?.string, coordinate: start,
      link: properties["url"]?.string.flatMap { URL(string: $0, encodingInvalidCharacters: false) })
  }

  init(_ gist: Gist) {
    let texts: [String: String?] = ["name": gist.name, "description": gist.summary, "url": gist.link?.absoluteString]
    self.init(
      positions: [gist.coordinate].compactMap(\.self), properties: texts.compactMapValues { $0.map(JSON.string) })
  }
}

extension Feature: FacetedRecord {
  /// The common facets but for the image, and GeoJSON's own.
  public static let possibleFacets: Set<Facet> = [.name, .summary, .coordinate, .link, .geometry, .properties]

  /// What its gist holds, and whatever that would not bring back.
  public var facets: Set<Facet> {
    let plain = Feature(gist)
    return gist.facets.union(
      Set(holding: [
        .geometry: geometry != plain.geometry, .properties: properties != plain.properties || !members.isEmpty,
      ]))
  }

  /// The `name` property.
  public var recordName: String? { gist.name }
}
