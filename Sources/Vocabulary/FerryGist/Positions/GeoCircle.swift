@_spi(Plugins) import FerryBasics

/// All positions within some distance of a centre.
public struct GeoCircle: Hashable, Sendable {
  /// The middle.
  public let centre: Coordinate
  /// In metres.
  public let radius: Double

  /// Makes a circle with a radius in metres.
  public init(centre: Coordinate, radius: Double) {
    self.centre = centre
    self.radius = radius
  }

  /// Reads a position in any spelling, a comma, and a distance with its unit: `48.17,11.88,500m`.
  public init?(_ text: String) {
    guard let comma = text.lastIndex(of: ","), let centre = Self.centre(String(text[..<comma])),
      let radius = String(text[comma...].dropFirst()).lengthInMetres
    else { return nil }
    self.init(centre: centre, radius: radius)
  }

  /// Whether a position is inside or on the edge.
  public func contains(_ position: Coordinate) -> Bool { centre.distance(to: position) <= radius }

  private static func centre(_ text: String) -> Coordinate? {
    // Elsewhere `48,12` could be one number with a decimal comma, but a centre must have two.
    if let (north, east) = text.parted(at: ","), let latitude = Int(north.trimmed), let longitude = Int(east.trimmed) {
      return Coordinate(latitude: Double(latitude), longitude: Double(longitude))
    }
    return try? Coordinate(parsing: text)
  }
}
