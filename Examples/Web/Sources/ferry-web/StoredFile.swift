import Foundation
import Synchronization

/// An upload or a result. It has no name on disk, so it is gone with its last user, however the server ends.
final class StoredFile: Sendable {
  /// What the browser has said of an upload, or what it is told of a result.
  struct Label: Sendable {
    var name: String?
    var mediaType: String?
    /// Only a result has one, and can be fetched.
    var disposition: String?
  }

  let label: Label
  private let handle: FileHandle
  private let byteCount: Atomic<Int> = Atomic(0)
  private let room: Room

  /// - Throws: ``Refusal`` if there is no room for another file.
  init(_ label: Label, in room: Room) throws {
    try room.take(files: 1)
    var path = FileManager.default.temporaryDirectory.appending(component: "ferry-web-XXXXXX").path.utf8CString
    let descriptor = path.withUnsafeMutableBufferPointer { path in
      guard let start = path.baseAddress else { return Int32(-1) }
      defer { unlink(start) }
      return mkstemp(start)
    }
    guard descriptor >= 0 else {
      room.give(files: 1)
      throw Refusal(507, "The server cannot make a file in its temporary folder.")
    }
    self.label = label
    self.room = room
    handle = FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
  }

  deinit { room.give(files: 1, bytes: size) }

  var descriptor: Int32 { handle.fileDescriptor }
  var size: Int { byteCount.load(ordering: .relaxed) }

  func append(_ piece: Data) throws {
    try room.take(bytes: piece.count)
    byteCount.add(piece.count, ordering: .relaxed)
    try handle.write(contentsOf: piece)
  }

  /// The content, which takes up memory only where it is read.
  func mapped() throws -> Data {
    guard size > 0 else { return Data() }
    guard let start = mmap(nil, size, PROT_READ, MAP_PRIVATE, descriptor, 0), start != MAP_FAILED else {
      throw Refusal(507, "The server has no memory left. Try again in a moment.")
    }
    return Data(bytesNoCopy: start, count: size, deallocator: .unmap)
  }
}

/// How many files and bytes the server has on disk.
final class Room: Sendable {
  private let settings: Settings
  private let used: Mutex<(files: Int, bytes: Int)> = Mutex((0, 0))

  init(_ settings: Settings) { self.settings = settings }

  func take(files: Int = 0, bytes: Int = 0) throws {
    let advice = "Remove some files, or try again later."
    try used.withLock { used in
      guard used.files + files <= settings.mostFiles else {
        throw Refusal(507, "The server holds \(settings.mostFiles) files at most. \(advice)")
      }
      guard used.bytes + bytes <= settings.totalMegabytes * Settings.megabyte else {
        throw Refusal(507, "The server holds \(settings.totalMegabytes) MB at most. \(advice)")
      }
      used = (used.files + files, used.bytes + bytes)
    }
  }

  func give(files: Int, bytes: Int = 0) { used.withLock { $0 = ($0.files - files, $0.bytes - bytes) } }
}
