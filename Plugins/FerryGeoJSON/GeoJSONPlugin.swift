@_spi(Plugins) import FerryKit
@_exported import FerryPlaces

extension ContentType {
  /// GeoJSON (RFC 7946).
  public static let geoJSON: ContentType = TypeTree.system.type(extension: "geojson")

  /// GeoJSON's features one after another, each on a line.
  public static let geoJSONLines: ContentType = ContentType(
    "dev.ferry.geojson-lines", conformingTo: [.text], extensions: ["geojsonl"],
    mimeTypes: ["application/x-geojson-lines"], displayName: "GeoJSON lines")
  /// The same with a record separator before each feature, as RFC 8142 has it.
  public static let geoJSONSequence: ContentType = ContentType(
    "dev.ferry.geojson-sequence", conformingTo: [.text], extensions: ["geojsons"],
    mimeTypes: ["application/geo+json-seq"], displayName: "GeoJSON sequence")

  /// Several features in an array or one after another, which is no GeoJSON to hand on as it is.
  static let geoJSONList: ContentType = ContentType(
    "dev.ferry.geojson-list", conformingTo: [.json], displayName: "list of GeoJSON features")
}

extension Facet {
  /// The members of GeoJSON objects that are neither geometry nor properties, and numbers after a position's third.
  static let geoJSONMembers: Facet = Facet("geojson.members", title: "foreign members")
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
    registry.add(common: .geoJSON, for: "web maps and GIS")
    let ofFeatures = Fidelity(Place.mapFacets + [.geoJSONMembers])
    let whole = Fidelity(Place.mapFacets + [.geoJSONMembers, .gpxMetadata])
    registry.add(Detector([.geoJSON, .geoJSONList], detect: Self.detect))
    registry.add(Reader(.geoJSONList, keeps: whole, stream: CollectionReader.read))
    for (type, fidelity) in [(ContentType.geoJSON, whole), (.geoJSONLines, ofFeatures), (.geoJSONSequence, ofFeatures)]
    {
      registry.add(Reader(type, keeps: whole, stream: CollectionReader.read))
      registry.add(
        Writer(type, keeps: fidelity.risking(.gpxPointElevations), stream: CollectionWriter.write).forOutputOnly)
    }
  }

  /// The root's `type` may come last, beyond the sample, but a feature's or a geometry's is near.
  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    let recordSeparator = GeoJSON.recordSeparator
    let bytes = sample.bytes.first == recordSeparator ? Array(sample.bytes) : sample.text
    guard let first = bytes.first(where: { !$0.isBlank }), [.leftBrace, .leftBracket, recordSeparator].contains(first)
    else { return nil }
    let text = String(decoding: bytes.lazy.filter { !$0.isBlank }.map(\.asciiLowercased), as: UTF8.self)
    guard isGeoJSON(text) else { return nil }
    // An array of anything may have a geometry somewhere inside.
    guard first != .leftBracket else {
      let listsFeatures = text.hasPrefix("[{\"type\":") || text.containsBytes(of: "\"type\":\"feature\"")
      return listsFeatures ? .geoJSONList : nil
    }
    return first == recordSeparator || text.containsBytes(of: "}{\"") ? .geoJSONList : .geoJSON
  }

  /// - Parameter text: JSON without blanks, in lower case.
  private static func isGeoJSON(_ text: String) -> Bool {
    let hasType = (["FeatureCollection", "Feature"] + GeoJSON.geometryTypes).contains {
      text.containsBytes(of: "\"type\":\"\($0.asciiLowercased)\"")
    }
    let hasKey = ["features", "geometry", "coordinates", "geometries"].contains { text.containsBytes(of: "\"\($0)\":") }
    let startsWithLongLine = text.containsBytes(of: "\"geometry\":{\"coordinates\":[[")
    let isTopology = text.containsBytes(of: "\"type\":\"topology\"")
    return (hasType && hasKey && !isTopology) || startsWithLongLine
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

  static let recordSeparator: UInt8 = 0x1E
  static let geometryTypes: [String] = [
    "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection",
  ]
  private static let typesInLowerCase: [String: String] = Dictionary(
    uniqueKeysWithValues: (geometryTypes + ["Feature", "FeatureCollection"]).map { ($0.asciiLowercased, $0) })

  /// The type that an object's member `type` names, in any letter case.
  static func type(_ member: JSONValue?) -> String {
    let stated = member?.string ?? ""
    return geometryTypes.contains(stated) ? stated : typesInLowerCase[stated.asciiLowercased] ?? stated
  }

  /// What servers say of all the features in a collection.
  static let totals: Set<String> = ["bbox", "count", "totalFeatures", "numberMatched", "numberReturned"]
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
    case _ where totals.contains(path) || path == "metadata/count":
      RecordField.Topic(subject, .geoJSONMembers, title: "the count of features", role: .fileDetail)
    default: RecordField.Topic(subject, .geoJSONMembers, title: "'\(subject.excerpt)'")
    }
  }
}
