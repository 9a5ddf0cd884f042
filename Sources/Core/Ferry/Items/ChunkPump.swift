import Dispatch

/// Lets a thread that may block pull chunks from an asynchronous sequence, which runs only as far as it is asked to.
final class ChunkPump: Sendable {
  private typealias Answer = Result<[UInt8]?, any Error>

  /// Where a chunk passes from the task to the thread.
  private final class Hatch: Sendable {
    let answers: Locked<[Answer]> = Locked([])
    let isFilled: DispatchSemaphore = DispatchSemaphore(value: 0)

    func put(_ answer: Answer) {
      answers.withLock { $0.append(answer) }
      isFilled.signal()
    }
  }

  private let hatch: Hatch = Hatch()
  private let requests: AsyncStream<Void>.Continuation
  private let task: Task<Void, Never>

  /// - Parameters:
  ///   - sequence: What is read.
  ///   - nextChunk: Takes one chunk from its iterator, or `nil` at the end.
  init<Source: AsyncSequence & Sendable>(
    _ sequence: Source, nextChunk: @escaping @Sendable (inout Source.AsyncIterator) async throws -> [UInt8]?
  ) {
    let (stream, continuation) = AsyncStream.makeStream(of: Void.self)
    requests = continuation
    task = Task.detached { [hatch] in
      var iterator = sequence.makeAsyncIterator()
      for await _ in stream {
        do {
          let chunk = try await nextChunk(&iterator)
          // Many sequences simply end when they are cancelled, which must not pass for the end of the input.
          try Task.checkCancellation()
          hatch.put(.success(chunk))
        } catch {
          hatch.put(.failure(error))
        }
      }
    }
  }

  deinit { task.cancel() }

  /// Waits for the next chunk. After a cancellation, the sequence is given up.
  func next(until cancellation: Cancellation) throws -> [UInt8]? {
    try cancellation.withHandler {
      guard !task.isCancelled else { throw CancellationError() }
      requests.yield()
      hatch.isFilled.wait()
      return try hatch.answers.withLock { $0.removeFirst() }.get()
    } onCancel: {
      self.stop()
    }
  }

  func stop() {
    task.cancel()
    hatch.put(.failure(CancellationError()))
  }
}
