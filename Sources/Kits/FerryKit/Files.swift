extension ByteSource {
  /// A source of a regular file's bytes.
  ///
  /// - Throws: `TransferError` that names the file, if it cannot be read.
  public convenience init(contentsOf url: URL) throws {
    self.init(pull: try OpenFile(reading: url).source().read)
  }
}

extension ByteSink {
  /// A sink into a file that does not exist yet, which is complete once the sink is closed.
  ///
  /// - Throws: `TransferError` that names the file, if it cannot be made.
  public convenience init(creating url: URL) throws {
    let file = try OpenFile(creating: url.systemPath, label: url.label)
    self.init(push: file.write, close: file.close)
  }
}
