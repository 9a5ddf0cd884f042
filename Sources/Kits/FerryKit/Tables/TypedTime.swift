@_spi(Plugins) import FerryBasics
@_spi(Plugins) import FerryGist

/// A day as people spell it, with or without a time of day after it: `1.5.2024 14:30` or `May 1, 2024 2:30 PM`.
struct TypedTime {
  private let day: TypedDate
  private let clock: String

  init?(_ text: String) {
    let clockStart = text.firstIndex(of: ":").map { colon in
      text[..<colon].lastIndex { !$0.isNumber }.map(text.index(after:)) ?? text.startIndex
    }
    let dayText = text[..<(clockStart ?? text.endIndex)].trimmed
    guard let day = TypedDate(dayText.hasSuffix("T") ? String(dayText.dropLast()) : dayText),
      let clock = Self.clock(of: clockStart.map { String(text[$0...]) } ?? "0:00")
    else { return nil }
    self.day = day
    self.clock = clock
  }

  /// The order of its numbers, unless several give different days and none was stated.
  func order(preferring stated: DayOrder?) -> DayOrder? {
    if day.statesItsOrder { return day.possibleOrders.first }
    if let stated, day.possibleOrders.isEmpty || day.possibleOrders.contains(stated) { return stated }
    return day.isAmbiguous ? nil : day.possibleOrders.first
  }

  /// The instant in UTC, unless the text names another zone. A year of two digits could be of any century, and gives none.
  func date(in order: DayOrder) -> Date? {
    guard let (year, month, day) = day.day(in: order), year >= 100 else { return nil }
    let text = "\(year.zeroPadded(to: 4))-\(month.zeroPadded(to: 2))-\(day.zeroPadded(to: 2))T\(clock)"
    return Timestamp(Timestamp.mending(text) ?? text)?.date
  }

  /// A time of day as ISO 8601 spells it.
  private static func clock(of text: String) -> String? {
    let digits = text.prefix { $0.isNumber || $0 == ":" }
    var numbers = digits.split(separator: ":").compactMap { Int($0) }
    var rest = text.dropFirst(digits.count).trimmed.asciiUppercased
    guard (2...3).contains(numbers.count) else { return nil }
    if let half = ["AM", "PM"].firstIndex(where: rest.hasPrefix) {
      guard (1...12).contains(numbers[0]) else { return nil }
      numbers[0] = numbers[0] % 12 + half * 12
      rest = rest.dropFirst("AM".count).trimmed
    }
    return (numbers + [0]).prefix(3).map { $0.zeroPadded(to: 2) }.joined(separator: ":") + rest
  }
}
