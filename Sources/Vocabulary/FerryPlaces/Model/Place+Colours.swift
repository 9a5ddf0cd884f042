@_spi(Plugins) import FerryBasics

extension Place {
  /// The properties that hold a place's colours. They have the names of GeoJSON's simplestyle, and values such as `#00ff00`.
  @_spi(Plugins) public enum ColourProperty: String, Sendable {
    /// That of a line, or of an area's edge.
    case stroke
    /// That of an area.
    case fill
    /// That of a point.
    case marker = "marker-color"
  }

  /// A colour as six hexadecimal digits in lower case, if its property spells one.
  @_spi(Plugins) public func colour(_ property: ColourProperty) -> String? {
    guard !properties.isEmpty, let text = self[property: property.rawValue] else { return nil }
    let digits = text.trimmed.trimmingPrefix("#").asciiLowercased
    guard digits.utf8.allSatisfy({ $0.hexDigitValue != nil }) else { return nil }
    if digits.count == 3 { return String(digits.flatMap { [$0, $0] }) }
    return digits.count == 6 ? digits : nil
  }
}
