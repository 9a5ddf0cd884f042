@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#endif

/// A file descriptor that closes itself, and whose failures say which file and why.
package final class OpenFile: Sendable {
  let descriptor: Int32
  private let label: String
  private let isClosed: Locked<Bool> = Locked(false)

  private init(_ descriptor: Int32, label: String, doing action: String) throws {
    guard descriptor >= 0 else { throw TransferError(errno: errno, doing: action, label) }
    self.descriptor = descriptor
    self.label = label
  }

  package convenience init(reading url: URL) throws {
    guard let path = url.localPath() else {
      let problem = url.isFileURL ? "is no file of this computer" : "is not a file URL"
      throw TransferError(.io, "\(url.absoluteString.excerpt) \(problem)")
    }
    let name = path.map { CChar(truncatingIfNeeded: $0) } + [0]
    let label = url.label
    try self.init(Self.inherited(url.systemPath) ?? open(name, O_RDONLY | O_CLOEXEC), label: label, doing: "read")
  }

  /// Opens a device or a pipe.
  package convenience init(writing path: String, label: String) throws {
    try self.init(Self.inherited(path) ?? open(path, O_WRONLY | O_CLOEXEC), label: label, doing: "write")
  }

  /// Makes a file that does not exist yet.
  package convenience init(creating path: String, mode: mode_t = 0o666, label: String) throws {
    try self.init(open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode), label: label, doing: "write")
  }

  deinit { try? close() }

  /// A temporary file that is gone when it is closed, however the process ends.
  static func nameless(in folder: String = FileManager.default.temporaryDirectory.path) throws -> OpenFile {
    let label = "a temporary file in \(folder)"
    if let file = linkable(in: folder, mode: 0o600, label: label) { return file }
    let path = "\(folder)/\(uniqueName())"
    let file = try OpenFile(creating: path, mode: 0o600, label: label)
    unlink(path)
    return file
  }

  /// A nameless file that ``link(to:)`` can give a name in `folder`, where the system and the file system have such.
  static func linkable(in folder: String, mode: mode_t, label: String) -> OpenFile? {
    #if os(Linux)
      // O_TMPFILE, which Swift's module for the C library lacks.
      let unnamed: Int32 = 0o20000000 | O_DIRECTORY
      let file = try? OpenFile(open(folder, unnamed | O_RDWR | O_CLOEXEC, mode), label: label, doing: "write")
      return file.flatMap { access($0.pathInProcess, F_OK) == 0 ? $0 : nil }
    #else
      return nil
    #endif
  }

  /// Gives a ``linkable(in:mode:label:)`` file a name that nothing has yet.
  func link(to path: String) throws {
    guard linkat(AT_FDCWD, pathInProcess, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 else {
      throw TransferError(errno: errno, doing: "write", label)
    }
  }

  private var pathInProcess: String { "/proc/self/fd/\(descriptor)" }

  /// Closes a file that was written. Only now may a network's file system say that the bytes did not arrive.
  package func close() throws {
    let wasClosed = isClosed.withLock { isClosed in
      defer { isClosed = true }
      return isClosed
    }
    if !wasClosed, systemClose(descriptor) != 0 { throw TransferError(errno: errno, doing: "write", label) }
  }

  static func uniqueName() -> String { ".ferry-" + String(UInt64.random(in: .min ... .max), radix: 36) }

  /// Whether the path names a descriptor of this process, which must be shared and not opened anew.
  static func isDescriptor(_ path: String) -> Bool { descriptor(named: path) != nil }

  package var regularSize: Int? {
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
    return Int(status.st_size)
  }

  /// A chunk from `offset`, or from the current position if that is `nil`.
  package func read(at offset: Int?, atMost size: Int = ByteSource.chunkSize) throws -> [UInt8]? {
    let chunk = try [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
      guard let start = buffer.baseAddress else { return }
      count = try retrying("read", until: POLLIN) {
        offset.map { pread(descriptor, start, size, off_t($0)) } ?? systemRead(descriptor, start, size)
      }
    }
    return chunk.isEmpty ? nil : chunk
  }

  /// The bytes from the start. The source throws at its end if the file has shrunk since now.
  package func source() -> ByteSource {
    let size = regularSize ?? 0
    var offset = 0
    return ByteSource {
      let chunk = try self.read(at: offset)
      offset += chunk?.count ?? 0
      // The kernel's own files claim a size that they never have, but keep to that claim.
      guard chunk == nil, offset < size, self.regularSize != size else { return chunk }
      var error = TransferError(
        .io, "the file shrank while it was read, at byte \(offset) of \(size)",
        advice: "try again when no other program is writing it")
      error.location.file = self.label
      throw error
    }
  }

  /// The first bytes of a file that nobody else can shorten, mapped into memory.
  func map(count: Int) throws -> Data {
    guard let start = mmap(nil, count, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0), start != MAP_FAILED else {
      throw TransferError(errno: errno, doing: "read", label)
    }
    return Data(bytesNoCopy: start, count: count, deallocator: .custom { munmap($0, $1) })
  }

  package func write(_ bytes: [UInt8]) throws {
    try bytes.withUnsafeBytes { buffer in
      guard let start = buffer.baseAddress else { return }
      var done = 0
      while done < buffer.count {
        done += try retrying("write", until: POLLOUT) { systemWrite(descriptor, start + done, buffer.count - done) }
      }
    }
  }

  /// Waits until the bytes are on the disk, which is when some file systems say that it is full.
  func synchronize() throws {
    if fsync(descriptor) != 0, errno != EINVAL, errno != ENOTSUP {
      throw TransferError(errno: errno, doing: "write", label)
    }
  }

  private func retrying(_ action: String, until event: Int32, _ call: () -> Int) throws -> Int {
    while true {
      let result = call()
      if result >= 0 { return result }
      guard errno == EINTR || errno == EAGAIN else { throw TransferError(errno: errno, doing: action, label) }
      var request = pollfd(fd: descriptor, events: Int16(event), revents: 0)
      poll(&request, 1, -1)
    }
  }

  private static func inherited(_ path: String) -> Int32? {
    descriptor(named: path).map { fcntl($0, F_DUPFD_CLOEXEC, 0) }
  }

  private static func descriptor(named path: String) -> Int32? {
    if let standard = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].firstIndex(of: path) { return Int32(standard) }
    return ["/dev/fd/", "/proc/self/fd/"].first(where: path.hasPrefix).flatMap { Int32(path.dropFirst($0.count)) }
  }
}

private func systemClose(_ descriptor: Int32) -> Int32 { close(descriptor) }

private func systemRead(_ descriptor: Int32, _ start: UnsafeMutableRawPointer, _ count: Int) -> Int {
  read(descriptor, start, count)
}

private func systemWrite(_ descriptor: Int32, _ start: UnsafeRawPointer, _ count: Int) -> Int {
  write(descriptor, start, count)
}

extension TransferError {
  init(errno code: Int32, doing action: String, _ label: String) {
    let reason = String(cString: strerror(code))
    self.init(.io, "cannot \(action): \(reason.prefix(1).asciiLowercased)\(reason.dropFirst())")
    location.file = label
  }
}
