import FerryKit
@_spi(Plugins) import FerryPlaces

extension Converter<GPX.Record, Gist> {
  static var toGist: Self {
    Converter(keeps: Gist.fidelityOfPlaces) { record, context in
      guard let content = record.content else { return nil }
      var gist = Gist(
        name: content[.name], summary: content[.desc], comment: content[.cmt], link: content.links.first?.address,
        context)
      guard case .waypoint(let point) = record else {
        let kind = if case .route = record { "route" } else { "track" }
        return gist.standing(for: kind, through: record.points.joined().lazy.map(\.coordinate))
      }
      gist.coordinate = context.coordinate(of: point)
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
  @_spi(Plugins) public func coordinate(of point: GPX.Point) -> Coordinate? {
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
