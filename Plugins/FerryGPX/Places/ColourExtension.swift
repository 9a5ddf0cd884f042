@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces
import FerryXMLKit

/// The extensions in which GPX files customarily have the colours of lines and of waypoints.
enum ColourExtension {
  private static let styleNamespace: String = "http://www.topografix.com/GPX/gpx_style/0/2"
  private static let osmAndNamespace: String = "https://osmand.net"
  /// The colours that Garmin's devices have names for.
  private static let named: [String: String] = [
    "black": "000000", "darkred": "8b0000", "darkgreen": "006400", "darkyellow": "8b8b00", "darkblue": "00008b",
    "darkmagenta": "8b008b", "darkcyan": "008b8b", "lightgray": "d3d3d3", "darkgray": "a9a9a9", "red": "ff0000",
    "green": "00ff00", "yellow": "ffff00", "blue": "0000ff", "magenta": "ff00ff", "cyan": "00ffff", "white": "ffffff",
  ]

  /// Takes a colour out of a place's properties, and gives the extension that has it.
  ///
  /// One in another spelling than `#00ff00` would read back changed, so it stays a property too.
  static func nodes(taking property: Place.ColourProperty, from place: inout Place) -> [Markup.Node] {
    guard let digits = place.colour(property) else { return [] }
    if place[property: property.rawValue] == "#" + digits { place[property: property.rawValue] = nil }
    guard property == .stroke else {
      return [.element(.init(Markup.Name("color", namespace: osmAndNamespace, prefix: "osmand"), text: "#" + digits))]
    }
    func name(_ local: String) -> Markup.Name { Markup.Name(local, namespace: styleNamespace, prefix: "gpx_style") }
    return [.element(.init(name("line"), children: [.element(.init(name("color"), text: digits))]))]
  }

  /// The colour that a value of an extension gives, and whether it would be written back just so.
  static func colour(_ text: String, named name: Markup.Name, of property: Place.ColourProperty) -> (
    text: String, isExact: Bool
  )? {
    let namespace = name.namespace ?? ""
    if name.local == "DisplayColor", namespace.containsBytes(of: "garmin.com") {
      return named[text.trimmed.asciiLowercased].map { ("#" + $0, false) }
    }
    let isOsmAnds = namespace.containsBytes(of: "osmand.net")
    guard name.local == "color", isOsmAnds || namespace.containsBytes(of: "gpx_style") else { return nil }
    // OsmAnd may have an opacity before the colour.
    let all = text.trimmed.trimmingPrefix("#").asciiLowercased
    guard [6, 8].contains(all.count), all.utf8.allSatisfy({ $0.hexDigitValue != nil }) else { return nil }
    let colour = "#" + all.suffix(6)
    return (colour, property == .stroke ? "#" + text == colour : text == colour)
  }
}
