@_spi(Plugins) import Ferry
@_spi(Plugins) import FerryBasics

extension Survey: CustomStringConvertible {
  private static let mostTypes: Int = 12

  /// The records in words, such as "4 waypoints and 1 track".
  public var description: String {
    let counts = kinds.entries.map { $0.noun.counting($0.count) } + (contained.total > 0 ? [contained.description] : [])
    return counts.listed.nonBlank ?? "no records"
  }

  /// Their types, dates, distance, duration and climb in words, as far as they have those.
  public var facts: [(label: String, text: String)] {
    let all: [(String, String?)] = [
      ("types", typesText), ("dates", datesText), ("distance", total(of: "distance")?.lengthText),
      ("duration", total(of: "duration")?.durationText),
      ("climb", total(of: "climb").map { "\($0.shortDecimalText) m" }),
    ]
    return all.compactMap { label, text in text.map { (label, $0) } }
  }

  /// In whole metres or seconds.
  package func total(of measure: String) -> Double? {
    // Absurd values may add up to more than a number holds.
    measures[measure].flatMap { $0.sum.isFinite ? $0.sum.rounded() : nil }
  }

  private var typesText: String? {
    let sorted = types.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
    let shown = sorted.prefix(Self.mostTypes).map { "\($0.value.withDigitGroups) \($0.key.excerpt)" }
    return (shown + (sorted.count > shown.count ? ["others"] : [])).listed.nonBlank
  }

  private var datesText: String? {
    guard let times else { return nil }
    let ends = [times.lowerBound, times.upperBound].map(Timestamp.text)
    let days = ends.map { String($0.prefix { $0 != "T" }) }
    guard days[0] == days[1] else { return days.joined(separator: " to ") }
    guard hasInstants else { return days[0] }
    let clocks = ends.map { String($0.dropFirst(days[0].count + 1).prefix("14:30".count)) }
    return "\(days[0]), \(clocks.withoutRepeats.joined(separator: " to ")) UTC"
  }
}

extension Double {
  /// So many metres as `850 m` or `12.35 km`.
  @_spi(Plugins) public var lengthText: String {
    let metresPerKilometre = 1000.0
    return self < metresPerKilometre
      ? "\(rounded().shortDecimalText) m" : "\((self / metresPerKilometre).text(places: 2)) km"
  }

  /// So many seconds as `1:20:00`, unless no clock could show them.
  @_spi(Plugins) public var durationText: String? {
    guard let seconds = Int(exactly: rounded()), seconds >= 0 else { return nil }
    let (hours, rest) = seconds.quotientAndRemainder(dividingBy: 3600)
    return "\(hours):\((rest / 60).zeroPadded(to: 2)):\((rest % 60).zeroPadded(to: 2))"
  }

  package func text(places: Int) -> String {
    let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
    return ((self * scale).rounded() / scale).shortDecimalText
  }
}
