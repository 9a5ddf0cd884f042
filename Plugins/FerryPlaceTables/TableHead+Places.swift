@_spi(Plugins) import FerryKit

// A heading is read beside its neighbours, and above its first cells.
extension TableHead {
  private static let northSouth: Set<String> = ["n", "s", "north", "south"]
  private static let eastWest: Set<String> = ["e", "w", "east", "west"]
  private static let typeHeadings: Set<String> = ["type", "point type", "point_type", "pointtype", "kind", "typ"]
  private static let otherRowTypes: Set<String> = ["w", "c", "v", "p", "waypoint", "wpt", "poi"]
  /// What a heading ends in if its column may name the places, as `Summit` and `stop_name` do.
  private static let namingWords: Set<Substring> = [
    "name", "place", "site", "station", "waypoint", "poi", "summit", "peak", "mountain", "hill", "hut", "gipfel",
    "berg",
    "hutte", "sommet", "lieu", "cima", "pico", "lugar",
  ]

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
    clear = withOwnUnits(withName(withoutLoneParts(clear)))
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

  /// Where no column is called the name, one such as `Summit` is that.
  private func withName(_ headings: [String]) -> [String] {
    let meanings = headings.map { Heading($0).meaning }
    guard !meanings.contains(.name), !meanings.contains(.shapeID) else { return headings }
    let candidates = headings.indices.filter { column in
      guard meanings[column] == .other, !headings[column].hasPrefix(Heading.propertyMark),
        HeadingWords(headings[column]).finerWords.last.map(Self.namingWords.contains) == true
      else { return false }
      let names = cells(in: column)
      // A logger repeats its own name in each row of its track.
      let mayBeOfLogger = meanings.contains(.time) && names.count < firstRows.count
      return !mayBeOfLogger && names.contains { $0.contains(where: \.isLetter) }
    }
    guard candidates.count == 1 else { return headings }
    var clear = headings
    clear[candidates[0]] = "name"
    return clear
  }

  /// A heading that the option `csv.columns` has replaced still gives its unit, as `Feet` does.
  private func withOwnUnits(_ given: [String]) -> [String] {
    zip(given, headings + given.dropFirst(headings.count)).map { text, own in
      guard text != own, case let heading = Heading(text), case .reading(let reading) = heading.meaning,
        heading.unit == nil, let unit = Heading(own).unit ?? HeadingWords(own).finerWords.last.map(String.init),
        RowLayout.factor(of: unit, for: reading) != nil
      else { return text }
      return "\(text) (\(unit))"
    }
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
