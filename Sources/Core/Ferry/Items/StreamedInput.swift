/// Bytes that come once. What detection reads of them is kept, so that the one transfer still gets them all.
///
/// It is used by one thread at a time: first by detection, and then by the transfer that has claimed it.
final class StreamedInput: @unchecked Sendable {
  private let pump: ChunkPump
  /// The limit that the item was made with, if it was given one.
  private let sizeLimit: Int?
  private let start: Spool = Spool()
  private var size: Int = 0
  private var isAtEnd: Bool = false
  /// What the sequence threw. A detector swallows errors, so it is thrown again to whoever reads next.
  private var failure: (any Error)?
  private let isClaimed: Locked<Bool> = Locked(false)

  init(_ pump: ChunkPump, sizeLimit: Int?) {
    self.pump = pump
    self.sizeLimit = sizeLimit
  }

  /// The bytes for detection, which may start on them any number of times.
  var origin: ByteOrigin {
    ByteOrigin(size: nil) { [self] context in
      let kept = start.source()
      return ByteSource {
        if let chunk = try kept.read() { return chunk }
        let chunk = try self.pull(context)
        try chunk.map(self.start.write)
        return chunk
      }
    }
  }

  /// The bytes for a transfer, which can have them only once.
  func claim(inside envelopes: [Envelope]) throws -> ByteOrigin {
    let wasClaimed = isClaimed.withLock { isClaimed in
      defer { isClaimed = true }
      return isClaimed
    }
    guard !wasClaimed else {
      throw TransferError(.io, "the stream has been read already", advice: "get its data first, to use it twice")
    }
    var origin = ByteOrigin(size: nil) { [self] context in
      try checkSize(context)
      let kept = start.source()
      let reading = Reading(pump: pump)
      return ByteSource {
        try withExtendedLifetime(reading) { try kept.read() ?? self.pull(context) }
      }
    }
    origin.envelopes = envelopes
    return origin
  }

  private func pull(_ context: HandlerContext) throws -> [UInt8]? {
    if let failure { throw failure }
    guard !isAtEnd else { return nil }
    do {
      let chunk = try pump.next(until: context.cancellation)
      isAtEnd = chunk == nil
      size += chunk?.count ?? 0
      try checkSize(context)
      return chunk
    } catch {
      failure = error
      throw error
    }
  }

  /// The lower counts, if the item and the transfer both have a limit.
  private func checkSize(_ context: HandlerContext) throws {
    let given = [sizeLimit, context.options.limits[.streamSize]].compactMap(\.self)
    let limit = given.min() ?? Limit.streamSize.defaultValue
    guard size <= limit else { throw Limit.streamSize.error(at: limit) }
  }

  /// Gives the sequence up when the transfer lets go of its source, although the caller may still hold the item.
  private final class Reading {
    let pump: ChunkPump

    init(pump: ChunkPump) { self.pump = pump }

    deinit { pump.stop() }
  }
}
