@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// A feature as its file had it, in which an edit of its place replaces only what has changed.
struct FeaturePatch {
  /// A place as it was read, with what is worked out from all its points. The parts of a line that was cut share one.
  final class Base {
    let place: Place
    /// What fitting does to both the old and the new place is no edit.
    fileprivate let fitted: Place
    fileprivate var featureOfShapes: JSONValue?

    init(_ place: Place, _ context: HandlerContext) {
      self.place = place
      fitted = place.fittedToGeoJSON(context.muted)
    }
  }

  private var members: [JSONValue.Member]
  private var properties: [JSONValue.Member]
  private let context: HandlerContext

  /// The feature with the edit. This reports whatever of the place, or of the feature's rest, will not read back.
  static func feature(_ original: JSONValue, of base: Base, editedTo place: Place, _ context: HandlerContext) throws
    -> JSONValue
  {
    var patch = FeaturePatch(original.asFeature, context)
    var old = base.fitted
    // What fitting costs the edit shows when the feature is read back.
    var new = place.fittedToGeoJSON(context.muted)
    for edit in new.valueEdits(since: old) {
      guard edit.isMember, edit.name == "elevation" else {
        patch.apply(edit)
        continue
      }
      // Unless a property has held the elevation, it is a part of the geometry.
      guard edit.index(among: patch.namedTexts) != nil else { continue }
      patch.apply(edit)
      (old, new) = (old.withoutPointElevation, new.withoutPointElevation)
    }
    if new.shapes != old.shapes {
      let before = try base.featureOfShapes ?? patch.featureOfShapes(of: old)
      base.featureOfShapes = before
      try patch.replaceShapes(before, with: new)
    }
    let feature = patch.feature
    context.reportChanges(from: place, to: try Place(feature: feature)) { _ in
      "the edited feature has no room for that"
    }
    return feature
  }

  private init(_ feature: JSONValue, _ context: HandlerContext) {
    members = feature.members ?? []
    properties = feature["properties"]?.members ?? []
    self.context = context
  }

  private var namedTexts: [(name: String, text: String)] { properties.map { ($0.key, $0.value.text) } }

  private var feature: JSONValue {
    var members = members
    if !properties.isEmpty || members[key: "properties"]?.members != nil {
      members[key: "properties"] = .object(properties)
    }
    return .object(members)
  }

  private mutating func apply(_ edit: Place.ValueEdit) {
    if let index = edit.index(among: namedTexts) {
      guard let value = value(of: edit, replacing: properties[index].value) else {
        _ = properties.remove(at: index)
        return
      }
      properties[index].value = value
    } else if edit.name == "id", let id = members[key: "id"], id.text == edit.old?.text {
      members[key: "id"] = value(of: edit, replacing: id)
    } else if let new = edit.new {
      // A blank value has been read as none, and its key is there.
      let blank = properties.firstIndex {
        $0.key == new.name && ($0.value == .null || (edit.isMember && $0.value.text.nonBlank == nil))
      }
      properties.replaceSubrange(
        blank.map { $0..<$0 + 1 } ?? properties.endIndex..<properties.endIndex,
        with: [JSONValue.Member(new.name, new.jsonValue(context))])
    }
  }

  /// A number stays a number.
  private func value(of edit: Place.ValueEdit, replacing old: JSONValue) -> JSONValue? {
    guard let text = edit.text(replacing: old.text) else { return nil }
    if case .number = old, let number = JSONValue.Number(spelling: text) { return .number(number) }
    return edit.new?.jsonValue(context)
  }

  private mutating func replaceShapes(_ before: JSONValue, with new: Place) throws {
    let after = try featureOfShapes(of: new)
    var geometry = members[key: "geometry"]?.members ?? []
    for key in ["type", "coordinates", "geometries", "bbox"] { geometry[key: key] = after["geometry"]?[key] }
    members[key: "geometry"] = new.shapes.isEmpty ? .null : .object(geometry)
    members[key: "bbox"] = nil
    let (oldValues, newValues) = (before["properties"], after["properties"])
    let kind = newValues?[GeoJSON.kindProperty]
    if kind != oldValues?[GeoJSON.kindProperty] { properties[key: GeoJSON.kindProperty] = kind }
    replaceArrays(
      oldValues?[GeoJSON.vertexProperty]?.members ?? [], with: newValues?[GeoJSON.vertexProperty]?.members ?? [])
  }

  /// Each array of the vertices' values keeps its name and its place.
  private mutating func replaceArrays(_ old: [JSONValue.Member], with new: [JSONValue.Member]) {
    var nested = properties[key: GeoJSON.vertexProperty]?.members ?? []
    for key in (old + new).map(\.key).withoutRepeats {
      func isItsArray(_ member: JSONValue.Member) -> Bool {
        // An array that is called as a column would be, but holds something else, is written with a mark.
        let isOfColumn =
          Points.column(named: member.key) == Points.column(named: key) || key.hasSuffix(":" + member.key)
        return member.value.elements != nil && isOfColumn
      }
      let inner = nested.first(where: isItsArray)?.key
      let outer = properties.first(where: isItsArray)?.key
      guard old[key: key] != new[key: key] || (inner ?? outer) == nil else { continue }
      if inner == nil, let outer {
        properties[key: outer] = new[key: key]
      } else {
        nested[key: inner ?? key] = new[key: key]
      }
    }
    properties[key: GeoJSON.vertexProperty] = nested.isEmpty ? nil : .object(nested)
  }

  /// A feature that has nothing but a place's shapes, as it would be written anew.
  private func featureOfShapes(of place: Place) throws -> JSONValue {
    let spool = Spool()
    let sink = ByteSink(push: spool.write)
    var writer = JSONWriter(sink)
    try writer.writeFeature(Place(shapes: place.shapes), context)
    try sink.close()
    var reader = try JSONReader(spool.source(), context.muted)
    return try reader.readValue()
  }
}

extension Place {
  init(feature: JSONValue) throws {
    let rest = RecordRest(glossary: GeoJSON.topic)
    self = try Feature(feature, rest: rest, context: nil).place
    remember(nil, holding: rest.takeFields())
  }
}

extension JSONValue {
  /// A feature as it is, or a bare geometry inside one.
  var asFeature: JSONValue {
    guard GeoJSON.geometryTypes.contains(GeoJSON.type(self["type"])) else { return self }
    return .object([Member("type", .string("Feature")), Member("properties", .null), Member("geometry", self)])
  }
}

extension [JSONValue.Member] {
  /// The value of the first member with a key. Setting it keeps the member's place.
  fileprivate subscript(key key: String) -> JSONValue? {
    get { first { $0.key == key }?.value }
    set {
      let place = firstIndex { $0.key == key }.map { $0..<$0 + 1 } ?? endIndex..<endIndex
      replaceSubrange(place, with: newValue.map { [JSONValue.Member(key, $0)] } ?? [])
    }
  }
}
