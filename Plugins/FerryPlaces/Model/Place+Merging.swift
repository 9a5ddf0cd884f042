import FerryKit

// A cache is one by its code, and a child by its name and its parent's code.
extension Place {
  /// The cache that it is, or that it is a child of.
  public var kinship: Kinship? {
    guard !properties.isEmpty else { return nil }
    if let code = code(under: Self.cacheCodeProperty) { return .head(code) }
    return code(under: Self.parentCodeProperty).map(Kinship.dependent)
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
      return [self]
    }
    return [key]
  }

  /// The first place, with the values that later ones have. Each value that they replace is reported.
  public func merged(with later: [Place], _ context: HandlerContext) -> Place {
    let edits = later.filter { $0 != self }
    guard !edits.isEmpty else { return self }
    var result = self
    for edit in edits { result.takeValues(of: edit) }
    let kept = Set(result.fields)
    for field in ([self] + edits).flatMap(\.fields).withoutRepeats where !kept.contains(field) {
      let older = RecordField(field.name, field.facet, field.value, title: "older \(field.title)")
      context.report(.dropped, older, "another copy of it differs in its \(field.name)")
    }
    return result
  }

  private mutating func takeValues(of edit: Place) {
    name = edit.name ?? name
    summary = edit.summary ?? summary
    link = edit.link ?? link
    symbol = edit.symbol ?? symbol
    time = edit.time ?? time
    if !edit.folder.isEmpty { folder = edit.folder }
    if !edit.shapes.isEmpty { shapes = edit.shapes }
    let places = Dictionary(zip(properties.map(\.name), 0...)) { first, _ in first }
    for property in edit.properties {
      if let index = places[property.name] { properties[index] = property } else { properties.append(property) }
    }
  }

  private func code(under name: String) -> String? { self[property: name]?.trimmed.nonBlank?.asciiUppercased }
}
