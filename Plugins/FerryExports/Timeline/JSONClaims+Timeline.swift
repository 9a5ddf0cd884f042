@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

// Each of Google's exports spells positions and times in a way of its own.
extension JSONClaims {
  private static let stepsPerDegree: Double = 1e7
  /// Some exports have written negative angles without their sign, as 2³² more.
  private static let unsignedShift: Double = 0x1_0000_0000
  private static let angleKeys: [(north: String, east: String)] = [("latitudeE7", "longitudeE7"), ("latE7", "lngE7")]
  private static let textKeys: [String] = ["latLng", "LatLng", "point", "placeLocation"]

  /// Whether it has what ``takePosition()`` takes.
  var hasPosition: Bool {
    var copy = self
    return copy.takePosition() != nil
  }

  /// Takes the position that the object itself has.
  mutating func takePosition() -> Coordinate? {
    if let position = takePosition(underOneOf: Self.angleKeys) { return position }
    for key in Self.textKeys {
      if let position = take(key, \.position) { return position }
    }
    return nil
  }

  /// Takes the middle of a visit, which stands in for a place that Google does not know.
  mutating func takeCentre() -> Coordinate? { takePosition(underOneOf: [("centerLatE7", "centerLngE7")]) }

  private mutating func takePosition(underOneOf keys: [(north: String, east: String)]) -> Coordinate? {
    func degrees(_ key: String) -> Double? {
      self[key]?.numberValue.map {
        ($0 > 180 * Self.stepsPerDegree ? $0 - Self.unsignedShift : $0) / Self.stepsPerDegree
      }
    }
    for (north, east) in keys {
      guard let latitude = degrees(north), let longitude = degrees(east),
        let position = Coordinate(latitude: latitude, longitude: longitude)
      else { continue }
      for key in [north, east] { _ = take(key, \.self) }
      return position
    }
    return nil
  }

  /// Takes a position that is a member's text, or stands in its object.
  mutating func takePosition(of key: String) -> Coordinate? {
    var position = take(key, \.position)
    if position == nil { enter(key) { position = $0.takePosition() } }
    return position
  }

  /// Takes a time in ISO 8601 or, under the key with `Ms` after it, in milliseconds.
  mutating func takeTime(_ key: String) -> Date? {
    let mostMilliseconds = 1e14
    return take(key) { $0.string.flatMap(Timestamp.init)?.date }
      ?? take(key + "Ms") {
        $0.numberValue.flatMap { abs($0) < mostMilliseconds ? Date(timeIntervalSince1970: $0 / 1000) : nil }
      }
  }

  /// Takes one of Google's constants, such as `IN_BUS`, as words. One that says that it is unknown gives none.
  mutating func takeWord(_ key: String) -> String? {
    let words = take(key, \.string)?.trimmingPrefix("TYPE_").lowercased().replacing("_", with: " ")
    return ["unknown", "unknown activity type"].contains(words) ? nil : words?.nonBlank
  }
}

extension JSONValue {
  /// `47.1°, 8.2°` or `geo:47.1,8.2`.
  fileprivate var position: Coordinate? {
    guard let (north, east) = string?.parted(at: ",") else { return nil }
    func degrees(_ text: some StringProtocol) -> Double {
      String(text.filter { $0 != "°" && $0 != " " }).numberValue ?? .nan
    }
    return Coordinate(latitude: degrees(north.trimmingPrefix("geo:")), longitude: degrees(east))
  }
}
