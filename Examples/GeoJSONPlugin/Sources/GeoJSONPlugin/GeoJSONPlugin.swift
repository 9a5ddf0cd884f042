import FerryGist

extension ContentType {
  /// GeoJSON.
  public static let geoJSON: ContentType = ContentType(
    "public.geojson", conformingTo: [.json], extensions: ["geojson"], mimeTypes: ["application/geo+json"])
}

/// Reads and writes GeoJSON. Through `Gist`, it reaches formats that it knows nothing of.
public struct GeoJSONPlugin: Plugin {
  /// `geojson`.
  public let name: String = "geojson"

  /// Makes the plugin.
  public init() {}

  /// Adds a detector, a reader, a writer and two converters.
  public func register(in registry: inout Registry) {
    registry.add(Detector([.geoJSON], detect: Self.detect))
    registry.add(Reader(.geoJSON, keeps: .everything, stream: Self.read))
    registry.add(Writer(.geoJSON, keeps: .everything, stream: Self.write))
    registry.add(Converter(keeps: [.name, .summary, .coordinate, .link]) { (feature: Feature) in feature.gist })
    registry.add(Converter(keeps: [.name, .summary, .coordinate, .link]) { (gist: Gist) in Feature(gist) })
  }

  @Sendable private static func detect(_ sample: Detector.Sample) -> ContentType? {
    let text = String(decoding: sample.text.filter { $0 > 32 }, as: UTF8.self)
    let marks = ["\"type\":\"Feature", "\"coordinates\":["]
    return text.hasPrefix("{") && marks.contains(where: text.contains) ? .geoJSON : nil
  }

  @Sendable private static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Feature) throws -> Void)
    throws
  {
    let root = try JSONDecoder().decode(JSON.self, from: source.decodingText(context).readAll(context))
    let list = root.object?["features"]?.array
    for key in root.object?.keys.sorted() ?? [] where list != nil && key != "type" && key != "features" {
      context.report(.dropped, .properties, "the collection's '\(key)'")
    }
    for (index, json) in (list ?? [root]).enumerated() {
      guard let feature = Feature(json) else {
        throw TransferError(.malformed, "item \(index + 1) is neither a feature nor a geometry")
      }
      try emit(feature)
    }
  }

  @Sendable private static func write(_ sink: ByteSink, _: HandlerContext) throws -> RecordSink<Feature> {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    var separator = "\n"
    try sink.write(#"{"type":"FeatureCollection","features":["#)
    return RecordSink { feature in
      try sink.write(separator)
      try sink.write(encoder.encode(feature.json))
      separator = ",\n"
    } finish: {
      try sink.write("\n]}\n")
    }
  }
}
