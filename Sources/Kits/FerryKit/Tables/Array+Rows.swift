@_spi(Plugins) import FerryBasics

// What a row's cells show of its kind.
extension [String] {
  private static let unitWords: Set<Substring> = [
    "°", "deg", "degree", "degrees", "grad", "degrés", "grados", "degrees_north", "degrees_east", "°n", "°e", "dd",
    "m", "km", "cm", "mm", "ft", "feet", "mi", "meter", "meters", "metre", "metres", "m/s", "km/h", "kmh", "kph", "mph",
    "kn", "knots", "s", "sec", "min", "h", "ms", "utc", "hh:mm", "hh:mm:ss", "yyyy-mm-dd", "dd.mm.yyyy", "dd/mm/yyyy",
    "mm/dd/yyyy", "tt.mm.jjjj", "°c", "°f", "degc", "c", "%", "bpm", "rpm", "w", "kg", "g", "hpa", "mbar", "v",
  ]

  var isBlankRow: Bool { allSatisfy { $0.isEmpty || $0.nonBlank == nil } }

  /// Whether it is the line that opens or closes a block of code in Markdown, as around a table that was copied from a chat.
  var isFence: Bool { first?.utf8.first == UInt8(ascii: "`") && self[0].hasPrefix("```") && filledCount == 1 }

  /// How many cells are not blank.
  var filledCount: Int { count { $0.nonBlank != nil } }

  /// The cells without brackets, if this is a row of units and so has no value.
  var asUnits: [String]? {
    let units = map { $0.unguarded.filter { !"()[]".contains($0) }.trimmed }
    let filled = units.filter { !$0.isEmpty && $0 != "-" }
    // A dash stands where a column has no unit, which may be everywhere.
    if filled.isEmpty, count > 1 { return units }
    let known = filled.filter { Self.unitWords.contains($0.lowercased()[...]) }
    // Single letters may as well be initials, and a further cell may name a unit that is not known here.
    let isTelling = known.contains { $0.utf8.count > 1 } && known.count * 2 > filled.count
    let hasValue = filled.contains { $0.decimalValue != nil || $0.contains("@") }
    return isTelling && !hasValue ? units : nil
  }

  /// Whether a row in which `known` cells could be headings is a record, whose labels only happen to be such words.
  func looksLikeData(knowing known: Int, below earlier: ArraySlice<[String]>) -> Bool {
    let fewestDigits = 5
    // No record has so many such labels, but a header may have a number among its further headings.
    let mostLabels = 4
    let hasNumber =
      known <= mostLabels
      && contains { cell in
        cell.utf8.count(where: \.isASCIIDigit) >= fewestDigits && !cell.contains(where: \.isLetter)
          && TypedDate(cell) == nil
      }
    // A title is narrower than its table.
    let followsHeader = filledCount > 1 && earlier.contains { $0.filledCount >= filledCount }
    let isMostlyUnknown = known * 2 < filledCount
    return [hasNumber, followsHeader, isMostlyUnknown].count(where: \.self) > 1
  }
}
