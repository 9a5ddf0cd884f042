@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// An output that is delivered only once it is complete.
package final class OutputFile: Sendable {
  /// How the finished bytes get to the destination.
  private enum Delivery {
    /// They are fed to a device or a pipe.
    case feeding
    /// Their file is renamed from `temporary`. One without a name gets that only just before, so no signal leaves it behind.
    case renaming(temporary: String, isNameless: Bool)
    /// They are copied into the old file, since its folder takes no new one, or a new one cannot have its permissions.
    case overwriting
  }

  private let file: OpenFile
  private let label: String
  private let destination: String
  private let delivery: Delivery
  private let replacesFile: Bool

  package init(_ url: URL) throws {
    guard url.isFileURL else { throw TransferError(.io, "\(url.absoluteString.excerpt) is not a file URL") }
    label = url.label
    var status = stat()
    let exists = stat(url.systemPath, &status) == 0
    let kind = status.st_mode & S_IFMT
    if exists && kind == S_IFDIR { throw TransferError(errno: EISDIR, doing: "write", label) }
    if OpenFile.isDescriptor(url.systemPath) || (exists && kind != S_IFREG) {
      destination = url.systemPath
      replacesFile = false
      delivery = .feeding
      file = try OpenFile.nameless()
      return
    }
    if exists && access(url.systemPath, W_OK) != 0 { throw TransferError(errno: errno, doing: "write", label) }
    destination = Self.followingLinks(url.systemPath)
    replacesFile = exists
    if exists {
      (file, delivery) = try Self.replacement(of: destination, with: status, label: label)
    } else {
      (file, delivery) = try Self.neighbour(of: destination, mode: 0o666, label: label)
    }
  }

  deinit { discard() }

  private static func neighbour(of path: String, mode: mode_t, label: String) throws -> (OpenFile, Delivery) {
    let folder = folder(of: path)
    let temporary = folder + OpenFile.uniqueName()
    if let file = OpenFile.linkable(in: folder + ".", mode: mode, label: label) {
      return (file, .renaming(temporary: temporary, isNameless: true))
    }
    let file = try OpenFile(creating: temporary, mode: mode, label: label)
    return (file, .renaming(temporary: temporary, isNameless: false))
  }

  private static func replacement(of path: String, with status: stat, label: String) throws -> (OpenFile, Delivery) {
    // An app's sandbox grants a file without its folder.
    guard let (file, delivery) = try? neighbour(of: path, mode: 0o600, label: label) else {
      return (try OpenFile.nameless(), .overwriting)
    }
    if file.takePermissions(of: path, with: status) { return (file, delivery) }
    if case .renaming(let temporary, isNameless: false) = delivery { unlink(temporary) }
    return (file, .overwriting)
  }

  package func sink() -> ByteSink { ByteSink(push: file.write) }

  /// The part of committing that may block: flushing to the disk, or feeding a pipe.
  package func prepare() throws {
    if replacesFile { try file.synchronize() }
    guard case .feeding = delivery else { return }
    let device = try OpenFile(writing: destination, label: label)
    let source = file.source()
    let isTerminal = isatty(device.descriptor) == 1
    var previous: UInt8 = 0
    while let chunk = try source.read() {
      try device.write(isTerminal ? Self.withoutControls(chunk, after: &previous) : chunk)
    }
    try device.close()
  }

  /// A file's text must not steer a terminal.
  private static func withoutControls(_ chunk: [UInt8], after previous: inout UInt8) -> [UInt8] {
    // In UTF-8, U+0080 to U+009F are controls too. Their second byte becomes that of a middle dot.
    let leadByte: UInt8 = 0xC2
    let firstPrintable: UInt8 = 0xA0
    let middleDot: UInt8 = 0xB7
    return chunk.map { byte in
      defer { previous = byte }
      if (byte < .space && !byte.isBlank) || byte == .delete { return .space }
      return previous == leadByte && byte < firstPrintable ? middleDot : byte
    }
  }

  package func commit() throws {
    switch delivery {
    case .feeding: break
    case .overwriting: try overwrite()
    case .renaming(let temporary, let isNameless):
      if isNameless { try file.link(to: temporary) }
      try file.close()
      if rename(temporary, destination) != 0 { throw TransferError(errno: errno, doing: "write", label) }
    }
  }

  private func overwrite() throws {
    let original = try OpenFile(writing: destination, label: label)
    let size = off_t(file.regularSize ?? 0)
    #if !canImport(Darwin)
      // With the room claimed first, a full disk leaves the old content as it was.
      let failure = posix_fallocate(original.descriptor, 0, size)
      if failure == ENOSPC || failure == EDQUOT { throw TransferError(errno: failure, doing: "write", label) }
    #endif
    let source = file.source()
    while let chunk = try source.read() { try original.write(chunk) }
    guard ftruncate(original.descriptor, size) == 0 else { throw TransferError(errno: errno, doing: "write", label) }
    try original.synchronize()
    try original.close()
  }

  /// Removes what was not committed.
  package func discard() {
    if case .renaming(let temporary, _) = delivery { unlink(temporary) }
  }

  /// Removes the file that an output at `url` would replace. A device, a pipe and a file that is read-only stay.
  package static func removeRegularFile(at url: URL) {
    var status = stat()
    guard !OpenFile.isDescriptor(url.systemPath), stat(url.systemPath, &status) == 0,
      status.st_mode & S_IFMT == S_IFREG,
      access(url.systemPath, W_OK) == 0
    else { return }
    unlink(followingLinks(url.systemPath))
  }

  private static func folder(of path: String) -> String {
    path.utf8.lastIndex(of: .slash).map { String(decoding: path.utf8[...$0], as: UTF8.self) } ?? ""
  }

  /// Renaming onto a symbolic link would replace the link, and not the file that it leads to.
  private static func followingLinks(_ path: String) -> String {
    var path = path
    let mostLinks = 40  // Linux follows no more.
    for _ in 0..<mostLinks {
      var status = stat()
      guard lstat(path, &status) == 0, status.st_mode & S_IFMT == S_IFLNK,
        let target = try? FileManager.default.destinationOfSymbolicLink(atPath: path)
      else { break }
      path = target.hasPrefix("/") ? target : folder(of: path) + target
    }
    return path
  }
}
