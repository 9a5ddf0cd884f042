@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension GPX.Record {
  /// Parts of the namespaces whose extensions spell any position as plain numbers.
  private static let knownNamespaces: [String] = [
    "garmin.com/xmlschemas", "groundspeak.com", "gsak.net", "gpx_style", "osmand.net", "cluetrust.com",
    OwnExtension.namespace,
  ]
  /// Where Garmin keeps a position in a code of its own, or as a street address.
  private static let codedNames: Set<String> = ["Subclass", "StreetAddress"]

  /// The record without the texts that tell a position in the areas, and without what Ferry cannot see into.
  func screened(for areas: [HiddenArea], _ context: HandlerContext) -> GPX.Record {
    let screened = keeping { text in
      !areas.areMentioned(in: [text])
    } extensions: { markup in
      Self.known(in: markup).screened(for: areas)
    }
    context.reportChanges(from: self, to: screened) { _ in Hider.reason }
    return screened
  }

  /// The elements in which Ferry knows all the names.
  private static func known(in markup: Markup) -> Markup {
    func isAllKnown(_ markup: Markup) -> Bool {
      var isAllKnown = true
      markup.forEachValue { name, text in isAllKnown = isAllKnown && isKnown(name, holding: text) }
      return isAllKnown
    }
    if !markup.hasRemarks, isAllKnown(markup) { return markup }
    return Markup(markup.elements.map { .element($0.withoutRemarks) }.filter { isAllKnown(Markup([$0])) })
  }

  private static func isKnown(_ name: Markup.Name, holding text: String) -> Bool {
    if Points.Reading(named: name.local) != nil, text.isDecimal { return true }
    // An attribute has no namespace, and GPX's own elements none but that of the file.
    guard let namespace = name.namespace else { return text.isDecimal || knownAttributes.contains(name.local) }
    return !codedNames.contains(name.local) && knownNamespaces.contains(where: namespace.containsBytes)
  }

  private static let knownAttributes: Set<String> = [
    "key", "id", "available", "archived", "html", "encoded", "inc", "ref",
  ]
}
