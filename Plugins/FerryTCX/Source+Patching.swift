@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension TCX.Source {
  /// The element with the edits of its legs, unless it cannot become them. This reports whatever will not read back.
  func markup(editedTo places: [Place], keys: UniqueKeys, _ context: HandlerContext) throws -> Markup? {
    var patches = places.compactMap { LegPatch(editedTo: $0, keys: keys, context) }[...]
    guard patches.count == legCount, var element = markup.elements.first else { return nil }
    Self.patch(&element, with: &patches, startingAt: places[0].laps.first?.start)
    let patched = Markup([.element(element)])
    for (wanted, found) in zip(places, try reread(patched, context)) {
      context.reportChanges(from: wanted.withoutRest, to: found.withoutRest) { _ in
        "the edited TCX file has no room for that"
      }
    }
    return patched
  }

  /// Goes through the element as the reader does.
  private static func patch(
    _ element: inout Markup.Element, with patches: inout ArraySlice<LegPatch>, startingAt start: Date?
  ) {
    if TCX.legElements.contains(element.name.local) {
      var leg = patches.popFirst()
      leg?.patch(&element)
    } else if TCX.legContainers.contains(element.name.local) {
      if element.name.local == "MultiSportSession", let start {
        element.set(Timestamp.exactText(of: start), at: ["Id"])
      }
      element.children = element.children.map { node in
        guard var child = node.element else { return node }
        patch(&child, with: &patches, startingAt: start)
        return .element(child)
      }
    }
  }

  private func reread(_ markup: Markup, _ context: HandlerContext) throws -> [Place] {
    let spool = Spool()
    let sink = ByteSink(push: spool.write)
    let sections = Sections(sink, context.muted)
    try sections.add(to: section) { xml, _ in try xml.write(markup) }
    try sections.finish()
    try sink.close()
    var places: [Place] = []
    try DatabaseReader.read(spool.source(), context.muted) { if !$0.isHeader { places.append($0) } }
    return places
  }
}
