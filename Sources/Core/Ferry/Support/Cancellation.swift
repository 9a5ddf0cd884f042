import Synchronization

/// Carries a task's cancellation to a transfer's thread, where `Task.isCancelled` is always false.
final class Cancellation: Sendable {
  private let isCancelledFlag: Atomic<Bool> = Atomic(false)
  private let handlers: Locked<[@Sendable () -> Void]> = Locked([])

  init() {}

  /// Makes one that also cancels others.
  init(alongWith others: [Cancellation]) {
    handlers.withLock { $0 = others.map { other in { @Sendable in other.cancel() } } }
  }

  var isCancelled: Bool { isCancelledFlag.load(ordering: .relaxed) }

  func check() throws {
    if isCancelled { throw CancellationError() }
  }

  /// Runs `body`. A cancellation meanwhile calls `onCancel` at once, on another thread.
  func withHandler<Output>(_ body: () throws -> Output, onCancel: @escaping @Sendable () -> Void) throws -> Output {
    handlers.withLock { $0.append(onCancel) }
    defer { handlers.withLock { _ = $0.popLast() } }
    try check()
    return try body()
  }

  func cancel() {
    isCancelledFlag.store(true, ordering: .relaxed)
    for handler in handlers.withLock({ $0 }) { handler() }
  }
}
