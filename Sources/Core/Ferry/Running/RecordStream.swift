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
    let queue: RecordQueue<Element> = RecordQueue()
    private let task: Locked<Task<Void, Never>?> = Locked(nil)
    private let work: @Sendable (RecordQueue<Element>) async throws -> TransferReport

    init(_ work: @escaping @Sendable (RecordQueue<Element>) async throws -> TransferReport) { self.work = work }

    deinit { stop() }

    func next() async throws -> Element? {
      task.withLock { task in
        guard task == nil else { return }
        task = Task { [queue, work] in
          do {
            queue.finish(.success(try await work(queue)))
          } catch {
            queue.finish(.failure(error))
          }
        }
      }
      return try await withTaskCancellationHandler {
        try Task.checkCancellation()
        return try await queue.receive()
      } onCancel: {
        stop()
      }
    }

    private func stop() {
      queue.finish(.failure(CancellationError()))
      task.withLock { $0 }?.cancel()
    }
  }

  private let producer: Producer

  init(_ work: @escaping @Sendable (RecordQueue<Element>) async throws -> TransferReport) { producer = Producer(work) }

  /// What was lost, once the whole item has been read without an error.
  public var report: TransferReport? { producer.queue.report }

  /// Starts iterating.
  public func makeAsyncIterator() -> AsyncIterator { AsyncIterator(producer: producer) }
}
