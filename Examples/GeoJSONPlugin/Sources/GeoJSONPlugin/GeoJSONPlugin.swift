import FerryKit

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
    let text = String(decoding: sample.text.filter { !$0.isBlank }, as: UTF8.self)
    let marks = ["\"type\":\"Feature", "\"coordinates\":["]
    return text.hasPrefix("{") && marks.contains(where: text.contains) ? .geoJSON : nil
  }

  @Sendable private static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Feature) throws -> Void)
    throws
  {
    func send(_ json: JSONValue) throws {
      guard let feature = Feature(json) else { throw TransferError(.malformed, "this is no feature, nor a geometry") }
      try emit(feature)
    }
    var json = try JSONReader(source, format: "GeoJSON", context)
    guard try json.enterObject() else { throw TransferError(.malformed, "the file holds no object") }
    var isCollection = false
    var members: [JSONValue.Member] = []
    while let key = try json.nextKey() {
      guard key == "features", try json.enterArray() else {
        members.append(JSONValue.Member(key, try json.readValue()))
        continue
      }
      isCollection = true
      while try json.nextElement() {
        context.location.line = json.line
        try send(json.readValue())
      }
    }
    try json.finish()
    guard isCollection else { return try send(.object(members)) }
    for member in members where member.key != "type" {
      context.report(.dropped, .properties, "the collection's '\(member.key.excerpt)'")
    }
  }

  @Sendable private static func write(_ sink: ByteSink, _: HandlerContext) throws -> RecordSink<Feature> {
    var json = JSONWriter(sink)
    try json.startObject()
    try json.write(.string("FeatureCollection"), key: "type")
    try json.startArray(key: "features")
    return RecordSink { feature in
      json.breakLine()
      try json.write(feature.json)
    } finish: {
      json.breakLine()
      try json.end()
      try json.end()
    }
  }
}
