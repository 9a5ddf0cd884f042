/// One file of an archive, as far as it takes to tell what it is.
@_spi(Plugins) public struct ArchiveEntry: Sendable {
  let name: String
  let start: Data

  /// Makes an entry of a file's name and its first bytes, which are all of them if it is an archive too.
  public init(name: String, start: Data) {
    self.name = name
    self.start = start
  }
}

@_spi(Plugins) extension Reader<ArchiveEntry> {
  /// Makes the reader of an archive whose files may be of any type. It gives no records itself.
  ///
  /// - Parameters:
  ///   - type: The archive's type. Its subtypes are formats of their own, and are left alone.
  ///   - samples: Gives some of its files, by whose types the route is chosen.
  ///   - read: Hands each file to ``HandlerContext/readEntry(_:named:)``.
  public init(
    archive type: ContentType, samples: @escaping @Sendable (Detector.Sample) throws -> [ArchiveEntry],
    read: @escaping @Sendable (ByteSource, HandlerContext) throws -> Void
  ) {
    self.init(type, keeps: .everything) { source, context, _ in try read(source, context) }
    excludesSubtypes = true
    sampleEntries = samples
  }
}
