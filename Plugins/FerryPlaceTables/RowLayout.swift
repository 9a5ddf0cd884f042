@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// Which column of a table holds what, and how its cells are read.
final class RowLayout {
  private static let foot: Double = 0.3048
  private static let lengthUnits: [String: Double] = [
    "": 1, "m": 1, "metres": 1, "meters": 1, "meter": 1, "ft": foot, "feet": foot, "'": foot, "′": foot, "km": 1000,
  ]
  private static let speedUnits: [String: Double] = [
    "m/s": 1, "mps": 1, "km/h": 1 / 3.6, "kmh": 1 / 3.6, "kph": 1 / 3.6, "mph": 0.44704, "kn": 1852.0 / 3600,
  ]
  private static let cacheHeadings: [String: String] = [
    "code": Place.cacheCodeProperty, "gc code": Place.cacheCodeProperty, "gccode": Place.cacheCodeProperty,
    "type": "cache_type", "cache type": "cache_type", "size": "container", "placed by": "placed_by", "hints": "hint",
  ]

  /// The name of the property that each column's cells become, if they are not read as anything else.
  let propertyNames: [String]
  private let headings: [Heading]
  private let columns: ColumnIndex
  private let pointColumns: Set<Int>
  private let times: TimeColumns
  var spelling: TableSpelling
  /// The columns of the angles' minutes and seconds.
  let partColumns: [Int]
  let readings: [(reading: Points.Reading, column: Int)]

  /// The columns of numbers and of dates.
  static func valueColumns(under texts: [String]) -> TableSpelling.Columns {
    let columns = ColumnIndex(texts.map(Heading.init))
    let angles: [Heading.Meaning] = [
      .latitude, .longitude, .latitudeMinutes, .longitudeMinutes, .latitudeSeconds, .longitudeSeconds, .position,
    ]
    return TableSpelling.Columns(
      angles: angles.compactMap { columns[$0] },
      numbers: Points.Reading.allCases.compactMap { columns[.reading($0)] },
      dates: [columns[.date], columns[.time]].compactMap(\.self), datesMayBeCounters: true)
  }

  init(_ texts: [String], spelling: TableSpelling, _ context: HandlerContext) {
    let headings = texts.map(Heading.init)
    let columns = ColumnIndex(headings)
    let hasRatings = Set(texts.map(\.asciiLowercased)).isSuperset(of: ["difficulty", "terrain"])
    let isOfOtherCaches = hasRatings && !texts.contains(Place.cacheCodeProperty)
    self.headings = headings
    self.columns = columns
    pointColumns = Set(
      texts.indices.filter { headings[$0].meaning != .other || texts[$0].hasPrefix(Heading.pointMark) })
    // Loggers, which have letters for the hemispheres, put the year first.
    let isLogger = columns[.northSouth] != nil || texts.contains { $0.asciiUppercased.hasSuffix("N/S") }
    self.spelling = spelling
    let zone = [columns[.time], columns[.date]].compactMap { $0.flatMap { headings[$0].zone } }.first
    times = TimeColumns(date: columns[.date], time: columns[.time], in: zone, isOfLogger: isLogger, context)
    partColumns = [.latitudeMinutes, .latitudeSeconds, .longitudeMinutes, .longitudeSeconds].compactMap { columns[$0] }
    readings = Points.Reading.allCases.compactMap { reading in columns[.reading(reading)].map { (reading, $0) } }
    propertyNames = zip(1..., texts).map { number, text in
      let own = isOfOtherCaches ? Self.cacheHeadings[text.asciiLowercased] : nil
      return own ?? text.trimmingPrefix(Heading.propertyMark).nonBlank ?? "column \(number)"
    }
  }

  func column(of meaning: Heading.Meaning) -> Int? { columns[meaning] }

  /// Whether a column of Ferry's own layout is about each point of a line, and not about the whole.
  func isOfPoints(_ column: Int) -> Bool { pointColumns.contains(column) }

  /// Takes the row's position, and calls `note` with what is uncertain about it.
  func takePosition(from row: inout RowClaims, note: (Loss.Kind, String) -> Void) throws -> Coordinate? {
    guard let north = columns[.latitude], let east = columns[.longitude] else {
      guard columns[.position] != nil || columns[.wellKnownText] != nil else {
        return position(ofLinkIn: row, note: note)
      }
      let isExchanged = columns[.position].map { headings[$0].hasLongitudeFirst } ?? false
      return row.take(columns[.position]) { try? Coordinate(parsing: isExchanged ? $0.withAnglesExchanged : $0) }
    }
    guard let position = try position(in: row, north, east, note: note) else { return nil }
    _ = row.take(north)
    _ = row.take(east)
    for column in partColumns { _ = row.take(column) }
    _ = row.take(columns[.northSouth])
    _ = row.take(columns[.eastWest])
    return position
  }

  /// What is wrong with the columns of the position, where ``takePosition(from:note:)`` has left something in them.
  func faultOfPosition(in row: RowClaims) -> String? {
    let own = columns[.latitude] == nil ? [columns[.position]] : [columns[.latitude], columns[.longitude]]
    guard let text = own.compactMap({ row[$0] }).joined(separator: ", ").nonBlank else { return nil }
    let isInDoubt = text.trimmed.hasSuffix("O") || columns[.longitude].flatMap { headings[$0].side } == "O"
    let cause = isInDoubt ? " ('O' is east in German but west in French and Spanish, so write E or W)" : ""
    return "'\(text.excerpt)' is no position\(cause), and was kept as text"
  }

  func takeReading(_ reading: Points.Reading, at column: Int, from row: inout RowClaims) -> Double? {
    row.take(column) { cell in
      if headings[column].unit == nil, reading != .speed, let number = spelling.number(cell, in: column) {
        return number
      }
      // An apostrophe at the end means feet. Elsewhere it parts thousands.
      let hasFootMark = cell.trimmed.last == "'" || cell.trimmed.last == "′"
      let digits = hasFootMark ? cell.trimmed.dropLast() : cell.trimmed.prefix { !$0.isLetter && $0 != "°" }
      let unit = cell.trimmed.dropFirst(digits.count).lowercased().nonBlank ?? headings[column].unit ?? ""
      guard let number = spelling.number(digits.trimmed, in: column) else { return nil }
      return Self.factor(of: unit, for: reading).map { $0 == 1 ? number : (number * $0 * 1e6).rounded() / 1e6 }
    }
  }

  /// What a number in a unit is multiplied by to give a reading, or `nil` if that is no unit of the reading.
  static func factor(of unit: String, for reading: Points.Reading) -> Double? {
    switch reading {
    case .elevation, .distance: lengthUnits[unit]
    case .speed: speedUnits[unit]
    case .temperature: ["", "c", "°c"].contains(unit) ? 1 : nil
    case .heartRate, .cadence, .power: ["", "bpm", "rpm", "spm", "w"].contains(unit) ? 1 : nil
    }
  }

  /// Takes the row's time from one cell or two, and calls `note` with what is uncertain about it.
  func takeTime(from row: inout RowClaims, note: (Loss.Kind, String) -> Void) -> Date? {
    times.take(from: &row, spelling, note: note)
  }

  private func position(in row: RowClaims, _ north: Int, _ east: Int, note: (Loss.Kind, String) -> Void) throws
    -> Coordinate?
  {
    guard let northText = row[north], let eastText = row[east] else {
      // People paste a whole position into one of the two cells.
      guard let pasted = row[north] ?? row[east], !pasted.isDecimal else { return nil }
      return try? Coordinate(parsing: pasted)
    }
    func number(_ text: String, in column: Int) -> Double? {
      (text.decimalValue ?? text.mendedDecimal?.decimalValue).map { $0 / headings[column].divisor }
    }
    let letters = (
      north: row[columns[.northSouth]]?.trimmed ?? side(of: northText, in: north),
      east: row[columns[.eastWest]]?.trimmed ?? side(of: eastText, in: east)
    )
    if partColumns.contains(where: { row[$0] != nil }) { return position(ofPartsIn: row, letters: letters) }
    guard
      let latitude = number(northText, in: north).flatMap({ Self.signed($0, by: letters.north, of: ("north", "south")) }
      ),
      let longitude = number(eastText, in: east).flatMap({ Self.signed($0, by: letters.east, of: ("east", "west")) })
    else {
      return try? Coordinate(parsing: "\(northText.trimmed)\(letters.north) \(eastText.trimmed)\(letters.east)")
    }
    let position = Coordinate(latitude: latitude, longitude: longitude)
    if position == nil, let round = Coordinate(latitude: latitude, longitudePast180: longitude) {
      note(.repaired, "a longitude past 180° was brought round")
      return round
    }
    guard position == nil, headings[north].isCartesian else { return position }
    throw TransferError(
      .malformed, "X '\(eastText.excerpt)' and Y '\(northText.excerpt)' are not degrees",
      advice: "they may be metres in a projection, so reproject the table to WGS 84 first")
  }

  /// The letter that a heading gives an angle which has none of its own.
  private func side(of angle: String, in column: Int) -> String {
    guard let side = headings[column].side, !angle.containsByte(where: \.isASCIILetter) else { return "" }
    return side
  }

  /// The position whose degrees, minutes and seconds have columns of their own.
  private func position(ofPartsIn row: RowClaims, letters: (north: String, east: String)) -> Coordinate? {
    let partsPerWhole = 60.0
    func angle(_ meanings: Heading.Meaning...) -> Double? {
      let texts = meanings.map { row[columns[$0]]?.filter { !"°'′\"″ ".contains($0) } ?? "0" }
      let numbers = texts.compactMap { $0.mendedDecimal?.decimalValue }
      guard numbers.count == texts.count, numbers[0] == numbers[0].rounded(),
        numbers.dropFirst().allSatisfy({ (0..<partsPerWhole).contains($0) })
      else { return nil }
      let size = abs(numbers[0]) + (numbers[1] + numbers[2] / partsPerWhole) / partsPerWhole
      // The sign of -0 counts too.
      return numbers[0].sign == .minus ? -size : size
    }

    guard let north = angle(.latitude, .latitudeMinutes, .latitudeSeconds),
      let east = angle(.longitude, .longitudeMinutes, .longitudeSeconds),
      let latitude = Self.signed(north, by: letters.north, of: ("north", "south")),
      let longitude = Self.signed(east, by: letters.east, of: ("east", "west"))
    else { return nil }
    return Coordinate(latitude: latitude, longitude: longitude)
  }

  /// An angle on the side that a word or its first letter names, unless that contradicts its sign.
  private static func signed(_ angle: Double, by word: String, of sides: (plus: String, minus: String)) -> Double? {
    guard !word.isEmpty else { return angle }
    if sides.minus.startsIgnoringCase(with: word) { return -abs(angle) }
    return sides.plus.startsIgnoringCase(with: word) && angle >= 0 ? angle : nil
  }

  /// The cells that are left although their columns have a meaning, and that are no value of another kind either.
  func ruinedCells(in row: RowClaims) -> [(facet: Facet, detail: String)] {
    var found: [(facet: Facet, detail: String)] = []
    for (reading, column) in readings {
      guard let text = row[column], spelling.number(text.trimmed, in: column) == nil, !text.isPlaceholder else {
        continue
      }
      let facet: Facet = reading == .elevation ? .gpxElevation : .placeProperties
      let fault =
        text.mendedDecimal == nil ? "is no \(reading.name)" : TableSpelling.Doubt.thousandsOrDecimals.description
      found.append((facet, "'\(text.excerpt)' \(fault), and was kept as text"))
    }
    // A day or a time of day may stand alone, and an ambiguous one has been reported.
    if let text = row[columns[.time]], !text.isPlaceholder, !text.containsByte(where: { $0 == .colon }),
      TypedDate(text) == nil
    {
      found.append((.gpxTime, "'\(text.excerpt)' is no time, and was kept as text"))
    }
    return found
  }

  /// A list of saved places has no other position than that which a link may hold.
  private func position(ofLinkIn row: RowClaims, note: (Loss.Kind, String) -> Void) -> Coordinate? {
    guard let link = row[columns[.link]].flatMap({ MapLink($0.trimmed) }) else { return nil }
    if link.isRough { note(.approximated, "the link has no pin, so the middle of its view was taken") }
    return link.position
  }
}

extension String {
  /// Two bare numbers the other way round. Letters say for themselves which is which.
  fileprivate var withAnglesExchanged: String {
    guard !containsByte(where: \.isASCIILetter) else { return self }
    let hasDecimalCommas = utf8.count { $0 == .comma } > 1
    let angles = split { " ;/()[]".contains($0) || ($0 == "," && !hasDecimalCommas) }
    let bare = angles.map { $0.hasSuffix(",") ? $0.dropLast() : $0 }
    return bare.count == 2 ? "\(bare[1]); \(bare[0])" : ""
  }

  /// Whether this only says that there is no value.
  fileprivate var isPlaceholder: Bool { ["-", "na", "n/a", "nan", "null", "none"].contains(trimmed.asciiLowercased) }
}

/// The first column of each meaning. Each row asks for a dozen, and there are too few to be worth hashing.
private struct ColumnIndex {
  private var entries: [(meaning: Heading.Meaning, column: Int)] = []

  init(_ headings: [Heading]) {
    for (column, heading) in headings.enumerated() where self[heading.meaning] == nil {
      entries.append((heading.meaning, column))
    }
  }

  subscript(meaning: Heading.Meaning) -> Int? { entries.first { $0.meaning == meaning }?.column }
}
