import FerryKit

/// The value of `near`: a position in any spelling, a comma, and a distance with its unit.
struct Circle: Sendable {
  private static let metresPerUnit: [String: Double] = ["m": 1, "km": 1000, "mi": 1609.344, "ft": 0.3048]

  private let centre: Coordinate
  private let metres: Double

  init?(_ text: String) {
    guard let comma = text.lastIndex(of: ","), let centre = try? Coordinate(parsing: String(text[..<comma])) else {
      return nil
    }
    let distance = text[comma...].dropFirst()
    let digits = distance.prefix { !$0.isLetter }
    guard let number = digits.trimmed.decimalValue, number >= 0,
      let unit = Self.metresPerUnit[distance.dropFirst(digits.count).trimmed.asciiLowercased]
    else { return nil }
    self.centre = centre
    metres = number * unit
  }

  func contains(latitude: Double, longitude: Double) -> Bool {
    Coordinate(latitude: latitude, longitude: longitude).map { centre.distance(to: $0) <= metres } ?? false
  }
}
