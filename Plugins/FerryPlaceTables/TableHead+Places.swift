@_spi(Plugins) import FerryKit

// A heading is read beside its neighbours, and above its first cells.
extension TableHead {
  private static let northSouth: Set<String> = ["n", "s", "north", "south"]
  private static let eastWest: Set<String> = ["e", "w", "east", "west"]
  private static let typeHeadings: Set<String> = ["type", "point type", "point_type", "pointtype", "kind", "typ"]
  private static let otherRowTypes: Set<String> = ["w", "c", "v", "p", "waypoint", "wpt", "poi"]

  /// What a logger calls a row of its track, in lower case.
  static let trackRowTypes: Set<String> = ["t", "trackpoint", "track point", "trkpt", "track"]

  /// Headings with the units that a row below them gives.
  func withUnits(_ headings: [String]) -> [String] {
    headings.enumerated().map { column, heading in
      guard let unit = units.dropFirst(column).first?.nonBlank, unit != "-" else { return heading }
      return "\(heading) (\(unit))"
    }
  }

  /// Headings with one that Ferry knows in the place of each whose meaning only the cells show.
  func clarifying(_ headings: [String]) -> [String] {
    var clear = withoutOtherTimes(withUnits(Heading.namingAxes(headings)))
    clear = withoutLoneParts(clear)
    let meanings = clear.map { Heading($0).meaning }
    let unknown = meanings.indices.filter { meanings[$0] == .other }
    let norths = unknown.filter { hasOnly(Self.northSouth, in: $0) }
    let easts = unknown.filter { hasOnly(Self.eastWest, in: $0) }
    /// The column beside an angle or, if there is one for each axis, anywhere.
    func letters(among columns: [Int], of axis: Heading.Meaning) -> Int? {
      guard let angle = meanings.firstIndex(of: axis) else { return nil }
      let beside = [angle + 1, angle - 1].first(where: columns.contains)
      return beside ?? (norths.count == 1 && easts.count == 1 ? columns[0] : nil)
    }

    if !meanings.contains(.northSouth), let column = letters(among: norths, of: .latitude) { clear[column] = "N/S" }
    if !meanings.contains(.eastWest), let column = letters(among: easts, of: .longitude) { clear[column] = "E/W" }
    let typeColumn = unknown.first { column in
      Self.typeHeadings.contains(clear[column].asciiLowercased)
        && hasOnly(Self.trackRowTypes.union(Self.otherRowTypes), in: column)
        && !cells(in: column).isDisjoint(with: Self.trackRowTypes.union(["w", "waypoint"]))
    }
    if let typeColumn, meanings.contains(.time), !meanings.contains(.shape) { clear[typeColumn] = "row_type" }
    return clear
  }

  /// Of several columns of times, the first that shows a time of day is the time. A counter before it is a property.
  private func withoutOtherTimes(_ headings: [String]) -> [String] {
    let columns = headings.indices.filter { Heading(headings[$0]).meaning == .time }
    guard let clock = columns.first(where: { cells(in: $0).contains { $0.contains(":") } }) else { return headings }
    var clear = headings
    for column in columns where column < clock { clear[column] = Heading.propertyMark + clear[column] }
    return clear
  }

  /// Beside `lat` and `lon` with decimals, `lat_min` is the least latitude of an area, and a property.
  private func withoutLoneParts(_ headings: [String]) -> [String] {
    let meanings = headings.map { Heading($0).meaning }
    let parts: [Heading.Meaning] = [.latitudeMinutes, .latitudeSeconds, .longitudeMinutes, .longitudeSeconds]
    guard meanings.contains(where: parts.contains) else { return headings }
    let degrees = [Heading.Meaning.latitude, .longitude].compactMap(meanings.firstIndex).flatMap(cells)
    let hasBounds = headings.contains { $0.asciiLowercased.hasSuffix("max") }
    guard hasBounds || !degrees.contains(where: { !$0.contains(".") && !$0.contains(",") }) else { return headings }
    return zip(headings, meanings).map { parts.contains($1) ? Heading.propertyMark + $0 : $0 }
  }

  private func cells(in column: Int) -> Set<String> {
    Set(firstRows.compactMap { $0.dropFirst(column).first?.trimmed.nonBlank?.asciiLowercased })
  }

  private func hasOnly(_ words: Set<String>, in column: Int) -> Bool {
    let found = cells(in: column)
    return !found.isEmpty && found.isSubset(of: words)
  }
}
