import Dispatch

/// A short queue from a thread that may block to a task that may not.
final class RecordQueue<Element: Sendable>: Sendable {
  private struct State {
    var queue: [Element] = []
    var end: Result<TransferReport, any Error>?
    var waiters: [CheckedContinuation<Void, Never>] = []
  }

  private static var capacity: Int { 16 }

  private let state: Locked<State> = Locked(State())
  private let room: DispatchSemaphore = DispatchSemaphore(value: 0)

  init() {
    // A semaphore traps if it ends below the value that it was made with, so the room is added afterwards.
    for _ in 0..<Self.capacity { room.signal() }
  }

  var report: TransferReport? { try? state.withLock(\.end)?.get() }

  func send(_ element: Element) throws {
    room.wait()
    guard state.withLock({ $0.end == nil }) else {
      room.signal()
      throw CancellationError()
    }
    change { $0.queue.append(element) }
  }

  func finish(_ result: Result<TransferReport, any Error>) {
    change { $0.end = $0.end ?? result }
    room.signal()
  }

  func receive() async throws -> Element? {
    while true {
      let (element, end) = state.withLock { ($0.queue.isEmpty ? nil : $0.queue.removeFirst(), $0.end) }
      if let element {
        room.signal()
        return element
      }
      if try end?.get() != nil { return nil }
      await withCheckedContinuation { waiter in
        state.withLock { state in
          guard state.queue.isEmpty && state.end == nil else { return waiter.resume() }
          state.waiters.append(waiter)
        }
      }
    }
  }

  private func change(_ body: (inout State) -> Void) {
    let waiters = state.withLock { state in
      body(&state)
      defer { state.waiters = [] }
      return state.waiters
    }
    for waiter in waiters { waiter.resume() }
  }
}
