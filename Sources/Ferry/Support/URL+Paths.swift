extension URL {
  /// The path with its `..` left in. `path` would cancel one against a symbolic link, and so name another file.
  package var systemPath: String {
    guard let baseURL, !relativePath.hasPrefix("/") else { return path }
    return baseURL.path + "/" + relativePath
  }

  /// What messages call the file: its path as it was given.
  package var label: String {
    ["/dev/stdin": "standard input", "/dev/stdout": "standard output"][relativePath] ?? relativePath
  }
}
