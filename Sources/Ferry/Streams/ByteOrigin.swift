/// Bytes that can be read any number of times.
struct ByteOrigin: Sendable {
  /// The size as stored, for progress.
  let size: Int
  /// What must come off the stored bytes, outermost first.
  var envelopes: [Envelope] = []
  private let openStored: @Sendable () throws -> ByteSource

  init(size: Int, open: @escaping @Sendable () throws -> ByteSource) {
    self.size = size
    self.openStored = open
  }

  init(_ data: Data) { self.init(size: data.count) { ByteSource(data) } }

  /// A regular file is opened anew for each reading. A pipe or a device is read to its end now.
  init(file url: URL) throws {
    guard url.isFileURL else { throw TransferError(.io, "\(url.absoluteString.excerpt) is not a file URL") }
    let (path, label) = (url.systemPath, url.label)
    let file = try OpenFile(reading: path, label: label)
    if let size = file.regularSize, size > 0, !OpenFile.isDescriptor(path) {
      self.init(size: size) { try OpenFile(reading: path, label: label).source() }
    } else {
      let spool = Spool()
      while let chunk = try file.read(at: nil) { try spool.write(chunk) }
      self = spool.origin
    }
  }

  func open(_ context: HandlerContext) throws -> ByteSource {
    let (stored, monitor) = (try openStored(), context.monitor)
    let counted = ByteSource {
      let chunk = try stored.read()
      monitor.advance(by: chunk?.count ?? 0)
      return chunk
    }
    return monitor.watch(try envelopes.reduce(monitor.watch(counted)) { try $1.unwrap($0, context) })
  }
}

extension URL {
  /// The path with its `..` left in. `path` would cancel one against a symbolic link, and so name another file.
  var systemPath: String {
    guard let baseURL, !relativePath.hasPrefix("/") else { return path }
    return baseURL.path + "/" + relativePath
  }

  /// What messages call the file: its path as it was given.
  var label: String {
    ["/dev/stdin": "standard input", "/dev/stdout": "standard output"][relativePath] ?? relativePath
  }
}
