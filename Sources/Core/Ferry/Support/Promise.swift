/// Runs async work. On cancellation it cancels the work and throws, whether or not the work stops.
package func abandoningOnCancellation<Output: Sendable>(
  _ work: @escaping @Sendable () async throws -> Output
) async throws -> Output {
  try Task.checkCancellation()
  let promise = Promise<Output>()
  let task = Task {
    do {
      promise.resolve(.success(try await work()))
    } catch {
      promise.resolve(.failure(error))
    }
  }
  return try await promise.value { task.cancel() }
}

/// A result to wait for. The first to resolve it wins, and cancelling a waiter resolves it.
package final class Promise<Value: Sendable>: Sendable {
  private struct State {
    var result: Result<Value, any Error>?
    var waiters: [CheckedContinuation<Value, any Error>] = []
  }

  private let state: Locked<State> = Locked(State())

  package init() {}

  package func resolve(_ result: Result<Value, any Error>) {
    let waiters = state.withLock { state in
      state.result = state.result ?? result
      defer { state.waiters = [] }
      return state.waiters
    }
    for waiter in waiters { waiter.resume(with: result) }
  }

  package func value(onCancel: @Sendable () -> Void = {}) async throws -> Value {
    try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { waiter in
        let known = state.withLock { state in
          if state.result == nil { state.waiters.append(waiter) }
          return state.result
        }
        if let known { waiter.resume(with: known) }
      }
    } onCancel: {
      onCancel()
      resolve(.failure(CancellationError()))
    }
  }
}
