import FerryKit
@_exported import FerryPlaces

extension ContentType {
  /// GeoJSON (RFC 7946).
  public static let geoJSON: ContentType = TypeTree.system.type(extension: "geojson")
}

extension Facet {
  /// The members of GeoJSON objects that are neither geometry nor properties, and numbers after a position's third.
  public static let geoJSONMembers: Facet = Facet("geojson.members", title: "foreign members")
}

/// Reads and writes GeoJSON.
public struct GeoJSONPlugin: Plugin {
  /// `geojson`.
  public let name: String = "geojson"

  /// The plugin of places.
  public var dependencies: [any Plugin] { [PlacesPlugin()] }

  /// Makes the plugin.
  public init() {}

  /// Adds the detector, the reader and the writer.
  public func register(in registry: inout Registry) {
    let fidelity = Fidelity(Place.mapFacets + [.geoJSONMembers])
    registry.givesWay = true
    registry.add(Detector([.geoJSON], detect: Self.detect))
    registry.add(Reader(.geoJSON, keeps: fidelity, stream: CollectionReader.read))
    registry.add(
      Writer(.geoJSON, keeps: fidelity.risking(.gpxPointElevations), stream: CollectionWriter.write).forOutputOnly)
  }

  /// The root's `type` may come last, beyond the sample, but a feature's or a geometry's is near.
  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    guard sample.text.first(where: { !$0.isBlank }) == .leftBrace else { return nil }
    let text = String(decoding: sample.text.filter { !$0.isBlank }, as: UTF8.self)
    let hasType = (["FeatureCollection", "Feature"] + GeoJSON.geometryTypes).contains {
      text.containsBytes(of: "\"type\":\"\($0)\"")
    }
    let hasKey = ["features", "geometry", "coordinates", "geometries"].contains { text.containsBytes(of: "\"\($0)\":") }
    let startsWithLongLine = text.containsBytes(of: "\"geometry\":{\"coordinates\":[[")
    let isTopology = text.containsBytes(of: "\"type\":\"Topology\"")
    return (hasType && hasKey && !isTopology) || startsWithLongLine ? .geoJSON : nil
  }
}

/// What GeoJSON's reader and writer share.
enum GeoJSON {
  /// What a header or a place was in its file.
  enum Piece: Sendable {
    /// A member of the collection.
    case member(JSONValue.Member)
    case feature(JSONValue)
    /// A feature or a geometry that was the whole file.
    case root(JSONValue)
  }

  static let geometryTypes: [String] = [
    "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection",
  ]
  /// The property with an array for each kind of value at the vertices, as togeojson has it.
  static let vertexProperty: String = "coordinateProperties"
  static let kindProperty: String = "_gpxType"

  /// What people call what a place has no room for. The topics have the names by which reports have always listed them.
  static func topic(of subject: String, at path: String) -> RecordField.Topic {
    switch subject {
    case "position": RecordField.Topic(subject, .geoJSONMembers, title: "impossible positions")
    case "measures":
      RecordField.Topic(subject, .geoJSONMembers, title: "further numbers of positions", role: .measurement)
    case "type", "coordinates": RecordField.Topic("geometry", .geoJSONMembers, title: "geometries of an unknown type")
    default: RecordField.Topic(subject, .geoJSONMembers, title: "'\(subject.excerpt)'")
    }
  }
}
