import FerryKit

extension Facet {
  /// More of a geometry than one point's latitude and longitude.
  public static let geometry: Facet = Facet("geojson.geometry")
  /// Properties and members that no common facet covers.
  public static let properties: Facet = Facet("geojson.properties")
}

/// A GeoJSON feature (RFC 7946).
public struct Feature: Hashable, Sendable {
  /// The geometry, if the feature has a place.
  public var geometry: JSONValue?
  /// The properties.
  public var properties: [JSONValue.Member]
  /// Other members, such as `id` and `bbox`.
  public var members: [JSONValue.Member] = []

  /// Makes a point, or a feature without a place.
  init(_ gist: Gist) {
    if let place = gist.coordinate {
      let angles = [place.longitude, place.latitude].compactMap(JSONValue.Number.init).map(JSONValue.number)
      geometry = .object([.init("type", .string("Point")), .init("coordinates", .array(angles))])
    }
    let texts = [("name", gist.name), ("description", gist.summary), ("url", gist.link?.absoluteString)]
    properties = texts.compactMap { key, text in text.map { JSONValue.Member(key, .string($0)) } }
  }

  /// Reads a feature, or a bare geometry as one.
  init?(_ json: JSONValue) {
    if json["type"] == .string("Feature") {
      geometry = json["geometry"] == .null ? nil : json["geometry"]
      properties = json["properties"]?.members ?? []
      members = json.members?.filter { !["type", "geometry", "properties"].contains($0.key) } ?? []
    } else if json["coordinates"] != nil || json["geometries"] != nil {
      geometry = json
      properties = []
    } else {
      return nil
    }
  }

  var json: JSONValue {
    let own: [JSONValue.Member] = [
      .init("type", .string("Feature")), .init("geometry", geometry ?? .null), .init("properties", .object(properties)),
    ]
    return .object(own + members)
  }

  /// A point's position, or where any other geometry starts.
  public var start: Coordinate? {
    var position = geometry?["coordinates"]?.elements
    while let inner = position?.first?.elements { position = inner }
    guard let angles = position, angles.count >= 2, case .number(let longitude) = angles[0],
      case .number(let latitude) = angles[1]
    else { return nil }
    return Coordinate(latitude: latitude.value ?? .nan, longitude: longitude.value ?? .nan)
  }

  var gist: Gist {
    let texts = JSONValue.object(properties)
    return Gist(
      name: texts["name"]?.string, summary: texts["description"]?.string, coordinate: start,
      link: texts["url"]?.string.flatMap { URL(string: $0, encodingInvalidCharacters: false) })
  }

  /// Whether the geometry is just what ``start`` says.
  private var isPlainPoint: Bool {
    start != nil && geometry?["type"] == .string("Point") && geometry?.members?.count == 2
      && geometry?["coordinates"]?.elements?.count == 2
  }
}

extension Feature: FacetedRecord {
  /// The common facets but for the image, and GeoJSON's own.
  public static let possibleFacets: Set<Facet> = [.name, .summary, .coordinate, .link, .geometry, .properties]

  /// What its gist holds, and whatever that would not bring back.
  public var facets: Set<Facet> {
    let hasOtherProperties = Set(properties) != Set(Feature(gist).properties) || !members.isEmpty
    return gist.facets.union(
      Set(holding: [.geometry: geometry != nil && !isPlainPoint, .properties: hasOtherProperties]))
  }

  /// The `name` property.
  public var recordName: String? { gist.name }
}
