import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Files that appear in a folder together or not at all, and replace nothing that is there.
final class OutputFolder: Sendable {
  private let url: URL
  private let staging: String
  private let wasCreated: Bool
  private let suffix: String
  /// The names that the staged files want, or `nil` once they are discarded.
  private let stems: Locked<[String]?> = Locked([])

  init(_ url: URL, extensions: [String], isPrivate: Bool = false) throws {
    self.url = url
    suffix = extensions.map { "." + FileName.safeStem($0, fallback: "bin") }.joined()
    staging = "\(url.systemPath)/\(OpenFile.uniqueName())"
    wasCreated = mkdir(url.systemPath, isPrivate ? 0o700 : 0o777) == 0
    guard wasCreated || errno == EEXIST, mkdir(staging, 0o700) == 0 else {
      throw TransferError(errno: errno, doing: "write into the folder", url.label)
    }
  }

  func sink(named name: String?, fallback: String) throws -> ByteSink {
    let file = try stems.withLock { stems in
      guard let index = stems?.count else { throw CancellationError() }
      let stem = FileName.safeStem(name, fallback: fallback)
      let isSuffixed = stem.asciiLowercased.hasSuffix(suffix.asciiLowercased)
      stems?.append(isSuffixed ? String(stem.dropLast(suffix.count)) : stem)
      return try OpenFile(creating: "\(staging)/\(index)", label: url.label)
    }
    return ByteSink(push: file.write)
  }

  func commit() throws -> [URL] {
    var placed: [URL] = []
    // Names that differ in case alone are one name on the memory card that the files may be copied to.
    var counts: [String: Int] = [:]
    do {
      for (index, stem) in stems.withLock({ $0 ?? [] }).enumerated() {
        let file = try reserve(stem, count: &counts[stem.lowercased(), default: 0])
        placed.append(file)
        if rename("\(staging)/\(index)", file.systemPath) != 0 {
          throw TransferError(errno: errno, doing: "write", file.label)
        }
      }
    } catch {
      for file in placed { unlink(file.systemPath) }
      throw error
    }
    rmdir(staging)
    return placed
  }

  /// Removes the staged files after a failure.
  func discard() {
    stems.withLock { stems in
      for index in (stems ?? []).indices { unlink("\(staging)/\(index)") }
      stems = nil
    }
    rmdir(staging)
    if wasCreated { rmdir(url.systemPath) }
  }

  private func reserve(_ stem: String, count: inout Int) throws -> URL {
    while true {
      count += 1
      let file = url.appending(
        component: (count == 1 ? stem : "\(stem) \(count)") + suffix, directoryHint: .notDirectory)
      let descriptor = open(file.systemPath, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o666)
      guard descriptor < 0 else {
        close(descriptor)
        return file
      }
      guard errno == EEXIST else { throw TransferError(errno: errno, doing: "write", file.label) }
    }
  }
}
