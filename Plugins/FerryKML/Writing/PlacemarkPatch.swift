@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

/// A placemark as its file had it, in which an edit of its place replaces only what has changed.
struct PlacemarkPatch {
  /// A placemark's children in the order of KML's schema. Its geometry comes last.
  private static let order: [String] = [
    "name", "visibility", "open", "author", "link", "address", "AddressDetails", "phoneNumber", "snippet", "Snippet",
    "description", "Camera", "LookAt", "TimeStamp", "TimeSpan", "styleUrl", "Style", "StyleMap", "Region", "Metadata",
    "ExtendedData",
  ]
  private static let geometries: Set<String> = [
    "Point", "LineString", "LinearRing", "Polygon", "Track", "MultiTrack", "MultiGeometry", "GeometryCollection",
  ]
  /// What a geometry has of a place's shape. All else, such as `extrude`, only says how that is shown.
  private static let shapeParts: Set<String> = geometries.union([
    "coordinates", "outerBoundaryIs", "innerBoundaryIs", "when", "coord", "ExtendedData",
  ])
  private static let memberElements: [String: String] = [
    "name": "name", "description": "description", "link": "link", "time": "TimeStamp",
  ]

  private var placemark: Markup.Element
  /// The edited place, written anew.
  private let fresh: Markup.Element

  /// The placemark with the edit. This reports whatever of the place, or of the placemark's rest, will not read back.
  static func placemark(
    _ original: Markup.Element, styled style: PlacemarkStyle?, of old: Place, editedTo place: Place,
    _ context: HandlerContext
  )
    throws -> Markup.Element
  {
    var old = old.withRouteMark
    let wanted = place.fittedToKML(context)
    var new = wanted.withRouteMark
    var patch = PlacemarkPatch(placemark: original, fresh: try element(of: wanted, context))
    for edit in new.valueEdits(since: old) {
      let wasData = patch.replaceValue(by: edit)
      guard edit.isMember, edit.name == "elevation" else {
        if !wasData { patch.add(edit) }
        continue
      }
      // Unless a datum has held the elevation, it is a part of the geometry. There, 0 would mean none.
      if wasData { (old, new) = (old.withoutPointElevation, new.withoutPointElevation) }
      if !wasData, let zero = edit.new, zero.text == "0" { patch.addData(zero) }
    }
    if new.isCache, new.properties != old.properties, original.text.containsBytes(of: KML.listingStart) {
      patch.takeFresh("description")
    }
    if PlacemarkStyle(of: new) != PlacemarkStyle(of: old) { patch.takeFresh("Style") }
    if new.shapes != old.shapes { patch.replaceGeometry() }
    // Times that were made up are marked, and read back as none.
    var meant = wanted
    meant.shapes = try reread(patch.fresh, in: place.folder, styled: nil, context).shapes
    context.reportChanges(from: meant, to: try reread(patch.placemark, in: place.folder, styled: style, context)) { _ in
      "the edited placemark has no room for that"
    }
    return patch.placemark
  }

  /// Changes or removes a value that stands in the extended data, or in an element such as `address`.
  ///
  /// - Returns: `false` if the old value is not there.
  private mutating func replaceValue(by edit: Place.ValueEdit) -> Bool {
    if edit.name == "id", let old = edit.old, placemark[attribute: "id"] == old.text {
      placemark[attribute: "id"] = nil
    }
    let slots = placemark.valueSlots()
    guard let index = edit.index(among: slots.map { ($0.name, $0.text.withoutTextMark) }) else { return false }
    let slot = slots[index]
    // The folder that it now stands in says it.
    let isMove = edit.isMember && edit.name == "folder"
    let text = isMove ? nil : edit.text(replacing: slot.text)?.shownAsText
    placemark.replaceNode(at: slot.path[...]) { element in
      guard let text else { return nil }
      guard let value = element.children.firstIndex(where: { $0.element?.name.local == "value" }) else {
        return Markup.Element(element.name, attributes: element.attributes, text: text)
      }
      var data = element
      data.replaceNode(at: [value]) { Markup.Element($0.name, attributes: $0.attributes, text: text) }
      return data
    }
    return true
  }

  private mutating func add(_ edit: Place.ValueEdit) {
    if edit.isMember, let element = Self.memberElements[edit.name] {
      takeFresh(element)
      guard edit.name == "link", edit.new?.text.isHarmlessLink == false else { return }
    }
    if let new = edit.new, !edit.isMember || edit.name != "folder" { addData(new) }
  }

  private mutating func addData(_ value: Place.Property) {
    let text = Markup.Element("value", text: value.text.shownAsText)
    let datum = Markup.Element("Data", attributes: [Markup.Attribute("name", value.name)], children: [.element(text)])
    var data = placemark.child("ExtendedData") ?? Markup.Element("ExtendedData")
    let place = data.children.lastIndex { $0.element?.name.local == "Data" }.map { $0 + 1 } ?? 0
    data.children.insert(.element(datum), at: place)
    set("ExtendedData", to: data)
  }

  private mutating func takeFresh(_ name: String) { set(name, to: fresh.child(name)) }

  private mutating func replaceGeometry() {
    func isGeometry(_ node: Markup.Node) -> Bool {
      node.element.map { Self.geometries.contains($0.name.local) } ?? false
    }
    let old = placemark.children.first(where: isGeometry)?.element
    let new = fresh.children.first(where: isGeometry)?.element
    placemark.children.removeAll(where: isGeometry)
    if let new { placemark.children.append(.element(old.map { Self.graft(new, onto: $0) } ?? new)) }

    // The arrays of a line's points stand in the placemark's own data.
    let arrays = fresh.elements.filter { $0.name.local == "ExtendedData" }.flatMap(\.children).filter(\.hasArrays)
    var data = placemark.child("ExtendedData") ?? Markup.Element("ExtendedData")
    guard !arrays.isEmpty || data.children.contains(where: \.hasArrays) else { return }
    for index in data.children.indices.reversed() where data.children[index].hasArrays {
      data.replaceNode(at: [index]) { schema in
        var rest = schema
        rest.children.removeAll { $0.element?.name.local == "SimpleArrayData" }
        return rest.elements.isEmpty ? nil : rest
      }
    }
    data.children += arrays
    set("ExtendedData", to: data)
  }

  /// The new geometry, with all that an old one of its kind says about how it is shown.
  private static func graft(_ new: Markup.Element, onto old: Markup.Element) -> Markup.Element {
    func isOfShape(_ node: Markup.Node) -> Bool { node.element.map { shapeParts.contains($0.name.local) } ?? false }
    let newParts = new.children.filter(isOfShape).compactMap(\.element)
    guard new.name.local == old.name.local, !newParts.isEmpty else { return new }
    let oldParts = old.children.filter(isOfShape).compactMap(\.element)
    let parts = oldParts.count == newParts.count ? zip(newParts, oldParts).map(graft) : newParts
    var grafted = old
    let place = old.children.firstIndex(where: isOfShape) ?? old.children.count
    grafted.children.removeAll(where: isOfShape)
    grafted.children.insert(contentsOf: parts.map(Markup.Node.element), at: place)
    // A track has angles for each of its points, which would now belong to others.
    if oldParts.count != newParts.count { grafted.children.removeAll { $0.element?.name.local == "angles" } }
    return grafted
  }

  /// Replaces or removes the first child of a name, or adds one where the schema has it.
  private mutating func set(_ name: String, to element: Markup.Element?) {
    if let index = placemark.children.firstIndex(where: { $0.element?.name.local == name }) {
      return placemark.replaceNode(at: [index]) { _ in element }
    }
    guard let element else { return }
    let earlier = Self.order.prefix { $0 != name }
    let last = placemark.children.lastIndex { $0.element.map { earlier.contains($0.name.local) } ?? false }
    placemark.children.insert(.element(element), at: last.map { $0 + 1 } ?? 0)
  }

  static func reread(
    _ placemark: Markup.Element, in folder: [String], styled style: PlacemarkStyle?, _ context: HandlerContext
  ) throws
    -> Place
  {
    let rest = RecordRest(glossary: KML.topic)
    let source = try document(context) { xml, _ in try xml.write([.element(placemark)]) }
    var xml = try XMLClaims(source, as: KML.format, rest: rest, context.muted)
    _ = try xml.next()
    xml.enter()
    _ = try xml.next()
    xml.startPaths()
    var reader = Placemark(rest: rest, context: nil)
    try reader.read(&xml)
    var place = reader.finish(in: folder, styled: style)
    place.remember(nil, holding: rest.takeFields())
    return place
  }

  /// A place as the element that it is written as.
  private static func element(of place: Place, _ context: HandlerContext) throws -> Markup.Element {
    let source = try document(context) { try $0.writePlacemark(place, to: $1, context.muted) }
    var xml = try XMLReader(source, as: KML.format, context.muted)
    _ = try xml.nextElement { _ in }
    _ = try xml.nextElement { _ in }
    return try xml.readElement()
  }

  private static func document(_ context: HandlerContext, with content: (inout XMLWriter, ByteSink) throws -> Void)
    throws -> ByteSource
  {
    let spool = Spool()
    let sink = ByteSink(push: spool.write)
    var xml = XMLWriter(namespace: KML.namespace)
    try xml.startDocument(root: "kml")
    try xml.attributes([KML.extensionDeclaration])
    xml.assume(KML.extensionDeclaration)
    try content(&xml, sink)
    xml.endDocument(root: "kml")
    try xml.flush(to: sink, context.muted)
    try sink.close()
    return spool.source()
  }
}

extension Place {
  /// The place with the datum that tells a route from a track among its properties.
  fileprivate var withRouteMark: Place {
    var place = self
    if shapes.contains(where: { if case .route = $0 { true } else { false } }) {
      place.properties.append(KML.routeMark)
    }
    return place
  }
}

extension Markup.Node {
  fileprivate var hasArrays: Bool { element?.elements.contains { $0.name.local == "SimpleArrayData" } ?? false }
}
