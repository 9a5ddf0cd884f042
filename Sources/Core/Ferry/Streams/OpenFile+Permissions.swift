@_spi(Plugins) import FerryBasics

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import CExtendedAttributes
  import Glibc
#elseif canImport(Musl)
  import CExtendedAttributes
  import Musl
#endif

extension OpenFile {
  /// Gives this new file the owner, group, mode, ACL and extended attributes of the one at `path`.
  ///
  /// - Returns: Whether just the same people can now use it. Only root may give a file away.
  func takePermissions(of path: String, with status: stat) -> Bool {
    var own = stat()
    _ = fchown(descriptor, status.st_uid, status.st_gid)
    guard fstat(descriptor, &own) == 0, own.st_uid == status.st_uid, own.st_gid == status.st_gid,
      copyAttributes(from: path)
    else { return false }
    // Some file systems have no modes, and then every file has the same.
    fchmod(descriptor, status.st_mode & 0o777)
    return true
  }

  #if canImport(Darwin)
    private func copyAttributes(from path: String) -> Bool {
      guard let original = try? OpenFile(reading: URL(filePath: path)) else { return false }
      return fcopyfile(original.descriptor, descriptor, nil, copyfile_flags_t(COPYFILE_ACL | COPYFILE_XATTR)) == 0
    }
  #else
    /// Linux keeps an ACL as an extended attribute. Any other that cannot be copied is no reason to fail.
    private func copyAttributes(from path: String) -> Bool {
      let accessList = "system.posix_acl_access"
      // The folder may have handed down an ACL that the original does not have.
      fremovexattr(descriptor, accessList)
      let names = Self.attribute { listxattr(path, $0.assumingMemoryBound(to: CChar.self), $1) } ?? []
      for name in names.split(separator: .null).map({ String(decoding: $0, as: UTF8.self) }) {
        let value = Self.attribute { getxattr(path, name, $0, $1) }
        let isCopied = value.map { fsetxattr(descriptor, name, $0, $0.count, 0) == 0 } ?? false
        if !isCopied && name == accessList { return false }
      }
      return true
    }

    private static func attribute(_ read: (UnsafeMutableRawPointer, Int) -> Int) -> [UInt8]? {
      let largestSize = 1 << 16
      var bytes = [UInt8](repeating: 0, count: largestSize)
      let count = bytes.withUnsafeMutableBytes { buffer in buffer.baseAddress.map { read($0, largestSize) } ?? -1 }
      return count < 0 ? nil : Array(bytes.prefix(count))
    }
  #endif
}
