/// Turns loaders' progress and the bytes that were read into one fraction, which only ever rises.
final class ProgressMeter: Sendable {
  private struct State {
    var bytesRead: Int = 0
    var bytesExpected: Int = 0
    /// Where reading starts, after the share that loaders have reported.
    var start: Double = 0
    var reported: Double = 0
  }

  /// Loaders that say how far they are get the first half.
  private static let loadersShare: Double = 0.5
  /// Only a transfer that is complete says 1.
  private static let almostComplete: Double = 0.99

  private let state: Locked<State> = Locked(State())
  private let callback: (@Sendable (Double) -> Void)?
  private let cancellation: Cancellation

  init(calling callback: (@Sendable (Double) -> Void)?, until cancellation: Cancellation) {
    self.callback = callback
    self.cancellation = cancellation
  }

  func noteLoaded(_ fraction: Double) { report { _ in min(fraction, 1) * Self.loadersShare } }

  func expect(bytes: Int) {
    state.withLock { state in
      state.bytesExpected = bytes
      state.start = state.reported
    }
  }

  func noteRead(bytes: Int) {
    report { state in
      state.bytesRead += bytes
      let share = Double(state.bytesRead) / Double(max(state.bytesExpected, 1))
      return min(Self.almostComplete, state.start + (1 - state.start) * share)
    }
  }

  func complete() { report { _ in 1 } }

  private func report(_ update: (inout State) -> Double) {
    guard let callback, !cancellation.isCancelled else { return }
    let news: Double? = state.withLock { state in
      let fraction = update(&state)
      guard fraction > state.reported else { return nil }
      state.reported = fraction
      return fraction
    }
    if let news { callback(news) }
  }
}
