@_spi(Plugins) import FerryKit
@_spi(Plugins) import FerryXMLKit

extension Markup.Element {
  /// The children of TCX's elements in the order of its schemas. No two elements disagree on one.
  private static let order: [String] = [
    "Id", "Name", "Lap", "Time", "Position", "LatitudeDegrees", "LongitudeDegrees", "AltitudeMeters",
    "TotalTimeSeconds",
    "DistanceMeters", "BeginPosition", "BeginAltitudeMeters", "EndPosition", "EndAltitudeMeters", "MaximumSpeed",
    "Calories", "AverageHeartRateBpm", "MaximumHeartRateBpm", "HeartRateBpm", "Intensity", "Cadence", "SensorState",
    "TriggerMethod", "Track", "PointType", "Notes", "CoursePoint", "Training", "Creator", "Extensions", "Speed",
    "AvgSpeed", "MaxBikeCadence", "RunCadence", "AvgRunCadence", "MaxRunCadence", "Steps", "Watts", "AvgWatts",
    "MaxWatts",
  ]

  /// Sets the text at those of some paths that are there, or else makes the first. `nil` takes them away.
  mutating func set(_ text: String?, at paths: [String]) {
    let steps = paths.map { $0.split(separator: "/").map(String.init)[...] }
    let present = steps.filter(has)
    for path in present.isEmpty ? Array(steps.prefix(1)) : present { set(text, at: path, isExtension: false) }
  }

  mutating func set(_ number: Double?, at paths: [String]) { set(number?.shortDecimalText, at: paths) }

  mutating func set(_ position: Coordinate?, at name: String) {
    set(position?.latitude.decimalText, at: ["\(name)/LatitudeDegrees"])
    set(position?.longitude.decimalText, at: ["\(name)/LongitudeDegrees"])
  }

  /// Changes each child of a name, and takes out those for which `change` returns `false`.
  mutating func changeChildren(named name: String, _ change: (inout Markup.Element) -> Bool) {
    children = children.compactMap { node in
      guard var child = node.element, child.name.local == name else { return node }
      return change(&child) ? .element(child) : nil
    }
  }

  /// Adds a child where the schema has it: after any others of its name, or before them.
  mutating func insert(_ child: Markup.Element, first: Bool = false) {
    let earlier = Self.order.prefix { $0 != child.name.local } + (first ? [] : [child.name.local])
    let last = children.lastIndex { $0.element.map { earlier.contains($0.name.local) } ?? false }
    children.insert(.element(child), at: last.map { $0 + 1 } ?? 0)
  }

  private func has(_ path: ArraySlice<String>) -> Bool {
    guard let name = path.first else { return true }
    return children.contains { $0.element.map { $0.name.local == name && $0.has(path.dropFirst()) } ?? false }
  }

  private mutating func set(_ value: String?, at path: ArraySlice<String>, isExtension: Bool) {
    guard let step = path.first else {
      text = value ?? ""
      return
    }
    if value != nil, child(step) == nil {
      insert(
        Markup.Element(
          isExtension ? Markup.Name(step, namespace: TCX.extensionNamespace, prefix: "ns3") : Markup.Name(step)))
    }
    changeChildren(named: step) { child in
      child.set(value, at: path.dropFirst(), isExtension: isExtension || step == "Extensions")
      return !child.children.isEmpty
    }
  }
}
