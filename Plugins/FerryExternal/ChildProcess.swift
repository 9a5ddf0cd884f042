import FerryKit
import Synchronization

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A program in a process group of its own, so that stopping it stops whatever it has started.
final class ChildProcess: Sendable {
  enum Ending: Equatable, CustomStringConvertible {
    case exited(Int32)
    case killed(Int32)

    /// Swift cannot import the macros that take a wait status apart.
    init(status: Int32) {
      let signal = status & 0x7F
      self = signal == 0 ? .exited(status >> 8 & 0xFF) : .killed(signal)
    }

    var description: String {
      switch self {
      case .exited(let status): "failed with exit status \(status)"
      case .killed(let signal): "was killed by signal \(signal)"
      }
    }
  }

  #if canImport(Darwin)
    private typealias Actions = posix_spawn_file_actions_t?
    private typealias Attributes = posix_spawnattr_t?
  #else
    private typealias Actions = posix_spawn_file_actions_t
    private typealias Attributes = posix_spawnattr_t
  #endif

  /// The process, until it has been waited for; after that, its number may be someone else's.
  private let state: Mutex<(id: pid_t?, isStopped: Bool)> = Mutex((nil, false))

  /// Where a shell leaves the program's exit status, when the system will not keep that for this process.
  private let statusFile: String

  init(statusFile: String) { self.statusFile = statusFile }

  /// Whether `SIGCHLD` is ignored, so that the system forgets a child the moment it ends.
  private static var forgetsChildren: Bool {
    var action = sigaction()
    sigaction(SIGCHLD, nil, &action)
    // The handler comes first on every system, under a name that differs.
    let handler = withUnsafeBytes(of: action) { $0.load(as: Int.self) }
    return handler == unsafeBitCast(SIG_IGN, to: Int.self) || action.sa_flags & SA_NOCLDWAIT != 0
  }

  /// The three streams are paths of files.
  func start(_ command: [String], input: String, output: String, error: String) throws {
    // The shell gets the words as its arguments, and so interprets none of them.
    let waiter = ["/bin/sh", "-c", "(exec \"$@\"); echo $? >\"$0\"", statusFile]
    let words = Self.forgetsChildren ? waiter + command : command
    let actions = UnsafeMutablePointer<Actions>.allocate(capacity: 1)
    let attributes = UnsafeMutablePointer<Attributes>.allocate(capacity: 1)
    let arguments = words.map { strdup($0) } + [nil]
    let environment = ProcessInfo.processInfo.environment.map { strdup("\($0)=\($1)") } + [nil]
    posix_spawn_file_actions_init(actions)
    posix_spawnattr_init(attributes)
    defer {
      posix_spawn_file_actions_destroy(actions)
      posix_spawnattr_destroy(attributes)
      actions.deallocate()
      attributes.deallocate()
      for text in arguments + environment { free(text) }
    }
    posix_spawn_file_actions_addopen(actions, 0, input, O_RDONLY, 0)
    posix_spawn_file_actions_addopen(actions, 1, output, O_WRONLY | O_CREAT, 0o600)
    posix_spawn_file_actions_addopen(actions, 2, error, O_WRONLY | O_CREAT, 0o600)
    // The child would inherit the signals that this thread blocks and this process ignores.
    var none = sigset_t()
    var all = sigset_t()
    sigemptyset(&none)
    sigfillset(&all)
    posix_spawnattr_setsigmask(attributes, &none)
    posix_spawnattr_setsigdefault(attributes, &all)
    posix_spawnattr_setflags(attributes, Int16(POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
    try state.withLock { state in
      guard !state.isStopped else { throw CancellationError() }
      var id: pid_t = 0
      let failure = posix_spawnp(&id, words[0], actions, attributes, arguments, environment)
      guard failure == 0 else {
        let reason = failure == ENOENT ? "it is not installed, or not on the PATH" : String(cString: strerror(failure))
        throw TransferError(.commandFailed, "cannot run '\(words[0].excerpt)'", advice: reason)
      }
      state.id = id
    }
  }

  /// How the process ended, or `nil` if it has not in time.
  func wait(for limit: Duration, checking check: () throws -> Void) throws -> Ending? {
    let deadline = ContinuousClock.now + limit
    var pause: UInt32 = 500
    while ContinuousClock.now < deadline {
      try check()
      if let ending = try ending() { return ending }
      usleep(pause)
      pause = min(pause * 2, 20_000)
    }
    return nil
  }

  /// How the process ended, or `nil` if it still runs.
  private func ending() throws -> Ending? {
    try state.withLock { state in
      guard let id = state.id else { return nil }
      var status: Int32 = 0
      let result = waitpid(id, &status, WNOHANG)
      guard result == id || (result < 0 && errno == ECHILD) else { return nil }
      state.id = nil
      guard result != id else { return Ending(status: status) }
      let noted = try? Data(contentsOf: URL(filePath: statusFile))
      guard let code = noted.flatMap({ Int32(String(decoding: $0, as: UTF8.self).trimmed) }) else {
        throw TransferError(.commandFailed, "the command's exit status was lost, so it may have failed")
      }
      return .exited(code)
    }
  }

  func stop() {
    state.withLock { state in
      state.isStopped = true
      guard let id = state.id.take() else { return }
      kill(-id, SIGKILL)
      while waitpid(id, nil, 0) < 0 && errno == EINTR {}
    }
  }
}
