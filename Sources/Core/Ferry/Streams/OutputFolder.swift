import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// Files that appear in a folder together or not at all, and replace nothing that is there.
///
/// Their bytes wait in one nameless file, so no signal leaves any behind.
final class OutputFolder: Sendable {
  /// A file that has yet to appear.
  private struct Entry {
    let stem: String
    /// Where its bytes stand among those that wait.
    var parts: [Range<Int>] = []
  }

  private let url: URL
  private let waiting: OpenFile
  private let wasCreated: Bool
  private let suffix: String
  private let state: Locked<(entries: [Entry], size: Int)> = Locked(([], 0))

  init(_ url: URL, extensions: [String], isPrivate: Bool = false) throws {
    self.url = url
    suffix = extensions.map { "." + FileName.safeStem($0, fallback: "bin") }.joined()
    wasCreated = mkdir(url.systemPath, isPrivate ? 0o700 : 0o777) == 0
    guard wasCreated || errno == EEXIST, let file = try? OpenFile.nameless(in: url.systemPath) else {
      throw TransferError(errno: errno, doing: "write into the folder", url.label)
    }
    waiting = file
  }

  func sink(named name: String?, fallback: String) -> ByteSink {
    var stem = FileName.safeStem(name, fallback: fallback)
    if stem.asciiLowercased.hasSuffix(suffix.asciiLowercased) { stem.removeLast(suffix.count) }
    let index = state.withLock { state in
      state.entries.append(Entry(stem: stem))
      return state.entries.count - 1
    }
    return ByteSink(push: { [self] bytes in
      try state.withLock { state in
        try waiting.write(bytes)
        state.entries[index].parts.append(state.size..<state.size + bytes.count)
        state.size += bytes.count
      }
    })
  }

  /// The files in the folder whose names are wanted for new ones, which will get numbers instead.
  var takenNames: [String] {
    let names = state.withLock(\.entries).map { $0.stem + suffix }.withoutRepeats
    return names.filter { access("\(url.systemPath)/\($0)", F_OK) == 0 }
  }

  func commit() throws -> [URL] {
    var placed: [URL] = []
    // Names that differ in case alone are one name on the memory card that the files may be copied to.
    var counts: [String: Int] = [:]
    do {
      for entry in state.withLock(\.entries) {
        let (location, file) = try create(entry.stem, count: &counts[entry.stem.lowercased(), default: 0])
        placed.append(location)
        for part in entry.parts { try copy(part, to: file) }
        try file.close()
      }
    } catch {
      for file in placed { unlink(file.systemPath) }
      throw error
    }
    return placed
  }

  /// Removes the folder after a failure, if it was made for these files.
  func discard() {
    if wasCreated { rmdir(url.systemPath) }
  }

  private func copy(_ part: Range<Int>, to file: OpenFile) throws {
    var rest = part
    while !rest.isEmpty, let chunk = try waiting.read(at: rest.lowerBound, atMost: rest.count) {
      try file.write(chunk)
      rest = rest.dropFirst(chunk.count)
    }
  }

  private func create(_ stem: String, count: inout Int) throws -> (URL, OpenFile) {
    while true {
      count += 1
      let name = (count == 1 ? stem : "\(stem) \(count)") + suffix
      let location = url.appending(component: name, directoryHint: .notDirectory)
      do {
        return (location, try OpenFile(creating: location.systemPath, label: location.label))
      } catch {
        var status = stat()
        let isTaken = lstat(location.systemPath, &status) == 0
        guard isTaken else { throw error }
      }
    }
  }
}
