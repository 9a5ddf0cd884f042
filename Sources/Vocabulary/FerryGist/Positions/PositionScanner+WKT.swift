@_spi(Plugins) import FerryBasics

extension PositionScanner {
  private static let shapes: [StaticString] = [
    "multipoint", "multilinestring", "multipolygon", "linestring", "polygon", "geometrycollection",
  ]
  /// WGS 84 in the register of reference systems.
  private static let usualSystem: String = "4326"

  /// A geometry in well-known text, which has the longitude first, with where it ends.
  func wellKnownText(at start: Int) -> (Match, Int)? {
    var index = start
    var system = Self.usualSystem
    if skip(["srid="], &index) {
      let end = (index..<text.count).first { text[$0] == ";" } ?? index
      system = string(index..<end)
      index = end + 1
    }
    let isPoint = skip(["point"], &index)
    guard isPoint || skip(Self.shapes, &index) else { return nil }
    _ = skip([" zm", " z", " m", "zm", "z", "m"], &index)
    _ = skip([" "], &index)
    guard self[index] == "(", let close = (index..<text.count).last(where: { text[$0] == ")" }) else { return nil }
    let end = isPoint ? (index...close).first { text[$0] == ")" } ?? close : close
    let numbers = string(index + 1..<end).split(whereSeparator: \.isWhitespace).map(String.init)
    // In `Lands End Point (47.6, -122.3)` the word is a name's.
    guard !isPoint || ((2...4).contains(numbers.count) && numbers.allSatisfy(\.isDecimal)) else { return nil }
    let found = match(start..<end + 1, Self.position(isPoint ? numbers : [], in: system))
    if isPoint, numbers.count > 2 { found.surplus = "altitude " + numbers.dropFirst(2).joined(separator: " ") }
    return (found, end + 1)
  }

  private static func position(_ numbers: [String], in system: String) -> Result<Coordinate, TransferError> {
    guard system == usualSystem else {
      return .failure(TransferError(.malformed, "the position is in the system \(system.excerpt), not WGS 84"))
    }
    guard numbers.count > 1 else { return .failure(TransferError(.malformed, "a shape is not one position")) }
    return Coordinate.checked(latitude: numbers[1], longitude: numbers[0])
  }
}
