extension Cancellation {
  /// Runs blocking work on a thread of its own. If the task is cancelled, it says so here and throws without waiting.
  func offload<Output: Sendable>(
    under options: TransferOptions = TransferOptions(), _ work: @escaping @Sendable () throws -> Output
  ) async throws -> Output {
    try Task.checkCancellation()
    let promise = Promise<Output>()
    let depth = min(max(options.limits[.depth] ?? Limit.depth.defaultValue, 0), Limit.deepestOnOwnThread)
    let hasStarted = TransferThread.start(nesting: depth) { promise.resolve(Result(catching: work)) }
    guard hasStarted else {
      throw TransferError(
        .io, "the system has no thread left for another transfer", advice: "try again when others have ended")
    }
    return try await promise.value { self.cancel() }
  }
}
