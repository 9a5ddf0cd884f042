import FerryBasics
@_spi(Plugins) import FerryKit

// A cache is one by its code, and a child by its name and its parent's code.
@_spi(Plugins) extension Place: MergeableRecord {
  /// The cache that it is, or that it is a child of.
  public var kinship: Kinship? {
    guard !properties.isEmpty else { return nil }
    if let code = code(under: Self.cacheCodeProperty) { return .head(code) }
    return code(under: Self.parentCodeProperty).map(Kinship.dependent)
  }

  /// The name and the position of a single point that is neither.
  public var keyAcrossTypes: String? {
    guard kinship == nil, shapes.count <= 1, lines.isEmpty, laps.isEmpty else { return nil }
    return Gist(name: name, coordinate: coordinate).waypointKey
  }

  /// What its file had besides, so that places which differ in that stay apart. A row of a table has none.
  public var distinctions: [String: String] {
    guard kinship == nil, !original.rest.isEmpty else { return [:] }
    return ["rest": String(original.rest.hashValue)]
  }

  /// The place itself or, for a cache or its child, a place that has only what that is known by.
  public var mergeKeys: [Place] {
    var key = Place(name: nil)
    if let code = code(under: Self.cacheCodeProperty) {
      key.properties = [Property(Self.cacheCodeProperty, code)]
    } else if let parent = code(under: Self.parentCodeProperty), name != nil {
      key.name = name
      key.properties = [Property(Self.parentCodeProperty, parent)]
    } else {
      return [withoutRest]
    }
    return [key]
  }

  /// The first place, with the values that later ones have. Each value that they replace is reported.
  public func merged(with later: [Place], _ context: HandlerContext) -> Place {
    let edits = later.filter { $0 != self }
    guard !edits.isEmpty else { return self }
    var result = self
    for edit in edits { result.takeValues(of: edit) }
    let posted = result[property: Self.postedPositionProperty].flatMap { try? Coordinate(parsing: $0) }
    let fields = ([self] + edits).flatMap(\.fields).filter { $0.value != posted?.fieldValue }
    context.reportReplaced(fields, in: result, as: "conflicting", by: "another copy of it")
    return result
  }

  private mutating func takeValues(of edit: Place) {
    name = edit.name ?? name
    summary = edit.summary ?? summary
    link = edit.link ?? link
    symbol = edit.symbol ?? symbol
    time = edit.time ?? time
    if !edit.folder.isEmpty { folder = edit.folder }
    if isCache, let posted = coordinate, edit.coordinate ?? posted != posted {
      // The posted position marks the other as solved. It stays so if the listing comes again.
      let known = self[property: Self.postedPositionProperty]
      guard known.flatMap({ try? Coordinate(parsing: $0) }) != edit.coordinate else { return takeProperties(of: edit) }
      if known == nil { self[property: Self.postedPositionProperty] = posted.description }
    }
    if !edit.shapes.isEmpty { shapes = edit.shapes }
    takeProperties(of: edit)
  }

  private mutating func takeProperties(of edit: Place) {
    let places = Dictionary(zip(properties.map(\.name), 0...)) { first, _ in first }
    for property in edit.properties {
      if let index = places[property.name] { properties[index] = property } else { properties.append(property) }
    }
  }

  private func code(under name: String) -> String? { self[property: name]?.trimmed.nonBlank?.asciiUppercased }
}
