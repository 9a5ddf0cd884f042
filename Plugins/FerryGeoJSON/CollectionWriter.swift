@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Writes places as a feature collection or as a bare sequence, a feature to a line.
final class CollectionWriter: OriginalWriter {
  static let facetsOfRest: [Facet] = [.geoJSONMembers]

  private let isSequence: Bool
  private let sink: ByteSink
  private var json: JSONWriter
  let context: HandlerContext
  private var isStarted: Bool = false
  /// The members of the collections that were read, which follow the features.
  private var members: [JSONValue.Member] = []
  private var memberValues: [String: JSONValue] = [:]
  /// A feature or a geometry that was a whole file, and will be again if nothing else comes.
  private var lone: JSONValue?
  private var latestBase: FeaturePatch.Base?

  private init(_ sink: ByteSink, _ context: HandlerContext) {
    json = JSONWriter(sink)
    self.context = context
    self.sink = sink
    isSequence = [.geoJSONLines, .geoJSONSequence].contains(context.type)
  }

  @Sendable static func write(_ sink: ByteSink, _ context: HandlerContext) -> RecordSink<Place> {
    let writer = CollectionWriter(sink, context)
    return RecordSink(write: writer.write, finish: writer.finish)
  }

  func screen(_ piece: GeoJSON.Piece, asRead: Place, for areas: [HiddenArea]) throws -> Place? {
    try piece.screened(asRead: asRead, for: areas)
  }

  func write(_ piece: GeoJSON.Piece, of place: Place, editedFrom asRead: Place?) throws -> OriginalOutcome {
    if asRead != nil, place.hasOnlyUnplacedPoints { return .givenUp }
    try write(asRead.map { try patched(piece, of: $0, editedTo: place) } ?? piece, of: place)
    for child in place.withChildren.dropFirst() { try writeFeature(child) }
    return .written
  }

  func writeAnew(_ place: Place) throws {
    if let title = place.fileTitle, !isSequence { add(JSONValue.Member("name", .string(title))) }
    guard !place.isHeader else { return }
    guard !place.hasOnlyUnplacedPoints else { return context.skip(place, because: "it has no position") }
    for part in place.withChildren { try writeFeature(part) }
  }

  private func write(_ piece: GeoJSON.Piece, of place: Place) throws {
    switch piece {
    case .member where isSequence:
      for field in place.fields where field.facet == .geoJSONMembers {
        context.report(.dropped, field, "a sequence has only features")
      }
    case .member(let member): add(member)
    case .root(let value) where !isSequence && !isStarted && lone == nil: lone = value
    case .root(let value), .feature(let value): try write(original: value)
    }
  }

  private func writeFeature(_ place: Place) throws {
    try startFeature()
    try json.writeFeature(place.fittedToGeoJSON(context), context)
  }

  private func patched(_ piece: GeoJSON.Piece, of old: Place, editedTo place: Place) throws -> GeoJSON.Piece {
    var own = place
    own.children = []
    let base = latestBase.flatMap { $0.place == old ? $0 : nil } ?? FeaturePatch.Base(old, context)
    latestBase = base
    switch piece {
    case .root(let value): return .root(try FeaturePatch.feature(value, of: base, editedTo: own, context))
    case .feature(let value): return .feature(try FeaturePatch.feature(value, of: base, editedTo: own, context))
    case .member: return piece
    }
  }

  private func finish() throws {
    guard !isSequence else { return }
    if let lone, members.isEmpty { return try json.write(lone) }
    try start()
    json.breakLine()
    try json.end()
    if context.isAbridged || context.isMerging { members = Self.withoutTotals(members) }
    for member in members { try json.write(member.value, key: member.key) }
    try json.end()
  }

  private func add(_ member: JSONValue.Member) {
    guard member.key != "type", member.key != "features", !(context.isMerging && GeoJSON.totals.contains(member.key))
    else { return }
    guard let earlier = memberValues[member.key] else {
      memberValues[member.key] = member.value
      return members.append(member)
    }
    if earlier != member.value {
      context.report(
        .dropped, member.key == "name" ? .gpxMetadata : .geoJSONMembers,
        "a file has room for one '\(member.key.excerpt)'")
    }
  }

  private func write(original value: JSONValue) throws {
    try startFeature()
    try json.write(isSequence ? standingAlone(value.asFeature) : value.asFeature)
  }

  /// Whatever stands in a collection is read as a feature, but a line of a sequence must say that it is one.
  private func standingAlone(_ feature: JSONValue) -> JSONValue {
    guard var members = feature.members else { return feature }
    if GeoJSON.type(feature["type"]) != "Feature" {
      context.report(.repaired, .geoJSONMembers, "a feature did not have the type 'Feature'")
      members.removeAll { $0.key == "type" }
      members.insert(JSONValue.Member("type", .string("Feature")), at: 0)
    }
    if members.contains(where: \.listsFeatures) {
      context.report(.dropped, .geoJSONMembers, "'features' would make a collection of the feature")
      members.removeAll(where: \.listsFeatures)
    }
    return .object(members)
  }

  /// The totals are those of the features that were read, and no longer of those that are written.
  private static func withoutTotals(_ members: [JSONValue.Member]) -> [JSONValue.Member] {
    members.filter { !GeoJSON.totals.contains($0.key) }.map { member in
      guard member.key == "metadata", let inner = member.value.members else { return member }
      return JSONValue.Member(member.key, .object(withoutTotals(inner)))
    }
  }

  private func startFeature() throws {
    if context.type == .geoJSONSequence { try sink.write([GeoJSON.recordSeparator]) }
    guard !isSequence else { return }
    try start()
    json.breakLine()
  }

  private func start() throws {
    guard !isStarted else { return }
    isStarted = true
    try json.startObject()
    try json.write(.string("FeatureCollection"), key: "type")
    try json.startArray(key: "features")
    if let first = lone.take() { try write(original: first) }
  }
}

extension JSONValue.Member {
  fileprivate var listsFeatures: Bool { key == "features" && value.elements != nil }
}
