import FerryKit
@_spi(Plugins) import FerryPlaces
@_spi(Plugins) import FerryXMLKit

extension RecordLens {
  /// Lets the edits of places work on GPX's records, which keep their extensions, comments and spellings.
  static var gpxAsPlace: RecordLens {
    RecordLens(view: Place.init(viewing:_:)) { $0.patchedRecord($1) }
  }
}

extension Place {
  /// A place that remembers the record, which ``patchedRecord(_:)`` gives back.
  init(viewing record: GPX.Record, _ context: HandlerContext) {
    guard let place = Place(record, context) else {
      self = .header(record)
      return
    }
    self = place
    remember(record, holding: [])
  }

  /// The record that the place remembers, with its changes, unless it has become another kind of thing.
  fileprivate func patchedRecord(_ context: HandlerContext) -> GPX.Record? {
    guard let record = original.piece(GPX.Record.self) else { return nil }
    var patch = GPXPatch(context)
    guard let patched = patch.record(record, of: original.asRead, editedTo: self) else { return nil }
    let areas = original.revision.hiddenAreas
    return areas.isEmpty ? patched : patched.screened(for: areas, context)
  }
}

extension GPX.Point {
  /// The waypoint as `hide` leaves it in a GPX file, unless it lies in the area.
  @_spi(Plugins) public func hiding(by hider: Hider) -> GPX.Point? {
    let place = Place(viewing: .waypoint(self), hider.context.muted).hiding(by: hider).first
    guard case .waypoint(let point) = place?.patchedRecord(hider.context) else { return nil }
    return point
  }
}

/// Puts the changes of an edited place into the GPX record that it was made of.
///
/// It writes both the old and the new place anew, and changes in the original only what differs between those two.
private struct GPXPatch {
  private let context: HandlerContext
  private var maker: RecordMaker = RecordMaker()

  init(_ context: HandlerContext) { self.context = context }

  /// - Returns: `nil` if the place is no longer of the record's kind, and so has to be converted.
  mutating func record(_ original: GPX.Record, of old: Place?, editedTo new: Place) -> GPX.Record? {
    guard let old else { return shifted(header: original, by: new.timeShift) }
    guard new.withoutRest != old else { return original }
    guard let patched = patch(original, of: old, editedTo: new) else {
      // Converting the original reports all that no place holds.
      _ = Place(original, context)
      return nil
    }
    if let reread = Place(patched, context.muted), reread != new.withoutRest {
      context.reportChanges(from: new.withoutRest, to: reread) { _ in "the edited GPX has no room for that" }
    }
    return patched
  }

  private func shifted(header record: GPX.Record, by seconds: TimeInterval) -> GPX.Record {
    guard seconds != 0, case .header(var header) = record else { return record }
    header.metadata.time = header.metadata.time.map { GPX.Time(spelling: $0.description.shiftingTime(by: seconds)) }
    return .header(header)
  }

  private mutating func patch(_ original: GPX.Record, of old: Place, editedTo new: Place) -> GPX.Record? {
    guard new.shapes.count <= 1 else { return nil }
    switch (original, new.shapes.first) {
    case (.waypoint(var point), nil), (.waypoint(var point), .point):
      point.take(changesFrom: old.waypoint, to: new.waypoint)
      return .waypoint(point)
    case (.route(let route), let shape?):
      // The points of its roads stay where they are, unless the line has changed.
      let hasRoads = old.runs.first?.count != route.points.count
      let followed = hasRoads && new.shapes != old.shapes ? route.followingRoads : route
      return path(GPX.Track(followed), of: old, editedTo: new, shape)
    case (.track(let track), let shape?): return path(track, of: old, editedTo: new, shape)
    default: return nil
    }
  }

  private mutating func path(_ original: GPX.Track, of old: Place, editedTo new: Place, _ shape: Place.Shape) -> GPX
    .Record?
  {
    guard shape.isLine else { return nil }
    let blank = GPX.Track(segments: [])
    var track = original
    track.take(changesFrom: maker.described(blank, by: old), to: maker.described(blank, by: new))
    track.segments = segments(original.segments, of: old.lines, editedTo: shape.runs)
    if !new.hasSameEnds(as: old) { track.extensions = withoutTotals(track.extensions) }
    guard case .route = shape else { return .track(track) }
    // A route has no segments, and takes what all of them said.
    let firstKept = shape.runs.first?.originalIndices?.first ?? 0
    var offset = 0
    for segment in original.segments {
      defer { offset += segment.points.count }
      guard offset > firstKept else { continue }
      var bare = segment
      bare.points = []
      track.segments.append(bare)
    }
    return .route(GPX.Route(track))
  }

  /// Garmin sums a track up in an extension.
  private func withoutTotals(_ extensions: Markup) -> Markup {
    let totals = GPX.totalsExtension
    guard extensions.topNames.contains(where: { $0.local == totals }) else { return extensions }
    let field = RecordField(totals, .gpxExtensions, .text(""), title: "the device's totals")
    context.report(.dropped, field, "they tell of the stretch that has been cut")
    return Markup(extensions.nodes.filter { $0.element?.name.local != totals })
  }

  private mutating func segments(_ originals: [GPX.Segment], of old: [Points], editedTo new: [Points]) -> [GPX.Segment]
  {
    guard new != old else { return originals }
    return new.enumerated().map { number, run in
      if run.count == 0, number < originals.count, originals[number].points.isEmpty { return originals[number] }
      let sources = run.originalIndices?.compactMap(old.position(ofOriginal:)) ?? []
      guard let first = sources.first, sources.count == run.count else { return segment(anew: run, besides: originals) }
      var segment = originals[first.run]
      segment.points = sources.enumerated().map { index, source in
        var point = originals[source.run].points[source.index]
        take(changesFrom: (old[source.run], source.index), to: (run, index), into: &point)
        return point
      }
      return segment
    }
  }

  private mutating func segment(anew run: Points, besides originals: [GPX.Segment]) -> GPX.Segment {
    _ = Place(.track(GPX.Track(segments: originals)), context)
    return GPX.Segment(points: maker.points(of: run))
  }

  private mutating func take(
    changesFrom old: (run: Points, index: Int), to new: (run: Points, index: Int), into point: inout GPX.Point
  ) {
    // A shift changes each point's time, and most edits nothing else.
    if let time = new.run.times[new.index], time != old.run.times[old.index] {
      point.time = GPX.Time(spelling: Timestamp.exactText(of: time))
    }
    guard !new.run.isSame(at: new.index, butForItsTimeAs: old.run, at: old.index) else { return }
    let before = maker.points(of: old.run.slice(old.index..<old.index + 1))[0]
    point.take(changesFrom: before, to: maker.points(of: new.run.slice(new.index..<new.index + 1))[0])
  }
}

extension Place {
  fileprivate func hasSameEnds(as other: Place) -> Bool {
    coordinate == other.coordinate && lines.last?.coordinates.last == other.lines.last?.coordinates.last
  }
}

extension Points {
  fileprivate func isSame(at index: Int, butForItsTimeAs other: Points, at otherIndex: Int) -> Bool {
    coordinates[index] == other.coordinates[otherIndex] && names[index] == other.names[otherIndex]
      && (times[index] == nil) == (other.times[otherIndex] == nil)
      && Reading.allCases.allSatisfy { self[$0][index] == other[$0][otherIndex] }
      && properties.allSatisfy { $1[index] == other.properties[$0]?[otherIndex] }
      && other.properties.allSatisfy { $1[otherIndex] == properties[$0]?[index] }
  }
}

/// A point or a path.
private protocol Described {
  var name: String? { get set }
  var comment: String? { get set }
  var description: String? { get set }
  var source: String? { get set }
  var type: String? { get set }
  var links: [GPX.Link] { get set }
  var extensions: Markup { get set }
}

extension Described {
  fileprivate mutating func take(_ member: WritableKeyPath<Self, some Equatable>, from old: Self, to new: Self) {
    if old[keyPath: member] != new[keyPath: member] { self[keyPath: member] = new[keyPath: member] }
  }

  fileprivate mutating func takeTexts(changedFrom old: Self, to new: Self) {
    // A receiver repeats the name as the comment.
    if comment != nil, comment?.trimmed == name?.trimmed, old.name != new.name { comment = new.name }
    // Key paths in a protocol's extension are looked up by name each time.
    if old.name != new.name { name = new.name }
    if old.comment != new.comment { comment = new.comment }
    if old.description != new.description { description = new.description }
    if old.source != new.source { source = new.source }
    if old.type != new.type { type = new.type }
    // A place has only the first link.
    if old.links != new.links { links = new.links + links.dropFirst() }
    guard old.extensions != new.extensions else { return }
    let (before, after) = (old.extensions.nodes, new.extensions.nodes)
    let gone = before.filter { !after.contains($0) }
    // Another version of Garmin's extension has the same name.
    func isGone(_ node: Markup.Node) -> Bool {
      gone.contains {
        $0 == node || ($0.element?.name != OwnExtension.property && $0.element?.name.local == node.element?.name.local)
      }
    }
    extensions.nodes = after.filter { !before.contains($0) } + extensions.nodes.filter { !isGone($0) }
  }
}

extension GPX.Point: Described {
  fileprivate mutating func take(changesFrom old: GPX.Point, to new: GPX.Point) {
    takeTexts(changedFrom: old, to: new)
    for member in [\Self.latitude, \.longitude, \.elevation] + Self.measurements.map(\.member) {
      take(member, from: old, to: new)
    }
    take(\.time, from: old, to: new)
    take(\.symbol, from: old, to: new)
    take(\.fix, from: old, to: new)
  }
}

extension GPX.Path: Described {
  fileprivate mutating func take(changesFrom old: Self, to new: Self) {
    takeTexts(changedFrom: old, to: new)
    take(\.number, from: old, to: new)
  }
}
