/// A bar on the terminal, which appears only once a run has taken a noticeable time.
final class ProgressBar: Sendable {
  private static let width: Int = 30

  private let console: Console
  private let due: ContinuousClock.Instant
  /// The percentage on the screen, and whether the bar is done with.
  private let state: Locked<(shown: Int?, isOver: Bool)> = Locked((nil, false))

  init(_ console: Console, delay: Duration = .milliseconds(250)) {
    self.console = console
    due = .now + delay
  }

  func show(_ fraction: Double) {
    // Output may follow on the same terminal as soon as the work is complete.
    guard fraction < 1 else { return clear() }
    let percent = Int(fraction * 100)
    state.withLock { state in
      guard !state.isOver, state.shown != percent, ContinuousClock.now >= due else { return }
      state.shown = percent
      let done = percent * Self.width / 100
      console.error(
        "\r[\(String(repeating: "#", count: done))\(String(repeating: " ", count: Self.width - done))] \(percent)%")
    }
  }

  func clear() {
    state.withLock { state in
      if state.shown != nil { console.error("\r\u{1B}[K") }
      state = (nil, true)
    }
  }
}
