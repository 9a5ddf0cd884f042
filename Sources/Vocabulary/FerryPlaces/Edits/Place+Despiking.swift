@_spi(Plugins) import FerryKit

extension Place {
  /// The place without the points that its lines reach and leave at an impossible speed.
  ///
  /// Distances, laps and totals lose the detours, if they had them. A line without times stays as it is.
  public var despiked: Place {
    var place = self
    var detours: [(time: Date, metres: Double)] = []
    for index in shapes.indices where shapes[index].isLine {
      place.shapes[index].changeRuns { runs in
        var lowering = 0.0
        for run in runs.indices { detours += runs[run].removeSpikes(lowering: &lowering) }
      }
    }
    guard !detours.isEmpty else { return self }
    let topSpeed = place.lines.flatMap { $0[.speed].present }.max()
    for index in laps.indices {
      let start = index == 0 ? .distantPast : laps[index].start ?? .distantFuture
      let end = laps.dropFirst(index + 1).first?.start ?? .distantFuture
      let own = detours.filter { start <= $0.time && $0.time < end }.map(\.metres).reduce(0, +)
      place.laps[index].remove(detour: own, topSpeed: topSpeed)
    }
    place.activity.totals?.remove(detour: detours.map(\.metres).reduce(0, +), topSpeed: topSpeed)
    place.properties.removeAll(where: \.isCopyOfLine)
    return place
  }
}

extension Points {
  /// Takes the spikes out, and gives their detours.
  ///
  /// - Parameter lowering: The metres of earlier detours, which the device has counted.
  fileprivate mutating func removeSpikes(lowering: inout Double) -> [(time: Date, metres: Double)] {
    let placed = (0..<count).compactMap { index -> (index: Int, fix: Spikes.Fix)? in
      guard let position = coordinates[index], let time = times[index] else { return nil }
      return (index, (position, time))
    }
    let spikes = Spikes(among: placed.map(\.fix)).all
    var going: Set<Int> = []
    var steps: [Int: Double] = [:]
    for spike in spikes {
      going.formUnion(spike.indices.map { placed[$0].index })
      guard spike.indices.upperBound < placed.count else { continue }
      let (before, after) = (placed[max(0, spike.indices.lowerBound - 1)].index, placed[spike.indices.upperBound].index)
      // A wheel or a foot pod knows nothing of the jump.
      let counted = (self[.distance][after] ?? 0) - (self[.distance][before] ?? 0)
      if counted > spike.detour / 2 { steps[after] = Swift.min(counted, spike.detour) }
      if self[.speed][after] ?? 0 > Lap.impossibleSpeed { self[.speed][after] = nil }
    }
    for index in 0..<count where lowering > 0 || !steps.isEmpty {
      lowering += steps[index] ?? 0
      self[.distance][index] = self[.distance][index].map { Swift.max(0, (($0 - lowering) * 100).rounded() / 100) }
    }
    if !going.isEmpty { self = selecting((0..<count).filter { !going.contains($0) }) }
    return spikes.map { (placed[$0.indices.lowerBound].fix.time, $0.detour) }
  }

  private typealias Lap = Place.Lap
}

extension Place.Lap {
  /// Metres per second beyond which a speed next to a spike is that of the jump.
  fileprivate static let impossibleSpeed: Double = 25

  fileprivate mutating func remove(detour: Double, topSpeed top: Double?) {
    guard detour > 0 else { return }
    if topSpeed ?? 0 > Self.impossibleSpeed { topSpeed = top }
    // The device may measure a little otherwise. A lap that is far shorter than the detour has not counted it.
    let leastShare = 0.98
    guard let old = distance, old >= detour * leastShare else { return }
    let new = max(0, old - detour)
    distance = new
    meanSpeed = meanSpeed.map { $0 * new / old }
    round()
  }
}
