@_spi(Plugins) import FerryBasics

/// A possible position on the earth, in degrees of WGS 84.
public struct Coordinate: Hashable, Sendable, CustomStringConvertible {
  /// Degrees north of the equator, from -90 to 90.
  public let latitude: Double
  /// Degrees east of Greenwich, from -180 to 180.
  public let longitude: Double

  /// Makes a coordinate, unless a number is out of range.
  public init?(latitude: Double, longitude: Double) {
    guard abs(latitude) <= 90, abs(longitude) <= 180 else { return nil }
    // Adding zero turns -0 into 0.
    self.latitude = latitude + 0
    self.longitude = longitude + 0
  }

  /// Makes a coordinate of a longitude between 180 and 360, which some files count on to the east, or of its negative.
  ///
  /// It is `nil` for any other longitude, so that a reader can tell when it has something to report.
  @_spi(Plugins) public init?(latitude: Double, longitudePast180 longitude: Double) {
    guard abs(longitude) > 180, abs(longitude) <= 360 else { return nil }
    // To a tenth of a millimetre, which hides the noise of the subtraction.
    self.init(latitude: latitude, longitude: (longitude.remainder(dividingBy: 360) * 1e9).rounded() / 1e9)
  }

  /// Reads a position as people type it: in degrees, with minutes or seconds, or as a `geo:` URI.
  ///
  /// - Throws: `TransferError` for anything else, and for a position that is impossible, unsolved or ambiguous.
  public init(parsing text: String) throws {
    let text = text.trimmed
    let matches = PositionScanner(text, isLenient: true).matches()
    if let match = matches.first, match.before.isEmpty, match.after.isEmpty {
      self = try match.position.get()
      return
    }
    let halves = text.split(separator: ",").map(\.trimmed)
    if halves.count == 2, halves.allSatisfy({ !$0.contains(" ") }) {
      if halves[0].decimalValue == nil { throw Self.outOfRange(halves[0], isLatitude: true) }
      if halves[1].decimalValue == nil { throw Self.outOfRange(halves[1], isLatitude: false) }
    }
    throw TransferError(
      .malformed, "'\(text.excerpt)' is not a position", advice: "write one like 47.60205, -122.324267")
  }

  /// Decimal degrees that read back exactly: `47.60205, -122.324267`.
  public var description: String { "\(latitude.decimalText), \(longitude.decimalText)" }

  /// Degrees and minutes as geocachers write them, rounded to about two metres: `N 47° 36.123 W 122° 19.456`.
  public var degreesAndMinutes: String {
    func spell(_ angle: Double, _ positive: String, _ negative: String, width: Int) -> String {
      let steps = Int((abs(angle) * 60_000).rounded())
      // What rounds to nothing lies on neither side.
      let hemisphere = angle < 0 && steps > 0 ? negative : positive
      let degrees = hemisphere + (steps / 60_000).zeroPadded(to: width)
      return degrees + "° " + (steps % 60_000 / 1000).zeroPadded(to: 2) + "." + (steps % 1000).zeroPadded(to: 3)
    }
    return spell(latitude, "N ", "S ", width: 2) + spell(longitude, " E ", " W ", width: 3)
  }

  /// The position as RFC 5870 spells it: `geo:47.60205,-122.324267`.
  @_spi(Plugins) public var geoURI: String { "geo:\(latitude.decimalText),\(longitude.decimalText)" }

  /// The position as the value of a field.
  public var fieldValue: RecordField.Value { .position(latitude: latitude, longitude: longitude) }

  /// The position that is the value of a field, if that is one.
  public init?(_ value: RecordField.Value) {
    guard case .position(let latitude, let longitude) = value else { return nil }
    self.init(latitude: latitude, longitude: longitude)
  }

  /// The position that two decimals give, or which of them is impossible.
  static func checked(latitude: String, longitude: String) -> Result<Coordinate, TransferError> {
    guard let north = latitude.decimalValue, abs(north) <= 90 else {
      return .failure(outOfRange(latitude, isLatitude: true))
    }
    guard let coordinate = Coordinate(latitude: north, longitude: longitude.decimalValue ?? .nan) else {
      return .failure(outOfRange(longitude, isLatitude: false))
    }
    return .success(coordinate)
  }

  static func outOfRange(_ text: String, isLatitude: Bool) -> TransferError {
    let (name, bound) = isLatitude ? ("latitude", 90) : ("longitude", 180)
    return TransferError(.malformed, "\(name) '\(text.excerpt)' is not a number from -\(bound) to \(bound)")
  }
}

extension Coordinate: Codable {
  private enum CodingKeys: CodingKey {
    case latitude, longitude
  }

  /// Decodes `latitude` and `longitude`, and refuses numbers that are out of range.
  public init(from decoder: any Decoder) throws {
    let values = try decoder.container(keyedBy: CodingKeys.self)
    let latitude = try values.decode(Double.self, forKey: .latitude)
    let longitude = try values.decode(Double.self, forKey: .longitude)
    guard let coordinate = Coordinate(latitude: latitude, longitude: longitude) else {
      throw DecodingError.dataCorrupted(
        DecodingError.Context(
          codingPath: decoder.codingPath, debugDescription: "\(latitude), \(longitude) is not on the earth"))
    }
    self = coordinate
  }
}
