@_spi(Plugins) import FerryKit
import FerryXMLKit

/// Takes out of records what GPX does not allow, and notes each change.
///
/// It always takes out the values that code has made up, such as `nan`. What a file had stays, unless ``isStrict``.
struct RecordCheck {
  /// XML Schema asks no validator to take more digits than this in a decimal.
  private static let mostDigits: Int = 18

  /// Whether the result must pass the schema.
  let isStrict: Bool
  var losses: [ElementWriter.Loss] = []

  /// The record as it can be written, or `nil` for a waypoint that cannot.
  mutating func checked(_ record: consuming GPX.Record) -> GPX.Record? {
    switch consume record {
    case .header(var header):
      check(&header)
      return .header(header)
    case .waypoint(var point):
      guard !isSound(point) else { return .waypoint(point) }
      guard let reason = check(&point) else { return .waypoint(point) }
      losses = [(.skipped, .record, reason)]
      return nil
    case .route(var route):
      check(&route.content)
      if !route.points.allSatisfy(isSound) { check(&route.points) }
      return .route(route)
    case .track(var track):
      check(&track.content)
      for index in track.segments.indices where isStrict || !track.segments[index].hasSoundPoints {
        if isStrict { check(&track.segments[index].content) }
        if !track.segments[index].points.allSatisfy(isSound) { check(&track.segments[index].points) }
      }
      return .track(track)
    }
  }

  /// Notes a change, once for each kind and facet.
  mutating func note(_ kind: Loss.Kind, _ facet: Facet, _ detail: String) {
    if !losses.contains(where: { $0.kind == kind && $0.facet == facet }) { losses.append((kind, facet, detail)) }
  }

  /// Whether a value may be written. One that may not is noted.
  mutating func keeps(_ text: String, _ kind: ValueKind, as name: StaticString, in extras: Extras) -> Bool {
    guard !kind.admits(text), isStrict || !(text.isEmpty || extras.oddValues.contains(text)) else { return true }
    note(.dropped, .gpxValues, "GPX does not allow '\(text.excerpt)' as \(name)")
    return false
  }

  private func isSound(_ point: borrowing GPX.Point) -> Bool {
    guard !isStrict else { return false }
    if let latitude = point.latitude, !ValueKind.latitude.admits(latitude.description) { return false }
    if let longitude = point.longitude, !ValueKind.longitude.admits(longitude.description) { return false }
    if let elevation = point.elevation, !ValueKind.decimal.admits(elevation.description) { return false }
    if point.time?.isValid == false { return false }
    return point.content.entries.allSatisfy { $0.field.kind.admits($0.value) }
  }

  private mutating func check(_ points: inout [GPX.Point]) {
    let count = points.count
    var firstReason: String?
    points = points.compactMap { point in
      var point = point
      guard let reason = check(&point) else { return point }
      firstReason = firstReason ?? reason
      return nil
    }
    guard let firstReason else { return }
    note(.dropped, .gpxPoints, "\((count - points.count).counting("point")) of \(count): \(firstReason)")
  }

  /// - Returns: Why the point cannot be written at all, if it cannot.
  private mutating func check(_ point: inout GPX.Point) -> String? {
    let extras = point.content.extras
    let angles = [point.latitude?.description ?? "", point.longitude?.description ?? ""]
    let earlier = losses
    guard keeps(angles[0], .latitude, as: "lat", in: extras), keeps(angles[1], .longitude, as: "lon", in: extras) else {
      losses = earlier
      guard angles != ["", ""] else { return "it has no position" }
      return "'\(angles.joined(separator: ", ").excerpt)' is not on the earth"
    }
    if let elevation = point.elevation, !keeps(elevation.description, .decimal, as: "ele", in: extras) {
      point.elevation = nil
    }
    if let time = point.time, !keeps(time.description, .time, as: "time", in: extras) { point.time = nil }
    check(&point.content)
    shorten(&point.latitude)
    shorten(&point.longitude)
    shorten(&point.elevation)
    return nil
  }

  private mutating func shorten(_ number: inout GPX.Number?) {
    guard isStrict, let spelling = number?.description, spelling.utf8.count(where: \.isASCIIDigit) > Self.mostDigits,
      let value = number?.value
    else { return }
    number = GPX.Number(value)
    note(.approximated, .gpxValues, "rounded '\(spelling.excerpt)', which has more digits than validators take")
  }

  private mutating func check(_ content: inout Content) {
    for entry in content.entries where !keeps(entry.value, entry.field.kind, as: entry.field.tag, in: content.extras) {
      content[entry.field] = nil
    }
    guard isStrict else { return }
    for entry in content.entries where !entry.field.isFreeText { shorten(&content[number: entry.field]) }
    content.links = content.links.compactMap { checked($0) }
    content.extensions = checkedReadings(in: checked(content.extensions, adding: &content.extras))
  }

  private mutating func check(_ header: inout GPX.Header) {
    let extras = header.metadata.extras
    if let time = header.metadata.time, !keeps(time.description, .time, as: "time", in: extras) {
      header.metadata.time = nil
    }
    if let bounds = header.metadata.bounds {
      let edges = zip(bounds.edges, GPX.Bounds.kinds)
      if !edges.allSatisfy({ keeps($0?.description ?? "", $1, as: "bounds", in: extras) }) {
        header.metadata.bounds = nil
      }
    }
    guard isStrict else { return }
    if var bounds = header.metadata.bounds {
      shorten(&bounds.minimumLatitude)
      shorten(&bounds.minimumLongitude)
      shorten(&bounds.maximumLatitude)
      shorten(&bounds.maximumLongitude)
      header.metadata.bounds = bounds
    }
    checkMarkup(of: &header)
  }
}
