@_spi(Plugins) import FerryBasics

extension URL {
  /// The path with its `..` left in. `path` would cancel one against a symbolic link, and so name another file.
  ///
  /// Bytes that are not UTF-8 are mended in it, so open a file by ``localPath()``.
  package var systemPath: String {
    if let oddPath { return String(decoding: oddPath, as: UTF8.self) }
    guard let baseURL, !relativePath.hasPrefix("/") else { return path }
    return baseURL.path + "/" + relativePath
  }

  /// What messages call the file: its path as it was given.
  package var label: String {
    guard oddPath == nil else { return systemPath }
    return ["/dev/stdin": "standard input", "/dev/stdout": "standard output"][relativePath] ?? relativePath
  }

  /// The bytes by which the system knows the file, unless RFC 8089 says that it is none of this computer's.
  func localPath() -> [UInt8]? {
    let host = host()?.asciiLowercased ?? ""
    let isHere = host.isEmpty || host == "localhost" || host == ProcessInfo.processInfo.hostName.asciiLowercased
    let path = oddPath ?? Array(systemPath.utf8)
    // The system would take a NUL for the end of the path, and open another file.
    guard isFileURL, isHere, !path.contains(0) else { return nil }
    return path
  }

  /// The path's bytes if they are not UTF-8, for which Foundation has no path.
  private var oddPath: [UInt8]? {
    guard baseURL == nil, absoluteString.utf8.contains(.percent) else { return nil }
    var rest = Array(path(percentEncoded: true).utf8)[...]
    var bytes: [UInt8] = []
    while let byte = rest.popFirst() {
      let escaped = byte == .percent ? UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16) : nil
      bytes.append(escaped ?? byte)
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    return String(validating: bytes, as: UTF8.self) == nil || bytes.contains(0) ? bytes : nil
  }
}
