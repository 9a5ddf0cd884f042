@_spi(Plugins) import FerryKit

/// One `--where`: a field, a comparison and a value. A record with several such fields passes if any does.
struct FieldTest: Sendable {
  /// The longer spellings come first, since they start with the shorter ones.
  private enum Comparison: String, CaseIterable {
    case unequal = "!="
    case atMost = "<="
    case atLeast = ">="
    case equal = "="
    case less = "<"
    case greater = ">"
    case contains = "~"

    var isOrdering: Bool { ![.unequal, .equal, .contains].contains(self) }

    /// Whether a value passes that stands to the test's as `left` does to `right`. Inequality is the caller's to negate.
    func holds<Value: Comparable>(_ left: Value, _ right: Value) -> Bool {
      switch self {
      case .equal, .unequal, .contains: left == right
      case .less: left < right
      case .atMost: left <= right
      case .greater: left > right
      case .atLeast: left >= right
      }
    }
  }

  /// The fields that the tool works out itself.
  static let ownFields: [String] = ["kind", "near"] + Measures.names

  /// In lower case.
  let field: String
  let spelling: String
  private let comparison: Comparison
  /// The value in lower case, and as whatever else it can be read as.
  private let text: String
  private let number: Double?
  private let period: Period?
  private var circle: GeoCircle?

  init(_ spelling: String, zone: TimeZone?) throws {
    let name = spelling.prefix { !"=!<>~".contains($0) }
    let rest = spelling.dropFirst(name.count)
    guard !name.trimmed.isEmpty, let comparison = Comparison.allCases.first(where: { rest.hasPrefix($0.rawValue) })
    else {
      throw UsageError(
        "'\(spelling.excerpt)' is no test; give a field, one of = != < <= > >= ~ and a value, all in quotes",
        command: "convert")
    }
    // Programmers type `==`.
    let sign = rest.hasPrefix("==") ? "==" : comparison.rawValue
    let value = rest.dropFirst(sign.count).trimmed
    self.spelling = spelling
    self.comparison = comparison
    field = name.trimmed.asciiLowercased
    text = value.lowercased()
    number = (value.mendedDecimal ?? value).decimalValue ?? Self.quantity(value, of: field)
    period = Period(value, in: zone)
    if text.isEmpty && comparison.isOrdering { throw refusal("it lacks a value") }
    if comparison == .equal, let mark = value.first, "<>".contains(mark),
      value.dropFirst().trimmed.first?.isNumber == true
    {
      throw refusal("write '\(mark)=', not '=\(mark)'")
    }
    guard field == "near" else { return }
    circle = GeoCircle(value)
    if circle == nil || ![.equal, .unequal].contains(comparison) {
      throw refusal("give a position and a distance, as in near=47.6,-122.3,5km")
    }
  }

  /// - Throws: ``UsageError`` if the test's value cannot be held against the field's.
  func holds(for fields: [RecordField], of kind: Noun) throws -> Bool {
    let values = values(among: fields, of: kind)
    // To be equal to nothing is to lack the field.
    let asksForAbsence = text.isEmpty && comparison != .contains
    let isMet = asksForAbsence ? values.isEmpty : try values.contains(where: isMet)
    return comparison == .unequal ? !isMet : isMet
  }

  /// The times that a test of `time` is about, and whether it asks that a record be outside them.
  var window: (window: TimeWindow, isExcluded: Bool)? {
    guard field == "time", comparison != .contains, let period else { return nil }
    let (start, end) = (period.start, period.end ?? period.start + 1)
    var window = TimeWindow(zone: period.zone ?? (period.hasOwnZone ? .gmt : nil))
    switch comparison {
    case .equal, .unequal, .contains: (window.start, window.end) = (start, end)
    case .less: window.end = start
    case .atMost: window.end = end
    case .greater: window.start = end
    case .atLeast: window.start = start
    }
    return (window, comparison == .unequal)
  }

  func values(among fields: [RecordField], of kind: Noun) -> [RecordField.Value] {
    if field == "kind" { return [.text(kind.singular), .text(kind.plural)] }
    if circle != nil { return fields.filter(\.isWhereItIs).map(\.value) }
    let own = fields.filter { $0.name.asciiLowercased == field || $0.topic?.name.asciiLowercased == field }
    guard own.isEmpty, field == "time" else { return own.map(\.value) }
    // A track's times are those of its points, and a cache's is when it was hidden.
    return fields.filter { $0.topic == nil && $0.sort == .time }.map(\.value)
  }

  private func isMet(by value: RecordField.Value) throws -> Bool {
    switch value {
    case .text(let own):
      return isMet(byText: own)
    case .number(let own):
      if comparison == .contains { return isMet(byText: own.shortDecimalText) }
      if number == nil && comparison.isOrdering { throw refusal("'\(field)' is \(kindOfNumber)") }
      return number.map { comparison.holds(own, $0) } ?? false
    case .time(let own):
      if comparison == .contains { return isMet(byText: Timestamp.text(of: own)) }
      guard let period else { throw refusal("'\(field)' is a time, such as 2024-05-01 or 2024-05-01T14:30:00Z") }
      return comparison.holds(period.side(of: own), .within)
    case .position(let latitude, let longitude):
      if circle == nil && !text.isEmpty { throw refusal("test a position with near=LATITUDE,LONGITUDE,DISTANCE") }
      return circle.map { Coordinate(latitude: latitude, longitude: longitude).map($0.contains) ?? false } ?? true
    case .bytes:
      if !text.isEmpty { throw refusal("'\(field)' can only be there ('\(field)!=') or not ('\(field)=')") }
      return true
    case .series(let series):
      let values = series.runs.joined()
      // Logs, laps or the points of a line are tested by how many there are.
      let isCounted = circle == nil && (values.first?.isPosition ?? true)
      return isCounted ? try isMet(by: .number(Double(series.count))) : try values.contains(where: isMet)
    }
  }

  private func isMet(byText own: String) -> Bool {
    guard circle == nil else { return false }
    if comparison == .contains { return text.isEmpty || own.lowercased().contains(text) }
    // A birthday is a day that may lack its year, and so is text.
    if let period, own.utf8.contains(.hyphen), let day = Period(own, in: period.zone) {
      return comparison.holds(period.side(of: day.start), .within)
    }
    guard comparison.isOrdering, number != nil || period != nil else { return comparison.holds(own.lowercased(), text) }
    guard let number, let ownNumber = own.decimalValue else { return false }
    return comparison.holds(ownNumber, number)
  }

  /// The metres or the seconds of a value with a unit, for a field that has those.
  private static func quantity(_ value: String, of field: String) -> Double? {
    guard Measures.names.contains(field) else { return nil }
    return field == "duration" ? value.durationInSeconds : value.lengthInMetres
  }

  private var kindOfNumber: String {
    guard Measures.names.contains(field) else { return "a number" }
    return field == "duration" ? "a time, such as 90min, 2h or 1:30:00" : "a length, such as 500m, 20km or 5mi"
  }

  private func refusal(_ reason: String) -> UsageError {
    UsageError("cannot test '\(spelling.excerpt)': \(reason)", command: "convert")
  }
}

extension RecordField.Value {
  fileprivate var isPosition: Bool { if case .position = self { true } else { false } }
}
