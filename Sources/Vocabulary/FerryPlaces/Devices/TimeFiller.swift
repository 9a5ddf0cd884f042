import FerryKit

/// Makes up the times that some points of a line lack, so that no step gets an impossible speed.
struct TimeFiller {
  /// Metres per second, at an easy pace on a bicycle.
  private static let inventedSpeed: Double = 4

  private let times: [Date?]
  /// The metres from the start at each point, which never fall.
  private var distances: [Double] = []

  init(times: [Date?], distances counted: [Double?]) {
    self.times = times
    for distance in counted { distances.append(max(distance ?? 0, distances.last ?? 0)) }
  }

  /// A time for each point. The start and the duration count only if no point has one.
  func filled(from start: Date, lasting duration: Double?) -> [Date] {
    var known = times.indices.compactMap { index in times[index].map { (index: index, time: $0) } }
    if known.isEmpty {
      known = [(0, start)]
      if let duration, times.count > 1 { known.append((times.count - 1, start + duration)) }
    }
    let (first, last) = (known[0], known[known.count - 1])
    var filled = Array(repeating: first.time, count: times.count)
    for (from, to) in zip(known, known.dropFirst()) {
      let (way, span) = (distances[to.index] - distances[from.index], max(0, to.time.timeIntervalSince(from.time)))
      for index in from.index..<to.index {
        let share =
          way > 0
          ? (distances[index] - distances[from.index]) / way
          : Double(index - from.index) / Double(to.index - from.index)
        filled[index] = from.time + (span * share).rounded()
      }
    }
    let (way, span) = (distances[last.index] - distances[first.index], last.time.timeIntervalSince(first.time))
    let speed = way > 0 && span > 0 ? way / span : Self.inventedSpeed
    func step(to index: Int) -> Double { max(1, ((distances[index] - distances[index - 1]) / speed).rounded()) }
    filled[last.index] = last.time
    for index in last.index + 1..<times.count { filled[index] = filled[index - 1] + step(to: index) }
    for index in (0..<first.index).reversed() { filled[index] = filled[index + 1] - step(to: index + 1) }
    return filled
  }
}
