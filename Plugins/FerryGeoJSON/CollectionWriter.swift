import FerryKit

/// Writes places as a feature collection, a feature to a line.
final class CollectionWriter {
  private var json: JSONWriter
  private let context: HandlerContext
  private var isStarted: Bool = false
  /// The members of the collections that were read, which follow the features.
  private var members: [JSONValue.Member] = []
  /// A feature or a geometry that was a whole file, and will be again if nothing else comes.
  private var lone: JSONValue?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    json = JSONWriter(sink)
    self.context = context
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = CollectionWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  private func write(_ place: Place) throws {
    switch place.original(GeoJSON.Piece.self, orDropping: [.geoJSONMembers], context) {
    case .member(let member): add(member)
    case .root(let value) where !isStarted && lone == nil: lone = value
    case .root(let value), .feature(let value): try write(original: value)
    case nil where place.isHeader: break
    case nil where place.hasOnlyUnplacedPoints: context.skip(place, because: "it has no position")
    case nil:
      for part in place.withChildren {
        try startFeature()
        try json.writeFeature(part.fittedToGeoJSON(context), context)
      }
    }
  }

  private func finish() throws {
    if let lone { return try json.write(lone) }
    try start()
    json.breakLine()
    try json.end()
    for member in members { try json.write(member.value, key: member.key) }
    try json.end()
  }

  private func add(_ member: JSONValue.Member) {
    // One file's bounding box is wrong for several.
    guard member.key != "type", member.key != "features", member.key != "bbox" || !context.isMerging else { return }
    guard let earlier = members.first(where: { $0.key == member.key }) else { return members.append(member) }
    if earlier != member {
      context.report(.dropped, .geoJSONMembers, "a file has room for one '\(member.key.excerpt)'")
    }
  }

  private func write(original value: JSONValue) throws {
    try startFeature()
    let isGeometry = GeoJSON.geometryTypes.contains(value["type"]?.string ?? "")
    let wrapped = [JSONValue.Member("type", .string("Feature")), .init("properties", .null), .init("geometry", value)]
    try json.write(isGeometry ? .object(wrapped) : value)
  }

  private func startFeature() throws {
    try start()
    if let first = lone.take() { try write(original: first) }
    json.breakLine()
  }

  private func start() throws {
    guard !isStarted else { return }
    isStarted = true
    try json.startObject()
    try json.write(.string("FeatureCollection"), key: "type")
    try json.startArray(key: "features")
  }
}
