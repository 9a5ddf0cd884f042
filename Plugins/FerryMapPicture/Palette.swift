@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// The colours of lines that have none of their own.
enum Palette {
  static let paper: String = "#f7f6f1"
  static let ink: String = "#26323a"
  /// Each is far from those before it, and dark enough for the paper.
  private static let colours: [String] = [
    "#d1495b", "#00798c", "#e08e0b", "#6a4c93", "#3f8f29", "#2456d6", "#e7298a", "#8c510a", "#00b3a4", "#1b2a5e",
    "#a6a000", "#ff5a1f", "#a23bec", "#0b5d2e", "#5aa9e6", "#7a0c2e", "#f08cb0", "#6b7280", "#7ac943", "#c49a6c",
    "#c000c0", "#4d4d00", "#9b8cf2", "#111111",
  ]

  static func colour(_ number: Int) -> String { colours[number % colours.count] }
}

/// How a point is drawn. A cache has the colour and the first letter of its type.
struct Marker: Hashable {
  /// By a word in the type's name, in the colours that geocachers know.
  private static let cacheTypes: KeyValuePairs<String, (letter: String, colour: String)> = [
    "traditional": ("T", "#02874d"), "multi": ("M", "#e98300"), "unknown": ("?", "#12508c"),
    "mystery": ("?", "#12508c"),
    "letterbox": ("L", "#12508c"), "wherigo": ("W", "#12508c"), "earth": ("E", "#009bbb"), "virtual": ("V", "#009bbb"),
    "webcam": ("C", "#009bbb"), "event": ("!", "#90040b"),
  ]

  let colour: String
  let letter: String?

  init(of place: Place) {
    let type = place.isCache ? place[property: "cache_type"]?.asciiLowercased : nil
    let known = type.flatMap { type in Self.cacheTypes.first { type.containsBytes(of: $0.key) }?.value }
    colour = place.colour(.marker).map { "#" + $0 } ?? known?.colour ?? Palette.ink
    letter = known?.letter
  }
}
