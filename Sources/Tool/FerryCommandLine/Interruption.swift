import Dispatch

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Runs `work`. If `isEnabled`, a signal cancels it, and ends the process once the work has cleaned up.
func interruptibly(_ isEnabled: Bool, _ work: @escaping @Sendable () async throws -> Int32) async throws -> Int32 {
  guard isEnabled else { return try await work() }
  let state = Interruption()
  // A signal that the parent ignores, as nohup does, stays ignored.
  let numbers = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGVTALRM, SIGUSR1, SIGUSR2].filter {
    unsafeBitCast(signal($0, SIG_IGN), to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self)
  }
  let sources = numbers.map { number in
    let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
    source.setEventHandler { state.receive(number) }
    source.resume()
    return source
  }
  let task = Task(operation: work)
  state.watch(task)
  let result = await task.result
  withExtendedLifetime(sources) {}
  if let number = state.number, case .failure = result {
    // Dying of the signal tells a shell loop to stop too. Dispatch's threads block it, so it must be let through.
    var mask = sigset_t()
    sigemptyset(&mask)
    signal(number, SIG_DFL)
    pthread_sigmask(SIG_SETMASK, &mask, nil)
    raise(number)
  }
  return try result.get()
}

private final class Interruption: Sendable {
  private let state: Locked<(number: Int32?, task: Task<Int32, any Error>?)> = Locked((nil, nil))

  var number: Int32? { state.withLock(\.number) }

  func receive(_ number: Int32) {
    state.withLock {
      $0.number = number
      $0.task?.cancel()
    }
  }

  func watch(_ task: Task<Int32, any Error>) {
    state.withLock {
      $0.task = task
      if $0.number != nil { task.cancel() }
    }
  }
}
