import FerryBasics
@_spi(Plugins) import FerryKit

extension Place {
  /// The part of a line that cropping keeps.
  public struct Stretch: Hashable, Sendable {
    /// Where a stretch starts or ends. A negative distance or duration counts back from the end of the line.
    public enum Mark: Hashable, Sendable {
      /// An instant.
      case time(Date)
      /// Metres along the line.
      case distance(Double)
      /// Seconds after its first point, with any pauses.
      case duration(TimeInterval)
    }

    /// Where it starts, or `nil` for the start of the line.
    var start: Mark?
    /// Where it ends, or `nil` for the end of the line.
    var end: Mark?

    /// Makes a stretch. A point that is just at either mark is within it.
    public init(from start: Mark? = nil, to end: Mark? = nil) {
      self.start = start
      self.end = end
    }
  }

  /// The place with only a stretch of its routes and tracks, or `nil` if nothing of it is within that.
  ///
  /// Distances start from 0 again, and laps and totals follow. A single point goes by its time, and stays if it has none.
  public func cropped(to stretch: Stretch) -> Place? {
    guard hasLinePoints else { return time.map(stretch.mayHold) == false ? nil : self }
    let runs = lines
    guard let (first, last) = stretch.ends(in: runs) else { return nil }
    var offset = 0
    let pieces: [Piece] = runs.indices.compactMap { line in
      defer { offset += runs[line].count }
      let range = (first - offset..<last + 1 - offset).clamped(to: 0..<runs[line].count)
      return range.isEmpty ? nil : Piece(line: line, range: range)
    }
    var place = keeping(pieces, marksGaps: false)
    // An encoded copy of the line would still have what was cut.
    if first > 0 || last < offset - 1 { place.properties.removeAll(where: \.isCopyOfLine) }
    place.children = children.filter { place.gap(to: $0) <= gap(to: $0) }
    return place
  }

  /// Whether its lines have what the marks go by.
  func canBeCropped(to stretch: Stretch) -> Bool {
    !hasLinePoints
      || [stretch.start, stretch.end].allSatisfy { $0?.axis(of: lines).values.contains { $0 != nil } ?? true }
  }

  var hasLinePoints: Bool { lines.contains { $0.count > 0 } }
}

/// A stretch as a user types it, whose times may name no zone.
struct TypedStretch: Sendable {
  private let text: String
  private let inUTC: Place.Stretch

  init?(_ text: String) {
    guard let inUTC = Place.Stretch(text, zone: nil) else { return nil }
    self.text = text
    self.inUTC = inUTC
  }

  func stretch(in zone: TimeZone?) -> Place.Stretch { zone.flatMap { Place.Stretch(text, zone: $0) } ?? inUTC }
}

extension Place.Property {
  var isCopyOfLine: Bool {
    name.asciiLowercased.containsBytes(of: "polyline") || (isLiteral && text.containsBytes(of: "polyline\""))
  }
}

extension Place.Stretch {
  /// Reads `FROM..TO`, of which either may be left out.
  fileprivate init?(_ text: String, zone: TimeZone?) {
    guard let (from, to) = text.parted(at: ".."), from.nonBlank != nil || to.nonBlank != nil else { return nil }
    self.init(from: Mark(from, isEnd: false, zone: zone), to: Mark(to, isEnd: true, zone: zone))
    guard (start == nil) == (from.nonBlank == nil), (end == nil) == (to.nonBlank == nil) else { return nil }
    switch (start, end) {
    case (.time(let first), .time(let last)) where first > last: return nil
    case (.distance(let first), .distance(let last)), (.duration(let first), .duration(let last)):
      if (first < 0) == (last < 0), first > last { return nil }
    default: break
    }
  }

  fileprivate func mayHold(_ time: Date) -> Bool {
    if case .time(let first) = start, time < first { return false }
    if case .time(let last) = end, time > last { return false }
    return true
  }

  /// The first and the last point within it, counted through all runs.
  fileprivate func ends(in runs: [Points]) -> (first: Int, last: Int)? {
    var first: Int? = 0
    var last: Int? = runs.map(\.count).reduce(0, +) - 1
    if let (values, limit) = start?.axis(of: runs) { first = values.firstIndex { $0.map { $0 >= limit } ?? false } }
    if let (values, limit) = end?.axis(of: runs) { last = values.lastIndex { $0.map { $0 <= limit } ?? false } }
    guard let first, let last, first <= last else { return nil }
    return (first, last)
  }
}

extension Place.Stretch.Mark {
  /// Reads a distance, a duration or a time. A day starts a stretch at its beginning, and ends one at its end.
  fileprivate init?(_ spelling: String, isEnd: Bool, zone: TimeZone?) {
    let text = spelling.trimmed.asciiUppercased.replacing(" ", with: "T")
    if let (metres, isNegative) = spelling.withoutSign(\.lengthInMetres) {
      self = .distance(isNegative ? -metres : metres)
    } else if !spelling.contains(":"), let (seconds, isNegative) = spelling.withoutSign(\.durationInSeconds) {
      // With colons, it might as well be a time of day.
      self = .duration(isNegative ? -seconds : seconds)
    } else if let time = Timestamp(text + (isEnd ? "T23:59:59.999" : "T00:00:00")) ?? Timestamp(text.withSeconds) {
      self = .time(time.date(assuming: zone))
    } else {
      return nil
    }
  }

  /// Where each point is by the mark's measure, and where the mark is.
  fileprivate func axis(of runs: [Points]) -> (values: [Double?], limit: Double) {
    let seconds = { runs.flatMap { run in (0..<run.count).map { run.times[$0]?.timeIntervalSince1970 } } }
    switch self {
    case .time(let time):
      return (seconds(), time.timeIntervalSince1970)
    case .duration(let duration):
      let values = seconds()
      let known = values.lazy.compactMap(\.self)
      // A negative mark counts back from the end.
      let origin = duration < 0 ? known.last : known.first
      return (values, (origin ?? 0) + duration)
    case .distance(let metres):
      let values = runs.odometer
      return (values, metres < 0 ? (values.lazy.compactMap(\.self).last ?? 0) + metres : metres)
    }
  }
}

extension String {
  /// A timestamp with `:00` after its minutes, if it has no seconds.
  fileprivate var withSeconds: String {
    let minutes = prefix("2024-05-01T10:30".count)
    let rest = dropFirst(minutes.count)
    return rest.hasPrefix(":") ? self : "\(minutes):00\(rest)"
  }
}

extension [Points] {
  /// The metres from the start at each point: as the device counted them, or else along the positions.
  fileprivate var odometer: [Double?] {
    if contains(where: { $0[.distance].present.contains { $0 > 0 } }) {
      return flatMap { run in (0..<run.count).map { run[.distance][$0] } }
    }
    var gauge = WayGauge()
    return flatMap { run in
      defer { gauge.pause() }
      return run.coordinates.map { position in
        if let position { gauge.add(position: position) }
        return gauge.distance
      }
    }
  }
}
