import FerryKit

/// Reads a file a feature at a time.
enum CollectionReader {
  @Sendable static func read(_ source: ByteSource, _ context: HandlerContext, _ emit: (Place) throws -> Void) throws {
    var json = try JSONReader(source, format: "GeoJSON", context)
    guard try json.enterObject() else { throw TransferError(.malformed, "the GeoJSON is no object", line: json.line) }
    let rest = RecordRest(glossary: GeoJSON.topic)
    var members: [JSONValue.Member] = []
    var hasFeatures = false
    while let key = try json.nextKey() {
      context.location.line = json.line
      guard key == "features", try json.enterArray() else {
        members.append(JSONValue.Member(key, try json.readValue()))
        try checkReferenceSystem(in: .object(members.suffix(1)))
        continue
      }
      hasFeatures = true
      // Members that come first go first, so that each file of a split has them.
      try send(&members, rest, emit)
      while try json.nextElement() {
        context.location.line = json.line
        // In a statement of its own, the JSON is let go of before the place goes on.
        let place = try place(of: json.readValue(), isRoot: false, rest, context)
        try emit(place)
      }
    }
    try json.finish()
    let type = JSONValue.object(members)["type"]?.string ?? ""
    if hasFeatures || type == "FeatureCollection" { return try send(&members, rest, emit) }
    guard type == "Feature" || GeoJSON.geometryTypes.contains(type) else {
      throw TransferError(.malformed, "the JSON is no feature collection, feature or geometry", line: 1)
    }
    context.location.line = 1
    try emit(place(of: .object(members), isRoot: true, rest, context))
  }

  private static func place(of value: JSONValue, isRoot: Bool, _ rest: RecordRest, _ context: HandlerContext) throws
    -> Place
  {
    try checkReferenceSystem(in: value)
    try value["geometry"].map(checkReferenceSystem)
    let keepsOriginal = context.mayArrive(.geoJSONMembers)
    var feature = try Feature(value, rest: rest, context: keepsOriginal ? nil : context)
    let original: GeoJSON.Piece = isRoot ? .root(value) : .feature(value)
    feature.place.remember(keepsOriginal ? original : nil, holding: rest.takeFields())
    return feature.place
  }

  private static func send(_ members: inout [JSONValue.Member], _ rest: RecordRest, _ emit: (Place) throws -> Void)
    throws
  {
    for member in members {
      rest.claim(.object([member])) { $0.discardFormalities() }
      try emit(.header(GeoJSON.Piece.member(member), holding: rest.takeFields()))
    }
    members = []
  }

  /// Files from before RFC 7946 may name another system than WGS 84.
  private static func checkReferenceSystem(in object: JSONValue) throws {
    guard let system = object["crs"]?["properties"] else { return }
    let name = system["name"]?.string ?? system["href"]?.string ?? system["code"].map { "EPSG:\($0.text)" } ?? ""
    guard !["CRS84", ":4326", "/4326", ":4979", "CRS84h"].contains(where: name.hasSuffix) else { return }
    throw TransferError(
      .malformed, "the positions are in the reference system '\(name.excerpt)', not in degrees of WGS 84",
      advice: "reproject the file first, as with ogr2ogr -t_srs EPSG:4326")
  }
}
