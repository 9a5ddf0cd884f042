import FerryKit

extension Converter<GPX.Record, Gist> {
  /// A route or a track stands at its start, and its summary says how it goes.
  static var toGist: Self {
    let fidelity = Fidelity([.name, .summary, .coordinate, .link]).folding([.gpxComment], into: .summary).inventing(
      .name)
    return Converter(keeps: fidelity) { record, context in
      guard let content = record.content else { return nil }
      var gist = Gist(
        name: context.trimming(content[.name], of: .name), link: context.link(from: content.links.first?.address))
      let comment = content[.cmt]?.trimmed.nonBlank
      var notes = [context.trimming(content[.desc], of: .summary), comment == gist.name ? nil : comment]
        .compactMap(\.self)
      switch record {
      case .waypoint(let point):
        gist.coordinate = context.coordinate(of: point)
      default:
        let kind = if case .route = record { "Route" } else { "Track" }
        let points = record.points.joined()
        gist.name = gist.name ?? kind
        gist.coordinate = points.lazy.compactMap(\.coordinate).first
        let ends = [gist.coordinate, points.reversed().lazy.compactMap(\.coordinate).first].compactMap(\.self)
        let way = ends.count == 2 ? ", from \(ends[0]) to \(ends[1])" : ""
        notes.append("\(kind) of \(record.points.map(\.count).reduce(0, +).counting("point"))\(way)")
      }
      gist.summary = notes.withoutRepeats.joined(separator: "\n").nonBlank
      return gist
    }
    .declining("it is a header", when: \.isHeader)
  }
}

extension Converter<Gist, GPX.Record> {
  static var fromGist: Self {
    Converter(keeps: Fidelity([.name, .summary, .coordinate, .link]).requiring(.coordinate)) { gist in
      var point = GPX.Point(gist.coordinate, name: gist.name)
      point.description = gist.summary
      point.links = gist.link.map { [GPX.Link($0.absoluteString)] } ?? []
      return .waypoint(point)
    }
  }
}

extension HandlerContext {
  /// The point's position, reporting one that it has but that is impossible.
  public func coordinate(of point: GPX.Point) -> Coordinate? {
    if let coordinate = point.coordinate { return coordinate }
    if let coordinate = point.coordinateBroughtRound {
      report(.repaired, .coordinate, "a longitude past 180° was brought round to \(coordinate.longitude.decimalText)")
      return coordinate
    }
    let spellings = [point.latitude, point.longitude].map { $0?.description.excerpt ?? "" }
    if spellings != ["", ""] {
      report(.dropped, .coordinate, "'\(spellings.joined(separator: ", "))' is not on the earth")
    }
    return nil
  }
}
