import FerryKit

/// Whether timed positions are the way of one thing, or events that have nothing to do with one another.
struct Journey {
  /// An airliner with the wind behind it, in metres per second.
  private static let fastestSpeed: Double = 420
  /// In metres. A logger that was off for a flight leaps that far once, and not from each row to the next.
  private static let longestStep: Double = 500_000
  /// One step in so many may be a receiver's glitch.
  private static let stepsPerGlitch: Int = 10

  private var latest: (position: Coordinate, time: Date?)?
  private var stepCount: Int = 0
  private var impossibleCount: Int = 0

  var isPossible: Bool { impossibleCount * Self.stepsPerGlitch <= stepCount }

  mutating func add(_ position: Coordinate?, at time: Date?) {
    // A receiver without a fix says 0, 0.
    guard let position, position.latitude != 0 || position.longitude != 0 else { return }
    defer { latest = (position, time) }
    guard let latest else { return }
    var longestWay = Self.longestStep
    var runsBackwards = false
    if let time, let seconds = latest.time.map(time.timeIntervalSince) {
      // Times that are given to the minute may hide that much.
      let longestTime = seconds + (time.timeIntervalSince1970.remainder(dividingBy: 60) == 0 ? 60 : 1)
      longestWay = min(longestTime * Self.fastestSpeed, longestWay)
      runsBackwards = seconds < 0
    }
    stepCount += 1
    if runsBackwards || position.distance(to: latest.position) > longestWay { impossibleCount += 1 }
  }
}
