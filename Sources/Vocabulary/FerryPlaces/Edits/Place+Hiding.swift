import FerryBasics
@_spi(Plugins) import FerryKit

extension Place: HidesInMaps {
  /// The place without any position in a circle, or nothing if all of it was there.
  ///
  /// What is hidden is larger than the circle and has another middle, so that the ends of a line do not give the centre
  /// away. Called in a `map`, this also hides the circle in the file's headers.
  public func hiding(_ circle: GeoCircle) -> [Place] { Hider.with(circle, hiding(by:)) }
}

@_spi(Plugins) extension Place: HideableRecord {
  /// The place without any position in the hider's area.
  ///
  /// A line is parted where it enters the area or cuts across it. A recorded track gets segments. A route or a drawn
  /// line becomes several places, since a course has no gaps, and an area becomes what remains of its edge. Laps, totals
  /// and distances follow. A text or a link that could tell a position in the area goes too.
  ///
  /// A writer then keeps only those parts of the place's original that it can see into.
  public func hiding(by hider: Hider) -> [Place] {
    var place = self
    place.original.revision.hiddenAreas.append(hider.area)
    guard !isHeader else {
      let title = fileTitle.map { [RecordField("name", .gpxMetadata, .text($0))] } ?? []
      return hider.giveaways(among: title).isEmpty ? [place] : []
    }
    place.children = children.flatMap { $0.hiding(by: hider) }
    place.shapes = shapes.compactMap { $0.outside(hider, countedAs: shapes.count == 1 ? recordKind : nil) }
    place = place.keeping(place.lines.enumerated().flatMap { hider.pieces(outside: $1, line: $0) }, marksGaps: true)
    guard !place.shapes.isEmpty || shapes.isEmpty else { return [] }
    place.markGaps(across: hider.area)
    place.removeTexts(by: hider)
    guard shapes.count == 1, place.lines.count > lines.count else { return [place] }
    switch shapes[0] {
    case .route: return place.parted(into: place.lines, as: Shape.route)
    case .track(let runs) where runs.contains { !$0.times.isEmpty }: return [place]
    default: return place.parted(into: place.lines) { .track([$0]) }
    }
  }

  /// A gap that was there before may lead across the area too, and must not be joined either.
  private mutating func markGaps(across area: HiddenArea) {
    for index in shapes.indices where shapes[index].isLine && shapes[index].runs.count > 1 {
      shapes[index].changeRuns { runs in
        for run in runs.indices.dropFirst() {
          guard case let end?? = runs[run - 1].coordinates.last(where: { $0 != nil }),
            case let start?? = runs[run].coordinates.first(where: { $0 != nil })
          else { continue }
          if area.isCrossed(from: SpacePoint(end), to: SpacePoint(start)) {
            runs[run].followsHiddenStretch.value = true
          }
        }
      }
    }
  }

  /// All its texts are judged together, since a latitude and a longitude may each have a property of their own.
  private mutating func removeTexts(by hider: Hider) {
    let members: [(member: WritableKeyPath<Place, String?>, name: String, facet: Facet)] = [
      (\.name, "name", .name), (\.summary, "summary", .summary), (\.link, "link", .link),
      (\.symbol, "symbol", .gpxSymbol), (\.activity.deviceName, "device", .placeActivity),
      (\.activity.subsport, "subsport", .placeActivity),
    ].filter { self[keyPath: $0.0] != nil }
    var fields = members.map { RecordField($0.name, $0.facet, .text(self[keyPath: $0.member] ?? "")) }
    fields += folder.map { RecordField("folder", .placeFolder, .text($0)) }
    fields += properties.map(\.field)
    let going = hider.giveaways(among: fields)
    for index in members.indices where going.contains(index) { self[keyPath: members[index].member] = nil }
    properties = properties.removing(at: Set(going.map { $0 - members.count - folder.count }))
    folder = folder.removing(at: Set(going.map { $0 - members.count }))
    for index in shapes.indices where shapes[index].runs.contains(where: \.hasTexts) {
      shapes[index].changeRuns { runs in
        for run in runs.indices { runs[run].removeTexts(by: hider) }
      }
    }
  }
}

extension Place.Property {
  fileprivate var field: RecordField {
    let field = RecordField(name, .placeProperties, .text(text), title: "'\(name.excerpt)'")
    let isNested = isLiteral && text.utf8.first?.isOne(of: "[{") == true
    return isNested ? field.ofSort(.opaque) : field
  }
}

extension Points {
  fileprivate var hasTexts: Bool { !names.isEmpty || !properties.isEmpty }

  fileprivate mutating func removeTexts(by hider: Hider) {
    let keys = properties.keys.sorted()
    let titles = keys.map { "'\($0.excerpt)' of points" }
    for point in 0..<count {
      var columns: [String?] = []
      var fields: [RecordField] = []
      for (key, title) in zip(keys, titles) {
        guard let text = properties[key]?[point] else { continue }
        columns.append(key)
        fields.append(RecordField(key, .gpxPointOthers, .text(text), title: title))
      }
      if let name = names[point] {
        columns.append(nil)
        fields.append(RecordField("name", .gpxPointNames, .text(name)))
      }
      guard !fields.isEmpty else { continue }
      for index in hider.giveaways(among: fields) {
        if let key = columns[index] { properties[key]?[point] = nil } else { names[point] = nil }
      }
    }
    properties = properties.filter { !$0.value.isEmpty }
  }
}

extension Place.Shape {
  /// A point unless it is inside, and an area as a line if its edge meets what is hidden. A line is cut later.
  fileprivate func outside(_ hider: Hider, countedAs noun: Noun?) -> Place.Shape? {
    switch self {
    case .point(let position, _): return hider.hides(position, countedAs: noun ?? "point") ? nil : self
    case .route, .track: return self
    case .polygon(let rings):
      guard !rings.contains(where: hider.area.meets) else { return .track(rings) }
      // None is inside, but the hider learns of them.
      for corner in rings.flatMap(\.fixes) { _ = hider.hides(corner, countedAs: "point") }
      return self
    }
  }
}

extension HiddenArea {
  fileprivate func isCrossed(from start: SpacePoint, to end: SpacePoint, middle: SpacePoint? = nil) -> Bool {
    (middle ?? SpacePoint(circle.centre)).squaredDistance(toWayFrom: start, to: end) <= circle.radius * circle.radius
  }

  fileprivate func meets(ring: Points) -> Bool {
    let corners = ring.coordinates.compactMap(\.self)
    let points = corners.map(SpacePoint.init)
    return corners.contains(where: contains)
      || zip(points, points.dropFirst() + points.prefix(1)).contains { isCrossed(from: $0, to: $1) }
  }
}

extension Hider {
  /// The stretches of a run that neither enter the area nor cut across it.
  fileprivate func pieces(outside run: Points, line: Int) -> [Place.Piece] {
    let middle = SpacePoint(area.circle.centre)
    var pieces: [Place.Piece] = []
    /// The point before, unless that was hidden.
    var previous: SpacePoint?
    // A sample without a position goes with the one before it, and at the start with the first that has one.
    var start: Int? = run.coordinates.lazy.compactMap(\.self).first.map(area.contains) == true ? nil : 0
    func close(before end: Int) {
      if let first = start.take(), first < end { pieces.append(Place.Piece(line: line, range: first..<end)) }
    }
    for case (let index, let position?) in run.coordinates.enumerated() {
      guard !hides(position, countedAs: "point") else {
        close(before: index)
        previous = nil
        continue
      }
      let point = SpacePoint(position)
      if let previous, area.isCrossed(from: previous, to: point, middle: middle) {
        count(Noun("stretch between two points", plural: "stretches between two points"))
        close(before: index)
      }
      previous = point
      start = start ?? index
    }
    close(before: run.count)
    return pieces
  }
}
