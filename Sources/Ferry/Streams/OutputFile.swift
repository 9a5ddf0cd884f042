#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// An output that appears whole or not at all.
///
/// A file is written beside its destination and renamed. A device or a pipe gets nothing until all is well.
package final class OutputFile: Sendable {
  private let file: OpenFile
  private let label: String
  private let destination: String
  /// Where the bytes wait, unless the destination is a device or a pipe.
  private let temporary: String?
  private let replacesFile: Bool

  package init(_ url: URL) throws {
    guard url.isFileURL else { throw TransferError(.io, "\(url.absoluteString.excerpt) is not a file URL") }
    label = url.label
    var status = stat()
    let exists = stat(url.systemPath, &status) == 0
    let kind = status.st_mode & S_IFMT
    if exists && kind == S_IFDIR { throw TransferError(errno: EISDIR, doing: "write", label) }
    if OpenFile.isDescriptor(url.systemPath) || (exists && kind != S_IFREG) {
      (destination, temporary, replacesFile) = (url.systemPath, nil, false)
      file = try OpenFile.nameless()
      return
    }
    if exists && access(url.systemPath, W_OK) != 0 { throw TransferError(errno: errno, doing: "write", label) }
    let target = Self.followingLinks(url.systemPath)
    let path = Self.folder(of: target) + OpenFile.uniqueName()
    (destination, temporary, replacesFile) = (target, path, exists)
    file = try OpenFile(creating: path, mode: exists ? 0o600 : 0o666, label: label)
    if exists {
      // Only root may give a file away, and some file systems have no modes; neither is worth failing for.
      _ = fchown(file.descriptor, status.st_uid, status.st_gid)
      fchmod(file.descriptor, status.st_mode & 0o777)
    }
  }

  deinit { discard() }

  package func sink() -> ByteSink { ByteSink(push: file.write) }

  /// The part of committing that may block: flushing to the disk, or feeding a pipe.
  package func prepare() throws {
    if replacesFile { try file.synchronize() }
    guard temporary == nil else { return }
    let (device, source) = (try OpenFile(writing: destination, label: label), file.source())
    let isTerminal = isatty(device.descriptor) == 1
    var previous: UInt8 = 0
    while let chunk = try source.read() {
      // A file's text must not steer a terminal. 0xC2 starts the second range of control characters.
      try device.write(
        !isTerminal
          ? chunk
          : chunk.map { byte in
            defer { previous = byte }
            let isControl = (byte < 32 && byte != 9 && byte != 10 && byte != 13) || byte == 127
            return isControl ? 32 : previous == 0xC2 && byte < 0xA0 ? 0xB7 : byte
          })
    }
  }

  package func commit() throws {
    if let temporary, rename(temporary, destination) != 0 { throw TransferError(errno: errno, doing: "write", label) }
  }

  /// Removes what was not committed.
  package func discard() {
    if let temporary { unlink(temporary) }
  }

  private static func folder(of path: String) -> String {
    path.utf8.lastIndex(of: UInt8(ascii: "/")).map { String(decoding: path.utf8[...$0], as: UTF8.self) } ?? ""
  }

  /// Renaming onto a symbolic link would replace the link, and not the file that it leads to.
  private static func followingLinks(_ path: String) -> String {
    var path = path
    for _ in 0..<40 {
      guard let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path) else { break }
      path = target.hasPrefix("/") ? target : folder(of: path) + target
    }
    return path
  }
}
