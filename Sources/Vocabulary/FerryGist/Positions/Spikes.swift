@_spi(Plugins) import FerryBasics

/// The points that a line reaches and leaves at a speed which is impossible beside its others.
@_spi(Plugins) public struct Spikes: Sendable {
  /// A few points in a row that are all astray.
  public struct Spike: Sendable {
    /// Their indices among the fixes.
    public let indices: Range<Int>
    /// The metres that the way is longer for them.
    public let detour: Double
  }

  /// A position with its time.
  public typealias Fix = (position: Coordinate, time: Date)

  private static let mostPoints: Int = 10
  /// A receiver wavers by less, in metres.
  private static let shortestJump: Double = 50
  /// How many times as fast as the line around it a jump is, and how many times as long as the way past it.
  private static let speedFactor: Double = 8
  private static let detourFactor: Double = 4
  /// No jump is slower, in metres per second.
  private static let slowestJump: Double = 25
  /// After so many seconds, any vehicle may have been there and back, and only one faster than an airliner counts.
  private static let longPause: TimeInterval = 60
  private static let airlinerSpeed: Double = 350
  /// The first or the last point has only one step to go by, which must be beyond any doubt.
  private static let slowestJumpAtEnd: Double = 1000

  /// In the order of the line.
  public private(set) var all: [Spike] = []
  private let fixes: [Fix]
  private var usualSpeed: Double = 0

  /// Finds the spikes among the fixes of one segment.
  public init(among fixes: [Fix]) {
    self.fixes = fixes
    guard fixes.count > 2, fixes.indices.dropLast().contains(where: mayJump) else { return }
    let speeds = fixes.indices.dropLast().map { speed(from: $0, to: $0 + 1) }
    guard speeds.contains(where: { $0 > Self.slowestJump }) else { return }
    usualSpeed = speeds.sorted()[(speeds.count - 1) / 2]
    var anchor = takeStrayStart() ?? 0
    while anchor + 1 < fixes.count {
      let spike = speeds[anchor] > Self.slowestJump ? spike(after: anchor) : nil
      if let spike { all.append(spike) }
      anchor = spike?.indices.upperBound ?? anchor + 1
    }
  }

  /// - Returns: The first fix after those that a receiver had before it found itself, if there are such.
  private mutating func takeStrayStart() -> Int? {
    let candidates = 1..<min(Self.mostPoints + 1, (fixes.count + 1) / 2)
    guard let first = candidates.first(where: { isJumpAtEnd(from: $0 - 1) }) else { return nil }
    // The line may as well start in its place, and jump away for a moment.
    guard spike(after: first - 1) == nil else { return nil }
    all.append(Spike(indices: 0..<first, detour: length(0...first)))
    return first
  }

  private func spike(after anchor: Int) -> Spike? {
    let last = fixes.count - 1
    for end in stride(from: anchor + 2, through: min(anchor + 1 + Self.mostPoints, last), by: 1) {
      let beside = [
        anchor > 0 ? speed(from: anchor - 1, to: anchor) : nil, end < last ? speed(from: end, to: end + 1) : nil,
      ]
      let reference = max(usualSpeed, speed(from: anchor, to: end), beside.compactMap(\.self).min() ?? 0)
      let (way, bypass) = (length(anchor...end), metres(from: anchor, to: end))
      guard isJump(from: anchor, beside: reference), isJump(from: end - 1, beside: reference),
        way > Self.detourFactor * bypass
      else { continue }
      return Spike(indices: anchor + 1..<end, detour: way - bypass)
    }
    guard anchor == last - 1, isJumpAtEnd(from: anchor) else { return nil }
    return Spike(indices: last..<last + 1, detour: metres(from: anchor, to: last))
  }

  private func isJump(from index: Int, beside reference: Double) -> Bool {
    let least = seconds(from: index, to: index + 1) > Self.longPause ? Self.airlinerSpeed : Self.slowestJump
    return metres(from: index, to: index + 1) >= Self.shortestJump
      && speed(from: index, to: index + 1) > max(least, Self.speedFactor * reference)
  }

  private func mayJump(from index: Int) -> Bool {
    let (start, end) = (fixes[index].position, fixes[index + 1].position)
    let metres = GreatCircle.mostMetres(from: (start.latitude, start.longitude), to: (end.latitude, end.longitude))
    return metres >= Self.shortestJump
  }

  private func isJumpAtEnd(from index: Int) -> Bool {
    speed(from: index, to: index + 1) > max(Self.slowestJumpAtEnd, Self.speedFactor * usualSpeed)
  }

  private func metres(from: Int, to: Int) -> Double { fixes[from].position.distance(to: fixes[to].position) }

  private func length(_ indices: ClosedRange<Int>) -> Double {
    indices.dropLast().map { metres(from: $0, to: $0 + 1) }.reduce(0, +)
  }

  /// Formats round times to a second.
  private func seconds(from: Int, to: Int) -> Double { max(1, abs(fixes[to].time.timeIntervalSince(fixes[from].time))) }

  private func speed(from: Int, to: Int) -> Double { metres(from: from, to: to) / seconds(from: from, to: to) }
}
