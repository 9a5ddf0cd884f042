import FerryStandard
import Foundation
import Synchronization

/// Work whose response is a line of JSON for its progress, several times a second, and then one for its outcome.
///
/// Writing those lines is also how the server learns that the browser has gone.
final class Job: Sendable {
  typealias Progress = @Sendable (Double) -> Void

  private struct Line<Result: Encodable>: Encodable {
    var progress: Double?
    var result: Result?
    var error: String?
  }

  private struct State {
    var progress: Double = 0
    var outcome: Data?
    /// What has been made of the response, and not yet sent.
    var unsent: Data = Data()
    var hasEnded: Bool = false
    var task: Task<Void, Never>?
  }

  private static let pulse: DispatchTimeInterval = .milliseconds(200)
  private static let running: Atomic<Int> = Atomic(0)

  private let state: Mutex<State> = Mutex(State())
  private let finished: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let settings: Settings
  private let deadline: ContinuousClock.Instant

  init<Result: Encodable & Sendable>(
    _ settings: Settings, work: @escaping @Sendable (@escaping Progress) async throws -> Result
  ) throws {
    guard Self.running.add(1, ordering: .relaxed).newValue <= settings.mostJobs else {
      Self.running.subtract(1, ordering: .relaxed)
      throw Refusal(503, "The server is busy with as many conversions as it takes at once. Try again in a moment.")
    }
    self.settings = settings
    deadline = .now + .seconds(settings.workSeconds)
    let task = Task { [self] in
      var line = Line<Result>()
      do {
        line.result = try await work { fraction in self.state.withLock { $0.progress = fraction } }
      } catch {
        line.error = words(for: error)
      }
      Self.running.subtract(1, ordering: .relaxed)
      state.withLock { [outcome = Self.encoded(line)] in $0.outcome = outcome }
      finished.signal()
    }
    state.withLock { $0.task = task }
  }

  /// The next bytes of the response, or `nil` after the last. It waits a moment for news.
  func read(upTo count: Int) -> Data? {
    if state.withLock({ $0.unsent.isEmpty && !$0.hasEnded }) {
      _ = finished.wait(timeout: .now() + Self.pulse)
      if .now > deadline { cancel() }
      state.withLock { state in
        state.unsent = state.outcome ?? Self.encoded(Line<String>(progress: state.progress))
        state.hasEnded = state.outcome != nil
      }
    }
    return state.withLock { state in
      let piece = state.unsent.prefix(count)
      state.unsent = state.unsent.dropFirst(count)
      return piece.isEmpty ? nil : piece
    }
  }

  func cancel() { state.withLock { $0.task.take() }?.cancel() }

  private func words(for error: any Error) -> String {
    switch error {
    case let refusal as Refusal: return refusal.message
    case is CancellationError:
      return
        "That took longer than the \(settings.workSeconds) seconds that the server allows. The ferry command has no such limit."
    case let error as TransferError:
      let wayOut = error.code == .limitExceeded ? "the ferry command can raise that limit" : error.advice
      let place = error.location.description.isEmpty ? "" : "\(error.location): "
      return place + [error.message, wayOut].compactMap(\.self).joined(separator: "; ")
    default: return error.localizedDescription
    }
  }

  private static func encoded(_ line: some Encodable) -> Data {
    ((try? JSONEncoder().encode(line)) ?? Data()) + Data("\n".utf8)
  }
}
