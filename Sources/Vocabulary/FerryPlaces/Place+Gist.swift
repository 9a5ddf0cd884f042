import FerryBasics
@_spi(Plugins) import FerryKit

extension Converter<Gist, Place> {
  static var fromGist: Self {
    Converter(keeps: Fidelity([.name, .summary, .coordinate, .link, .time]).requiring(.coordinate)) { gist, context in
      var place = Place(name: gist.name, shapes: gist.coordinate.map { [.point($0)] } ?? [])
      place.summary = gist.summary
      place.link = gist.link?.absoluteString
      switch gist.time {
      case .instant(let start, let end):
        place.time = start
        place[property: Place.endProperty] = end.map(Timestamp.exactText)
      case .day(let day):
        place.time = day.instants(in: context.value(of: .zone) ?? .gmt).lowerBound
        context.report(.approximated, .time, "a day became its first instant")
      case nil: break
      }
      return place
    }
  }
}

extension Converter<Place, Gist> {
  /// Each single point and each child becomes a gist, and so do all lines together.
  static var toGist: Self {
    Converter(keeps: Gist.fidelityOfPlaces.risking(.time, .placeProperties)) { context, emit in
      RecordSink { place in
        for part in place.withChildren { try part.gists(context).forEach(emit) }
      }
    }
    .declining("it is a header", when: \.isHeader)
    .declining("it has no position") { $0.coordinate == nil && $0.name == nil && $0.summary == nil && $0.link == nil }
  }
}

extension Place {
  /// The property that says when a visit ends.
  fileprivate static let endProperty: String = "end"

  /// When it was visited or recorded. A cache has a time only if it is an event, whose hour stands in its text.
  private func gistTime(_ context: HandlerContext) -> Gist.Time? {
    if isCache, let time {
      if self[property: "type"]?.asciiLowercased.containsBytes(of: "event") == true {
        return .day(WallTime(time, in: .gmt).day)
      }
      context.report(.dropped, RecordField("time", .time, .time(time)), "")
      return nil
    }
    // What is worked out must not be reported as lost where it cannot go.
    guard context.mayArrive(.time) else { return time.map { .instant($0) } }
    let recorded = runs.flatMap { run in run.coordinates.indices.compactMap { run.times[$0] } }
    let end = self[property: Self.endProperty].flatMap(Timestamp.init)?.date ?? recorded.max()
    return (time ?? recorded.min()).map { .instant($0, until: end) }
  }

  fileprivate func gists(_ context: HandlerContext) -> [Gist] {
    var whole = Gist(name: name, summary: summary, comment: self[property: "comment"], link: link, context)
    whole.time = gistTime(context)
    var takesEnd = false
    if case .instant(_, .some) = whole.time {
      takesEnd = self[property: Self.endProperty].flatMap(Timestamp.init) != nil
    }
    for field in properties.isEmpty && original.rest.isEmpty ? [] : propertyFields + original.rest
    where field.facet == .placeProperties && !(takesEnd && field.name == Self.endProperty) {
      context.report(.dropped, field, "")
    }
    var gists: [Gist] = []
    for case .point(let position, _) in shapes {
      gists.append(whole)
      gists[gists.count - 1].coordinate = position
    }
    guard !runs.isEmpty else { return gists.isEmpty ? [whole] : gists }
    let kind = shapes.count == 1 ? recordKind?.singular : nil
    let positions = runs.flatMap(\.coordinates)
    return gists + [whole.standing(for: kind ?? "track", through: positions)]
  }
}

extension Gist {
  /// What a gist keeps of a place, in whatever type that comes.
  @_spi(Plugins) public static var fidelityOfPlaces: Fidelity {
    Fidelity([.name, .summary, .coordinate, .link]).folding([.gpxComment], into: .summary).inventing(.name)
  }

  /// Makes a gist of a place's texts. Its comment follows the summary, unless that only repeats the name.
  @_spi(Plugins) public init(
    name: String?, summary: String?, comment: String?, link: String?, _ context: HandlerContext
  ) {
    self.init(name: context.trimming(name, of: .name), link: context.link(from: link))
    let comment = comment?.trimmed.nonBlank
    let notes = [context.trimming(summary, of: .summary), comment == self.name ? nil : comment]
    self.summary = notes.compactMap(\.self).withoutRepeats.joined(separator: "\n").nonBlank
  }

  /// The gist of a line, such as a "track". It stands at the start, and its summary says how the line goes.
  @_spi(Plugins) public func standing(for kind: String, through positions: some BidirectionalCollection<Coordinate?>)
    -> Gist
  {
    let title = kind.prefix(1).asciiUppercased + kind.dropFirst()
    var gist = self
    gist.name = name ?? title
    gist.coordinate = positions.lazy.compactMap(\.self).first
    let ends = [gist.coordinate, positions.reversed().lazy.compactMap(\.self).first].compactMap(\.self)
    let way = ends.count == 2 ? ", from \(ends[0]) to \(ends[1])" : ""
    let notes = [summary, "\(title) of \(positions.count.counting("point"))\(way)"]
    gist.summary = notes.compactMap(\.self).withoutRepeats.joined(separator: "\n")
    return gist
  }
}
