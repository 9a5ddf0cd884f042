import Synchronization

/// Carries cancellation to a transfer's thread, where `Task.isCancelled` is always false, and progress back.
final class Monitor: Sendable {
  private struct Count {
    var done: Int = 0
    var total: Int = 0
    /// Where reading starts, after the share that loaders have reported.
    var base: Double = 0
    var reported: Double = 0
  }

  private let isCancelled: Atomic<Bool> = Atomic(false)
  private let handlers: Locked<[@Sendable () -> Void]> = Locked([])
  private let count: Locked<Count> = Locked(Count())
  private let progress: (@Sendable (Double) -> Void)?

  init(progress: (@Sendable (Double) -> Void)? = nil) { self.progress = progress }

  func cancel() {
    isCancelled.store(true, ordering: .relaxed)
    for handler in handlers.withLock({ $0 }) { handler() }
  }

  func push(_ handler: @escaping @Sendable () -> Void) { handlers.withLock { $0.append(handler) } }
  func pop() { handlers.withLock { _ = $0.popLast() } }

  func check() throws {
    if isCancelled.load(ordering: .relaxed) { throw CancellationError() }
  }

  func watch(_ source: ByteSource) -> ByteSource {
    ByteSource {
      try self.check()
      return try source.read()
    }
  }

  func watch(_ sink: ByteSink) -> ByteSink {
    ByteSink {
      try self.check()
      try sink.write($0)
    } close: {
      try sink.close()
    }
  }

  /// Loaders that say how far they are get the first half.
  func loaded(_ fraction: Double) { report { _ in min(fraction, 1) / 2 } }

  func expect(_ total: Int) { count.withLock { ($0.total, $0.base) = (total, $0.reported) } }

  func advance(by bytes: Int) {
    report { count in
      count.done += bytes
      return min(0.99, count.base + (1 - count.base) * Double(count.done) / Double(max(count.total, 1)))
    }
  }

  func complete() { report { _ in 1 } }

  private func report(_ update: (inout Count) -> Double) {
    guard let progress, !isCancelled.load(ordering: .relaxed) else { return }
    let fraction: Double? = count.withLock { count in
      let fraction = update(&count)
      guard fraction > count.reported else { return nil }
      count.reported = fraction
      return fraction
    }
    if let fraction { progress(fraction) }
  }
}
