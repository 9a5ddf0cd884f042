@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryPlaces

/// What stands above a map: its title, and the totals of its places.
struct Caption {
  private var inputs: [String] = []
  private var lineNames: [String?] = []
  private var counts: [(kind: Noun, count: Int)] = []
  private var totals: [String: Double] = [:]

  mutating func add(_ place: Place, from input: String?) {
    if let input, inputs.last != input { inputs.append(input) }
    let kind = place.recordKind ?? "place"
    if !counts.contains(where: { $0.kind == kind }) { counts.append((kind, 0)) }
    for index in counts.indices where counts[index].kind == kind { counts[index].count += 1 }
    guard !place.lines.isEmpty else { return }
    lineNames.append(place.name)
    for field in place.derivedFields {
      if case .number(let number) = field.value { totals[field.name, default: 0] += number }
    }
  }

  /// The name of its only line, or else that of its only file.
  var title: String? {
    if lineNames.count == 1, let name = lineNames[0] { return name }
    return inputs.count == 1 ? inputs[0] : nil
  }

  /// Such as `4 waypoints and 1 track · 12.35 km · 1:20:00 · 250 m of climb`.
  var details: String {
    let finite = totals.filter(\.value.isFinite)
    let parts = [
      counts.map { $0.kind.counting($0.count) }.listed, finite["distance"]?.lengthText,
      finite["duration"]?.durationText,
      finite["climb"].flatMap { $0 >= 1 ? "\($0.rounded().shortDecimalText) m of climb" : nil },
    ]
    return parts.compactMap(\.self).joined(separator: " · ")
  }
}
