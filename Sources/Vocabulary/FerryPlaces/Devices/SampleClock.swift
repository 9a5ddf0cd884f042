import FerryBasics

/// Goes through timed runs once, and says how long the timer ran and how far the way went in one stretch after another.
struct SampleClock {
  private let runs: [Points]
  private var run: Int = 0
  private var index: Int = 0

  init(_ runs: [Points]) { self.runs = runs }

  /// The timer stands still between runs. A step from one point to the next is shared by the stretches that it touches.
  mutating func advance(from begin: Date, to end: Date) -> (seconds: Double, metres: Double) {
    var seconds = 0.0
    var metres = 0.0
    while run < runs.count {
      guard index + 1 < runs[run].count else {
        run += 1
        index = 0
        continue
      }
      if let from = runs[run].times[index], let to = runs[run].times[index + 1] {
        guard from < end else { break }
        let length = to.timeIntervalSince(from)
        let shared = max(0, min(to, end).timeIntervalSince(max(from, begin)))
        let gain = (runs[run][.distance][index + 1] ?? 0) - (runs[run][.distance][index] ?? 0)
        seconds += shared
        metres += max(0, length > 0 ? gain * shared / length : gain)
        guard to <= end else { break }
      }
      index += 1
    }
    return ((seconds * 1000).rounded() / 1000, (metres * 100).rounded() / 100)
  }
}
