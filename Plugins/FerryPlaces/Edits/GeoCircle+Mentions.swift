import FerryKit

extension [GeoCircle] {
  /// Whether these texts could tell a position in one of the circles, alone or together. It errs on the side of yes.
  ///
  /// It knows typed positions, links to maps, and any two numbers that are a latitude and a longitude there. A shortened
  /// link to a map counts too, since only its server knows where it leads.
  public func areMentioned(in texts: [String]) -> Bool { contains { $0.isMentioned(in: texts) } }
}

extension GeoCircle {
  /// Distances on a sphere are up to half a percent off, and formats round positions.
  private static let margin: (share: Double, metres: Double) = (1.006, 0.5)
  /// Degrees are also stored as whole numbers: of ten-millionths, of millionths, or of FIT's semicircles.
  private static let stepsPerDegree: [Double] = [1e7, 1e6, 0x8000_0000 / 180]
  private static let fewestScaledDigits: Int = 7
  /// Any whole number or tenth is a latitude somewhere, and says too little to find a house by.
  private static let fewestDecimals: Int = 2

  /// The circle with room for what another program's arithmetic puts inside it.
  var withMargin: GeoCircle { GeoCircle(centre: centre, radius: radius * Self.margin.share + Self.margin.metres) }

  func isMentioned(in texts: [String]) -> Bool {
    let angles = texts.flatMap(Self.angles)
    func nearest(to angle: Double) -> Double? { angles.min { abs($0 - abs(angle)) < abs($1 - abs(angle)) } }
    if let north = nearest(to: centre.latitude), let east = nearest(to: centre.longitude),
      holds(north: north, east: east)
    {
      return true
    }
    return texts.contains { !$0.isDecimal && (hasLink(in: $0) || $0.lines.contains(where: hasTypedPosition)) }
  }

  /// Whether a text has a number that is a latitude or a longitude within the circle.
  func hasAngle(in text: String) -> Bool {
    Self.angles(in: text).contains {
      holds(north: $0, east: abs(centre.longitude)) || holds(north: abs(centre.latitude), east: $0)
    }
  }

  /// Signs are left aside, since a letter or another cell may give the hemisphere.
  private func holds(north: Double, east: Double) -> Bool {
    let position = Coordinate(
      latitude: centre.latitude < 0 ? -north : north, longitude: centre.longitude < 0 ? -east : east)
    return position.map(contains) ?? false
  }

  private func hasLink(in text: String) -> Bool {
    guard text.containsBytes(of: "//") else { return false }
    return text.split { $0.isWhitespace || "\"<>".contains($0) }.contains { word in
      guard let link = MapLink(String(word.trimmingPrefix("("))) else { return false }
      return link.isShort || link.position.map(contains) == true
    }
  }

  private func hasTypedPosition(in line: String) -> Bool {
    guard line.containsByte(where: \.isASCIIDigit) else { return false }
    var rest = line
    while case let mentions = PositionMention.firstTwo(in: rest), let last = mentions.last {
      if mentions.contains(where: { (try? $0.position.get()).map(contains) == true }) { return true }
      guard last.after.utf8.count < rest.utf8.count else { break }
      rest = last.after
    }
    return false
  }

  /// The numbers in a text that could be degrees, with a point or a comma, and without their signs.
  private static func angles(in text: String) -> [Double] {
    let bytes = Array(text.replacing("%20", with: " ").utf8)
    let groups = bytes[...].split { !$0.isASCIIDigit }
    func spelling(_ digits: ArraySlice<UInt8>) -> String { String(decoding: digits, as: UTF8.self) }
    var angles: [Double] = []
    for (whole, fraction) in zip(groups, groups.dropFirst())
    where fraction.startIndex == whole.endIndex + 1 && bytes[whole.endIndex].isOne(of: ".,")
      && fraction.count >= fewestDecimals
    {
      angles += [Double("\(spelling(whole)).\(spelling(fraction))")].compactMap(\.self)
    }
    for digits in groups where digits.count >= fewestScaledDigits {
      let isFraction = digits.startIndex > 0 && bytes[digits.startIndex - 1] == .period
      if !isFraction, let number = Double(spelling(digits)) { angles += stepsPerDegree.map { number / $0 } }
    }
    return angles
  }
}
