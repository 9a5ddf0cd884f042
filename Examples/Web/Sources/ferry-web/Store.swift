import Synchronization

/// The files that browsers have sent or may fetch, each under a name that nobody can guess.
final class Store: Sendable {
  let room: Room
  private let idleTime: Duration
  private let files: Mutex<[String: (file: StoredFile, lastUse: ContinuousClock.Instant)]> = Mutex([:])

  init(_ settings: Settings) {
    room = Room(settings)
    idleTime = .seconds(settings.idleSeconds)
  }

  /// - Returns: The file's name.
  func add(_ file: StoredFile) -> String {
    // The system's generator is fit for keys.
    let name = String(UInt128.random(in: .min ... .max), radix: 36)
    files.withLock { $0[name] = (file, .now) }
    return name
  }

  func file(named name: String) throws -> StoredFile {
    let file = files.withLock { files in
      files[name]?.lastUse = .now
      return files[name]?.file
    }
    guard let file else { throw Refusal(404, "The server no longer has that file. Add it again.") }
    return file
  }

  func remove(_ name: String) { files.withLock { $0[name] = nil } }

  func removeIdleFiles() { files.withLock { files in files = files.filter { .now - $0.value.lastUse < idleTime } } }
}
