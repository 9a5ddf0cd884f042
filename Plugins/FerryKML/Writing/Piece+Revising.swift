@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension KML.Piece {
  /// The elements that a place shows, or that only say how things look. Hiding takes all others out of a file.
  fileprivate static let seenElements: Set<String> = [
    "Placemark", "name", "description", "link", "address", "phoneNumber", "TimeStamp", "TimeSpan", "when", "begin",
    "end",
    "ExtendedData", "Data", "value", "SchemaData", "SimpleData", "SimpleArrayData", "Point", "LineString", "LinearRing",
    "Polygon", "Track", "MultiTrack", "MultiGeometry", "outerBoundaryIs", "innerBoundaryIs", "coordinates", "coord",
    "extrude", "tessellate", "altitudeMode", "interpolate", "drawOrder", "visibility", "open", "balloonVisibility",
    KML.literalsElement.local,
  ]
  /// Those that stay whole, unless they tell a hidden position.
  fileprivate static let testedElements: Set<String> = [
    "Style", "StyleMap", "CascadingStyle", "styleUrl", "Schema", "name", "description", "link", "snippet", "Snippet",
    "displayName",
  ]

  /// What would be read of the part of the piece that tells nothing of the areas.
  func screened(asRead: Place, for areas: [HiddenArea], _ context: HandlerContext) throws -> Place? {
    switch self {
    case .end: return asRead
    case .root(let tag, let namespace, let entry, let hasSiblings):
      let name = entry.flatMap { areas.areMentioned(in: [$0]) ? nil : $0 }
      let root = KML.Piece.root(
        tag.withAttributes(screenedFor: areas), namespace: namespace, entry: name, hasSiblings: hasSiblings)
      return .header(root, holding: asRead.fields.harmless(in: areas))
    case .start(let tag):
      return .header(
        KML.Piece.start(tag.withAttributes(screenedFor: areas)), holding: asRead.fields.harmless(in: areas))
    case .folderName(_, let name): return areas.areMentioned(in: [name]) ? nil : asRead
    case .file: return nil
    case .markup(let markup):
      let elements = markup.elements.compactMap { $0.screened(for: areas) }
      return elements.map(Markup.Node.element) == markup.nodes ? asRead : nil
    case .placemark(let markup, let folder, var uses):
      let harmless = uses.elements.compactMap { $0.screened(for: areas) }
      // The colours of a style that goes are then written into the placemark.
      if harmless.count < uses.elements.count { uses.style = nil }
      uses.elements = harmless
      guard let element = markup.elements.first?.screened(for: areas) else { return nil }
      let path = folder.filter { !areas.areMentioned(in: [$0]) }
      var place = try PlacemarkPatch.reread(element, in: path, styled: uses.style, context)
      let rest = place.fields.filter { KML.ownFacets.contains($0.facet) }
      // An impossible position, or a value of no point, is in the file and not in the place.
      guard
        !rest.contains(where: { $0.topic?.name == "position" || $0.topic?.name.hasPrefix(KML.surplusMark) == true })
      else { return nil }
      place.remember(KML.Piece.placemark(Markup([.element(element)]), folder: path, uses: uses), holding: rest)
      return place
    }
  }

  /// The piece with the times of an overlay or a tour moved.
  func shifted(by seconds: TimeInterval) -> KML.Piece {
    guard seconds != 0, case .markup(let markup) = self else { return self }
    return .markup(Markup(markup.nodes.map { node in node.element.map { .element($0.shifted(by: seconds)) } ?? node }))
  }
}

extension Markup.Element {
  fileprivate func screened(for areas: [HiddenArea]) -> Markup.Element? {
    if KML.Piece.testedElements.contains(name.local) {
      var texts: [String] = []
      Markup([.element(self)]).forEachValue { texts.append($1) }
      return areas.areMentioned(in: texts) ? nil : withoutRemarks
    }
    guard KML.Piece.seenElements.contains(name.local) else { return nil }
    var element = withAttributes(screenedFor: areas)
    element.attributes.removeAll { !$0.name.isDeclaration && !["id", "name", "schemaUrl"].contains($0.name.local) }
    element.children = children.filter { !$0.isRemark }.compactMap { node in
      guard case .text(let text) = node else { return node.element?.screened(for: areas).map(Markup.Node.element) }
      // The positions of a shape are the place's own, and are cut with that.
      return name.local.hasPrefix("coord") || !areas.areMentioned(in: [text]) ? node : nil
    }
    // Data that has lost its name would still be read.
    let isNameless = self[attribute: "name"] != nil && element[attribute: "name"] == nil
    return isNameless ? nil : element
  }

  fileprivate func withAttributes(screenedFor areas: [HiddenArea]) -> Markup.Element {
    var element = self
    let going = areas.giveaways(among: attributes.map { $0.name.isDeclaration ? "" : $0.value })
    element.attributes = attributes.removing(at: going)
    return element
  }

  fileprivate func shifted(by seconds: TimeInterval) -> Markup.Element {
    var element = self
    if ["when", "begin", "end"].contains(name.local) {
      element.text = text.shiftingTime(by: seconds)
    } else {
      element.children = children.map { node in node.element.map { .element($0.shifted(by: seconds)) } ?? node }
    }
    return element
  }
}

extension [RecordField] {
  fileprivate func harmless(in areas: [HiddenArea]) -> [RecordField] {
    removing(at: areas.giveaways(among: map { $0.value.text ?? "" }))
  }
}
