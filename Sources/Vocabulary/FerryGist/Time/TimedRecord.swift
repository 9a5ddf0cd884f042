/// A stretch of time, which may be open at either end.
@_spi(Plugins) public struct TimeWindow: Hashable, Sendable {
  /// Its first instant.
  public var start: Date?
  /// The first instant after it.
  public var end: Date?
  /// The zone of times that have none.
  ///
  /// Without one, the ends only say what a clock shows, as it would in UTC. Each time is then taken by its own clock.
  public var zone: TimeZone?

  /// Makes a window.
  public init(start: Date? = nil, end: Date? = nil, zone: TimeZone? = nil) {
    self.start = start
    self.end = end
    self.zone = zone
  }

  /// Makes the window of some days.
  public init(_ days: ClosedRange<CalendarDay>, in zone: TimeZone?) {
    self.init(
      start: days.lowerBound.instants(in: zone ?? .gmt).lowerBound,
      end: days.upperBound.instants(in: zone ?? .gmt).upperBound, zone: zone)
  }
}

/// A record that lasts, or comes again, so that its fields do not show all of its times. The tool's `--where time` asks it.
@_spi(Plugins) public protocol TimedRecord: FacetedRecord {
  /// Whether some of it lies in the window.
  ///
  /// - Throws: `TransferError` if the search passes one of the context's limits.
  func takesPlace(in window: TimeWindow, _ context: HandlerContext) throws -> Bool
}
