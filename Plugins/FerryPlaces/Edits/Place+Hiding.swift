import FerryKit

extension Place {
  /// Properties that spell positions in a code which Ferry does not read.
  private static let codedNames: [String] = ["polyline", "geohash", "what3words", "w3w", "mgrs", "wkb"]

  /// The place without any position in a circle, or nothing if all of it was there.
  ///
  /// A line is parted where it enters the circle or cuts across it. A recorded track gets segments. A route or a drawn
  /// line becomes several places, since a course has no gaps, and an area becomes what remains of its edge. Laps, totals
  /// and distances follow. A text or a link that could tell a position in the circle goes too.
  ///
  /// A writer then keeps only those parts of the place's original that it can see into. Pass a file's headers through this
  /// as well, as the edit `hide` does.
  public func hiding(_ circle: GeoCircle) -> [Place] {
    let circle = circle.withMargin
    var place = self
    place.revise { $0.hiddenCircles.append(circle) }
    guard !isHeader else { return fileTitle.map { circle.isMentioned(in: [$0]) } == true ? [] : [place] }
    place.children = children.flatMap { $0.hiding(circle) }
    place.removeTexts(mentioning: circle)
    place.shapes = place.shapes.compactMap { $0.outside(circle) }
    place = place.keeping(place.lines.enumerated().flatMap { circle.pieces(outside: $1, line: $0) }, marksGaps: true)
    place.markGaps(across: circle)
    guard !place.shapes.isEmpty || shapes.isEmpty else { return [] }
    guard shapes.count == 1, place.lines.count > lines.count else { return [place] }
    switch shapes[0] {
    case .route: return place.parted(into: place.lines, as: Shape.route)
    case .track(let runs) where runs.contains { !$0.times.isEmpty }: return [place]
    default: return place.parted(into: place.lines) { .track([$0]) }
    }
  }

  /// A gap that was there before may lead across the circle too, and must not be joined either.
  private mutating func markGaps(across circle: GeoCircle) {
    for index in shapes.indices where shapes[index].isLine && shapes[index].runs.count > 1 {
      shapes[index].changeRuns { runs in
        for run in runs.indices.dropFirst() {
          let ends = [runs[run - 1].coordinates.last { $0 != nil }, runs[run].coordinates.first { $0 != nil }]
          let gap = Points(ends.compactMap(\.self))
          if circle.pieces(outside: gap, line: 0).count > 1 { runs[run].followsHiddenStretch.value = true }
        }
      }
    }
  }

  private mutating func removeTexts(mentioning circle: GeoCircle) {
    func harmless(_ text: String?) -> String? { text.flatMap { circle.isMentioned(in: [$0]) ? nil : $0 } }
    name = harmless(name)
    summary = harmless(summary)
    link = harmless(link)
    symbol = harmless(symbol)
    folder = folder.compactMap(harmless)
    properties.removeAll { property in
      Self.codedNames.contains(where: property.name.asciiLowercased.containsBytes) || harmless(property.text) == nil
    }
    // A latitude and a longitude may each have a property of their own.
    if circle.isMentioned(in: properties.map(\.text)) { properties.removeAll { circle.hasAngle(in: $0.text) } }
    for index in shapes.indices {
      shapes[index].changeRuns { runs in
        for run in runs.indices { runs[run].removeTexts(mentioning: circle) }
      }
    }
  }
}

extension Points {
  fileprivate mutating func removeTexts(mentioning circle: GeoCircle) {
    names.change { circle.isMentioned(in: [$0]) ? nil : $0 }
    guard !properties.isEmpty else { return }
    let keys = Array(properties.keys)
    for index in 0..<count where circle.isMentioned(in: keys.compactMap { properties[$0]?[index] }) {
      for key in keys {
        guard let text = properties[key]?[index], circle.hasAngle(in: text) || circle.isMentioned(in: [text]) else {
          continue
        }
        properties[key]?[index] = nil
      }
    }
    properties = properties.filter { !$0.value.isEmpty }
  }
}

extension Place.Shape {
  /// A point unless it is inside, and an area as a line if its edge meets the circle. A line is cut later.
  fileprivate func outside(_ circle: GeoCircle) -> Place.Shape? {
    switch self {
    case .point(let position, _): return circle.contains(position) ? nil : self
    case .route, .track: return self
    case .polygon(let rings):
      let isWhole = rings.allSatisfy { ring in
        var closed = Points(ring.coordinates)
        closed.append(ring.coordinates.first ?? nil)
        return circle.pieces(outside: closed, line: 0).first?.range.count == closed.count
      }
      return isWhole ? self : .track(rings)
    }
  }
}

extension GeoCircle {
  /// The stretches of a run that neither enter the circle nor cut across it.
  fileprivate func pieces(outside run: Points, line: Int) -> [Place.Piece] {
    let middle = SpacePoint(centre)
    var pieces: [Place.Piece] = []
    var previous: SpacePoint?
    // A sample without a position goes with the one before it, and at the start with the first that has one.
    var start: Int? = run.coordinates.lazy.compactMap(\.self).first.map(contains) == true ? nil : 0
    func close(before end: Int) {
      if let first = start.take(), first < end { pieces.append(Place.Piece(line: line, range: first..<end)) }
    }
    for case (let index, let position?) in run.coordinates.enumerated() {
      let point = SpacePoint(position)
      defer { previous = point }
      guard !contains(position) else {
        close(before: index)
        continue
      }
      if let previous, middle.squaredDistance(toWayFrom: previous, to: point) <= radius * radius {
        close(before: index)
      }
      start = start ?? index
    }
    close(before: run.count)
    return pieces
  }
}
