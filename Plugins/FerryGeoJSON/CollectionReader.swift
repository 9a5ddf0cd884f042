@_spi(Plugins) import FerryKit

/// Reads a file a feature at a time.
enum CollectionReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var json = try JSONReader(source, format: "GeoJSON", context)
    let rest = RecordRest(glossary: GeoJSON.topic)
    var hasText = false
    while try json.nextText() {
      hasText = true
      guard try json.enterArray() else {
        try readObject(&json, isRoot: true, rest, context, emit)
        continue
      }
      while try json.nextElement() { try readObject(&json, isRoot: false, rest, context, emit) }
    }
    // A sequence of no features has no text at all.
    guard hasText || [.geoJSONLines, .geoJSONSequence].contains(context.type) else {
      throw TransferError(.malformed, "the file is empty")
    }
  }

  /// Reads a collection, a feature or a geometry.
  private static func readObject(
    _ json: inout JSONReader, isRoot: Bool, _ rest: RecordRest, _ context: HandlerContext,
    _ emit: (Place) throws -> Void
  ) throws {
    guard try json.enterObject() else { throw TransferError(.malformed, "the GeoJSON is no object", line: json.line) }
    let firstLine = json.line
    var members: [JSONValue.Member] = []
    var hasFeatures = false
    var hasEmptyList = false
    while let key = try json.nextKey() {
      context.location.line = json.line
      guard key == "features", JSONValue.object(members)["geometry"] == nil, try json.enterArray() else {
        let member = JSONValue.Member(key, try json.readValue())
        try checkReferenceSystem(in: .object([member]), context)
        members.append(member)
        try context.check(members.count, against: .recordValues)
        continue
      }
      while try json.nextElement() {
        // Members that come first go first, so that each file of a split has them.
        if !hasFeatures { try send(&members, rest, context, emit) }
        hasFeatures = true
        context.location.line = json.line
        // In a statement of its own, the JSON is let go of before the place goes on.
        let place = try place(of: json.readValue(), isRoot: false, rest, context)
        try emit(place)
      }
      // A feature is one, whatever other members it has.
      hasEmptyList = !hasFeatures
    }
    let type = GeoJSON.type(JSONValue.object(members)["type"])
    if hasFeatures || type == "FeatureCollection" || (hasEmptyList && type != "Feature") {
      return try send(&members, rest, context, emit)
    }
    guard type == "Feature" || GeoJSON.geometryTypes.contains(type) else {
      throw TransferError(.malformed, "the JSON is no feature collection, feature or geometry", line: firstLine)
    }
    context.location.line = firstLine
    try emit(place(of: .object(members), isRoot: isRoot, rest, context))
  }

  private static func place(of value: JSONValue, isRoot: Bool, _ rest: RecordRest, _ context: HandlerContext) throws
    -> Place
  {
    // That of the root has been checked as one of its members.
    try checkReferenceSystem(in: value, isRoot ? nil : context)
    try value["geometry"].map { try checkReferenceSystem(in: $0, context) }
    let keepsOriginal = context.mayArrive(.geoJSONMembers)
    var feature = try context.doubting { try Feature(value, rest: rest, context: context) }
    let original: GeoJSON.Piece = isRoot ? .root(value) : .feature(value)
    feature.place.remember(keepsOriginal ? original : nil, holding: rest.takeFields())
    return feature.place
  }

  private static func send(
    _ members: inout [JSONValue.Member], _ rest: RecordRest, _ context: HandlerContext, _ emit: (Place) throws -> Void
  )
    throws
  {
    for member in members {
      if member.key == "name", let title = member.value.string?.nonBlank {
        try emit(.header(titled: title, GeoJSON.Piece.member(member)))
        continue
      }
      rest.claim(.object([member])) { $0.discardFormalities() }
      try emit(.header(GeoJSON.Piece.member(member), holding: rest.takeFields()))
    }
    members = []
  }

  /// Files from before RFC 7946 may name another system than WGS 84.
  private static func checkReferenceSystem(in object: JSONValue, _ context: HandlerContext?) throws {
    guard let system = object["crs"]?["properties"] else { return }
    let name = system["name"]?.string ?? system["href"]?.string ?? system["code"].map { "EPSG:\($0.text)" } ?? ""
    guard !["CRS84", ":4326", "/4326", ":4979", "CRS84h"].contains(where: name.hasSuffix) else { return }
    // The degrees of Europe, North America, Australia, New Zealand, Japan and South America.
    let nearSystems = ["4258", "4937", "4269", "CRS83", "4617", "4283", "7844", "4167", "6668", "4674"]
    if nearSystems.contains(where: { name.hasSuffix(":" + $0) || name.hasSuffix("/" + $0) }) {
      let detail = "degrees in '\(name.excerpt)' were taken as WGS 84, from which they differ by a metre or two"
      context?.doubting { context?.report(.approximated, .coordinate, detail) }
      return
    }
    throw TransferError(
      .malformed, "the positions are in the reference system '\(name.excerpt)', not in degrees of WGS 84",
      advice: "reproject the file first, as with ogr2ogr -t_srs EPSG:4326")
  }
}
