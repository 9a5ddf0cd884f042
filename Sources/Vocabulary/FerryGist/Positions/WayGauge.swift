/// Works out how far a way goes, how long it takes and how much it climbs, from one point after another.
@_spi(Plugins) public struct WayGauge: Sendable {
  /// Recorded elevations waver. A turn from uphill to downhill counts only once it has gone this many metres.
  private static let leastRise: Double = 4

  /// Sums up the rises of a run of elevations, each from its foot to its top.
  private struct Rises {
    private var finished: Double = 0
    private var open: (foot: Double, top: Double)?

    var total: Double { finished + (open.map { $0.top - $0.foot } ?? 0) }

    mutating func add(_ elevation: Double) {
      guard let (foot, top) = open else {
        open = (elevation, elevation)
        return
      }
      let isRealRise = top - foot >= WayGauge.leastRise
      if isRealRise, top - elevation >= WayGauge.leastRise {
        finished += top - foot
        open = (elevation, elevation)
      } else if !isRealRise, elevation < foot {
        open = (elevation, elevation)
      } else {
        open = (foot, max(top, elevation))
      }
    }

    mutating func pause() {
      finished = total
      open = nil
    }
  }

  /// Metres from position to position, or `nil` before the first.
  public private(set) var distance: Double?
  /// Seconds, or `nil` before the first time.
  public var duration: Double? { forwardSeconds.map { $0 == 0 ? backwardSeconds : $0 } }
  /// How many positions were passed over because they are `Coordinate/isFailedFix`.
  public private(set) var failedFixCount: Int = 0
  private var lastPosition: Coordinate?
  private var forwardSeconds: Double?
  /// A track may be stored newest first.
  private var backwardSeconds: Double = 0
  private var earliestTime: Date?
  private var latestTime: Date?
  private var uphill: Rises?
  private var downhill: Rises?

  /// Makes a gauge that has seen nothing.
  public init() {}

  /// Metres uphill, without the wavering of a few metres that receivers have, or `nil` before the first elevation.
  public var climb: Double? { uphill?.total }
  /// Metres downhill, smoothed like the climb.
  public var descent: Double? { downhill?.total }

  /// Goes on to a position.
  public mutating func add(position: Coordinate) {
    guard !position.isFailedFix else {
      failedFixCount += 1
      return
    }
    distance = (distance ?? 0) + (lastPosition?.distance(to: position) ?? 0)
    lastPosition = position
  }

  /// Goes on to a time. One that goes back adds nothing, unless all do.
  public mutating func add(time: Date) {
    forwardSeconds = (forwardSeconds ?? 0) + max(0, time.timeIntervalSince(latestTime ?? time))
    backwardSeconds += max(0, (earliestTime ?? time).timeIntervalSince(time))
    earliestTime = min(time, earliestTime ?? time)
    latestTime = max(time, latestTime ?? time)
  }

  /// Goes on to an elevation.
  public mutating func add(elevation: Double) {
    if uphill == nil { (uphill, downhill) = (Rises(), Rises()) }
    uphill?.add(elevation)
    downhill?.add(-elevation)
  }

  /// Ends a segment. The step to the next point does not count.
  public mutating func pause() {
    lastPosition = nil
    earliestTime = nil
    latestTime = nil
    uphill?.pause()
    downhill?.pause()
  }
}
