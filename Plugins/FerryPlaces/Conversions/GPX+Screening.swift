import FerryKit
import FerryXMLKit

extension GPX.Record {
  /// Parts of the namespaces whose extensions spell any position as plain numbers.
  private static let knownNamespaces: [String] = [
    "garmin.com/xmlschemas", "groundspeak.com", "gsak.net", "gpx_style", "osmand.net", "cluetrust.com",
    OwnExtension.namespace,
  ]
  /// Where Garmin keeps a position in a code of its own, or as a street address.
  private static let codedNames: Set<String> = ["Subclass", "StreetAddress"]

  /// The record without the texts that tell a position in the circles, and without what Ferry cannot see into.
  func screened(for circles: [GeoCircle]) -> GPX.Record {
    keeping { text in
      !circles.areMentioned(in: [text])
    } extensions: { markup in
      var texts: [String] = []
      var isKnown = true
      markup.forEachValue { name, text in
        texts.append(text)
        isKnown = isKnown && Self.isKnown(name, holding: text)
      }
      return isKnown && !circles.areMentioned(in: texts)
    }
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
