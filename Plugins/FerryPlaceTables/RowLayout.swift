import FerryKit

/// Which column of a table holds what, and how its cells are read.
struct RowLayout {
  private static let lengthUnits: [String: Double] = ["": 1, "m": 1, "ft": 0.3048, "feet": 0.3048, "km": 1000]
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
  private let columns: [Heading.Meaning: Int]
  private let dayOrder: DayOrder?
  let readings: [(reading: Points.Reading, column: Int)]

  init(_ texts: [String], dayOrder: DayOrder?) {
    let headings = texts.map(Heading.init)
    let columns = Dictionary(zip(headings.map(\.meaning), 0...)) { first, _ in first }
    let hasRatings = Set(texts.map(\.asciiLowercased)).isSuperset(of: ["difficulty", "terrain"])
    let isOfOtherCaches = hasRatings && !texts.contains(Place.cacheCodeProperty)
    self.headings = headings
    self.columns = columns
    // Loggers, which have letters for the hemispheres, put the year first.
    let isLogger = columns[.northSouth] != nil || texts.contains { $0.asciiUppercased.hasSuffix("N/S") }
    self.dayOrder = dayOrder ?? (isLogger ? .yearFirst : nil)
    readings = Points.Reading.allCases.compactMap { reading in columns[.reading(reading)].map { (reading, $0) } }
    propertyNames = zip(1..., texts).map { number, text in
      let own = isOfOtherCaches ? Self.cacheHeadings[text.asciiLowercased] : nil
      return own ?? text.trimmingPrefix(Heading.propertyMark).nonBlank ?? "column \(number)"
    }
  }

  func column(of meaning: Heading.Meaning) -> Int? { columns[meaning] }

  /// Whether a column of Ferry's own layout is about each point of a line, and not about the whole.
  func isOfPoints(_ column: Int) -> Bool { column < headings.count && headings[column].meaning != .other }

  /// Takes a cell's text out of the row, so that what is left becomes properties.
  func take(_ meaning: Heading.Meaning, from cells: inout [String]) -> String? {
    take(columns[meaning], from: &cells) { $0 }
  }

  func take<Value>(_ column: Int?, from cells: inout [String], read: (String) -> Value?) -> Value? {
    guard let column, column < cells.count, cells[column].nonBlank != nil, let value = read(cells[column]) else {
      return nil
    }
    cells[column] = ""
    return value
  }

  func takePosition(from cells: inout [String]) throws -> Coordinate? {
    guard let north = columns[.latitude], let east = columns[.longitude] else {
      return take(columns[.position], from: &cells) { try? Coordinate(parsing: $0) }
    }
    guard max(north, east) < cells.count, let position = try position(in: cells, north, east) else { return nil }
    cells[north] = ""
    cells[east] = ""
    if columns[.northSouth] != nil {
      _ = take(.northSouth, from: &cells)
      _ = take(.eastWest, from: &cells)
    }
    return position
  }

  /// What stands in the columns of the position, where ``takePosition(from:)`` has found none.
  func positionText(in cells: [String]) -> String? {
    let own = columns[.latitude] == nil ? [columns[.position]] : [columns[.latitude], columns[.longitude]]
    return own.compactMap { $0.flatMap { cells.dropFirst($0).first?.nonBlank } }.joined(separator: ", ").nonBlank
  }

  func takeReading(_ reading: Points.Reading, at column: Int, from cells: inout [String]) -> Double? {
    take(column, from: &cells) { cell in
      if headings[column].unit == nil, reading != .speed, let plain = cell.decimalValue { return plain }
      let digits = cell.trimmed.prefix { !$0.isLetter && $0 != "°" }
      let unit = cell.trimmed.dropFirst(digits.count).lowercased().nonBlank ?? headings[column].unit ?? ""
      guard let number = String(digits).decimalValue ?? String(digits).mendedDecimal?.decimalValue else { return nil }
      let factor: Double? =
        switch reading {
        case .elevation, .distance: Self.lengthUnits[unit]
        case .speed: Self.speedUnits[unit]
        case .temperature: ["", "c", "°c"].contains(unit) ? 1 : nil
        case .heartRate, .cadence, .power: ["", "bpm", "rpm", "spm", "w"].contains(unit) ? 1 : nil
        }
      return factor.map { $0 == 1 ? number : (number * $0 * 1e6).rounded() / 1e6 }
    }
  }

  /// Takes the row's time from one cell or two, and calls `note` with what is uncertain about it.
  func takeTime(from cells: inout [String], note: (Loss.Kind, String) -> Void) -> Date? {
    let exact: (String) -> Timestamp? = { Timestamp($0) ?? Timestamp.mending($0.trimmed).flatMap(Timestamp.init) }
    let own = columns[.time] ?? columns[.date]
    var timestamp = take(own, from: &cells, read: exact)
    if timestamp == nil, columns[.date] == nil, let unix = take(own, from: &cells, read: Date.init(spelled:)) {
      return unix
    }
    let parts = [columns[.date], columns[.time]].compactMap {
      $0.flatMap { $0 < cells.count ? cells[$0].nonBlank : nil }
    }
    if timestamp == nil, !parts.isEmpty {
      timestamp = spelledTime(parts.joined(separator: " "), note: note).flatMap(exact)
      guard timestamp != nil else { return nil }
      _ = take(.date, from: &cells)
      _ = take(.time, from: &cells)
    }
    if timestamp?.hasZone == false { note(.approximated, "it names no zone, and was taken as UTC") }
    return timestamp?.date
  }

  /// A date and a time of day in ISO 8601, from the way in which people and loggers write them.
  private func spelledTime(_ text: String, note: (Loss.Kind, String) -> Void) -> String? {
    var words = text.split(separator: " ").map(String.init)
    let half = ["am", "pm"].contains(words.last?.asciiLowercased) ? words.removeLast().asciiLowercased : nil
    guard words.count > 1, var clock = words.popLast()?.split(separator: ":").map(String.init) else { return nil }
    if clock.count == 1 { clock = Self.pairs(of: clock[0]) }
    let spelling =
      words.count == 1 && words[0].count == 6
      ? Self.pairs(of: words[0]).joined(separator: "/") : words.joined(separator: " ")
    guard (2...3).contains(clock.count), var hour = Int(clock[0]), let typed = TypedDate(spelling) else { return nil }
    if let half { hour = hour % 12 + (half == "pm" ? 12 : 0) }
    let isSure = typed.possibleOrders == [.yearFirst] || (dayOrder == nil && !typed.isAmbiguous)
    guard let date = (isSure ? typed.possibleOrders.first : dayOrder).flatMap(typed.day) else {
      note(.dropped, "'\(spelling.excerpt)' may have the day or the month first; say which with the option csv.dates")
      return nil
    }
    // No receiver is older than 1980.
    let year = date.year >= 100 ? date.year : date.year + (date.year < 80 ? 2000 : 1900)
    let day = "\(year.zeroPadded(to: 4))-\(date.month.zeroPadded(to: 2))-\(date.day.zeroPadded(to: 2))"
    return "\(day)T\(hour.zeroPadded(to: 2)):\(clock[1]):\(clock.count > 2 ? clock[2] : "00")"
  }

  private func position(in cells: [String], _ north: Int, _ east: Int) throws -> Coordinate? {
    func number(_ column: Int) -> Double? {
      (cells[column].decimalValue ?? cells[column].mendedDecimal?.decimalValue).map { $0 / headings[column].divisor }
    }
    func letter(_ meaning: Heading.Meaning) -> String {
      columns[meaning].flatMap { cells.dropFirst($0).first?.trimmed } ?? ""
    }

    let letters = columns[.northSouth] == nil ? ["", ""] : [letter(.northSouth), letter(.eastWest)]
    guard letters[0].isEmpty && letters[1].isEmpty, let latitude = number(north), let longitude = number(east) else {
      guard !cells[north].isEmpty, !cells[east].isEmpty else { return nil }
      return try? Coordinate(parsing: "\(cells[north].trimmed)\(letters[0]) \(cells[east].trimmed)\(letters[1])")
    }
    let position = Coordinate(latitude: latitude, longitude: longitude)
    guard position == nil, headings[north].isCartesian else { return position }
    throw TransferError(
      .malformed, "X '\(cells[east].excerpt)' and Y '\(cells[north].excerpt)' are not degrees",
      advice: "they may be metres in a projection, so reproject the table to WGS 84 first")
  }

  private static func pairs(of digits: String) -> [String] {
    digits.count == 6 ? stride(from: 0, to: 6, by: 2).map { String(digits.dropFirst($0).prefix(2)) } : [digits]
  }
}
