import Dispatch

/// Values that arrive while an item is read, for one task to iterate once.
public struct RecordStream<Element: Sendable>: AsyncSequence, Sendable {
  /// The iterator of a record stream.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate let producer: Producer

    /// The next value, or `nil` after the last.
    ///
    /// - Throws: ``TransferError`` after the values that came before the fault, or `CancellationError`.
    public mutating func next() async throws -> Element? { try await producer.next() }
  }

  /// Owns the reading, and ends it when nobody can ask for more.
  fileprivate final class Producer: Sendable {
    let channel: Channel<Element> = Channel()
    private let task: Locked<Task<Void, Never>?> = Locked(nil)
    private let work: @Sendable (Channel<Element>) async throws -> TransferReport

    init(_ work: @escaping @Sendable (Channel<Element>) async throws -> TransferReport) { self.work = work }

    deinit { stop() }

    func next() async throws -> Element? {
      task.withLock { task in
        task =
          task
          ?? Task { [channel, work] in
            do {
              channel.finish(.success(try await work(channel)))
            } catch {
              channel.finish(.failure(error))
            }
          }
      }
      return try await withTaskCancellationHandler {
        try Task.checkCancellation()
        return try await channel.receive()
      } onCancel: {
        stop()
      }
    }

    private func stop() {
      channel.finish(.failure(CancellationError()))
      task.withLock { $0 }?.cancel()
    }
  }

  private let producer: Producer

  init(_ work: @escaping @Sendable (Channel<Element>) async throws -> TransferReport) { producer = Producer(work) }

  /// What was lost, once the whole item has been read without an error.
  public var report: TransferReport? { producer.channel.report }

  /// Starts iterating.
  public func makeAsyncIterator() -> AsyncIterator { AsyncIterator(producer: producer) }
}

/// A short queue from a thread that may block to a task that may not.
final class Channel<Element: Sendable>: Sendable {
  private struct State {
    var queue: [Element] = []
    var end: Result<TransferReport, any Error>?
    var waiters: [CheckedContinuation<Void, Never>] = []
  }

  private let state: Locked<State> = Locked(State())
  private let room: DispatchSemaphore = DispatchSemaphore(value: 0)

  init() {
    for _ in 0..<16 { room.signal() }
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
        state.withLock { $0.queue.isEmpty && $0.end == nil ? $0.waiters.append(waiter) : waiter.resume() }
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
