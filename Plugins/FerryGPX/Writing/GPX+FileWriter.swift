import Ferry

extension GPX {
  /// Writes one GPX file, for a format that has such files inside it.
  @_spi(Plugins) public final class FileWriter {
    private let writer: RecordWriter

    /// Starts a file, whose losses are reported to `context`.
    ///
    /// A file that only Ferry will read need not heed the option `gpx.valid`, which may cost it data.
    public init(version: Version, heedsOptions: Bool = true, sink: ByteSink, _ context: HandlerContext) {
      writer = RecordWriter(version: version, heedsOptions: heedsOptions, sink: sink, context: context)
      writer.waypointRanges = []
    }

    /// Adds a record, which came from `location`.
    public func write(_ record: Record, from location: Location) throws { try writer.write(record, at: location) }

    /// Ends the file, and leaves the sink open.
    ///
    /// - Returns: The bytes of the file that each waypoint takes up, as an index needs them, or `nil` if it was skipped.
    @discardableResult
    public func finish() throws -> [Range<Int>?] {
      try writer.finish()
      return writer.waypointRanges ?? []
    }
  }
}
