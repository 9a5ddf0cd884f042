import FerryBasics

/// Bytes that can be read any number of times, unless they are a ``StreamedInput``'s.
struct ByteOrigin: Sendable {
  /// The size as stored, for progress, if it is known.
  let size: Int?
  /// What must come off the stored bytes, outermost first.
  var envelopes: [Envelope] = []
  private let openStored: @Sendable (HandlerContext) throws -> ByteSource

  init(size: Int, open: @escaping @Sendable () throws -> ByteSource) {
    self.init(size: size) { (_: HandlerContext) in try open() }
  }

  /// Makes an origin whose reading may wait for long, and so must know the limits, and hear of a cancellation.
  init(size: Int?, openUntil open: @escaping @Sendable (HandlerContext) throws -> ByteSource) {
    self.size = size
    self.openStored = open
  }

  init(_ data: Data) { self.init(size: data.count) { ByteSource(data) } }

  /// A regular file is opened anew for each reading. A pipe or a device is read to its end now.
  init(file url: URL, options: TransferOptions = TransferOptions()) throws {
    let file = try OpenFile(reading: url)
    if let size = file.regularSize, size > 0, !OpenFile.isDescriptor(url.systemPath) {
      self.init(size: size) { try OpenFile(reading: url).source() }
    } else {
      let spool = Spool()
      let limit = options.limits[.streamSize] ?? Limit.streamSize.defaultValue
      while let chunk = try file.read(at: nil) {
        guard spool.count + chunk.count <= limit else {
          throw TransferError.locating(Limit.streamSize.error(at: limit), at: Location(file: url.label))
        }
        try spool.write(chunk)
      }
      self.init(size: spool.count, open: spool.makeSource)
    }
  }

  /// The bytes from the start, without their envelopes.
  func open(_ context: HandlerContext, progress: ProgressMeter? = nil) throws -> ByteSource {
    let stored = try openStored(context)
    let counted = ByteSource {
      let chunk = try stored.read()
      if size != nil { progress?.noteRead(bytes: chunk?.count ?? 0) }
      return chunk
    }
    // Both ends are watched, because an envelope may read much and give little, or the other way round.
    var source = context.cancellation.watch(counted)
    for envelope in envelopes { source = try envelope.unwrap(source, context) }
    return context.cancellation.watch(source)
  }
}
